// The scheduler of shared jobs, with devices of made-up speeds and a made-up clock.
#include "compute/core/sharing/scheduler.h"

#include <cmath>

#include "compute/device/random_kernels.h"
#include "tests/support/support.h"

namespace warpglass::test {
namespace {

struct PretendDevice {
  double units_per_second = 1;
  double fails_at = unlimited;
  double stalls_at = unlimited;  ///< A piece that it starts after this never ends.
};

struct PretendOutcome {
  double seconds = 0;
  std::vector<double> fractions;
  std::vector<Scheduler::Record> records;
};

/// Runs a job to its end in steps of a tenth of a millisecond, and checks that each unit was done once.
PretendOutcome pretend(const std::vector<PretendDevice>& devices, const JobPlan& plan) {
  DeviceInfo group{.backend = Backend::cuda, .processor = Processor::discrete_gpu};
  for (int i = 1; i < std::ssize(devices); ++i)
    group.partners.push_back({Backend::cuda, i, Processor::discrete_gpu});
  Scheduler job(group, plan);
  std::vector<std::optional<std::pair<Piece, double>>> running(devices.size());
  double now = 0;
  for (int tick = 0; job.units_done() < plan.units; now = 1e-4 * ++tick) {
    if (now > 100) FAIL("the job never ends");
    for (std::size_t i = 0; i < devices.size(); ++i) {
      if (now >= devices[i].fails_at) {
        if (!job.members()[i].has_failed) job.fail(i, "it broke", Seconds(now));
        continue;
      }
      if (const auto own = running[i]) {
        if (now < own->second) continue;
        if (job.finish(i, Seconds(now)) && i > 0) job.note_merged(own->first);
        running[i].reset();
      }
      if (const std::optional<Piece> piece = job.take(i, {plan.units, Seconds(0.05)}, Seconds(now))) {
        running[i] = {*piece, now >= devices[i].stalls_at
                                  ? unlimited
                                  : now + static_cast<double>(piece->size()) / devices[i].units_per_second};
      } else if (i == 0) {
        job.take_back_late_pieces(Seconds(now));
      }
    }
  }
  std::vector<int> times_done(plan.units);
  for (const Scheduler::Record& record : job.records()) {
    for (std::int64_t unit = record.piece.first; unit < record.piece.end; ++unit)
      times_done[unit] += record.is_wasted ? 0 : 1;
  }
  CHECK(std::ranges::count(times_done, 1) == plan.units);
  PretendOutcome outcome{now, {}, {job.records().begin(), job.records().end()}};
  for (const Scheduler::Member& member : job.members())
    outcome.fractions.push_back(static_cast<double>(member.units_done) / static_cast<double>(plan.units));
  return outcome;
}

const JobPlan queue_of_4096{4096, SharingSettings()};

}  // namespace

TEST_CASE("Devices with speeds of 1 to 3 do 25% and 75% of a job, and finish together") {
  for (const bool first_is_slow : {true, false}) {
    const PretendOutcome outcome =
        pretend({{first_is_slow ? 256.0 : 768.0}, {first_is_slow ? 768.0 : 256.0}}, queue_of_4096);
    CHECK(std::abs(outcome.fractions[first_is_slow ? 0 : 1] - 0.25) < 0.005);
    CHECK(outcome.seconds < 4.04);
  }
  CHECK(pretend({{500}, {500}, {500}, {500}}, {2000, SharingSettings()}).seconds < 1.02);
}

TEST_CASE("A manual split takes as long as its slowest part") {
  const PretendOutcome outcome =
      pretend({{768}, {256}}, {4096, SharingSettings{.balance = Balance::manual, .split = 0.5}});
  CHECK(outcome.fractions == std::vector{0.5, 0.5});
  CHECK(std::abs(outcome.seconds - 8) < 0.1);
  CHECK(pretend({{100}, {100}, {100}}, {10, SharingSettings{.balance = Balance::manual, .split = 0}})
            .fractions == std::vector{0.0, 0.5, 0.5});
}

TEST_CASE("A slow or stalled partner does not lengthen the job") {
  for (const std::int64_t units : {8, 64, 4096}) {
    const double speed = static_cast<double>(units) / 2;
    const double alone = pretend({{speed}}, {units}).seconds;
    for (const double slowness : {1.5, 7.0, 50.0, 3000.0, 1e9}) {
      INFO(units << " units, and a partner " << slowness << " times slower");
      CHECK(pretend({{speed}, {speed / slowness}}, {units, SharingSettings()}).seconds <= alone + 1e-3);
    }
    for (const double moment : {0.0, 0.5, 0.95})
      CHECK(pretend({{speed}, {.units_per_second = speed, .stalls_at = moment}}, {units, SharingSettings()})
                .seconds <= alone + 1e-3);
  }
}

TEST_CASE("The pieces of a device that fails are done by the others") {
  for (const Balance balance : {Balance::queue, Balance::manual}) {
    const PretendOutcome outcome =
        pretend({{1000}, {1000, 0.5}, {1000}}, {3000, SharingSettings{.balance = balance, .split = 1.0 / 3}});
    CHECK(Interval{0.1, 0.17}.contains(outcome.fractions[1]));
    CHECK(outcome.seconds < 1.32);
  }
}

TEST_CASE("A CPU that adds little to a GPU stops taking pieces, and one that adds much does not") {
  for (const double seconds : {0.02, 2.0}) {
    Scheduler job(
        {.backend = Backend::cuda, .processor = Processor::discrete_gpu, .partners = {DeviceInfo{}}},
        queue_of_4096);
    const Allowance one_unit{4096, Seconds(0)};
    job.take(0, one_unit, Seconds(0));
    job.finish(0, Seconds(0.01));
    for (const double start : {0.01, 0.01 + seconds}) {
      REQUIRE(job.take(1, one_unit, Seconds(start)).has_value());
      job.finish(1, Seconds(start + seconds));
    }
    CHECK(job.take(1, one_unit, Seconds(0.01 + 2 * seconds)).has_value() == (seconds < 1));
  }
}

TEST_CASE("A CPU is tried beside a GPU even in a job of few units, since the GPU may be a weak one") {
  Scheduler job({.backend = Backend::cuda, .processor = Processor::discrete_gpu, .partners = {DeviceInfo{}}},
                {8, SharingSettings()});
  job.take(0, {8, Seconds(0)}, Seconds(0));
  job.finish(0, Seconds(1));
  CHECK(job.take(1, {8, Seconds(0)}, Seconds(1)) == Piece{1, 2});
}

TEST_CASE("A job always ends, whatever the speeds and the cost of merging") {
  for (unsigned trial = 0; trial < 60; ++trial) {
    const auto between = [trial](unsigned stream, double low, double high) {
      return low * std::pow(high / low, unit_random(random_bits(1, trial, stream)));
    };
    const std::vector<PretendDevice> devices{
        {between(0, 300, 3000)}, {between(1, 10, 30'000)}, {between(2, 10, 30'000)}};
    const auto units = static_cast<std::int64_t>(between(3, 1, 500));
    INFO("trial " << trial);
    CHECK(
        pretend(devices, {units, SharingSettings(), Seconds(between(4, 1e-4, 0.1)), trial % 2 == 0}).seconds <
        1.5 * static_cast<double>(units) / devices[0].units_per_second + 0.01);
  }
}

TEST_CASE("Aligned pieces are powers of four, and a partner's are worth their merging") {
  const PretendOutcome outcome = pretend({{1000}, {900}}, {4096, SharingSettings(), Seconds(0.02), true});
  for (const auto& [member, piece, start, end, is_wasted] : outcome.records) {
    CHECK(aligned_size(piece.first, static_cast<double>(piece.size())) == piece.size());
    if (member > 0) CHECK(piece.size() >= 40);
  }
  CHECK(outcome.seconds < 2.25);
}

}  // namespace warpglass::test
