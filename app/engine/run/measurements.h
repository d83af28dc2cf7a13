// The plots that a scene's [measure] table asks for: a line, probes, a histogram, conservation and the time
// step.
#pragma once

#include "app/scene/experiment_settings.h"

namespace warpglass {

/// Series are sampled at fixed simulation times, so they do not depend on the frame
/// rate; a long run keeps every second sample, then every fourth, and so on.
class Measurements {
 public:
  Measurements(const SimulationType& type, const Setup& setup) : type_(&type) { change(setup); }

  /// A series keeps its past for as long as its probe and field stay the same.
  void change(const Setup& setup);
  [[nodiscard]] bool reads_a_field() const {
    return settings_.histogram || !line_.empty() || !probes_.empty();
  }
  [[nodiscard]] const std::string& field() const { return settings_.field; }

  /// The position of the next sample. The run should stop after the step that reaches it.
  [[nodiscard]] double next_sample() const;
  /// Takes a sample if one is due.
  void observe(Simulation& simulation);
  /// Later samples are kept out of sight until the run moves on, since the user may come forward again.
  void rewind_to(double position);

  /// Adds the plots, in front of the simulation's own.
  void add_to(Snapshot& snapshot) const;
  /// Adds only the plot along the line. It needs no earlier samples, so A of a comparison can have it too.
  void add_profile_to(Snapshot& snapshot) const;

 private:
  struct Sample {
    Progress progress;
    std::vector<double> conserved;
    std::vector<double> probed;
  };

  [[nodiscard]] std::span<const Sample> samples_so_far() const;
  [[nodiscard]] Sample sample_of(const Snapshot& snapshot) const;
  [[nodiscard]] std::vector<Table> series(const Snapshot& snapshot) const;

  const SimulationType* type_;
  MeasureSettings settings_;
  bool timed_ = false;
  std::vector<Point> line_;
  std::vector<Point> probes_;
  double spacing_ = 0;
  std::vector<Sample> samples_;
  double rewound_to_ = unlimited;
};

}  // namespace warpglass
