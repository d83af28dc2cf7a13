#pragma once

#include "compute/device/copied_buffer.h"
#include "compute/simulations/astronomy/nbody/cpu_pulls.h"
#include "compute/simulations/astronomy/nbody/particles.h"

namespace warpglass::nbody {

/// Bodies on a device, in one precision, and their leapfrog. A copy is a checkpoint.
class Gravity {
 public:
  /// Throws InputError if the device has no such precision.
  Gravity(Device& device, std::span<const Particle> particles, Precision precision, double softening,
          PullKernel kernel);

  /// The most that `count` bodies need on a device.
  static double bytes_for(double count);
  /// The text that a device compiles.
  static std::string source(Precision precision, bool is_unsoftened, int targets);

  /// Queues a kick, a drift and a kick.
  void step(double dt, PullKernel kernel);

  /// The first `count`, or all.
  [[nodiscard]] std::vector<Particle> particles(std::size_t count = SIZE_MAX) const;
  /// It takes as long as a step or two.
  [[nodiscard]] double potential_energy(std::span<const Particle> all) const;

  [[nodiscard]] Device& device() const { return bodies_->device(); }
  [[nodiscard]] Precision precision() const { return precision_; }
  [[nodiscard]] std::size_t bytes() const { return 3 * bodies_->bytes(); }

 private:
  enum class Sum : std::uint8_t { pulls, potentials };

  /// Four numbers for each body, from the device's form and into it.
  [[nodiscard]] std::vector<std::array<double, 4>> unpacked(const Buffer<std::byte>& buffer,
                                                            std::size_t count) const;
  [[nodiscard]] Buffer<std::byte> packed(Device& device,
                                         std::span<const std::array<double, 4>> numbers) const;
  void sum_into(Buffer<std::byte>& totals, Sum what, PullKernel kernel) const;
  void kick_and_drift(double kick_time, double drift_time);
  /// Calls `work` with a zero of the precision's own Real.
  template <class Work>
  void with_real(const Work& work) const {
    precision_ == Precision::full_double ? work(0.0) : work(0.0F);
  }

  /// The device works in these, so that no product leaves float32's range. Being powers of four, they round
  /// nothing.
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
  int targets_;  ///< To an item of the tuned kernel.
  int parts_ = 1;
  std::shared_ptr<Program> program_;
  std::shared_ptr<Buffer<std::byte>> sums_;  ///< Scratch, which copies share.
  CopiedBuffer<std::byte> bodies_;
  CopiedBuffer<std::byte> velocities_;
  CopiedBuffer<std::byte> pulls_;
};

}  // namespace warpglass::nbody
