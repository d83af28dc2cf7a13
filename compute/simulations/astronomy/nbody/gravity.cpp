#include "compute/simulations/astronomy/nbody/gravity.h"

#include <cstring>

#include "compute/base/error.h"
#include "compute/base/format.h"
#include "compute/device/launch.h"
#include "compute/simulations/astronomy/nbody/layout_kernels.h"

namespace warpglass::nbody {
namespace {

using Quad = std::array<double, 4>;

int parts_of(int count, int size) { return (count + size - 1) / size; }
std::size_t bytes_of_body(Precision precision) { return precision == Precision::single ? 16 : 32; }

/// Registers hold eight bodies in single precision. A few thousand are better shared among more groups.
int targets_for(Precision precision, int count) {
  return std::min(precision == Precision::single ? 8 : 4, count < 8192 ? 2 : (count < 32768 ? 4 : 8));
}

const CpuPulls& cpu_pulls(Precision precision) {
  return precision == Precision::single
             ? single_pulls
             : (precision == Precision::double_single ? double_single_pulls : double_pulls);
}

}  // namespace

Gravity::Units::Units(std::span<const Particle> particles, double softening) : length(softening) {
  for (const Particle& particle : particles) {
    length = std::max(length, length_of(plus(particle.place, particles.front().place, -1)));
    mass += particle.mass;
  }
  for (double* unit : {&length, &mass})
    *unit =
        Interval{1e-3, 1e4}.contains(*unit) || *unit == 0 ? 1 : std::pow(4, std::round(std::log2(*unit) / 2));
  speed = std::sqrt(mass / length);
}

Gravity::Gravity(Device& device, std::span<const Particle> particles, Precision precision, double softening,
                 PullKernel kernel)
    : precision_(precision),
      units_(particles, softening),
      count_(static_cast<int>(particles.size())),
      padded_(parts_of(count_, BODY_TILE) * BODY_TILE),
      softening_squared_(std::pow(softening / units_.length, 2)),
      targets_(targets_for(precision, count_)) {
  if (precision == Precision::full_double && !device.has_double())
    throw InputError("precision",
                     formatted("the {} has no double precision; choose double-single", device.name()));
  // Below this, the cube of 1/softening could overflow a float, and a body's pull on itself would be NaN.
  program_ = device.compile(source(precision, softening_squared_ < 1e-12, targets_));
  std::vector<Quad> places(padded_);
  std::vector<Quad> velocities(padded_);
  for (int i = 0; i < padded_; ++i) {
    const auto& [mass, place, velocity] = i < count_ ? particles[i] : Particle{.place = particles[0].place};
    places[i] = {place[0] / units_.length, place[1] / units_.length, place[2] / units_.length,
                 mass / units_.mass};
    velocities[i] = {velocity[0] / units_.speed, velocity[1] / units_.speed, velocity[2] / units_.speed, 0};
  }
  bodies_ = CopiedBuffer(packed(device, places));
  velocities_ = CopiedBuffer(packed(device, velocities));
  pulls_ = CopiedBuffer(Buffer<std::byte>(device, bodies_->size()));
  // Enough groups that the last wave of them, which leaves some multiprocessors idle, is a small share.
  constexpr int groups_wanted = 16384;
  if (device.processor() != Processor::cpu)
    parts_ = std::clamp(groups_wanted / parts_of(padded_, BODY_TILE * targets_), 1,
                        std::min(padded_ / BODY_TILE, 64));
  if (program_) sums_ = std::make_shared<Buffer<std::byte>>(device, parts_ * bodies_->size());
  sum_into(*pulls_, Sum::pulls, kernel);
  device.finish();
}

double Gravity::bytes_for(double count) { return 32 * (5 * count + std::min(64 * count, 1.7e7)); }

std::string Gravity::source(Precision precision, bool is_unsoftened, int targets) {
  return formatted(
      "#define PRECISION {}\n#define UNSOFTENED {:d}\n#define TARGETS {}\n"
      "#include \"compute/simulations/astronomy/nbody/plain_kernels.h\"\n#include "
      "\"compute/simulations/astronomy/nbody/tiled_kernels.h\"\n",
      static_cast<int>(precision), is_unsoftened, targets);
}

Buffer<std::byte> Gravity::packed(Device& device, std::span<const Quad> numbers) const {
  if (precision_ == Precision::full_double) return {device, std::as_bytes(numbers)};
  std::vector<float> floats;
  for (const Quad& four : numbers) {
    for (const double number : four) floats.push_back(static_cast<float>(number));
    for (std::size_t i = 0; i < four.size() && precision_ == Precision::double_single; ++i)
      floats.push_back(static_cast<float>(four[i] - floats[floats.size() - 4]));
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

void Gravity::sum_into(Buffer<std::byte>& totals, Sum what, PullKernel kernel) const {
  if (!program_) {
    const CpuPulls& cpu = cpu_pulls(precision_);
    const auto sum =
        what == Sum::potentials ? cpu.potentials : (kernel == PullKernel::plain ? cpu.plain : cpu.in_vectors);
    return logged_loop("sum_all", "compute/simulations/astronomy/nbody/cpu_loops.h",
                       [&] { sum(count_, softening_squared_, bodies_->data(), totals.data()); });
  }
  // No item and no launch may take long enough to wake a display's watchdog.
  const int slowness = precision_ == Precision::full_double ? 8 : 1;
  const int run = std::min(parts_of(padded_ / BODY_TILE, parts_) * BODY_TILE,
                           static_cast<int>(Device::max_work_per_thread) / targets_);
  const int sources = std::min(run * parts_, padded_);
  const int group = BODY_TILE * targets_;
  const int at_once = group * static_cast<int>(std::clamp(
                                  4 * device().max_work_per_launch() / slowness / sources / group, 1.0, 1e6));
  const bool is_plain = what == Sum::potentials || kernel == PullKernel::plain;
  with_real([&](auto real) {
    real = static_cast<decltype(real)>(softening_squared_);
    for (int first_source = 0; first_source < padded_; first_source += sources) {
      for (int first = 0; first < padded_; first += at_once) {
        const Pulling pulling{padded_, first, first_source, padded_, run};
        const int count = std::min(at_once, padded_ - first);
        if (is_plain) {
          launch(*program_, what == Sum::pulls ? "pull_plainly" : "find_potentials", {count, parts_}, pulling,
                 real, *bodies_, *sums_);
        } else {
          launch_blocks(*program_, kernel == PullKernel::tuned ? "pull_in_registers" : "pull_by_tiles",
                        {parts_of(count, kernel == PullKernel::tuned ? group : BODY_TILE), parts_}, BODY_TILE,
                        pulling, real, *bodies_, *sums_);
        }
      }
    }
  });
  launch(*program_, "add_parts", {padded_, 1}, padded_, parts_, *sums_, totals);
}

void Gravity::kick_and_drift(double kick_time, double drift_time) {
  if (!program_)
    return cpu_pulls(precision_)
        .kick_and_drift(count_, kick_time, drift_time, pulls_->data(), velocities_->data(), bodies_->data());
  with_real([&](auto real) {
    using Real = decltype(real);
    launch(*program_, "kick_and_drift", {count_, 1}, static_cast<Real>(kick_time),
           static_cast<Real>(drift_time), *pulls_, *velocities_, *bodies_);
  });
}

void Gravity::step(double dt, PullKernel kernel) {
  dt *= units_.speed / units_.length;
  kick_and_drift(dt / 2, dt);
  sum_into(*pulls_, Sum::pulls, kernel);
  kick_and_drift(dt / 2, 0);
}

std::vector<Particle> Gravity::particles(std::size_t count) const {
  count = std::min<std::size_t>(count, count_);
  const std::vector<Quad> places = unpacked(*bodies_, count);
  const std::vector<Quad> velocities = unpacked(*velocities_, count);
  std::vector<Particle> found(count);
  for (std::size_t i = 0; i < count; ++i)
    found[i] = {places[i][3] * units_.mass,
                plus({}, {places[i][0], places[i][1], places[i][2]}, units_.length),
                plus({}, {velocities[i][0], velocities[i][1], velocities[i][2]}, units_.speed)};
  return found;
}

double Gravity::potential_energy(std::span<const Particle> all) const {
  Buffer<std::byte> totals(device(), bodies_->size());
  sum_into(totals, Sum::potentials, PullKernel::plain);
  const std::vector<Quad> potentials = unpacked(totals, count_);
  double energy = 0;
  for (int i = 0; i < count_; ++i) energy += all[i].mass * potentials[i][3] / 2;
  return energy * units_.mass / units_.length;
}

}  // namespace warpglass::nbody
