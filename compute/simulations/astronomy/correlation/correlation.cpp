// The correlation simulation: it computes one statistic of a survey a piece at a time, and publishes it so
// far.
#include "compute/simulations/astronomy/correlation/correlation.h"

#include "compute/base/format.h"
#include "compute/core/kernel_profile.h"
#include "compute/core/sharing/shared_run.h"
#include "compute/simulations/astronomy/correlation/pairs/tiling.h"
#include "compute/simulations/astronomy/correlation/pictures.h"

namespace warpglass::correlation {
namespace {

std::shared_ptr<const Survey> survey_for(const Device& device, const CorrelationSettings& settings) {
  if (settings.counts_pairs()) check_pair_settings(settings);
  if (settings.statistic == Statistic::triangles) check_triangle_settings(settings);
  return std::make_shared<const Survey>(device, settings);
}

Analysis analysis_of(Device& device, const std::shared_ptr<const Survey>& survey) {
  if (survey->settings.counts_pairs()) return pair_analysis(device, survey);
  return (survey->settings.statistic == Statistic::triangles ? triangle_analysis : neighbour_analysis)(
      device, survey);
}

/// Why each picture may be missing.
const std::map<std::string, std::string> reasons_for_absence{
    {"random_sky", "This statistic uses no randoms."},
    {"other_sky", "This statistic uses no second catalogue."},
    {"positions", "This statistic is measured on the sky, so the galaxies have no distances."},
    {"xi_map", "Only the projected statistic has a map of ξ(rp, π)."},
    {"covariance_map", "Only the statistics of pairs have a covariance."}};

class Correlation final : public Simulation {
 public:
  Correlation(Device& device, const CorrelationSettings& settings)
      : device_(&device),
        kernels_(settings.kernels),
        survey_(survey_for(device, settings)),
        analysis_(analysis_of(device, survey_)),
        pictures_(device, *survey_),
        queue_(device, {analysis_.units, settings}) {}

  void advance(const Goal& goal) override {
    if (goal.reached_by(progress())) return;
    const auto merge = [this](Piece piece, const std::any& found) { analysis_.results->add(piece, found); };
    queue_.advance(goal.position, goal.budget, kernels_,
                   {[&](Piece piece) { merge(piece, analysis_.on_first_device(piece, kernels_)); },
                    analysis_.prepare_partner, merge});
  }

  [[nodiscard]] Progress progress() const override {
    return {.position = queue_.fraction_done(),
            .steps = queue_.units_done(),
            .work = analysis_.results->work(),
            .complete = queue_.finished()};
  }

  void update(const Setup& setup) override {
    kernels_ = correlation_parameters().read(setup.parameters).kernels;
  }

  Snapshot snapshot(std::span<const std::string> /*fields*/) override {
    Snapshot snapshot{.progress = progress(), .notes = survey_->notes, .inputs = survey_->inputs};
    const std::array<Quantity, 3> sizes{
        {{"galaxies", "Galaxies"}, {"randoms", "Randoms"}, {"others", "In the other catalogue"}}};
    for (std::size_t role = 0; role < sizes.size(); ++role) {
      if (const int count = survey_->catalogues.at(role).size(); count > 0)
        snapshot.scalars.push_back({sizes.at(role), count});
    }
    const std::vector<Mark> marks = analysis_.results->add_to(snapshot, *device_, kernels_);
    pictures_.add_to(snapshot, snapshot.progress.position, marks);
    for (const auto& [name, reason] : reasons_for_absence) {
      if (snapshot.field(name) == nullptr && snapshot.point_set(name) == nullptr)
        snapshot.absent[name] = reason;
    }
    queue_.add_to(snapshot);
    return snapshot;
  }

  [[nodiscard]] Checkpoint save() const override {
    return {Saved{queue_, analysis_.results->copy()}, analysis_.results->bytes()};
  }
  void restore(const Checkpoint& checkpoint) override {
    const auto& saved = std::any_cast<const Saved&>(checkpoint.state);
    queue_ = saved.queue;
    analysis_.results = saved.results->copy();
  }

 private:
  struct Saved {
    WorkQueue queue;
    std::shared_ptr<const Results> results;
  };

  Device* device_;
  Kernels kernels_;
  std::shared_ptr<const Survey> survey_;
  Analysis analysis_;
  Pictures pictures_;
  WorkQueue queue_;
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
      "0.6\n\n[[view.panes]]\nplot = \"curve\"\n",
      Value(std::filesystem::path(path).filename().string()).literal(), Value(path).literal());
}

/// A pair costs three multiply-adds in the tuned kernel, and about as much in the others. Each point that is
/// loaded is paired with a whole tile.
KernelProfile kernel_profile_of(const Values& values, const Snapshot& snapshot) {
  const CorrelationSettings settings = correlation_parameters().read({{"statistic", values.at("statistic")}});
  if (!settings.counts_pairs())
    return {.answers = {snapshot.table(curve_plot.name)->quantity.name},
            .cost_note = "The work depends on how the galaxies lie."};
  return {.kernel_key = "kernels",
          .answers = {"correlation"},
          .bytes = 2.0 * sizeof(PairPoint) / Tiling::max_in_tile,
          .operations = 6,
          .cost_note = "Comparing and counting take more instructions than the separation itself does."};
}

std::unique_ptr<Simulation> create(Device& device, const Setup& setup) {
  return std::make_unique<Correlation>(device, correlation_parameters().read(setup.parameters));
}

}  // namespace

const SimulationType& simulation_type() {
  static const SimulationType type{
      .name = "correlation",
      .label = "Galaxy statistics",
      .timing = Timing(Timing::Kind::work),
      .work_unit = "pairs",
      .results_version = 2,
      .parameters = correlation_parameters().parameters(),
      .fields = {{{"sky", "Galaxies", "a square degree"}, FieldScale::logarithmic, "stars"},
                 {{"random_sky", "Randoms", "a square degree"}, FieldScale::logarithmic, "stars"},
                 {{"other_sky", "The other catalogue", "a square degree"}, FieldScale::logarithmic, "stars"},
                 {{"positions", "Galaxies in a unit of volume"}, FieldScale::logarithmic, "stars"},
                 {{"xi_map", "1 + ξ(rp, π)"}, FieldScale::logarithmic, "inferno"},
                 {{"covariance_map", "Correlation between bins"}, FieldScale::diverging, "balance"}},
      .plots = {curve_plot,
                pairs_plot,
                correlation_table,
                {"w", "w(θ)"},
                {"acos", "Galaxy pairs"},
                {"xi_rp_pi", "ξ(rp, π)"},
                devices_plot,
                pieces_plot},
      .benchmarks = {{.name = "pairs",
                      .prepare = benchmark_case,
                      .tuned_for = {Backend::cuda, Backend::opencl, Backend::cpu}}},
      .kernel_profile = kernel_profile_of,
      .file_extensions = {".ecsv", ".tsv"},
      .scene_for_file = scene_for_catalogue,
      .create = [](Device& device, const Setup& setup) {
        return create_shared(device, setup, correlation_parameters().read(setup.parameters), create);
      }};
  return type;
}

}  // namespace warpglass::correlation
