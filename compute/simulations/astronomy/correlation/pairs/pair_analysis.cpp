// A statistic of pairs as a job, whose units are tiles.
#include "compute/base/error.h"
#include "compute/base/format.h"
#include "compute/simulations/astronomy/correlation/analysis.h"
#include "compute/simulations/astronomy/correlation/pairs/outputs.h"

namespace warpglass::correlation {
namespace {

class PairResults final : public Results {
 public:
  PairResults(const std::shared_ptr<const Tiling>& tiling, std::string obstacle)
      : tiling_(tiling),
        estimator_(std::make_shared<const Estimator>(tiling)),
        obstacle_(std::move(obstacle)),
        totals_(*tiling) {}

  void add(Piece /*piece*/, const std::any& found) override {
    totals_.add(std::any_cast<const PairCounts&>(found));
  }

  std::vector<Mark> add_to(Snapshot& snapshot, Device& device, Kernels kernels) const override {
    if (kernels == Kernels::tuned && !obstacle_.empty())
      snapshot.notes.push_back("The portable kernel is used, since " + obstacle_ + ".");
    add_pair_outputs(snapshot, device, *tiling_, *estimator_, totals_);
    return {};
  }

  [[nodiscard]] double work() const override { return totals_.measured; }
  [[nodiscard]] std::unique_ptr<Results> copy() const override {
    return std::make_unique<PairResults>(*this);
  }
  [[nodiscard]] std::size_t bytes() const override { return totals_.bytes(); }

 private:
  std::shared_ptr<const Tiling> tiling_;
  std::shared_ptr<const Estimator> estimator_;
  std::string obstacle_;
  PairTotals totals_;
};

PartnerWork work_of(const std::shared_ptr<PairCounter>& counter) {
  return [counter](Piece tiles, Kernels kernels) { return std::any(counter->count(tiles, kernels)); };
}

}  // namespace

void check_pair_settings(const CorrelationSettings& settings) {
  constexpr int max_projected_bins = 10'000;
  if (Bins::of(settings).count() * settings.pi_bins > max_projected_bins &&
      settings.statistic == Statistic::projected)
    throw InputError("pi_bins", formatted("bins times pi_bins is {}, and may be at most {}",
                                          settings.bins * settings.pi_bins, max_projected_bins));
}

Analysis pair_analysis(Device& device, const std::shared_ptr<const Survey>& survey) {
  // On a GPU, one block holds a whole tile. On a CPU, smaller tiles make smoother progress.
  const auto tiling = std::make_shared<const Tiling>(
      survey, device.processor() == Processor::cpu ? 128 : Tiling::max_in_tile);
  const auto counter = std::make_shared<PairCounter>(device, tiling);
  return {std::ssize(tiling->tiles), work_of(counter),
          [tiling](Device& partner) { return work_of(std::make_shared<PairCounter>(partner, tiling)); },
          std::make_unique<PairResults>(tiling, counter->obstacle_to_tuned_kernel())};
}

}  // namespace warpglass::correlation
