// The N-body solver: bodies on a device, advanced by direct summation and a leapfrog.
#pragma once

#include "compute/device/copied_buffer.h"
#include "compute/simulations/astronomy/nbody/cpu_loop_table.h"
#include "compute/simulations/astronomy/nbody/particles.h"

namespace warpglass::nbody {

/// One set of bodies in one precision. A copy is a checkpoint.
class Gravity {
 public:
  /// Throws InputError if the device has no such precision.
  Gravity(Device& device, std::span<const Particle> particles, Precision precision, double softening,
          GravityKernel kernel);

  /// An upper bound on the device memory that `count` bodies need.
  static double bytes_for(double count);
  /// The source text that a device compiles.
  static std::string source(Precision precision, bool is_unsoftened, int targets_per_thread);

  /// Queues a kick, a drift and a kick.
  void step(double dt, GravityKernel kernel);

  /// Why this device runs the plain kernel in place of `kernel`. It is empty if it does not.
  [[nodiscard]] std::string obstacle_to(GravityKernel kernel) const;

  /// Downloads the first `count` bodies, or all of them.
  [[nodiscard]] std::vector<Particle> particles(std::size_t count = SIZE_MAX) const;
  /// This takes as long as a step or two.
  [[nodiscard]] double potential_energy(std::span<const Particle> all) const;

  /// The bodies as they lie on the device, in its units, for kernels that draw them.
  struct DeviceState {
    int count;
    const Buffer<std::byte>* positions;
    const Buffer<std::byte>* velocities;
    double length_unit;
    double speed_unit;
  };
  [[nodiscard]] DeviceState device_state() const {
    return {count_, &*bodies_, &*velocities_, units_.length, units_.speed};
  }

  [[nodiscard]] Device& device() const { return bodies_->device(); }
  [[nodiscard]] Precision precision() const { return precision_; }
  [[nodiscard]] std::size_t bytes() const { return 3 * bodies_->bytes(); }

 private:
  enum class Sum : std::uint8_t { accelerations, potentials };

  /// These convert between the device's precision and four doubles for each body.
  [[nodiscard]] std::vector<std::array<double, 4>> unpacked(const Buffer<std::byte>& buffer,
                                                            std::size_t count) const;
  [[nodiscard]] Buffer<std::byte> packed(Device& device,
                                         std::span<const std::array<double, 4>> numbers) const;
  void sum_into(Buffer<std::byte>& totals, Sum what, GravityKernel kernel) const;
  void kick_and_drift(double kick_dt, double drift_dt);
  /// Calls `work` with a zero of the kernels' type Real: a float or a double.
  template <class Work>
  void with_real(const Work& work) const {
    precision_ == Precision::full_double ? work(0.0) : work(0.0F);
  }

  /// The device works in these units, so that no product leaves float32's range. They are powers of four, so
  /// converting to them rounds nothing.
  struct Units {
    Units(std::span<const Particle> particles, double softening);
    double length;
    double mass = 0;
    double speed;
  };

  Precision precision_;
  Units units_;
  int count_;
  int padded_;
  double softening_squared_;
  int targets_per_thread_;  ///< How many bodies a thread of the tuned kernel holds.
  int parts_ = 1;
  std::shared_ptr<Program> program_;
  std::shared_ptr<Buffer<std::byte>> partial_sums_;  ///< Scratch space, which copies share.
  CopiedBuffer<std::byte> bodies_;
  CopiedBuffer<std::byte> velocities_;
  CopiedBuffer<std::byte> accelerations_;
};

}  // namespace warpglass::nbody
