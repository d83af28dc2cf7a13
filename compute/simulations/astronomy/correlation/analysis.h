// What the simulation needs of each statistic: a job in pieces, and the outputs of the pieces that are done.
#pragma once

#include "compute/core/sharing/work_queue.h"
#include "compute/simulations/astronomy/correlation/survey/survey.h"

namespace warpglass::correlation {

/// A pane can name a statistic's two main plots by these, whatever each is called itself.
inline const Quantity curve_plot{"curve", "The statistic"};
inline const Quantity pairs_plot{"pairs", "Share of the pairs"};
inline const Quantity correlation_table{"correlation", "Counts"};

/// A line between two positions of the survey, or a dot at one.
struct Mark {
  Point3 from;
  Point3 to;
  Shapes::Tone tone = Shapes::Tone::plain;
};

/// The results so far. A copy is a checkpoint.
class Results {
 public:
  virtual ~Results() = default;

  /// Takes what the analysis's work returned for a piece.
  virtual void add(Piece piece, const std::any& found) = 0;
  /// Adds its tables, scalars and maps, whose fields go on `device`. Returns what to draw over the galaxies.
  virtual std::vector<Mark> add_to(Snapshot& snapshot, Device& device, Kernels kernels) const = 0;
  /// How many pairs have been measured.
  [[nodiscard]] virtual double work() const = 0;
  [[nodiscard]] virtual std::unique_ptr<Results> copy() const = 0;
  [[nodiscard]] virtual std::size_t bytes() const = 0;
};

/// Every device does its pieces in the same way, so the first is prepared just as a partner is.
struct Analysis {
  std::int64_t units = 0;
  PartnerWork on_first_device;
  std::function<PartnerWork(Device&)> prepare_partner;
  std::unique_ptr<Results> results;
};

// Each throws InputError.
Analysis pair_analysis(Device& device, const std::shared_ptr<const Survey>& survey);
Analysis triangle_analysis(Device& device, const std::shared_ptr<const Survey>& survey);
Analysis neighbour_analysis(Device& device, const std::shared_ptr<const Survey>& survey);

/// Refuses bins that cannot be used, before any catalogue is read. Throws InputError.
void check_pair_settings(const CorrelationSettings& settings);
void check_triangle_settings(const CorrelationSettings& settings);

/// A column of whole numbers.
inline Column counts_column(const std::string& name, std::vector<double> values) {
  return {.quantity = {name, name}, .values = std::move(values), .resolution = 1};
}

}  // namespace warpglass::correlation
