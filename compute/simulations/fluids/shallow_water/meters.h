#pragma once

#include "compute/simulations/fluids/shallow_water/gauges.h"
#include "compute/simulations/fluids/shallow_water/sections.h"
#include "compute/simulations/fluids/shallow_water/surroundings.h"

namespace warpglass::shallow_water {

/// What is read from the water at every step: gauges, sections, and the volume that comes and goes. The
/// device notes a batch of steps, and the host adds them up in double.
class Meters {
 public:
  static inline const Quantity balance_plot{"balance", "Balance", "m³"};

  /// Throws InputError, as set_sections does.
  Meters(Device& device, const Ground& ground, const Basin& basin, const WaterSettings& settings);
  void set_sections(const Rows& rows);

  /// Before a stage, with its ghosts filled.
  void queue_discharges(const StepClock& clock, const Surroundings::Input& input,
                        const Surroundings& surroundings);
  /// After a step. With no gauges, no faces to count and no water added, it does nothing.
  void queue_readings(const StepClock& clock, Water water, const Buffer<float>& state,
                      const Buffer<float>& bed, bool adds_water);
  /// Takes the readings of the state before the first step.
  void start(const Buffer<float>& state);
  /// Fetches the readings of a batch.
  void collect(const Progress& after, int steps, const Surroundings& surroundings,
               const Buffer<float>& state);
  /// The balance measures the water itself every so many steps, so a batch must end there.
  [[nodiscard]] std::int64_t steps_until_balance(std::int64_t steps, bool adds_water) const;

  /// In m³.
  [[nodiscard]] double volume_of(const Buffer<float>& state) const;
  /// Counts what a tool has added, or taken if it is negative.
  void count(double volume);

  /// The snapshot must have its `mass`.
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
  /// All that grows with the run.
  struct Record {
    Gauges gauges;
    Sections sections;
    Rows section_rows;
    Balance now;  ///< But for its volume.
    std::vector<Balance> past;
  };

  void lay_faces();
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
