// The host's side of the kernels: it chooses the rays, and marches them out from the source a few stops at a
// time.
#pragma once

#include "compute/device/copied_buffer.h"
#include "compute/simulations/acoustics/beam_kernels.h"
#include "compute/simulations/acoustics/ocean.h"

namespace warpglass::acoustics {

/// A line of receivers at a range. Its other members are filled in when a March is planned.
struct PlacedLine {
  double range = 0;
  ReceiverLine line{};
};

/// The rays on their way through one list of lines, all on one side of the source. A copy is a checkpoint.
struct March {
  struct Plan {
    SoundSource source{};
    std::vector<int> first_lines;  ///< For each stop and one more, the number of lines before it.
    Buffer<RayStop> stops;
    Buffer<ReceiverLine> lines;
    int lanes = 1;
  };

  [[nodiscard]] int stop_count() const { return static_cast<int>(plan->stops.size()); }

  std::shared_ptr<const Plan> plan;
  CopiedBuffer<SoundRay> rays;
  CopiedBuffer<int> caustics;
  int next_stop = 0;
};

/// A ray that is drawn and listed.
struct RayPath {
  double launch_degrees = 0;
  std::vector<double> ranges;
  std::vector<SoundRay> records;
};

class Tracer {
 public:
  /// The ocean must outlive it. Throws InputError if too many rays are needed.
  Tracer(Device& device, const AcousticSettings& settings, const Ocean& ocean);

  [[nodiscard]] int ray_count() const { return static_cast<int>(angles_.size()); }

  /// Adds a march for each side of the source that has any of the lines.
  void plan(std::vector<PlacedLine> lines, std::vector<March>& marches) const;
  /// Queues at most `max_stops` more stops, adds their sound to `pressure`, and returns how many there were.
  int advance(March& march, int max_stops, Buffer<Phasor>& pressure);

  /// Of the power that has come as far as the march, the fraction in tubes whose two rays have gone separate
  /// ways.
  [[nodiscard]] double torn_fraction(const March& march) const;

  /// Traces the few rays that are drawn, and records them at every 400th of the section.
  [[nodiscard]] std::vector<RayPath> paths() const;
  [[nodiscard]] Buffer<float> speed_map() const;

 private:
  [[nodiscard]] SoundSource source_facing(int direction) const;
  [[nodiscard]] std::vector<SoundRay> launched_at(std::span<const double> angles) const;
  [[nodiscard]] int max_recorded_stops(int rays) const;
  [[nodiscard]] int stops_per_launch(int stop_count, int rays) const;

  Device* device_;
  AcousticSettings settings_;
  const Ocean* ocean_;
  std::vector<double> angles_;  ///< In radians, from the most upward.
  Buffer<CubicCell> speeds_;
  Buffer<float> scales_;
  Buffer<CubicCell> depths_;
  Buffer<float> powers_;
  Buffer<float> spreads_;
  Buffer<SoundRay> records_;  ///< The rays at each stop of one launch.
  Buffer<int> caustics_;
};

}  // namespace warpglass::acoustics
