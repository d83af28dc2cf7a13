// The cleaving algorithm. A is cut into panels of rows and B into panels of columns, and each pair makes one
// block of C by itself. So the device needs only a few of each, however large the matrices are.
//
// It is a pipeline. In one step, the panels of the next block come in, a kernel makes this block, and the
// last block goes out. Each stage has its own queue and its own buffers, so all three can run at once.
#include <future>

#include "compute/base/format.h"
#include "compute/simulations/matrix/outputs.h"

namespace warpglass::matrix {
namespace {

using Clock = std::chrono::steady_clock;

/// How C is cut into blocks.
struct Partition {
  int rows;  ///< This and `columns` give the size of one block.
  int columns;
  int depth;
  Size blocks;

  /// The device holds two panels of each matrix, and two blocks of C.
  [[nodiscard]] double bytes() const {
    return 2.0 * sizeof(float) * (1.0 * depth * (rows + columns) + 1.0 * rows * columns);
  }
  [[nodiscard]] Size3 padded() const { return {rows * blocks.y, depth, columns * blocks.x}; }
};

/// Finds the fewest blocks that fit the memory budget, as even in size as they can be.
Partition partition_for(const MatrixSettings& settings) {
  const Size3 padded = Factors::padded_size(settings.size);
  const auto parts_of = [](int count, int size) { return (count + size - 1) / size; };
  Partition partition{};
  for (int side = std::max(padded.x, padded.z); side > 0; side -= MATRIX_BLOCK) {
    const Size blocks{parts_of(padded.z, side), parts_of(padded.x, side)};
    partition = {parts_of(padded.x / MATRIX_BLOCK, blocks.y) * MATRIX_BLOCK,
                 parts_of(padded.z / MATRIX_BLOCK, blocks.x) * MATRIX_BLOCK, padded.y, blocks};
    if (partition.bytes() <= 1e6 * settings.memory_megabytes) return partition;
  }
  throw InputError("memory", formatted("panels are at least {} wide, so this size needs {:.3g} MB",
                                       int{MATRIX_BLOCK}, std::ceil(partition.bytes() / 1e4) / 100));
}

class Cleaving final : public Simulation {
 public:
  Cleaving(Device& device, const MatrixSettings& settings, const Partition& partition,
           std::shared_ptr<const Factors> factors)
      : partition_(partition),
        overlaps_(settings.overlap),
        factors_(std::move(factors)),
        outputs_(device, settings, factors_),
        multiplier_(chosen_multiplier(device, settings)),
        outgoing_(static_cast<std::size_t>(partition.rows) * partition.columns) {
    for (std::size_t slot = 0; slot < 2; ++slot) {
      a_.at(slot) = Buffer<float>(device, static_cast<std::size_t>(partition.rows) * partition.depth);
      b_.at(slot) = Buffer<float>(device, static_cast<std::size_t>(partition.columns) * partition.depth);
      c_.at(slot) = Buffer<float>(device, outgoing_.size());
    }
    state_.pixels.assign(outputs_.size_of_c().count(), NAN);
    // Some drivers compile at the first launch, which is no part of the timeline.
    copy_in(0, true);
    multiplier_.multiply({0, partition.depth, partition.columns}, MATRIX_BLOCK, a_[0], b_[0], c_[0]);
    device.finish();
  }

  void advance(const Goal& goal) override {
    if (goal.reached_by(progress())) return;
    const int step = state_.steps++;
    const auto start = Clock::now();
    const auto timed = [&](int block, auto work) {
      return std::async(overlaps_ ? std::launch::async : std::launch::deferred,
                        [=, this]() -> std::optional<Interval> {
                          if (block < 0 || block >= blocks()) return std::nullopt;
                          const Seconds from = Clock::now() - start;
                          work(block);
                          return Interval{from.count(), Seconds(Clock::now() - start).count()};
                        });
    };
    std::array jobs{timed(step, [this](int block) { copy_in(block, false); }),
                    timed(step - 1, [this](int block) { multiply(block); }),
                    timed(step - 2, [this](int block) { copy_out(block); })};
    for (int stage = 0; stage < std::ssize(jobs); ++stage) {
      if (const std::optional<Interval> span = jobs.at(stage).get())
        state_.spans.push_back(
            {stage, step - stage, {state_.time.count() + span->low, state_.time.count() + span->high}});
    }
    state_.time += Clock::now() - start;
    if (step >= 2) keep_pixels(step - 2);
  }

  [[nodiscard]] Progress progress() const override {
    const auto [rows, depth, columns] = factors_->size();
    const int steps = blocks() + 2;
    return {.position = 1.0 * state_.steps / steps,
            .steps = state_.steps,
            .work = 2.0 * rows * depth * columns * std::clamp(state_.steps - 1, 0, blocks()) / blocks(),
            .complete = state_.steps == steps,
            .step_fraction = 1e-9};
  }

  void update(const Setup& /*setup*/) override {}

  Snapshot snapshot(std::span<const std::string> /*fields*/) override {
    Snapshot snapshot = outputs_.snapshot(progress(), state_.pixels, progress().work, state_.time);
    Table timeline{timeline_plot,
                   {{{"start", "start", "ms"}}, {{"end", "end", "ms"}}, {{"block", "block"}}},
                   Table::Plot::spans};
    double busy = 0;
    for (const auto& [stage, block, seconds] : state_.spans) {
      timeline.row_names.emplace_back(std::array{"copy in", "kernel", "copy out"}.at(stage));
      timeline.columns[0].values.push_back(1e3 * seconds.low);
      timeline.columns[1].values.push_back(1e3 * seconds.high);
      timeline.columns[2].values.push_back(block);
      busy += seconds.width();
    }
    snapshot.tables.push_back(std::move(timeline));
    snapshot.scalars.insert(snapshot.scalars.end(),
                            {{{"overlap", "Work over time"}, busy / state_.time.count()},
                             {{"blocks", "Blocks"}, blocks()},
                             {{"device_megabytes", "On the device", "MB"}, partition_.bytes() / 1e6}});
    add_outlines(snapshot);
    return snapshot;
  }

  [[nodiscard]] Checkpoint save() const override {
    return {std::make_shared<const State>(state_), state_.pixels.size() * sizeof(float)};
  }

  /// The panels and the block that were in the pipeline are not saved, so they are made again.
  void restore(const Checkpoint& checkpoint) override {
    state_ = *std::any_cast<std::shared_ptr<const State>>(checkpoint.state);
    for (int block = std::max(state_.steps - 2, 0); block < std::min(state_.steps, blocks()); ++block) {
      copy_in(block, true);
      if (block == state_.steps - 2) multiply(block);
    }
  }

 private:
  struct Span {
    int stage;
    int block;
    Interval seconds;
  };
  struct State {
    int steps = 0;
    Seconds time{0};
    std::vector<Span> spans;
    std::vector<float> pixels;
  };

  [[nodiscard]] int blocks() const { return partition_.blocks.x * partition_.blocks.y; }
  [[nodiscard]] int row_of(int block) const { return block / partition_.blocks.x; }
  [[nodiscard]] int column_of(int block) const { return block % partition_.blocks.x; }

  /// A panel of A stays for its whole row of blocks.
  void copy_in(int block, bool force_a) {
    if (force_a || column_of(block) == 0)
      a_.at(row_of(block) % 2)
          .upload(factors_->rows_of_a(row_of(block) * partition_.rows, partition_.rows), 0, Queue::upload);
    b_.at(block % 2).upload(factors_->panel_of_b(column_of(block)), 0, Queue::upload);
  }

  void multiply(int block) {
    multiplier_.multiply({0, partition_.depth, partition_.columns}, partition_.rows, a_.at(row_of(block) % 2),
                         b_.at(block % 2), c_.at(block % 2));
    c_[0].device().finish();
  }

  void copy_out(int block) {
    c_[0].device().download(c_.at(block % 2).data(), 0, std::as_writable_bytes(std::span(outgoing_)),
                            Queue::display);
  }

  void keep_pixels(int block) {
    const int stride = outputs_.stride();
    const Size size = outputs_.size_of_c();
    const Size first{column_of(block) * partition_.columns, row_of(block) * partition_.rows};
    for (int y = (first.y + stride - 1) / stride; y < size.y && y * stride < first.y + partition_.rows; ++y) {
      for (int x = (first.x + stride - 1) / stride; x < size.x && x * stride < first.x + partition_.columns;
           ++x)
        state_.pixels[static_cast<std::size_t>(y) * size.x + x] =
            outgoing_[static_cast<std::size_t>(y * stride - first.y) * partition_.columns + x * stride -
                      first.x];
    }
  }

  /// Outlines every block. The one that the kernel has just made, and the next, are in colour with their
  /// panels.
  void add_outlines(Snapshot& snapshot) const {
    for (std::size_t which = 0; which < 3; ++which) {
      const Field& field = snapshot.fields[which];
      Shapes& shapes = snapshot.own_shapes[field.info];
      const auto outline = [&](int block, Shapes::Tone tone) {
        const auto part = [](Interval whole, int index, int size) {
          return Interval{std::min<double>(index * size, whole.high),
                          std::min<double>((index + 1) * size, whole.high)};
        };
        const Interval xs =
            which == 1 ? field.extent.x : part(field.extent.x, column_of(block), partition_.columns);
        const Interval ys =
            which == 2 ? field.extent.y : part(field.extent.y, row_of(block), partition_.rows);
        const std::array<Point, 5> corners{
            {{xs.low, ys.low}, {xs.high, ys.low}, {xs.high, ys.high}, {xs.low, ys.high}, {xs.low, ys.low}}};
        for (std::size_t i = 1; i < corners.size(); ++i)
          shapes.strokes.push_back({corners.at(i - 1), corners.at(i), tone});
      };
      for (int block = 0; block < blocks() && blocks() <= 1024; ++block) outline(block, Shapes::Tone::fine);
      if (state_.steps >= 1 && state_.steps <= blocks()) outline(state_.steps - 1, Shapes::Tone::guide);
      if (state_.steps >= 2 && state_.steps <= blocks() + 1) outline(state_.steps - 2, Shapes::Tone::accent);
    }
  }

  Partition partition_;
  bool overlaps_;
  std::shared_ptr<const Factors> factors_;
  MatrixOutputs outputs_;
  Multiplier multiplier_;
  std::array<Buffer<float>, 2> a_;
  std::array<Buffer<float>, 2> b_;
  std::array<Buffer<float>, 2> c_;
  std::vector<float> outgoing_;
  State state_;
};

}  // namespace

std::unique_ptr<Simulation> make_cleaving(Device& device, const MatrixSettings& settings,
                                          const Definitions& definitions) {
  const Partition partition = partition_for(settings);
  const Size3 padded = partition.padded();
  const double pictures =
      24 * std::pow(std::min(settings.pixels, std::max({padded.x, padded.y, padded.z})), 2);
  with_error_key("size", [&] {
    device.require_memory(partition.bytes() + pictures,
                          4.0 * padded.y * (padded.x + padded.z) + partition.bytes() + pictures);
  });
  return std::make_unique<Cleaving>(
      device, settings, partition,
      std::make_shared<const Factors>(settings, definitions, padded, partition.columns));
}

}  // namespace warpglass::matrix
