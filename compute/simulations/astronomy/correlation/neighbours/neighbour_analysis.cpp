// Matching and nearest neighbours as a job, whose units are queries, and their tables and plots.
#include "compute/base/error.h"
#include "compute/base/format.h"
#include "compute/device/cpu/loops.h"
#include "compute/simulations/astronomy/correlation/neighbours/neighbour_finder.h"

namespace warpglass::correlation {
namespace {

constexpr int histogram_bins = 48;

/// In arc seconds on the sky.
double separation_of(const NeighbourPlan& plan, Point3 a, Point3 b) {
  const double distance = std::sqrt(squared_distance(a, b));
  return plan.survey->settings.is_in_3d() ? distance : 3600 * degrees_of_chord(distance);
}

/// The separations that the histograms span. A leaf's size tells how far apart galaxies usually are.
Interval plotted_range(const NeighbourPlan& plan) {
  std::vector<double> sizes;
  for (const KdTree::Node& node : plan.galaxies().tree.nodes()) {
    if (node.right == 0) sizes.push_back(separation_of(plan, node.box.low, node.box.high));
  }
  std::ranges::nth_element(sizes, sizes.begin() + std::ssize(sizes) / 2);
  const double size = std::max(sizes[sizes.size() / 2], 1e-6);
  const double radius = plan.survey->settings.match_radius_arcsec;
  return plan.is_match() ? Interval{std::min(radius, size) / 50, std::max(2 * size, 10 * radius)}
                         : Interval{size / 500, size * (1 + std::sqrt(plan.k / 8.0))};
}

class NeighbourResults final : public Results {
 public:
  explicit NeighbourResults(const std::shared_ptr<const NeighbourPlan>& plan)
      : plan_(plan),
        indices_(
            std::make_shared<std::vector<int>>(static_cast<std::size_t>(plan->queries().size()) * plan->k)),
        is_done_(plan->queries().size()),
        range_(plotted_range(*plan)) {}

  void add(Piece piece, const std::any& found) override {
    const auto& more = std::any_cast<const FoundNeighbours&>(found);
    std::ranges::copy(more.indices, indices_->begin() + piece.first * plan_->k);
    measured_ += more.measured;
    settled_ += more.settled;
    for (auto query = static_cast<int>(piece.first); query < piece.end; ++query) {
      is_done_[query] = true;
      const double nearest = separation(query, 0);
      matched_ += is_within_radius(nearest) ? 1 : 0;
      ++histograms_[0].at(bin_of(nearest));
      if (plan_->k > 1) ++histograms_[1].at(bin_of(separation(query, plan_->k - 1)));
    }
  }

  std::vector<Mark> add_to(Snapshot& snapshot, Device& /*device*/, Kernels /*kernels*/) const override {
    snapshot.tables.push_back(histogram_plot());
    // A row for each object is too much to copy for every frame, so the table is empty until the end.
    snapshot.tables.push_back(rows_table(snapshot.progress.complete ? plan_->queries().size() : 0));
    snapshot.tables.back().alias = pairs_plot.name;
    if (plan_->is_match()) snapshot.scalars.push_back({{"matched", "Within the radius"}, matched_});
    snapshot.scalars.insert(snapshot.scalars.end(), {{{"pairs_measured", "Pairs measured"}, measured_},
                                                     {{"searches_settled", "Searched in double"}, settled_}});
    return marks();
  }

  [[nodiscard]] double work() const override { return measured_; }
  [[nodiscard]] std::unique_ptr<Results> copy() const override {
    return std::make_unique<NeighbourResults>(*this);
  }
  [[nodiscard]] std::size_t bytes() const override { return sizeof *this + is_done_.size() / 8; }

 private:
  [[nodiscard]] const KdTree::Entry& neighbour(int query, int rank) const {
    return plan_->galaxies().tree.entries()[(*indices_)[static_cast<std::size_t>(query) * plan_->k + rank]];
  }
  [[nodiscard]] double separation(int query, int rank) const {
    return separation_of(*plan_, plan_->queries().position(query), neighbour(query, rank).position);
  }
  [[nodiscard]] bool is_within_radius(double arcsec) const {
    return arcsec <= plan_->survey->settings.match_radius_arcsec;
  }
  [[nodiscard]] std::string unit() const {
    return plan_->survey->settings.is_in_3d() ? plan_->survey->distance_unit : "″";
  }
  /// The two bins at the ends take all that lies beyond them.
  [[nodiscard]] int bin_of(double length) const {
    const double fraction =
        std::log(std::max(length, range_.low) / range_.low) / std::log(range_.high / range_.low);
    return static_cast<int>(std::min(fraction * histogram_bins, histogram_bins - 1.0));
  }

  [[nodiscard]] Table histogram_plot() const {
    Table table{{"separations", plan_->is_match() ? "Detections" : "Galaxies"},
                {{{"separation",
                   plan_->is_match() ? "separation from the nearest galaxy" : "separation from a neighbour",
                   unit()}}},
                Table::Plot::lines,
                true};
    table.alias = curve_plot.name;
    for (int bin = 0; bin < histogram_bins; ++bin)
      table.columns[0].values.push_back(range_.low *
                                        std::pow(range_.high / range_.low, (bin + 0.5) / histogram_bins));
    table.columns.push_back({{"nearest", "nearest"}, {histograms_[0].begin(), histograms_[0].end()}});
    if (plan_->k > 1)
      table.columns.push_back(
          {{"last", formatted("number {}", plan_->k)}, {histograms_[1].begin(), histograms_[1].end()}});
    if (plan_->is_match()) table.marks = {{"match radius", plan_->survey->settings.match_radius_arcsec}};
    return table;
  }

  [[nodiscard]] Table rows_table(std::size_t rows) const {
    const int k = plan_->k;
    Table table{plan_->is_match() ? Quantity{"matches", "Matches"} : Quantity{"neighbours", "Neighbours"},
                {},
                Table::Plot::text};
    if (plan_->is_match()) {
      table.columns = {counts_column("detection_row", {}),
                       counts_column("galaxy_row", {}),
                       {{"arcsec", "arcsec"}},
                       counts_column("within_radius", {})};
    } else {
      table.columns.push_back(counts_column("row", {}));
      for (int rank = 1; rank <= k; ++rank)
        table.columns.push_back(counts_column(formatted("row_{}", rank), {}));
      for (int rank = 1; rank <= k; ++rank) {
        const std::string name =
            formatted("{}_{}", plan_->survey->settings.is_in_3d() ? "distance" : "arcsec", rank);
        table.columns.push_back({{name, name}});
      }
    }
    for (Column& column : table.columns) column.values.resize(rows);
    cpu::parallel_for(rows, 4096, [&](std::size_t begin, std::size_t end) {
      for (auto query = static_cast<int>(begin); std::cmp_less(query, end); ++query) {
        const int row = plan_->queries().tree.entries()[query].row;
        table.columns[0].values[row] = row;
        for (int rank = 0; rank < k; ++rank) {
          table.columns[1 + rank].values[row] = neighbour(query, rank).row;
          table.columns[1 + k + rank].values[row] = separation(query, rank);
        }
        if (plan_->is_match())
          table.columns[3].values[row] = is_within_radius(table.columns[2].values[row]) ? 1 : 0;
      }
    });
    return table;
  }

  /// An even selection of the queries, each joined to its neighbours. A detection is a dot too.
  [[nodiscard]] std::vector<Mark> marks() const {
    constexpr std::int64_t max_lines = 16'000;
    const std::int64_t lines = std::int64_t{plan_->queries().size()} * (plan_->is_match() ? 8 : plan_->k);
    std::vector<Mark> marks;
    for (int query = 0; query < plan_->queries().size();
         query += static_cast<int>(1 + (lines - 1) / max_lines)) {
      if (!is_done_[query]) continue;
      const Point3 own = plan_->queries().position(query);
      const bool is_stray = plan_->is_match() && !is_within_radius(separation(query, 0));
      const Shapes::Tone tone =
          plan_->is_match() ? (is_stray ? Shapes::Tone::guide : Shapes::Tone::green) : Shapes::Tone::blue;
      for (int rank = 0; rank < plan_->k; ++rank) {
        if (neighbour(query, rank).position != own)
          marks.push_back({own, neighbour(query, rank).position, tone});
      }
      if (plan_->is_match()) marks.push_back({own, own, tone});
    }
    return marks;
  }

  std::shared_ptr<const NeighbourPlan> plan_;
  /// Copies share it, since a query's answer is the same whenever it is found.
  std::shared_ptr<std::vector<int>> indices_;
  std::vector<bool> is_done_;
  Interval range_;
  std::array<std::array<double, histogram_bins>, 2> histograms_{};
  double matched_ = 0;
  double measured_ = 0;
  double settled_ = 0;
};

}  // namespace

Analysis neighbour_analysis(Device& device, const std::shared_ptr<const Survey>& survey) {
  const auto plan = std::make_shared<const NeighbourPlan>(survey);
  // Each neighbour has an index, two cells of the table, and its text in a file.
  with_error_key("k", [&] { device.require_memory(0, 70.0 * plan->queries().size() * plan->k); });
  const auto prepare = [plan](Device& own) -> PartnerWork {
    return [finder = std::make_shared<NeighbourFinder>(own, plan)](Piece queries, Kernels /*kernels*/) {
      return std::any(finder->find(queries));
    };
  };
  return {plan->queries().size(), prepare(device), prepare, std::make_unique<NeighbourResults>(plan)};
}

}  // namespace warpglass::correlation
