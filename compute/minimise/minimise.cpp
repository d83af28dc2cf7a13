#include "compute/minimise/minimise.h"

#include <format>
#include <optional>

#include "compute/core/error.h"
#include "compute/core/random_kernels.h"
#include "compute/minimise/swarm.h"
#include "compute/minimise/sweep.h"

namespace warpglass {
namespace {

constexpr double success_margin = 1e-4;

const Quantity cut_plot{"cut", "Cut through the best point"};
const Quantity ends_plot{"ends", "Value of each start"};

/// A sweep, a swarm of simplexes, or one and then the other.
class Search final : public Simulation {
 public:
  Search(Device& device, const SearchSettings& settings, const Definitions& definitions)
      : device_(device.shared_from_this()), settings_(settings), problem_(settings, definitions) {
    blaming("starts", [&] { device.require_memory(0, 2.0 * settings.starts * sizeof(Simplex)); });
    objective_ = make_objective(device, problem_);
    if (settings.method == SearchMethod::simplex) {
      start_at_random();
    } else {
      sweep_.emplace(device, problem_, *objective_, settings.grid, settings.starts);
    }
    cut_slice();
  }

  void advance(const Goal& goal) override {
    if (goal.reached_by(progress())) return;
    if (swarm_) {
      swarm_->advance(Interval{sweep_share(), 1}.share_of(goal.position), goal.budget);
      standing_ = swarm_->results();
    } else if (sweep_) {
      sweep_->advance(goal.position / sweep_share(), goal.budget, settings_.kernels);
      if (sweep_->finished()) finish_sweep(*sweep_);
    }
    if (progress().complete &&
        std::ranges::all_of(standing_, [](const Sample& each) { return each.value == unlimited; })) {
      throw InputError("function", "it is NaN or infinite at every point that was tried");
    }
  }

  [[nodiscard]] Progress progress() const override {
    const double swept = sweep_ ? sweep_->share_done() * sweep_share() : 0;
    return {.position = swarm_ ? Interval{swept, 1}.at(swarm_->share_done()) : swept,
            .steps = swarm_ ? swarm_->rounds() : 0,
            .work = (sweep_ ? sweep_->evaluations() : 0) + (swarm_ ? swarm_->evaluations() : 0),
            .complete = swarm_ ? swarm_->finished() : sweep_ && sweep_->finished()};
  }

  void update(const Setup& setup) override {
    settings_ = search_parameters().read(setup.parameters);
    cut_slice();
  }

  Snapshot snapshot(std::span<const std::string> /*fields*/) override {
    Snapshot snapshot{.progress = progress(), .fields = {landscape_, sweep_field()}};

    const std::vector<Sample> minima =
        distinct_minima(problem_, sweep_ && !swarm_ ? sweep_->local_minima(standing_) : standing_);
    add_minima(snapshot, minima);
    snapshot.shapes = marks(minima, [](const Coordinates& /*point*/) { return true; });
    // A point far from the slice would seem to sit on ground that is not its own.
    snapshot.own_shapes[landscape_.info] = marks(minima, [this, through = slice_point()](Coordinates point) {
      std::copy_n(through.begin(), 2, point.begin());
      return problem_.distance(point, through) < 0.05;
    });
    add_plots(snapshot, minima.empty() ? slice_point() : minima.front().point);
    return snapshot;
  }

  [[nodiscard]] Checkpoint save() const override {
    return {Saved{sweep_ ? sweep_->save() : Sweep::Saved{}, swarm_, standing_},
            (sweep_ ? sweep_->column_minima().bytes() : 0) +
                standing_.size() * (sizeof(Sample) + sizeof(Simplex))};
  }

  void restore(const Checkpoint& checkpoint) override {
    const auto& saved = std::any_cast<const Saved&>(checkpoint.state);
    if (sweep_) sweep_->restore(saved.sweep);
    swarm_ = saved.swarm;
    standing_ = saved.standing;
  }

 private:
  struct Saved {
    Sweep::Saved sweep;
    std::optional<Swarm> swarm;
    std::vector<Sample> standing;
  };

  /// The share of the run that the sweep stands for.
  [[nodiscard]] double sweep_share() const {
    if (settings_.method == SearchMethod::hybrid) return 0.5;
    return settings_.method == SearchMethod::brute_force ? 1 : 0;
  }

  [[nodiscard]] Coordinates slice_point() const {
    const Rectangle plane = problem_.plane();
    return problem_.clamped(
        {plane.x.at(0.5), plane.y.at(0.5), settings_.slice_z, settings_.slice_v, settings_.slice_w});
  }

  void start_at_random() {
    Coordinates steps{};
    steps.fill(settings_.step);
    std::vector<Simplex> simplexes;
    for (int start = 0; start < settings_.starts; ++start) {
      Coordinates point{};
      for (int axis = 0; axis < problem_.dimension(); ++axis) {
        point[axis] = problem_.bounds[axis].at(unit_random(random_bits(settings_.seed, start, axis)));
      }
      simplexes.emplace_back(problem_, point, steps, Simplex::Range::free);
    }
    standing_ = swarm_.emplace(std::move(simplexes), problem_.dimension()).results();
  }

  void finish_sweep(Sweep& sweep) {
    standing_ = sweep.lowest_nodes(settings_.kernels);
    if (settings_.method != SearchMethod::hybrid) return;
    std::vector<Simplex> simplexes;
    simplexes.reserve(standing_.size());
    for (const Sample& node : standing_)
      simplexes.emplace_back(problem_, node.point, sweep.spacing(), Simplex::Range::confined);
    swarm_.emplace(std::move(simplexes), problem_.dimension());
  }

  void cut_slice() {
    constexpr int side = 512;
    const Rectangle plane = problem_.plane();
    const Point cell{plane.x.width() / side, plane.y.width() / side};
    Lattice lattice{.nodes = side, .spacing = {static_cast<float>(cell.x), static_cast<float>(cell.y)}};
    Coordinates first = slice_point();
    first[0] = plane.x.low + cell.x / 2;
    first[1] = plane.y.low + cell.y / 2;
    for (int axis = 0; axis < most_dimensions; ++axis) lattice.low[axis] = static_cast<float>(first[axis]);
    const Size size{side, problem_.dimension() > 1 ? side : 1};
    auto values = std::make_shared<Buffer<float>>(*device_, size.count());
    objective_->slice(lattice, size.y, *values);
    const Interval range = device_->range(*values, nullptr);
    landscape_ = {minimise().fields.data(), size, plane, values, range, range};
  }

  /// Each node is the centre of a cell, so the field reaches half a cell past the bounds.
  [[nodiscard]] Field sweep_field() const {
    Field field = landscape_;
    field.info = &minimise().fields[1];
    if (!sweep_) return field;
    auto values = std::make_shared<Buffer<float>>(*device_, sweep_->column_minima().size());
    values->copy_from(sweep_->column_minima());
    const Coordinates cell = sweep_->spacing();
    field.size = sweep_->columns();
    field.extent = {{field.extent.x.low - cell[0] / 2, field.extent.x.high + cell[0] / 2},
                    {field.extent.y.low - cell[1] / 2, field.extent.y.high + cell[1] / 2}};
    const Interval found = device_->range(*values, nullptr);
    if (problem_.dimension() > 2) field.range = found;
    field.values = values;
    return field;
  }

  void add_minima(Snapshot& snapshot, const std::vector<Sample>& minima) const {
    Table table{{"minima", "Minima"}};
    Value::List best_point;
    for (int axis = 0; axis < problem_.dimension(); ++axis) {
      Column& column = table.columns.emplace_back(Quantity{axis_names[axis], axis_names[axis]});
      for (const Sample& minimum : minima) column.values.push_back(minimum.point[axis]);
      if (!minima.empty()) best_point.emplace_back(minima.front().point[axis]);
    }
    Column& values = table.columns.emplace_back(Quantity{"value", "Value"});
    for (const Sample& minimum : minima) values.values.push_back(minimum.value);
    snapshot.tables.push_back(std::move(table));

    const double best = minima.empty() ? NAN : minima.front().value;
    const auto succeeds = [best](const Sample& sample) { return sample.value <= best + success_margin; };
    const double successes = swarm_ ? static_cast<double>(std::ranges::count_if(standing_, succeeds)) : NAN;
    snapshot.scalars = {{{"best_value", "Best value"}, best},
                        {{"best_point", "Best point"}, best_point},
                        {{"success_rate", "Success rate"}, successes / static_cast<double>(standing_.size())},
                        {{"evaluations", "Evaluations"}, std::round(snapshot.progress.work)}};
  }

  /// The simplexes, and the best minima with their value.
  [[nodiscard]] Shapes marks(const std::vector<Sample>& minima,
                             const std::function<bool(const Coordinates&)>& shown) const {
    Shapes shapes = swarm_ ? swarm_->shapes(shown) : Shapes{};
    const std::size_t most_marked = progress().complete ? 16 : 1;
    for (const Sample& minimum : std::span(minima).first(std::min(minima.size(), most_marked))) {
      if (minimum.value > minima.front().value + success_margin || !shown(minimum.point)) continue;
      const Point at{minimum.point[0], minimum.point[1]};
      shapes.strokes.push_back({at, at, Shapes::Tone::accent});
      if (shapes.labels.empty()) shapes.labels.push_back({at, std::format("{:.6g}", minimum.value)});
    }
    return shapes;
  }

  void add_plots(Snapshot& snapshot, Coordinates through) const {
    constexpr int points = 400;
    Table cut{cut_plot, {{{"x", "x"}}, {{"value", "Value"}}}, Table::Plot::lines};
    for (int i = 0; i <= points; ++i) {
      through[0] = problem_.bounds[0].at(1.0 * i / points);
      cut.columns[0].values.push_back(through[0]);
      cut.columns[1].values.push_back(problem_.function(through));
    }
    Table ends{ends_plot, {{{"rank", "rank"}}, {{"value", "Value"}}}, Table::Plot::lines};
    for (const Sample& sample : standing_) {
      ends.columns[1].values.push_back(sample.value);
      ends.columns[0].values.push_back(static_cast<double>(ends.columns[1].values.size()));
    }
    std::ranges::sort(ends.columns[1].values);
    snapshot.tables.push_back(std::move(cut));
    snapshot.tables.push_back(std::move(ends));
  }

  std::shared_ptr<Device> device_;
  SearchSettings settings_;
  Problem problem_;
  std::unique_ptr<Objective> objective_;
  std::optional<Sweep> sweep_;
  std::optional<Swarm> swarm_;
  std::vector<Sample> standing_;  ///< The lowest nodes, or where each simplex is now.
  Field landscape_;
};

Benchmark::Case sweep_benchmark(Processor processor) {
  const bool is_large = processor == Processor::discrete_gpu;
  const int nodes = is_large ? 160 : 64;
  const double grid_minimum = is_large ? -0.364886876 : -0.362605052;
  const Values parameters{
      {"function", "sin(x)*cos(y)*sin(z)*cos(v)*sin(w) / sqrt(1 + x^2 + y^2 + z^2 + v^2 + w^2)"},
      {"bounds", Value::List(most_dimensions, Value::pair(-5, 5))},
      {"method", "brute-force"},
      {"grid", nodes}};
  return {.size = std::format("{}^5", nodes),
          .setup = {parameters},
          .is_right = [grid_minimum](const Snapshot& /*start*/, const Snapshot& end) {
            return std::abs(end.scalar("best_value")->number() - grid_minimum) < 1e-8;
          }};
}

}  // namespace

const SimulationType& minimise() {
  static const SimulationType type{
      .name = "minimise",
      .label = "Minimisation",
      .timing = Timing::share_of_work,
      .work_unit = "evaluations",
      .parameters = search_parameters().parameters(),
      .fields = {{{"landscape", "Landscape"}, FieldScale::linear, "viridis"},
                 {{"sweep", "Lowest value found"}, FieldScale::linear, "viridis", "landscape"}},
      .plots = {cut_plot, ends_plot},
      .benchmarks = {{.name = "minimise",
                      .prepare = sweep_benchmark,
                      .special_functions = 1,
                      .tuned_for = {Backend::cuda, Backend::opencl}}},
      .create = [](Device& device, const Setup& setup) {
        return std::make_unique<Search>(device, search_parameters().read(setup.parameters),
                                        setup.definitions);
      }};
  return type;
}

}  // namespace warpglass
