// Three-point counts as a job, whose units are galaxies, and their table and plots.
#include "compute/base/error.h"
#include "compute/base/format.h"
#include "compute/simulations/astronomy/correlation/triangles/triangle_counter.h"

namespace warpglass::correlation {
namespace {

class TriangleResults final : public Results {
 public:
  explicit TriangleResults(const std::shared_ptr<const TrianglePlan>& plan)
      : plan_(plan), counts_{std::vector<HistogramEntry>(plan->entries())} {}

  void add(Piece /*piece*/, const std::any& found) override {
    const auto& more = std::any_cast<const TriangleCounts&>(found);
    add_entries(counts_.histogram, more.histogram);
    counts_.measured += more.measured;
    counts_.settled += more.settled;
    counts_.examples.insert(counts_.examples.end(), more.examples.begin(), more.examples.end());
  }

  std::vector<Mark> add_to(Snapshot& snapshot, Device& /*device*/, Kernels /*kernels*/) const override {
    snapshot.tables.insert(snapshot.tables.end(), {by_size(), by_shape(), all_classes()});
    double triangles = 0;
    for (const double count : snapshot.tables.back().column("n_DDD")) triangles += count;
    snapshot.scalars.insert(snapshot.scalars.end(),
                            {{{"pairs_measured", "Third sides measured"}, counts_.measured},
                             {{"triangles", "Triangles"}, triangles},
                             {{"pairs_settled", "Settled in double"}, counts_.settled}});
    const SortedObjects& galaxies = (*plan_->survey)[Role::galaxies];
    std::vector<Mark> marks;
    for (const std::array<int, 3>& corners : counts_.examples) {
      for (std::size_t i = 0; i < corners.size(); ++i)
        marks.push_back({galaxies.position(corners.at(i)), galaxies.position(corners.at((i + 1) % 3)),
                         Shapes::Tone::green});
    }
    return marks;
  }

  [[nodiscard]] double work() const override { return counts_.measured; }
  [[nodiscard]] std::unique_ptr<Results> copy() const override {
    return std::make_unique<TriangleResults>(*this);
  }
  [[nodiscard]] std::size_t bytes() const override {
    return counts_.histogram.size() * sizeof(HistogramEntry);
  }

 private:
  [[nodiscard]] int bins() const { return plan_->bins.count(); }
  [[nodiscard]] std::string unit() const {
    return plan_->survey->settings.is_in_3d() ? plan_->survey->distance_unit : "°";
  }
  [[nodiscard]] double count_of(int a, int b, int c) const {
    return static_cast<double>(counts_.histogram[triangle_class(a, b, c) * plan_->entries_per_class()]);
  }
  [[nodiscard]] double weight_of(int a, int b, int c) const {
    if (!plan_->points.has_weights) return count_of(a, b, c);
    return sum_of_entry(counts_.histogram[2 * static_cast<std::size_t>(triangle_class(a, b, c)) + 1]) *
           std::pow(plan_->points.weight_unit(Role::galaxies), 3);
  }

  [[nodiscard]] Table all_classes() const {
    Table table{correlation_table, {}, Table::Plot::text};
    for (const std::string side : {"short", "middle", "long"})
      table.columns.insert(table.columns.end(),
                           {{{side + "_min", side + " from", unit()}}, {{side + "_max", "to", unit()}}});
    table.columns.insert(table.columns.end(),
                         {counts_column("n_DDD", {}),
                          {.quantity = {"DDD", "DDD"}, .resolution = plan_->points.has_weights ? 0.0 : 1.0}});
    for (int a = 0; a < bins(); ++a) {
      for (int b = a; b < bins(); ++b) {
        for (int c = b; c < bins(); ++c) {
          auto column = table.columns.begin();
          for (const int bin : {a, b, c}) {
            column++->values.push_back(plan_->bins.range(bin).low);
            column++->values.push_back(plan_->bins.range(bin).high);
          }
          column++->values.push_back(count_of(a, b, c));
          column->values.push_back(weight_of(a, b, c));
        }
      }
    }
    return table;
  }

  [[nodiscard]] Table plot(Quantity quantity, const Quantity& alias, const Quantity& side,
                           std::vector<Quantity> curves) const {
    Table table{
        std::move(quantity), {{side}}, Table::Plot::logarithmic_lines, plan_->bins.range(0).low > 0, true};
    table.alias = alias.name;
    for (int bin = 0; bin < bins(); ++bin) table.columns[0].values.push_back(plan_->bins.middle(bin));
    for (Quantity& curve : curves) table.columns.push_back({std::move(curve), std::vector<double>(bins())});
    return table;
  }

  [[nodiscard]] Table by_size() const {
    Table table = plot({"triangle_sizes", "Triangles"}, curve_plot, {"longest", "longest side", unit()},
                       {{"all", "all shapes"}, {"equilateral", "equilateral"}});
    for (int c = 0; c < bins(); ++c) {
      table.columns[2].values[c] = weight_of(c, c, c);
      for (int b = 0; b <= c; ++b) {
        for (int a = 0; a <= b; ++a) table.columns[1].values[c] += weight_of(a, b, c);
      }
    }
    return table;
  }

  [[nodiscard]] Table by_shape() const {
    Table table = plot({"triangle_shapes", "Triangles with two sides in the last bin"}, pairs_plot,
                       {"third", "third side", unit()}, {{"triangles", "triangles"}});
    for (int a = 0; a < bins(); ++a) table.columns[1].values[a] = weight_of(a, bins() - 1, bins() - 1);
    return table;
  }

  std::shared_ptr<const TrianglePlan> plan_;
  TriangleCounts counts_;
};

}  // namespace

void check_triangle_settings(const CorrelationSettings& settings) {
  const std::vector<double>& edges = settings.edges;
  if (edges.size() < 2 || edges.size() > MAX_TRIANGLE_BINS + 1)
    throw InputError(
        "edges", formatted("expected from 2 to {} edges, but found {}", MAX_TRIANGLE_BINS + 1, edges.size()));
  if (std::ranges::adjacent_find(edges, std::greater_equal()) != edges.end())
    throw InputError("edges", "each edge must be above the one before");
  if (!settings.is_in_3d() && edges.back() > 180)
    throw InputError("edges", "on the sky, no side can be over 180°");
}

Analysis triangle_analysis(Device& device, const std::shared_ptr<const Survey>& survey) {
  const auto plan = std::make_shared<const TrianglePlan>(survey);
  const auto prepare = [plan](Device& own) -> PartnerWork {
    return [counter = std::make_shared<TriangleCounter>(own, plan)](Piece apexes, Kernels /*kernels*/) {
      return std::any(counter->count(apexes));
    };
  };
  return {(*survey)[Role::galaxies].size(), prepare(device), prepare,
          std::make_unique<TriangleResults>(plan)};
}

}  // namespace warpglass::correlation
