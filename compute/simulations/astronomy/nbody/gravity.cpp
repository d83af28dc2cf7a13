// Packs bodies into the device's precision, and splits each sum into launches that a watchdog will allow.
#include "compute/simulations/astronomy/nbody/gravity.h"

#include <cstring>

#include "compute/base/error.h"
#include "compute/base/format.h"
#include "compute/device/launch.h"
#include "compute/simulations/astronomy/nbody/layout_kernels.h"

namespace warpglass::nbody {
namespace {

using Quad = std::array<double, 4>;

int divide_rounding_up(int count, int size) { return (count + size - 1) / size; }
std::size_t bytes_of_body(Precision precision) { return precision == Precision::single ? 16 : 32; }

/// A thread's registers hold eight bodies in single precision. With only a few thousand bodies, it is better
/// to have more blocks.
int targets_per_thread_for(Precision precision, int count) {
  return std::min(precision == Precision::single ? 8 : 4, count < 8192 ? 2 : (count < 32768 ? 4 : 8));
}

const CpuLoops& cpu_loops_for(Precision precision) {
  return precision == Precision::single
             ? single_loops
             : (precision == Precision::double_single ? double_single_loops : double_loops);
}

std::string_view name_of_block_kernel(GravityKernel kernel) {
  return kernel == GravityKernel::tuned ? "accelerations_in_registers" : "accelerations_tiled";
}

}  // namespace

Gravity::Units::Units(std::span<const Particle> particles, double softening) : length(softening) {
  for (const Particle& particle : particles) {
    length = std::max(length, length_of(plus(particle.position, particles.front().position, -1)));
    mass += particle.mass;
  }
  for (double* unit : {&length, &mass})
    *unit =
        Interval{1e-3, 1e4}.contains(*unit) || *unit == 0 ? 1 : std::pow(4, std::round(std::log2(*unit) / 2));
  speed = std::sqrt(mass / length);
}

Gravity::Gravity(Device& device, std::span<const Particle> particles, Precision precision, double softening,
                 GravityKernel kernel)
    : precision_(precision),
      units_(particles, softening),
      count_(static_cast<int>(particles.size())),
      padded_(divide_rounding_up(count_, BODY_TILE) * BODY_TILE),
      softening_squared_(std::pow(softening / units_.length, 2)),
      targets_per_thread_(targets_per_thread_for(precision, count_)) {
  if (precision == Precision::full_double && !device.has_double())
    throw InputError("precision",
                     formatted("the {} has no double precision; choose double-single", device.name()));
  // With less softening, 1/ε³ could overflow a float, and a body's interaction with itself would give NaN.
  program_ = device.compile(source(precision, softening_squared_ < 1e-12, targets_per_thread_));
  std::vector<Quad> positions(padded_);
  std::vector<Quad> velocities(padded_);
  for (int i = 0; i < padded_; ++i) {
    const auto& [mass, position, velocity] =
        i < count_ ? particles[i] : Particle{.position = particles[0].position};
    positions[i] = {position[0] / units_.length, position[1] / units_.length, position[2] / units_.length,
                    mass / units_.mass};
    velocities[i] = {velocity[0] / units_.speed, velocity[1] / units_.speed, velocity[2] / units_.speed, 0};
  }
  bodies_ = CopiedBuffer(packed(device, positions));
  velocities_ = CopiedBuffer(packed(device, velocities));
  accelerations_ = CopiedBuffer(Buffer<std::byte>(device, bodies_->size()));
  // With this many blocks, the last wave, which leaves some SMs idle, is a small fraction of the launch.
  constexpr int blocks_wanted = 16384;
  if (device.processor() != Processor::cpu)
    parts_ = std::clamp(blocks_wanted / divide_rounding_up(padded_, BODY_TILE * targets_per_thread_), 1,
                        std::min(padded_ / BODY_TILE, 64));
  if (program_) partial_sums_ = std::make_shared<Buffer<std::byte>>(device, parts_ * bodies_->size());
  sum_into(*accelerations_, Sum::accelerations, kernel);
  device.finish();
}

double Gravity::bytes_for(double count) { return 32 * (5 * count + std::min(64 * count, 1.7e7)); }

std::string Gravity::source(Precision precision, bool is_unsoftened, int targets_per_thread) {
  return formatted(
      "#define PRECISION {}\n#define UNSOFTENED {:d}\n#define TARGETS_PER_THREAD {}\n"
      "#include \"compute/simulations/astronomy/nbody/gravity_kernels.h\"\n",
      static_cast<int>(precision), is_unsoftened, targets_per_thread);
}

Buffer<std::byte> Gravity::packed(Device& device, std::span<const Quad> numbers) const {
  if (precision_ == Precision::full_double) return {device, std::as_bytes(numbers)};
  std::vector<float> floats;
  for (const Quad& quad : numbers) {
    for (const double number : quad) floats.push_back(static_cast<float>(number));
    for (std::size_t i = 0; i < quad.size() && precision_ == Precision::double_single; ++i)
      floats.push_back(static_cast<float>(quad[i] - floats[floats.size() - 4]));
  }
  return {device, std::as_bytes(std::span(floats))};
}

std::vector<Quad> Gravity::unpacked(const Buffer<std::byte>& buffer, std::size_t count) const {
  const std::size_t size = bytes_of_body(precision_);
  const std::vector<std::byte> bytes = buffer.download(0, count * size);
  std::vector<Quad> numbers(count);
  for (std::size_t i = 0; i < count; ++i) {
    std::array<float, 8> floats{};
    std::memcpy(precision_ == Precision::full_double ? static_cast<void*>(numbers[i].data()) : floats.data(),
                &bytes[i * size], size);
    for (std::size_t k = 0; k < 4; ++k) numbers[i][k] += static_cast<double>(floats[k]) + floats[k + 4];
  }
  return numbers;
}

std::string Gravity::obstacle_to(GravityKernel kernel) const {
  if (!program_ || kernel == GravityKernel::plain) return "";
  return block_size_obstacle(device().info(), *program_, name_of_block_kernel(kernel), BODY_TILE);
}

void Gravity::sum_into(Buffer<std::byte>& totals, Sum what, GravityKernel kernel) const {
  if (!program_) {
    const CpuLoops& cpu = cpu_loops_for(precision_);
    const auto sum = what == Sum::potentials ? cpu.potentials
                                             : (kernel == GravityKernel::plain ? cpu.plain : cpu.vectorised);
    return logged_loop("sum_all", "compute/simulations/astronomy/nbody/cpu_loops.h",
                       [&] { sum(count_, softening_squared_, bodies_->data(), totals.data()); });
  }
  // No thread and no launch may run long enough to trigger a display's watchdog.
  const int relative_cost = precision_ == Precision::full_double ? 8 : 1;
  const int sources_per_part = std::min(divide_rounding_up(padded_ / BODY_TILE, parts_) * BODY_TILE,
                                        static_cast<int>(Device::max_work_per_thread) / targets_per_thread_);
  const int sources_per_launch = std::min(sources_per_part * parts_, padded_);
  const int targets_per_block = BODY_TILE * targets_per_thread_;
  const int targets_per_launch =
      targets_per_block * static_cast<int>(std::clamp(4 * device().max_work_per_launch() / relative_cost /
                                                          sources_per_launch / targets_per_block,
                                                      1.0, 1e6));
  const bool is_plain =
      what == Sum::potentials || kernel == GravityKernel::plain || !obstacle_to(kernel).empty();
  with_real([&](auto real) {
    real = static_cast<decltype(real)>(softening_squared_);
    for (int first_source = 0; first_source < padded_; first_source += sources_per_launch) {
      for (int first = 0; first < padded_; first += targets_per_launch) {
        const Interactions work{padded_, first, first_source, padded_, sources_per_part};
        const int count = std::min(targets_per_launch, padded_ - first);
        if (is_plain) {
          launch(*program_, what == Sum::accelerations ? "accelerations_plain" : "potentials_plain",
                 {count, parts_}, work, real, *bodies_, *partial_sums_);
        } else {
          launch_blocks(
              *program_, name_of_block_kernel(kernel),
              {divide_rounding_up(count, kernel == GravityKernel::tuned ? targets_per_block : BODY_TILE),
               parts_},
              BODY_TILE, work, real, *bodies_, *partial_sums_);
        }
      }
    }
  });
  launch(*program_, "add_partial_sums", {padded_, 1}, padded_, parts_, *partial_sums_, totals);
}

void Gravity::kick_and_drift(double kick_dt, double drift_dt) {
  if (!program_)
    return cpu_loops_for(precision_)
        .kick_and_drift(count_, kick_dt, drift_dt, accelerations_->data(), velocities_->data(),
                        bodies_->data());
  with_real([&](auto real) {
    using Real = decltype(real);
    launch(*program_, "kick_and_drift", {count_, 1}, static_cast<Real>(kick_dt), static_cast<Real>(drift_dt),
           *accelerations_, *velocities_, *bodies_);
  });
}

void Gravity::step(double dt, GravityKernel kernel) {
  dt *= units_.speed / units_.length;
  kick_and_drift(dt / 2, dt);
  sum_into(*accelerations_, Sum::accelerations, kernel);
  kick_and_drift(dt / 2, 0);
}

std::vector<Particle> Gravity::particles(std::size_t count) const {
  count = std::min<std::size_t>(count, count_);
  const std::vector<Quad> positions = unpacked(*bodies_, count);
  const std::vector<Quad> velocities = unpacked(*velocities_, count);
  std::vector<Particle> found(count);
  for (std::size_t i = 0; i < count; ++i)
    found[i] = {positions[i][3] * units_.mass,
                plus({}, {positions[i][0], positions[i][1], positions[i][2]}, units_.length),
                plus({}, {velocities[i][0], velocities[i][1], velocities[i][2]}, units_.speed)};
  return found;
}

double Gravity::potential_energy(std::span<const Particle> all) const {
  Buffer<std::byte> totals(device(), bodies_->size());
  sum_into(totals, Sum::potentials, GravityKernel::plain);
  const std::vector<Quad> potentials = unpacked(totals, count_);
  double energy = 0;
  for (int i = 0; i < count_; ++i) energy += all[i].mass * potentials[i][3] / 2;
  return energy * units_.mass / units_.length;
}

}  // namespace warpglass::nbody
