// Counts the triangles whose earliest point is among some galaxies, exactly, on any back end.
#pragma once

#include "compute/simulations/astronomy/correlation/analysis.h"
#include "compute/simulations/astronomy/correlation/pairs/bins.h"
#include "compute/simulations/astronomy/correlation/pairs/points.h"
#include "compute/simulations/astronomy/correlation/triangles/triangle_kernels.h"

namespace warpglass::correlation {

/// All that is fixed about a count of triangles.
struct TrianglePlan {
  explicit TrianglePlan(std::shared_ptr<const Survey> whole_survey);

  [[nodiscard]] std::size_t entries_per_class() const { return points.has_weights ? 2 : 1; }
  [[nodiscard]] std::size_t entries() const { return triangle_classes(bins.count()) * entries_per_class(); }

  std::shared_ptr<const Survey> survey;
  Bins bins;
  KernelPoints points;
};

struct TriangleCounts {
  std::vector<HistogramEntry> histogram;
  double measured = 0;
  double settled = 0;
  std::vector<std::array<int, 3>> examples;  ///< A few of the triangles, spread over the survey.
};

/// The host lists each apex's neighbours in double, and the device tries every two of them.
class TriangleCounter {
 public:
  TriangleCounter(Device& device, std::shared_ptr<const TrianglePlan> plan);

  TriangleCounts count(Piece apexes);

 private:
  void count_sides(std::span<const TriangleSide> sides, TriangleCounts& counts);
  void launch_on(std::span<const TriangleSide> sides, Piece part, TriangleCounts& counts);

  std::shared_ptr<const TrianglePlan> plan_;
  int copies_;
  Buffer<PairPoint> points_;
  Buffer<SafeRange> ranges_;
  Buffer<TriangleSide> sides_;
  Buffer<unsigned> histograms_;
  Buffer<unsigned> ambiguous_;
};

}  // namespace warpglass::correlation
