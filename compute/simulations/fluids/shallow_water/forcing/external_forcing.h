// Gathers everything that acts on the water from outside: its boundaries, friction, rain and sources.
#pragma once

#include "compute/numerics/finite_volume/step_clock.h"
#include "compute/simulations/fluids/shallow_water/forcing/driven_sides.h"
#include "compute/simulations/fluids/shallow_water/forcing/far_field.h"
#include "compute/simulations/fluids/shallow_water/forcing/forcing_table.h"
#include "compute/simulations/fluids/shallow_water/forcing/rain.h"
#include "compute/simulations/fluids/shallow_water/forcing/sources.h"

namespace warpglass::shallow_water {

/// Owns the forcings, and queues what each stage needs of them. Calls that take settings, or that look ahead,
/// throw InputError.
class ExternalForcing {
 public:
  ExternalForcing(Device& device, const Ground& ground, const InitialState& initial,
                  const WaterSettings& settings);

  /// Takes the live settings. If it throws, nothing has changed.
  void update(const WaterSettings& settings);
  /// Call this after walls have been drawn or removed. `walls` has a value for each cell.
  void set_walls(std::vector<bool> walls);

  /// Estimates for the whole run, from the formulas between the start and the end time.
  struct Forecast {
    double depth = 0;       ///< The greatest depth that the boundaries and sources will make.
    double rise = 0;        ///< The most that they will raise the surface.
    double rain_depth = 0;  ///< The total rain at the wettest point.
  };
  [[nodiscard]] Forecast forecast();

  /// Brings the table up to date, if a window starts here or something has changed. `stable_dt` returns the
  /// step that the water itself allows.
  void look_ahead(const Progress& progress, const std::function<double()>& stable_dt);
  [[nodiscard]] bool depends_on_time() const { return table_.depends_on_time(); }
  /// See ClockRules.
  [[nodiscard]] double min_rate() const;
  /// The volume that rain and sources add, in m³. `times` must lie in the current window.
  [[nodiscard]] double volume_in(Interval times) const { return table_.volume_in(times); }

  [[nodiscard]] bool has_sources() const { return friction_ > 0 || rain_->channels() > 0; }
  [[nodiscard]] bool adds_water() const { return rain_->channels() + sources_->channels() > 0; }
  /// Returns `water` with its friction set, and its flags for the maps.
  [[nodiscard]] WaterConstants with_sources(WaterConstants water) const;

  /// The state that a stage reads, and what goes with it.
  struct Input {
    WaterConstants water;
    Stage stage;
    Tiling tiling;
    Buffer<float>* state;
    Buffer<float>* bed;
    Buffer<unsigned>* flags;
  };
  /// Ticks the clock, and pours the sources.
  void queue_start_of_step(StepClock& clock, const Input& input);
  /// Fills the ghost cells. In a step's first stage, the far field then takes its own step.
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
  void set_friction(const Friction& friction);
  void arrange_channels();
  [[nodiscard]] int first_rain_channel() const { return inflows_.channels() + levels_.channels(); }

  Device* device_;
  const Ground* ground_;
  WaterSettings settings_;
  std::vector<bool> walls_;
  FarField initial_far_field_;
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
  Buffer<float> far_field_;
  Buffer<float> far_field_copy_;
  Buffer<float> far_field_bed_;
  Buffer<float> far_field_friction_;
};

}  // namespace warpglass::shallow_water
