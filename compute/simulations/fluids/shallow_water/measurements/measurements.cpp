// Lists the faces whose discharge is counted, collects each batch's readings, and keeps the volume balance.
#include "compute/simulations/fluids/shallow_water/measurements/measurements.h"

#include <bit>
#include <numeric>

#include "compute/device/launch.h"
#include "compute/numerics/finite_volume/step_graph.h"
#include "compute/simulations/fluids/shallow_water/kernels/field_kernels.h"

namespace warpglass::shallow_water {

Measurements::Measurements(Device& device, const Ground& ground, const InitialState& initial,
                           const WaterSettings& settings)
    : device_(&device),
      ground_(&ground),
      record_{Gauges(initial)},
      gauge_count_(initial.tables.gauges.size()) {
  std::vector<Index> cells = record_.gauges.cells(ground);
  // OpenCL takes no empty buffer.
  cells.push_back(0);
  gauge_cells_ = Buffer<Index>(device, cells);
  list_counted_faces();
  set_sections(settings.sections);
}

void Measurements::set_sections(const Rows& rows) {
  if (rows.source == record_.section_rows.source) return;
  record_.sections.set(rows, *ground_);
  record_.section_rows = rows;
  list_counted_faces();
}

void Measurements::list_counted_faces() {
  const Grid grid = ground_->grid;
  std::vector<CountedFace> faces;
  row_ends_.clear();
  const auto end_row = [&] {
    row_ends_.push_back(static_cast<int>((faces.size() + FACES_IN_ROW - 1) / FACES_IN_ROW));
    faces.resize(static_cast<std::size_t>(row_ends_.back()) * FACES_IN_ROW);
  };
  for (int side = 0; side < SIDES; ++side) {
    if (copies_cells(std::span(ground_->boundaries.kind)[side]) != 0) continue;
    const double width =
        inward_sign(side) * (is_vertical(side) != 0 ? ground_->domain.dy() : ground_->domain.dx());
    for (int along = 0; along < cells_along(grid, side); ++along) {
      const ThreadIndex cell = cell_from_side(grid, side, along, inward_sign(side) > 0 ? 0 : -1);
      faces.push_back({cell.x, cell.y, 1 - is_vertical(side), static_cast<float>(width)});
    }
  }
  end_row();
  for (std::size_t line = 0; line < record_.sections.size(); ++line) {
    std::ranges::copy(record_.sections.faces(line, *ground_), std::back_inserter(faces));
    end_row();
  }
  faces_ = Buffer<CountedFace>(*device_, faces);
  discharges_ = Buffer<float>(*device_, std::vector<float>(faces.size() + 1));
  readings_ = Buffer<float>(*device_, reading_size() * (StepClock::max_steps_in_batch + 1));
}

void Measurements::queue_discharges(const StepClock& clock, const ExternalForcing::Input& input,
                                    const ExternalForcing& external) {
  launch<count_discharges>(*device_, {FACES_IN_ROW, face_rows()}, ground_->grid, input.water, input.stage,
                           clock.on_device(), external.rain_rates(), *input.state, *input.bed,
                           external.friction_map(), external.rain_map(), external.inflows(),
                           int{FACES_IN_ROW}, faces_, discharges_);
}

void Measurements::queue_readings(const StepClock& clock, WaterConstants water, const Buffer<float>& state,
                                  const Buffer<float>& bed, bool adds_water) {
  if (is_idle(adds_water)) return;
  const auto gauges = static_cast<int>(gauge_count_);
  launch<take_readings>(*device_, {gauges + face_rows() + 1, 1}, ground_->grid, water, clock.on_device(),
                        gauges, gauge_cells_, face_rows(), discharges_, state, bed, readings_);
}

void Measurements::start(const Buffer<float>& state) {
  if (gauge_count_ > 0) record_.gauges.add(0, readings_.download(2, 4 * gauge_count_));
  record_.past.push_back({.volume = volume_of(state)});
}

void Measurements::collect(const Progress& after, int steps, const ExternalForcing& external,
                           const Buffer<float>& state) {
  Balance& now = record_.now;
  if (is_idle(external.adds_water())) now.time = after.position;
  if (steps == 0 || is_idle(external.adds_water())) return;
  const std::vector<float> readings = readings_.download(reading_size(), steps * reading_size());
  for (int step = 0; step < steps; ++step) {
    const std::span row = std::span(readings).subspan(step * reading_size(), reading_size());
    const Interval times{now.time, to_double({row[0], row[1]})};
    now.time = times.high;
    now.in += external.volume_in(times);
    record_.gauges.add(now.time, row.subspan(2));
    const std::span both_ways = row.subspan(2 + 4 * gauge_count_);
    std::vector<double> discharges(record_.sections.size());
    for (int faces = 0; faces < face_rows(); ++faces) {
      const double forward = both_ways[2 * faces];
      const double backward = both_ways[2 * faces + 1];
      if (const auto owner = std::ranges::upper_bound(row_ends_, faces) - row_ends_.begin(); owner > 0) {
        discharges[owner - 1] += forward - backward;
      } else {
        now.in += forward * times.width();
        now.out += backward * times.width();
      }
    }
    record_.sections.add(now.time, discharges);
  }
  if (steps_until_balance(after.steps - 1, external.adds_water()) == 1)
    record_.past.push_back({now.time, volume_of(state), now.in, now.out});
}

std::int64_t Measurements::steps_until_balance(std::int64_t steps, bool adds_water) const {
  if (row_ends_.front() == 0 && !adds_water) return std::numeric_limits<std::int64_t>::max();
  // Each doubling of the run adds 64 rows. Measuring costs about as much as a step.
  const auto stride = std::max<std::int64_t>(
      StepGraph::steps, static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(steps)) / 64));
  return stride - steps % stride;
}

double Measurements::volume_of(const Buffer<float>& state) const {
  const Size threads{ground_->grid.columns, std::clamp(ground_->grid.rows / 64, 1, 64)};
  Buffer<float> sums(*device_, 2 * threads.count());
  launch<sum_depths>(*device_, threads, ground_->grid, threads.y, state, sums);
  return device_->sum(sums) * ground_->cell_area();
}

void Measurements::count_tool_volume(double volume) {
  (volume > 0 ? record_.now.in : record_.now.out) += std::abs(volume);
}

Table Measurements::balance_table(double time, double volume) const {
  Table table{balance_plot,
              {{{"time", "time", "s"}},
               {{"volume_in", "In", "m³"}},
               {{"volume_out", "Out", "m³"}},
               {{"gained", "Gained", "m³"}},
               {{"in_less_out", "In − out", "m³"}, {}, true}},
              Table::Plot::lines};
  const auto add = [&](const Balance& balance) {
    const std::array row{balance.time, balance.in, balance.out, balance.volume - record_.past.front().volume,
                         balance.in - balance.out};
    for (std::size_t column = 0; column < row.size(); ++column)
      table.columns[column].values.push_back(row.at(column));
  };
  for (const Balance& balance : record_.past) {
    if (balance.time < time * (1 - 1e-12)) add(balance);
  }
  add({time, volume, record_.now.in, record_.now.out});
  return table;
}

void Measurements::add_to(Snapshot& snapshot, Table profile) const {
  const Table balance = balance_table(snapshot.progress.position, snapshot.scalar("mass")->number());
  const bool is_closed = record_.now.in + record_.now.out == 0;
  snapshot.scalars.push_back({{"volume_in", "Volume in", "m³"}, record_.now.in});
  snapshot.scalars.push_back({{"volume_out", "Volume out", "m³"}, record_.now.out});
  // The strip of plots shows as many as it has room for, from the first.
  record_.sections.add_to(snapshot);
  record_.gauges.add_to(snapshot);
  const bool has_exact = profile.columns.size() > 2;
  if (!is_closed && !has_exact) snapshot.tables.push_back(balance);
  snapshot.tables.push_back(std::move(profile));
  if (!is_closed && has_exact) snapshot.tables.push_back(balance);
  record_.gauges.add_details_to(snapshot);
  if (is_closed) snapshot.tables.emplace_back(balance).plot = Table::Plot::none;
}

Checkpoint Measurements::save() const {
  return {record_, record_.gauges.bytes() + record_.sections.bytes() + record_.past.size() * sizeof(Balance)};
}

void Measurements::restore(const Checkpoint& checkpoint) {
  const Rows wanted = record_.section_rows;
  record_ = std::any_cast<const Record&>(checkpoint.state);
  set_sections(wanted);
}

}  // namespace warpglass::shallow_water
