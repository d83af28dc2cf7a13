// Times a leapfrog step on every back end, and sets the ratios beside the paper's.
#include "compute/simulations/astronomy/nbody/back_ends.h"

#include "compute/device/device_list.h"

namespace warpglass::nbody {

BackEndTimes::BackEndTimes(Device& own, std::size_t max_bodies) {
  for (std::size_t size = 256; size < max_bodies; size *= 2) sizes_.push_back(static_cast<double>(size));
  sizes_.push_back(static_cast<double>(max_bodies));
  for (const Backend backend : all_backends) {
    try {
      series_.push_back({backend == own.backend() ? own.shared_from_this() : open_device(backend),
                         std::vector<double>(sizes_.size(), NAN)});
    } catch (const DeviceError&) {
      continue;  // A back end that this machine lacks has no curve.
    }
  }
}

void BackEndTimes::time_due_sizes(double fraction, std::span<const Particle> particles,
                                  const BodySettings& settings) {
  constexpr double time_limit_seconds = 0.4;
  for (; done_ < sizes_.size() &&
         fraction * static_cast<double>(sizes_.size()) >= static_cast<double>(done_) + 0.5;
       ++done_) {
    for (auto& [device, seconds] : series_) {
      if ((done_ > 0 && !(4 * seconds[done_ - 1] < time_limit_seconds)) ||
          (settings.precision == Precision::full_double && !device->has_double()))
        continue;
      Gravity gravity(*device, particles.first(static_cast<std::size_t>(sizes_[done_])), settings.precision,
                      settings.softening, GravityKernel::tiled);
      const auto time_of = [&](int steps) {
        return device
                   ->time([&] {
                     for (int i = 0; i < steps; ++i) gravity.step(settings.dt, GravityKernel::tiled);
                   })
                   .count() /
               steps;
      };
      const double first = time_of(1);
      seconds[done_] = first > time_limit_seconds / 8
                           ? first
                           : time_of(static_cast<int>(std::clamp(0.01 / first, 1.0, 100.0)));
    }
  }
}

/// The ratio of two back ends' times, at the largest size at which both were timed.
double BackEndTimes::ratio(Backend slower, Backend faster) const {
  const auto series_of = [this](Backend backend) {
    return std::ranges::find(series_, backend, [](const Series& series) { return series.device->backend(); });
  };
  double found = NAN;
  for (std::size_t i = 0;
       i < sizes_.size() && series_of(slower) != series_.end() && series_of(faster) != series_.end(); ++i) {
    const double quotient = series_of(slower)->seconds[i] / series_of(faster)->seconds[i];
    found = std::isnan(quotient) ? found : quotient;
  }
  return found;
}

void BackEndTimes::report(Snapshot& snapshot) const {
  Table times{step_time_plot, {{{"bodies", "bodies"}, sizes_}}, Table::Plot::logarithmic_lines, true, true};
  for (const auto& [device, seconds] : series_) {
    const bool is_on_cpu = device->backend() == Backend::opencl && device->processor() == Processor::cpu;
    times.columns.push_back(
        {{std::string(name_of(device->backend())),
          std::string(label_of(device->backend())) + (is_on_cpu ? " on the CPU" : ""), "s"},
         seconds});
  }
  // The printed ratios are from the paper's text, for a Tesla C1060 and a quad-core Xeon.
  const Table ratios{
      .quantity = body_ratios_plot,
      .columns = {{.quantity = {"printed", "printed"}, .values = {1.5, 50}, .resolution = 0.1},
                  {.quantity = {"measured", "measured"},
                   .values = {ratio(Backend::opencl, Backend::cuda), ratio(Backend::cpu, Backend::opencl)},
                   .resolution = 0.01}},
      .plot = Table::Plot::text,
      .row_names = {"OpenCL's time over CUDA's", "The CPU's over OpenCL's"}};
  snapshot.tables.insert(snapshot.tables.begin(), {times, ratios});
}

}  // namespace warpglass::nbody
