// Everything that is measured during a shallow-water run.
#pragma once

#include "compute/simulations/fluids/shallow_water/forcing/external_forcing.h"
#include "compute/simulations/fluids/shallow_water/measurements/gauges.h"
#include "compute/simulations/fluids/shallow_water/measurements/sections.h"

namespace warpglass::shallow_water {

/// Reads the gauges, the sections and the volume that comes and goes, at every step. The device records a
/// batch of steps, and the host adds them up in double.
class Measurements {
 public:
  static inline const Quantity balance_plot{"balance", "Balance", "m³"};

  /// Throws InputError, as set_sections does.
  Measurements(Device& device, const Ground& ground, const InitialState& initial,
               const WaterSettings& settings);
  void set_sections(const Rows& rows);

  /// Call this before a stage, once its ghost cells are filled.
  void queue_discharges(const StepClock& clock, const ExternalForcing::Input& input,
                        const ExternalForcing& external);
  /// Call this after a step. It does nothing if there are no gauges, no faces to count, and no water is
  /// added.
  void queue_readings(const StepClock& clock, WaterConstants water, const Buffer<float>& state,
                      const Buffer<float>& bed, bool adds_water);
  /// Takes the readings of the state before the first step.
  void start(const Buffer<float>& state);
  /// Fetches the readings of a batch.
  void collect(const Progress& after, int steps, const ExternalForcing& external, const Buffer<float>& state);
  /// The balance sums the water on the grid every so many steps, and a batch must end there. Returns how far
  /// off that is.
  [[nodiscard]] std::int64_t steps_until_balance(std::int64_t steps, bool adds_water) const;

  /// The volume of water on the grid, in m³.
  [[nodiscard]] double volume_of(const Buffer<float>& state) const;
  /// Counts the volume that a tool has added, or removed if it is negative.
  void count_tool_volume(double volume);

  /// Adds the scalars and tables, with `profile` in its place among them. The snapshot must already have its
  /// `mass`.
  void add_to(Snapshot& snapshot, Table profile) const;

  [[nodiscard]] Checkpoint save() const;
  void restore(const Checkpoint& checkpoint);

 private:
  struct Balance {
    double time = 0;
    double volume = 0;
    double in = 0;
    double out = 0;
  };
  /// The history of the run, which a checkpoint must hold.
  struct Record {
    Gauges gauges;
    Sections sections;
    Rows section_rows;
    Balance now;  ///< Its `volume` is not kept up to date.
    std::vector<Balance> past;
  };

  void list_counted_faces();
  [[nodiscard]] bool is_idle(bool adds_water) const {
    return gauge_count_ == 0 && face_rows() == 0 && !adds_water;
  }
  [[nodiscard]] int face_rows() const { return row_ends_.back(); }
  [[nodiscard]] std::size_t reading_size() const {
    return 2 + 4 * gauge_count_ + 2 * static_cast<std::size_t>(face_rows());
  }
  [[nodiscard]] Table balance_table(double time, double volume) const;

  Device* device_;
  const Ground* ground_;
  Record record_;
  std::size_t gauge_count_;
  std::vector<int> row_ends_;  ///< Where the sides' rows of faces end, and then each section's.
  Buffer<Index> gauge_cells_;
  Buffer<CountedFace> faces_;
  Buffer<float> discharges_;
  Buffer<float> readings_;
};

}  // namespace warpglass::shallow_water
