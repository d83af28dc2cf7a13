// Samples the series as a run goes, and turns them and the present field into tables.
#include "app/engine/run/measurements.h"

#include <cmath>

#include "compute/analysis/measure/measure.h"
#include "compute/base/format.h"

namespace warpglass {
namespace {

constexpr double samples_per_run = 400;
constexpr std::size_t max_samples = 2000;

Table profile_along(const Field& field, Point from, Point to, const std::string& length_unit) {
  const Point first = field.extent.fraction_of(from);
  const Point last = field.extent.fraction_of(to);
  const double cells =
      std::max(std::abs(last.x - first.x) * field.size.x, std::abs(last.y - first.y) * field.size.y);
  const auto count = static_cast<int>(std::clamp(std::round(cells), 2.0, 4096.0));
  std::vector<Point> points;
  Column distances{{"distance", "distance", length_unit}};
  for (int i = 0; i < count; ++i) {
    const double fraction = (i + 0.5) / count;
    points.push_back({std::lerp(from.x, to.x, fraction), std::lerp(from.y, to.y, fraction)});
    distances.values.push_back(fraction * std::hypot(to.x - from.x, to.y - from.y));
  }
  const Quantity& quantity = field.info->quantity;
  return {{"line", quantity.label + " on the line", quantity.unit},
          {distances, {quantity, values_at(field, points)}},
          field.info->scale == FieldScale::logarithmic ? Table::Plot::logarithmic_lines : Table::Plot::lines};
}

Table histogram_of(const Field& field) {
  constexpr int bins = 64;
  Interval range = field.values->device().range(*field.values, nullptr);
  if (range.width() < 1e-5 * std::abs(range.high) || range.empty())
    range = {range.low - 0.5, range.high + 0.5};
  Column centres{field.info->quantity};
  for (int i = 0; i < bins; ++i) centres.values.push_back(range.at((i + 0.5) / bins));
  return {{"histogram", "Cells"},
          {centres, {{"cells", "Cells"}, histogram(field, range, bins)}},
          Table::Plot::bars};
}

}  // namespace

void Measurements::change(const Setup& setup) {
  MeasureSettings settings = measure_parameters().read(setup.measure);
  if (const std::vector<std::string> names = type_->field_names(setup);
      std::ranges::count(names, settings.field) == 0)
    settings.field = names.front();
  const std::vector<Point> probes = points_of(settings.probes.source);
  for (Sample& sample : samples_) {
    std::vector<double> probed;
    for (const Point probe : probes) {
      const auto old = std::ranges::find(probes_, probe);
      probed.push_back(
          old != probes_.end() && settings.field == field() ? sample.probed[old - probes_.begin()] : NAN);
    }
    sample.probed = std::move(probed);
  }
  settings_ = std::move(settings);
  timed_ = type_->timing.is_timed(setup);
  line_ = points_of(settings_.line.source);
  probes_ = probes;
  if (probes_.empty() && !settings_.conservation && !settings_.time_step) samples_.clear();
  const double length = timed_ ? type_->whole_run(setup).end_time : 1;
  if (samples_.empty()) spacing_ = (length > 0 ? length : 1) / samples_per_run;
}

double Measurements::next_sample() const {
  if (probes_.empty() && !settings_.conservation && !settings_.time_step) return unlimited;
  const std::span<const Sample> taken = samples_so_far();
  return taken.empty() ? 0 : (std::floor(taken.back().progress.position / spacing_ + 1e-6) + 1) * spacing_;
}

Measurements::Sample Measurements::sample_of(const Snapshot& snapshot) const {
  Sample sample{snapshot.progress};
  for (const Scalar& scalar : snapshot.scalars) {
    if (std::ranges::count(type_->conserved, scalar.quantity.name) > 0)
      sample.conserved.push_back(scalar.value.number());
  }
  // The output may be absent from this run, or be an image or a mesh.
  const Field* measured = snapshot.field(field());
  if (!probes_.empty())
    sample.probed =
        measured != nullptr ? values_at(*measured, probes_) : std::vector<double>(probes_.size(), NAN);
  return sample;
}

void Measurements::observe(Simulation& simulation) {
  const double position = simulation.progress().position;
  if (position <= rewound_to_ && rewound_to_ < unlimited) return;
  samples_.resize(samples_so_far().size());
  rewound_to_ = unlimited;
  if (position < next_sample() || simulation.progress().pending) return;
  samples_.push_back(sample_of(simulation.snapshot(std::span(&field(), probes_.empty() ? 0 : 1))));
  if (samples_.size() <= max_samples) return;
  std::size_t index = 0;
  std::erase_if(samples_, [&index](const Sample& /*sample*/) { return index++ % 2 == 1; });
  spacing_ *= 2;
}

void Measurements::rewind_to(double position) { rewound_to_ = position; }

std::span<const Measurements::Sample> Measurements::samples_so_far() const {
  return {samples_.begin(), std::ranges::upper_bound(samples_, rewound_to_, {}, [](const Sample& each) {
            return each.progress.position;
          })};
}

std::vector<Table> Measurements::series(const Snapshot& snapshot) const {
  if (next_sample() == unlimited) return {};
  std::vector<Sample> samples(samples_so_far().begin(), samples_so_far().end());
  if (samples.empty() || samples.back().progress.position < snapshot.progress.position)
    samples.push_back(sample_of(snapshot));
  const auto column = [&](Quantity quantity, const std::function<double(std::size_t)>& value_of) {
    Column made{std::move(quantity)};
    for (std::size_t i = 0; i < samples.size(); ++i) made.values.push_back(value_of(i));
    return made;
  };

  const Column times =
      column(timed_ ? Quantity{"time", "time", type_->time.unit} : Quantity{"share", "share done"},
             [&](std::size_t i) { return samples[i].progress.position; });
  std::vector<Table> tables;
  if (!probes_.empty()) {
    const Quantity& quantity = type_->field(field()).quantity;
    Table& table = tables.emplace_back(
        Table{{"probes", quantity.label + " at the probes", quantity.unit}, {times}, Table::Plot::lines});
    for (std::size_t k = 0; k < probes_.size(); ++k) {
      table.columns.push_back(column({formatted("probe_{}", k + 1), formatted("P{}", k + 1), quantity.unit},
                                     [&](std::size_t i) { return samples[i].probed[k]; }));
    }
  }
  if (settings_.conservation && !type_->conserved.empty()) {
    Table& table =
        tables.emplace_back(Table{{"conservation", "Relative change"}, {times}, Table::Plot::lines});
    for (std::size_t k = 0; k < type_->conserved.size(); ++k) {
      // A run that starts dry has nothing to compare with but the most that it has held.
      double size = 0;
      for (const Sample& sample : samples) size = std::max(size, std::abs(sample.conserved[k]));
      table.columns.push_back(column({type_->conserved[k], type_->conserved[k]}, [&](std::size_t i) {
        if (samples[0].conserved[k] == 0) return size > 0 ? samples[i].conserved[k] / size : 0;
        return samples[i].conserved[k] / samples[0].conserved[k] - 1;
      }));
    }
  }
  if (settings_.time_step && timed_) {
    const auto mean_step = [&](std::size_t i) -> double {
      if (i == 0) return NAN;
      const Progress& before = samples[i - 1].progress;
      return (samples[i].progress.position - before.position) /
             static_cast<double>(samples[i].progress.steps - before.steps);
    };
    tables.push_back({{"time_step", "Time step", type_->time.unit},
                      {times, column({"dt", "dt"}, mean_step)},
                      Table::Plot::lines});
  }
  return tables;
}

void Measurements::add_profile_to(Snapshot& snapshot) const {
  const Field* measured = snapshot.field(field());
  if (line_.size() != 2 || measured == nullptr) return;
  snapshot.tables.insert(snapshot.tables.begin(),
                         profile_along(*measured, line_[0], line_[1], type_->length_unit));
}

void Measurements::add_to(Snapshot& snapshot) const {
  std::vector<Table> tables = series(snapshot);
  if (const Field* measured = snapshot.field(field()); settings_.histogram && measured != nullptr)
    tables.push_back(histogram_of(*measured));
  snapshot.tables.insert(snapshot.tables.begin(), tables.begin(), tables.end());
  add_profile_to(snapshot);
}

}  // namespace warpglass
