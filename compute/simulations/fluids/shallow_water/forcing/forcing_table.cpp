// Evaluates every forcing over the coming window of steps, and uploads the result.
#include "compute/simulations/fluids/shallow_water/forcing/forcing_table.h"

#include <numeric>

#include "compute/numerics/finite_volume/step_clock.h"
#include "compute/numerics/finite_volume/step_graph.h"

namespace warpglass::shallow_water {

void ForcingTable::set_forcings(std::vector<const Forcing*> forcings) {
  forcings_ = std::move(forcings);
  contents_ = {};
  discharges_.clear();
  values_ = Buffer<float>(times_.device(),
                          static_cast<std::size_t>(std::max(channels(), 1)) * (intervals_per_window() + 2));
}

int ForcingTable::channels() const {
  return std::transform_reduce(forcings_.begin(), forcings_.end(), 0, std::plus(),
                               std::mem_fn(&Forcing::channels));
}

bool ForcingTable::depends_on_time() const {
  return std::ranges::any_of(forcings_, &Forcing::depends_on_time);
}

/// There is an interval for each step, unless there are so many channels that the host would fall behind.
int ForcingTable::intervals_per_window() const {
  static_assert(StepGraph::steps < MAX_INTERVALS);
  return depends_on_time() ? std::clamp(4096 / std::max(channels(), 1), 2, StepGraph::steps) : 1;
}

ForcingTable::Contents ForcingTable::look_ahead(double now, double dt, double last) const {
  Contents next{.knots = {now}, .longest_dt = depends_on_time() ? dt : unlimited};
  const double end = std::min(now + StepGraph::steps * dt, last);
  const std::size_t after = std::ranges::upper_bound(contents_.knots, now) - contents_.knots.begin();
  const bool continues_interval = depends_on_time() && after > 0 && after < contents_.knots.size();
  if (continues_interval) next.knots.push_back(contents_.knots[after]);
  const Interval rest{next.knots.back(), end};
  for (int i = 1; i <= intervals_per_window() && (!continues_interval || !rest.empty()); ++i)
    next.knots.push_back(rest.at(1.0 * i / intervals_per_window()));

  for (std::size_t i = 0; i < next.knots.size(); ++i) {
    std::vector<double> row;
    const bool is_last = i + 1 == next.knots.size();
    for (const Forcing* forcing : forcings_) {
      if (!forcing->is_level() && (is_last || (continues_interval && i == 0))) {
        const std::span same = std::span(is_last ? next.rows.back() : contents_.rows[after - 1])
                                   .subspan(row.size(), forcing->channels());
        row.insert(row.end(), same.begin(), same.end());
      } else {
        std::ranges::copy(forcing->values({next.knots[i], next.knots[is_last ? i : i + 1]}),
                          std::back_inserter(row));
      }
    }
    next.rows.push_back(std::move(row));
  }
  return next;
}

Forcing::Impact ForcingTable::impact_of(std::span<const double> row, double gravity) const {
  Forcing::Impact total;
  for (const Forcing* forcing : forcings_) {
    const Forcing::Impact own = forcing->impact(row.first(forcing->channels()), gravity);
    row = row.subspan(forcing->channels());
    total.discharge += own.discharge;
    total.crossing_rate = std::max(total.crossing_rate, own.crossing_rate);
  }
  return total;
}

double ForcingTable::crossing_rate(const Contents& contents, double gravity) const {
  double rate = 0;
  for (const std::vector<double>& row : contents.rows)
    rate = std::max(rate, impact_of(row, gravity).crossing_rate);
  return rate;
}

void ForcingTable::set_contents(Contents contents) {
  contents_ = std::move(contents);
  ForcingTimes times{.start = to_time(contents_.knots.front()),
                     .intervals = static_cast<int>(contents_.knots.size()) - 1,
                     .channels = channels()};
  std::vector<float> values;
  discharges_.clear();
  for (std::size_t i = 0; i < contents_.knots.size(); ++i) {
    std::span(times.knots)[i] = static_cast<float>(contents_.knots[i] - contents_.knots.front());
    values.insert(values.end(), contents_.rows[i].begin(), contents_.rows[i].end());
    discharges_.push_back(impact_of(contents_.rows[i], 1).discharge);
  }
  times_.upload(std::span(&times, 1));
  values_.upload(values);
}

double ForcingTable::volume_in(Interval times) const {
  const std::vector<double>& knots = contents_.knots;
  double volume = 0;
  for (std::size_t i = 0; i < knots.size(); ++i) {
    const double end = i + 1 < knots.size() ? std::min(times.high, knots[i + 1]) : times.high;
    volume += discharges_[i] * std::max(end - std::max(times.low, knots[i]), 0.0);
  }
  return volume;
}

}  // namespace warpglass::shallow_water
