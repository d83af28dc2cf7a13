#pragma once

#include "compute/numerics/finite_volume/step_clock.h"
#include "compute/simulations/fluids/shallow_water/driven_sides.h"
#include "compute/simulations/fluids/shallow_water/forcing_table.h"
#include "compute/simulations/fluids/shallow_water/outside.h"
#include "compute/simulations/fluids/shallow_water/rain.h"
#include "compute/simulations/fluids/shallow_water/sources.h"

namespace warpglass::shallow_water {

/// All that acts on the water from outside: its sides, friction, rain and sources. It queues what a stage
/// needs of them. Calls that take settings or look ahead throw InputError.
class Surroundings {
 public:
  Surroundings(Device& device, const Ground& ground, const Basin& basin, const WaterSettings& settings);

  /// Takes the live settings. If it throws, nothing has changed.
  void update(const WaterSettings& settings);
  /// After walls have been drawn or taken away. It has a value for each cell.
  void set_walls(std::vector<bool> walls);

  /// Judged by the formulas from the start to the end time.
  struct Expectation {
    double depth = 0;       ///< The greatest that the sides and sources will make.
    double rise = 0;        ///< Likewise.
    double rain_depth = 0;  ///< All that falls on the wettest place.
  };
  [[nodiscard]] Expectation expectation();

  /// Brings the table up to date, if this is the start of a round or something has changed. `stable_dt` gives
  /// the step that the water itself allows.
  void look_ahead(const Progress& progress, const std::function<double()>& stable_dt);
  [[nodiscard]] bool depends_on_time() const { return table_.depends_on_time(); }
  /// See ClockRules.
  [[nodiscard]] double least_rate() const;
  /// In m³, of rain and sources, within the present round.
  [[nodiscard]] double volume_in(Interval times) const { return table_.volume_in(times); }

  [[nodiscard]] bool has_sources() const { return friction_ > 0 || rain_->channels() > 0; }
  [[nodiscard]] bool adds_water() const { return rain_->channels() + sources_->channels() > 0; }
  /// With its friction and its maps.
  [[nodiscard]] Water with_sources(Water water) const;

  /// The state that a stage reads, and what goes with it.
  struct Input {
    Water water;
    Stage stage;
    Tiling tiling;
    Buffer<float>* state;
    Buffer<float>* bed;
    Buffer<unsigned>* flags;
  };
  /// Ticks the clock, and pours the sources.
  void queue_start_of_step(StepClock& clock, const Input& input);
  /// Fills the ghosts. After those of a step's first stage, the water outside takes its own step.
  void queue_ghosts(const StepClock& clock, const Input& input, bool is_first);

  // What a stage reads.
  [[nodiscard]] const Buffer<float>& rain_rates() const { return rain_->rates(); }
  [[nodiscard]] const Buffer<float>& rain_map() const { return rain_->map(); }
  [[nodiscard]] const Buffer<float>& friction_map() const { return friction_map_; }
  [[nodiscard]] const Buffer<float>& inflows() const { return inflows_on_faces_; }

  void draw(Shapes& shapes) const { sources_->draw(shapes); }

  [[nodiscard]] Checkpoint save() const;
  void restore(const Checkpoint& checkpoint);

 private:
  struct Friction;
  [[nodiscard]] Friction friction_of(const WaterSettings& settings) const;
  void take(const Friction& friction);
  void arrange_channels();
  [[nodiscard]] int first_of_rain() const { return inflows_.channels() + levels_.channels(); }

  Device* device_;
  const Ground* ground_;
  WaterSettings settings_;
  std::vector<bool> walls_;
  Outside first_outside_;
  Inflows inflows_;
  Levels levels_;
  std::unique_ptr<Rain> rain_;
  std::unique_ptr<Sources> sources_;
  ForcingTable table_;
  std::int64_t looked_at_step_ = -1;  ///< Negative if the table is out of date.
  Interval rain_times_;
  float friction_ = 0;

  Buffer<float> friction_map_;
  Buffer<SideFace> faces_;
  Buffer<float> inflows_on_faces_;
  Buffer<float> outside_;
  Buffer<float> outside_copy_;
  Buffer<float> outside_bed_;
  Buffer<float> outside_friction_;
};

}  // namespace warpglass::shallow_water
