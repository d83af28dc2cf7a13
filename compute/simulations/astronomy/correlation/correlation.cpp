// The correlation simulation: it counts the pairs of a few tiles at a time, and publishes w(θ) so far.
#include "compute/simulations/astronomy/correlation/correlation.h"

#include "compute/base/format.h"
#include "compute/core/batch_sizer.h"
#include "compute/core/kernel_profile.h"
#include "compute/simulations/astronomy/correlation/estimator.h"
#include "compute/simulations/astronomy/correlation/sky_picture.h"

namespace warpglass::correlation {
namespace {

const Quantity w_plot{"w", "w(θ)"};
const Quantity pairs_plot{"pairs", "Share of the pairs"};
const Quantity acos_plot{"acos", "Galaxy pairs"};
const Quantity correlation_table{"correlation", "Counts"};

/// On a GPU, one block holds a whole tile. On a CPU, smaller tiles let more pairs be skipped.
int tile_points(const Device& device) {
  return device.processor() == Processor::cpu ? 128 : Tiling::max_in_tile;
}

class Correlation final : public Simulation {
 public:
  Correlation(Device& device, CorrelationSettings settings)
      : settings_(std::move(settings)),
        bins_(settings_),
        sky_(make_sky(device, settings_)),
        tiling_(sky_, settings_.regions, tile_points(device)),
        counter_(device, tiling_, bins_) {
    sky_.galaxies = sky_.randoms = std::vector<Direction>();
    const Rectangle box = SkyPicture::box_for(tiling_.points());
    for (int kind = 0; kind < 2; ++kind)
      pictures_.emplace_back(device, simulation_type().fields.at(kind), points_of(kind), box);
    state_.counts.resize(static_cast<std::size_t>(tiling_.histograms()) * bins_.slots());
    if (settings_.with_acos) state_.acos_counts = state_.counts;
  }

  void advance(const Goal& goal) override {
    if (goal.reached_by(progress())) return;
    const auto wanted = static_cast<int>(std::ceil(std::min(goal.position, 1.0) * tiling_.steps()));
    batches_.run(goal.budget, std::max(wanted - state_.steps_done, 1), [&](std::int64_t steps) {
      // Rounding in acos can make a pair seem 100″ closer, so its jobs must reach further.
      const double reach = settings_.method == PairMethod::cells
                               ? bins_.max_chord() + (settings_.with_acos ? 1e-3 : 0)
                               : unlimited;
      std::vector<PairJob> jobs;
      for (; steps > 0; --steps) tiling_.add_jobs(state_.steps_done++, reach, jobs);
      for (const PairJob& job : jobs) state_.measured += pairs_in(job);
      state_.settled += counter_.count(jobs, PairCounter::Measure::chord, settings_.kernels, state_.counts);
      if (!settings_.with_acos) return;
      std::erase_if(jobs,
                    [this](const PairJob& job) { return job.histogram >= tiling_.histogram_of(1, 0, 0); });
      counter_.count(jobs, PairCounter::Measure::float_acos, settings_.kernels, state_.acos_counts);
    });
  }

  [[nodiscard]] Progress progress() const override {
    return {.position = 1.0 * state_.steps_done / tiling_.steps(),
            .steps = state_.steps_done,
            .work = state_.measured,
            .complete = state_.steps_done == tiling_.steps()};
  }

  void update(const Setup& setup) override { settings_ = correlation_parameters().read(setup.parameters); }

  Snapshot snapshot(std::span<const std::string> /*fields*/) override {
    Snapshot snapshot{.progress = progress(), .notes = sky_.notes, .inputs = sky_.inputs};
    if (const std::string obstacle = counter_.obstacle_to_tuned_kernel();
        settings_.kernels == Kernels::tuned && !obstacle.empty())
      snapshot.notes.push_back("The portable kernel is used, since " + obstacle + ".");
    for (int kind = 0; kind < 2; ++kind)
      pictures_[kind].add_to(snapshot, tiling_.points_done_before(state_.steps_done, kind) /
                                           static_cast<double>(points_of(kind).size()));
    std::vector<Estimate> estimates = estimate(state_.counts, tiling_, bins_);
    for (Estimate& each : estimates) {
      if (sky_.needs_randoms) each.w = each.error = NAN;
    }
    add_tables(snapshot, estimates);
    double counted = 0;
    for (const Estimate& each : estimates) counted += each.pairs[0] + each.pairs[1] + each.pairs[2];
    snapshot.scalars = {{{"galaxies", "Galaxies"}, static_cast<double>(points_of(0).size())},
                        {{"randoms", "Randoms"}, static_cast<double>(points_of(1).size())},
                        {{"pairs_measured", "Pairs measured"}, state_.measured},
                        {{"pairs_in_bins", "Pairs in the bins"}, counted},
                        {{"pairs_settled", "Settled in double"}, state_.settled}};
    return snapshot;
  }

  [[nodiscard]] Checkpoint save() const override {
    return {state_, (state_.counts.size() + state_.acos_counts.size()) * sizeof(std::uint64_t)};
  }
  void restore(const Checkpoint& checkpoint) override {
    state_ = std::any_cast<const State&>(checkpoint.state);
  }

 private:
  struct State {
    int steps_done = 0;
    PairCounts counts;
    PairCounts acos_counts;
    double measured = 0;
    double settled = 0;
  };

  [[nodiscard]] std::span<const Direction> points_of(int kind) const {
    return kind == 0 ? tiling_.points().first(tiling_.galaxies())
                     : tiling_.points().subspan(tiling_.galaxies());
  }

  void add_tables(Snapshot& snapshot, std::span<const Estimate> estimates) const {
    const auto column = [this](Quantity quantity, const std::function<double(int)>& value_of,
                               double resolution = 0) {
      Column result{.quantity = std::move(quantity), .resolution = resolution};
      for (int bin = 0; bin < bins_.count(); ++bin) result.values.push_back(value_of(bin));
      return result;
    };
    const bool is_logarithmic = settings_.spacing == BinSpacing::logarithmic;
    const Column theta = column({"theta", "θ", "°"}, [this](int bin) { return bins_.middle(bin); });
    const Column w = column({"w", "measured"}, [&](int bin) { return estimates[bin].w; });
    Column error =
        column({"error", "±"}, [&](int bin) { return progress().complete ? estimates[bin].error : NAN; });
    error.is_error = true;
    Table curve{w_plot,
                {theta, w, error},
                is_logarithmic ? Table::Plot::logarithmic_lines : Table::Plot::lines,
                is_logarithmic,
                true};
    if (sky_.clusters_per_steradian > 0) {
      // Where the expected w is far below the noise, it is left out, since it would only stretch the plot.
      curve.columns
          .emplace_back(
              column({"expected", "the mock's own"},
                     [this](int bin) {
                       const double expected = expected_correlation(settings_, sky_, bins_.degrees(bin));
                       return expected > 1e-3 || settings_.spacing == BinSpacing::linear ? expected : NAN;
                     }))
          .reference = true;
    }
    Table fractions{pairs_plot, {theta}, Table::Plot::logarithmic_lines, is_logarithmic};
    Table counts{correlation_table,
                 {column({"theta_min", "from", "°"}, [this](int bin) { return bins_.degrees(bin).low; }),
                  column({"theta_max", "to", "°"}, [this](int bin) { return bins_.degrees(bin).high; })},
                 Table::Plot::text};
    for (std::size_t pair_type = 0; pair_type < 3; ++pair_type) {
      const std::string name = std::array{"DD", "DR", "RR"}.at(pair_type);
      fractions.columns.push_back(
          column({name, name}, [&](int bin) { return estimates[bin].normalised.at(pair_type); }));
      counts.columns.push_back(
          column({name, name}, [&](int bin) { return estimates[bin].pairs.at(pair_type); }, 1));
    }
    counts.columns.push_back({{"w", "w"}, w.values});
    if (settings_.with_acos) {
      const std::vector<Estimate> acos_estimates = estimate(state_.acos_counts, tiling_, bins_);
      const auto in_arcseconds = [this](int bin) { return 3600 * bins_.middle(bin); };
      snapshot.tables.push_back(
          {acos_plot,
           {column({"theta", "θ", "″"}, in_arcseconds),
            {{"exact", "exact"}, counts.columns[2].values},
            column({"acos", "by float32 acos"}, [&](int bin) { return acos_estimates[bin].pairs[0]; })},
           Table::Plot::lines,
           is_logarithmic,
           true});
    }
    snapshot.tables.insert(snapshot.tables.end(), {curve, fractions, counts});
  }

  CorrelationSettings settings_;
  AngleBins bins_;
  Sky sky_;  ///< Its points are freed once the tiling has them.
  Tiling tiling_;
  PairCounter counter_;
  std::vector<SkyPicture> pictures_;
  State state_;
  BatchSizer batches_;
};

/// The points fill an octant of the sky. The bins reach 30°, so that a third of the pairs fall in one.
Benchmark::Case benchmark_case(Processor processor) {
  const int count = processor == Processor::discrete_gpu ? 1'000'000 : 25'000;
  return {.size = formatted("{0} + {0}", count),
          .setup = {{{"galaxies", count},
                     {"random_ratio", 1},
                     {"method", "brute-force"},
                     {"ra", Value::pair(0, 90)},
                     {"dec", Value::pair(0, 90)},
                     {"theta", Value::pair(0.01, 30)},
                     {"bins", 20}}},
          .is_right = [count](const Snapshot& /*start*/, const Snapshot& end) {
            // Every pair was measured, and wide pairs of galaxies are as common as those of randoms.
            return end.scalar("pairs_measured")->number() == count * (2.0 * count - 1) &&
                   std::abs(end.table("correlation")->column("w").back()) < 0.01;
          }};
}

std::string scene_for_catalogue(const std::string& path, const Values& /*given*/) {
  return formatted(
      "format = 1\nsimulation = \"correlation\"\ntitle = {}\n\n[parameters]\ndata = {}\n\n[view]\nlead = "
      "0.6\n\n[[view.panes]]\nplot = \"w\"\n",
      Value(std::filesystem::path(path).filename().string()).literal(), Value(path).literal());
}

/// A pair costs three differences, three squares and two sums. Each point that is loaded is paired with a
/// whole tile.
KernelProfile kernel_profile_of(const Values& /*values*/, const Snapshot& /*snapshot*/) {
  return {.kernel_key = "kernels",
          .answers = {"correlation"},
          .bytes = 2.0 * sizeof(SkyPoint) / Tiling::max_in_tile,
          .operations = 8,
          .cost_note = "Comparing and counting take more instructions than the arithmetic does."};
}

}  // namespace

const SimulationType& simulation_type() {
  static const SimulationType type{
      .name = "correlation",
      .label = "Angular correlation",
      .timing = Timing(Timing::Kind::work),
      .work_unit = "pairs",
      .results_version = 2,
      .parameters = correlation_parameters().parameters(),
      .fields = {{{"sky", "Galaxies", "a square degree"}, FieldScale::logarithmic, "stars"},
                 {{"random_sky", "Randoms", "a square degree"}, FieldScale::logarithmic, "stars"}},
      .plots = {w_plot, pairs_plot, acos_plot, correlation_table},
      .benchmarks = {{.name = "pairs",
                      .prepare = benchmark_case,
                      .tuned_for = {Backend::cuda, Backend::opencl, Backend::cpu}}},
      .kernel_profile = kernel_profile_of,
      .file_extensions = {".ecsv", ".tsv"},
      .scene_for_file = scene_for_catalogue,
      .create = [](Device& device, const Setup& setup) {
        return std::make_unique<Correlation>(device, correlation_parameters().read(setup.parameters));
      }};
  return type;
}

}  // namespace warpglass::correlation
