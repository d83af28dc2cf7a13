// Names each statistic's columns as its literature does, and draws ξ(rp, π) and the covariance as maps.
#include "compute/simulations/astronomy/correlation/pairs/outputs.h"

#include <numeric>

#include "compute/base/format.h"
#include "compute/simulations/astronomy/correlation/analysis.h"
#include "compute/simulations/astronomy/correlation/correlation.h"
#include "compute/simulations/astronomy/correlation/survey/mock.h"

namespace warpglass::correlation {
namespace {

/// The separation, the plot, and each part of the estimate's values.
struct Names {
  Quantity axis;
  Quantity plot;
  std::vector<Quantity> parts;
};

Names names_for(const Survey& survey) {
  const Quantity theta{"theta", "θ", "°"};
  const std::string& unit = survey.distance_unit;
  switch (survey.settings.statistic) {
    case Statistic::cross: return {theta, {"w", "Cross w(θ)"}, {{"w", "w"}}};
    case Statistic::spatial: return {{"r", "r", unit}, {"xi", "ξ(r)"}, {{"xi", "ξ"}}};
    case Statistic::projected: return {{"rp", "rp", unit}, {"wp", "wp(rp)", unit}, {{"wp", "wp", unit}}};
    case Statistic::galaxy_shear:
      return {theta, {"gamma_t", "Mean shear"}, {{"gamma_t", "γt"}, {"gamma_x", "γx"}}};
    case Statistic::shear_shear:
      return {theta, {"xi_pm", "Shear correlation"}, {{"xi_plus", "ξ+"}, {"xi_minus", "ξ−"}}};
    default: return {theta, {"w", "w(θ)"}, {{"w", "w"}}};
  }
}

class PairOutputs {
 public:
  PairOutputs(const Tiling& tiling, Estimate estimate, std::vector<double> covariance)
      : tiling_(&tiling),
        survey_(tiling.survey.get()),
        names_(names_for(*survey_)),
        estimate_(std::move(estimate)),
        covariance_(std::move(covariance)),
        bins_(tiling.bins.count()),
        is_logarithmic_(survey_->settings.spacing == BinSpacing::logarithmic) {}

  [[nodiscard]] Table curve() const {
    const bool is_shear = survey_->settings.uses_shears();
    Table table{names_.plot,
                {middles()},
                is_logarithmic_ && !is_shear ? Table::Plot::logarithmic_lines : Table::Plot::lines,
                is_logarithmic_,
                true};
    table.alias = curve_plot.name;
    const std::size_t size = estimate_.values.size();
    for (std::size_t part = 0; part < names_.parts.size(); ++part) {
      table.columns.push_back(values_of(part));
      const auto hidden =
          std::ranges::count_if(table.columns.back().values, [](double value) { return value <= 0; });
      if (!is_shear)
        table.columns.back().quantity.label =
            is_logarithmic_ && hidden > 0 ? formatted("measured; {} not above 0", hidden) : "measured";
      table.columns.push_back(
          column({is_shear ? names_.parts[part].name + "_error" : "error", "±"},
                 [&](int bin) { return std::sqrt(covariance_[(part * bins_ + bin) * (size + 1)]); }));
      table.columns.back().is_error = true;
    }
    const CorrelationSettings& settings = survey_->settings;
    const bool is_known = settings.statistic == Statistic::angular ||
                          (settings.statistic == Statistic::galaxy_shear && settings.other.path.empty());
    if (survey_->clusters_per_steradian == 0 || !is_known) return table;
    table.columns.push_back(column({"expected", "the mock's own"}, [&](int bin) {
      if (is_shear) return expected_tangential_shear(*survey_, tiling_->bins.range(bin));
      // Where the expected w is far below the noise, it is left out, since it would only stretch the plot.
      const double expected = expected_correlation(*survey_, tiling_->bins.range(bin));
      return expected > 1e-3 || !is_logarithmic_ ? expected : NAN;
    }));
    table.columns.back().reference = true;
    return table;
  }

  [[nodiscard]] Table shares() const {
    Table table{pairs_plot, {middles()}, Table::Plot::logarithmic_lines, is_logarithmic_};
    const int layers = tiling_->rules.pi_bins;
    for (std::size_t type = 0; type < tiling_->types.size(); ++type) {
      const std::string& name = tiling_->types[type].name;
      table.columns.push_back(column({name, name}, [&](int bin) {
        const auto first = estimate_.types[type].normalised.begin() + std::ptrdiff_t{bin} * layers;
        return std::accumulate(first, first + layers, 0.0);
      }));
    }
    return table;
  }

  [[nodiscard]] Table summary() const {
    Table table{correlation_table, edges(1), Table::Plot::text};
    const Statistic statistic = survey_->settings.statistic;
    if (statistic != Statistic::projected) add_counts(table);
    for (std::size_t part = 0; part < names_.parts.size(); ++part) table.columns.push_back(values_of(part));
    // w(θ) is read by scripts that count its columns, and those have DD, DR, RR and w straight after the
    // edges.
    if (statistic == Statistic::angular)
      std::rotate(table.columns.begin() + 2, table.columns.begin() + 5, table.columns.end());
    return table;
  }

  [[nodiscard]] Table xi_table() const {
    const int layers = tiling_->rules.pi_bins;
    Table table{{"xi_rp_pi", "ξ(rp, π)"}, edges(layers), Table::Plot::text};
    for (const int side : {0, 1}) {
      Column& edge = table.columns.emplace_back(
          Quantity{side == 0 ? "pi_min" : "pi_max", side == 0 ? "π from" : "to", survey_->distance_unit});
      for (int row = 0; row < bins_ * layers; ++row)
        edge.values.push_back(survey_->settings.pi_max * (row % layers + side) / layers);
    }
    add_counts(table);
    table.columns.push_back({{"xi", "ξ"}, estimate_.xi});
    return table;
  }

  /// 1 + ξ is mirrored into all four quadrants, as it is usually shown.
  [[nodiscard]] Field xi_map(Device& device) const {
    constexpr int columns = 512;
    const int layers = tiling_->rules.pi_bins;
    const double rp_max = tiling_->bins.reach();
    const double pi_max = survey_->settings.pi_max;
    std::vector<float> values;
    for (int row = -layers; row < layers; ++row) {
      for (int column = 0; column < columns; ++column) {
        const int bin = tiling_->bins.bin_of(std::pow(rp_max * (2 * (column + 0.5) / columns - 1), 2));
        const double xi = bin < 0 ? NAN : estimate_.xi[bin * layers + (row < 0 ? -1 - row : row)];
        values.push_back(static_cast<float>(1 + xi));
      }
    }
    const auto buffer = std::make_shared<const Buffer<float>>(device, values);
    const std::string unit = survey_->distance_unit.empty() ? "" : " (" + survey_->distance_unit + ")";
    return {.info = &simulation_type().field("xi_map"),
            .size = {columns, 2 * layers},
            .extent = {{-rp_max, rp_max}, {-pi_max, pi_max}},
            .values = buffer,
            .range = {1, std::max(device.range(*buffer, nullptr).high, 1.1)},
            .legend = {.axes = {"rp" + unit, "π" + unit}, .is_pixelated = true}};
  }

  [[nodiscard]] Table covariance_table() const {
    Table table{{"covariance", "Jackknife covariance"}};
    const std::size_t size = estimate_.values.size();
    for (std::size_t i = 0; i < size; ++i) {
      const std::string name = formatted("{}_{}", names_.parts[i / bins_].name, i % bins_);
      const std::span row = std::span(covariance_).subspan(i * size, size);
      table.columns.push_back({{name, name}, {row.begin(), row.end()}});
    }
    return table;
  }

  [[nodiscard]] Field covariance_map(Device& device) const {
    const std::size_t size = estimate_.values.size();
    std::vector<float> values(covariance_.size());
    for (std::size_t i = 0; i < values.size(); ++i)
      values[i] = static_cast<float>(covariance_[i] / std::sqrt(covariance_[i / size * (size + 1)]) /
                                     std::sqrt(covariance_[i % size * (size + 1)]));
    const Interval side{-0.5, static_cast<double>(size) - 0.5};
    const std::string axis = names_.parts.size() == 1 ? "bin"
                                                      : formatted("bin of {}, then {}", names_.parts[0].label,
                                                                  names_.parts[1].label);
    return {.info = &simulation_type().field("covariance_map"),
            .size = {static_cast<int>(size), static_cast<int>(size)},
            .extent = {side, side},
            .values = std::make_shared<const Buffer<float>>(device, values),
            .range = {-1, 1},
            .legend = {.axes = {axis, axis}, .is_pixelated = true}};
  }

  [[nodiscard]] Table acos_table(std::span<const HistogramEntry> by_acos) const {
    return {{"acos", "Galaxy pairs"},
            {column({"theta", "θ", "″"}, [this](int bin) { return 3600 * tiling_->bins.middle(bin); }),
             {{"exact", "exact"}, estimate_.types[0].pairs},
             column({"acos", "by float32 acos"},
                    [&](int bin) {
                      return static_cast<double>(
                          by_acos[static_cast<std::size_t>(bin) * (1 + tiling_->rules.sums)]);
                    })},
            Table::Plot::lines,
            is_logarithmic_,
            true};
  }

 private:
  [[nodiscard]] Column column(Quantity quantity, const std::function<double(int)>& value_of) const {
    Column result{.quantity = std::move(quantity)};
    for (int bin = 0; bin < bins_; ++bin) result.values.push_back(value_of(bin));
    return result;
  }
  [[nodiscard]] Column middles() const {
    return column(names_.axis, [this](int bin) { return tiling_->bins.middle(bin); });
  }
  [[nodiscard]] Column values_of(std::size_t part) const {
    return column(names_.parts[part], [&](int bin) { return estimate_.values[part * bins_ + bin]; });
  }

  /// Each bin's edges stand in `repeats` rows.
  [[nodiscard]] std::vector<Column> edges(int repeats) const {
    const auto& [name, label, unit] = names_.axis;
    std::vector<Column> columns{{{name + "_min", "from", unit}}, {{name + "_max", "to", unit}}};
    for (int row = 0; row < bins_ * repeats; ++row) {
      columns[0].values.push_back(tiling_->bins.range(row / repeats).low);
      columns[1].values.push_back(tiling_->bins.range(row / repeats).high);
    }
    return columns;
  }

  void add_counts(Table& table) const {
    for (std::size_t type = 0; type < tiling_->types.size(); ++type)
      table.columns.push_back(counts_column("n_" + tiling_->types[type].name, estimate_.types[type].pairs));
    for (std::size_t type = 0; type < tiling_->types.size(); ++type) {
      const std::string name = survey_->settings.uses_shears() ? "weight" : tiling_->types[type].name;
      table.columns.push_back({.quantity = {name, name},
                               .values = estimate_.types[type].weights,
                               .resolution = tiling_->points.has_weights ? 0.0 : 1.0});
    }
  }

  const Tiling* tiling_;
  const Survey* survey_;
  Names names_;
  Estimate estimate_;
  std::vector<double> covariance_;
  int bins_;
  bool is_logarithmic_;
};

}  // namespace

void add_pair_outputs(Snapshot& snapshot, Device& device, const Tiling& tiling, const Estimator& estimator,
                      const PairTotals& totals) {
  const Survey& survey = *tiling.survey;
  const Estimate estimate = estimator.estimate(totals);
  const std::size_t size = estimate.values.size();
  const PairOutputs outputs(
      tiling, estimate,
      snapshot.progress.complete ? estimator.covariance(totals) : std::vector<double>(size * size, NAN));
  if (survey.settings.with_acos && survey.settings.statistic == Statistic::angular)
    snapshot.tables.push_back(outputs.acos_table(totals.histogram(tiling.types.size())));
  snapshot.tables.insert(snapshot.tables.end(),
                         {outputs.curve(), outputs.shares(), outputs.summary(), outputs.covariance_table()});
  if (tiling.rules.measure == MEASURE_PROJECTED) {
    snapshot.tables.push_back(outputs.xi_table());
    snapshot.fields.push_back(outputs.xi_map(device));
  }
  snapshot.fields.push_back(outputs.covariance_map(device));
  if (!snapshot.progress.complete)
    snapshot.fields.back().legend.caption = "The covariance comes when the count is done";
  if (!survey.lack_of_randoms.empty()) {
    for (const std::string& name : {curve_plot.name, names_for(survey).plot.name})
      snapshot.absent[name] = survey.lack_of_randoms;
  }
  double in_bins = 0;
  for (const BinnedPairs& type : estimate.types)
    in_bins = std::accumulate(type.pairs.begin(), type.pairs.end(), in_bins);
  snapshot.scalars.insert(snapshot.scalars.end(), {{{"pairs_measured", "Pairs measured"}, totals.measured},
                                                   {{"pairs_in_bins", "Pairs in the bins"}, in_bins},
                                                   {{"pairs_settled", "Settled in double"}, totals.settled}});
}

}  // namespace warpglass::correlation
