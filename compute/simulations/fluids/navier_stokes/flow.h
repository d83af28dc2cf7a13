// Flow: one run of the incompressible solver. flow.cpp steps it, and outputs.cpp makes its snapshots.
#pragma once

#include <deque>

#include "compute/numerics/finite_volume/step_clock.h"
#include "compute/numerics/row_profile.h"
#include "compute/numerics/time_series.h"
#include "compute/simulations/fluids/navier_stokes/dye.h"
#include "compute/simulations/fluids/navier_stokes/initial_flow.h"
#include "compute/simulations/fluids/navier_stokes/projection.h"

namespace warpglass::navier_stokes {

class Flow final : public Simulation {
 public:
  /// Throws InputError.
  Flow(Device& device, const FlowSettings& settings, const Definitions& definitions);

  void advance(const Goal& goal) override;
  [[nodiscard]] Progress progress() const override { return clock_.progress(); }
  Snapshot snapshot(std::span<const std::string> fields) override;
  void update(const Setup& setup) override;
  void use(const ToolUse& use) override;
  [[nodiscard]] Checkpoint save() const override;
  void restore(const Checkpoint& checkpoint) override;

 private:
  /// The part of a checkpoint that lives on the host.
  struct State {
    bool has_dye = false;
    /// The velocity or the walls were changed from outside, so it must be projected before the next step.
    bool is_disturbed = true;
    double stirring_hue_degrees = 0;
    TimeSeries forces;
    std::deque<Point> recent_lift;  ///< Time and lift. A long run's `forces` are too thin to show the period.
    int iterations = 0;             ///< In the last step.
    double worst_divergence = 0;    ///< The most that a step has left since the settings last changed.
  };
  struct Saved {
    std::shared_ptr<const Buffer<float>> velocity, pressure, dye;
    StepClock::Saved clock;
    State state;
    /// A run that began with another lid, force or jet has other units.
    double speed_unit;
    GivenSides sides;
  };
  /// The settings that are read from a scene's rows.
  struct Lists {
    Lists(const FlowSettings& settings, const Definitions& definitions);
    std::vector<Jet> jets;
    std::array<std::vector<std::vector<double>>, 2> tables;
  };

  [[nodiscard]] Device& device() const { return pressure_.device(); }
  [[nodiscard]] Fluid fluid() const;
  [[nodiscard]] double driven_speed() const;
  void build_walls();
  void settle();
  void find_initial_pressure();

  void queue_ghosts(Buffer<float>& velocity);
  void queue_max_rate();
  void queue_projection(Buffer<float>& velocity, const Buffer<Clock>& clock, bool feeds_pressure);
  void queue_jets();
  void queue_step();
  void queue_batch();
  void collect_records(int steps);

  // These are in outputs.cpp.
  [[nodiscard]] Field flow_values(const OutputInfo& info, int which, double scale, double offset = 0) const;
  [[nodiscard]] Field field_of(const OutputInfo& info) const;
  [[nodiscard]] double mean_pressure() const;
  void add_race(Snapshot& snapshot);
  void add_forces(Snapshot& snapshot) const;
  void add_profiles(Snapshot& snapshot) const;
  void add_notes(Snapshot& snapshot) const;
  [[nodiscard]] BlowUp describe_blow_up() const;

  FlowSettings settings_;
  Lists lists_;
  FlowGrid flow_;
  ExactSolution exact_;
  Obstacles obstacles_;
  GivenSides given_sides_;
  Walls walls_;
  bool are_walls_current_ = false;
  State state_;

  Buffer<float> velocity_;
  std::array<Buffer<float>, 2> stages_;
  Buffer<float> pressure_;
  Projection projection_;
  Dye dye_;

  StepClock clock_;
  Buffer<int> steps_left_;
  Buffer<FlowScales> scales_;
  Buffer<StepRecord> records_;
  Reduction rates_;
  std::array<Reduction, 2> forces_;
  std::function<void()> batch_graph_;  ///< It is null when the launches of a step have changed.
};

}  // namespace warpglass::navier_stokes
