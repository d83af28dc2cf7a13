// Runs a batch of steps, and reads the device's clock back once at its end.
#include "compute/numerics/finite_volume/step_clock.h"

#include "compute/base/format.h"
#include "compute/device/launch.h"
#include "compute/numerics/layout.h"

namespace warpglass {

Time to_time(double time) {
  time = std::min(time, 1e36);
  const auto high = static_cast<float>(time);
  return {high, static_cast<float>(time - high)};
}

StepClock::StepClock(Device& device, double cells)
    : cells_(cells), on_device_(device, std::span(&clock_, 1)), max_rate_(device, 1) {}

void StepClock::queue_step_start(Grid grid) {
  launch<start_step>(max_rate_.device(), {1, 1}, grid, max_rate_, on_device_);
}

void StepClock::queue_step_start(Grid grid, Boundaries boundaries, Buffer<float>& state) {
  const Size ghosts = ghost_threads(grid);
  launch<start_step_with_ghosts>(state.device(), {ghosts.x, ghosts.y + 1}, grid, boundaries, state, max_rate_,
                                 on_device_);
}

int StepClock::run_batch(const Goal& goal, ClockRules rules, std::int64_t max_steps,
                         const std::function<void(int)>& queue) {
  rules.pause = to_time(goal.position / time_unit_);
  rules.end = to_time(goal.end_time / time_unit_);
  clock_.rules = rules;
  clock_.steps = 0;
  clock_.reached_end = 0;
  // The device turns a surplus step into an idle one, but that still takes time. So estimate how many are
  // left.
  const double time_left = std::min(goal.position, goal.end_time) - progress_.position;
  const double likely_steps = clock_.stable_dt > 0 ? std::ceil(time_left / time_unit_ / clock_.stable_dt) : 1;
  max_steps = std::min({max_steps, goal.steps - progress_.steps,
                        static_cast<std::int64_t>(std::clamp<double>(likely_steps, 1, max_steps_in_batch))});
  batches_.run(goal.budget, max_steps, [&](std::int64_t steps) {
    on_device_.upload(std::span(&clock_, 1));
    queue(static_cast<int>(steps));
    clock_ = on_device_.download().front();
  });

  progress_.steps += clock_.steps;
  progress_.work = static_cast<double>(progress_.steps) * cells_;
  progress_.position = clock_.reached_end != 0 ? goal.end_time : time_unit_ * to_double(clock_.time);
  // The device rounds times to 48 bits, so it may pause a hair before the goal.
  if (clock_.steps == 0 && clock_.step.dt == 0)
    progress_.position =
        std::max(progress_.position, std::min(goal.position, progress_.position * (1 + 1e-13)));
  failed_ = can_continue(clock_, max_rate_.download().front()) == 0;
  return clock_.steps;
}

BlowUp StepClock::blow_up(const std::string& negative_part, bool is_finite, const std::string& where,
                          Point position, double stable_cfl) const {
  std::string symptom =
      negative_part.empty() ? "a value overflowed" : formatted("the {} became negative", negative_part);
  if (is_finite) symptom = "a wave became so fast that the time step collapsed";
  const std::string cause =
      clock_.rules.cfl > static_cast<float>(stable_cfl)
          ? formatted("The CFL number {} is over the stable limit of {:.2g}", clock_.rules.cfl, stable_cfl)
          : "Try a lower cfl or theta";
  return {formatted("the solution blew up at t = {:.6g}, step {}: {} at {}. {}", progress_.position,
                    progress_.steps, symptom, where, cause),
          position, last_good_time()};
}

double StepClock::last_good_time() const { return time_unit_ * to_double(clock_.step_start); }

void StepClock::restore(const Saved& saved) {
  max_rate_.upload(saved.max_rate);
  clock_ = saved.clock;
  progress_ = saved.progress;
  failed_ = false;
}

}  // namespace warpglass
