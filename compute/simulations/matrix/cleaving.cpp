// The cleaving algorithm. A is cut into panels of rows and B into panels of columns, and each pair makes one
// block of C by itself. So the device needs only a few of each, however large the matrices are.
//
// It goes in beats. In one beat, the panels of the next block come in, a kernel makes this block, and the
// last goes out. Each of those has its own queue and its own buffers, so all three can run at once.
#include <future>

#include "compute/base/format.h"
#include "compute/simulations/matrix/exhibit.h"

namespace warpglass::matrix {
namespace {

using Clock = std::chrono::steady_clock;

struct Cuts {
  int rows;  ///< Of a block.
  int columns;
  int depth;
  Size blocks;

  /// Two panels of each matrix, and two blocks.
  [[nodiscard]] double bytes() const {
    return 2.0 * sizeof(float) * (1.0 * depth * (rows + columns) + 1.0 * rows * columns);
  }
  [[nodiscard]] Size3 padded() const { return {rows * blocks.y, depth, columns * blocks.x}; }
};

/// The fewest blocks that fit, as even as they can be.
Cuts cuts_for(const MatrixSettings& settings) {
  const Size3 padded = Factors::padded_size(settings.size);
  const auto parts_of = [](int count, int size) { return (count + size - 1) / size; };
  Cuts cuts{};
  for (int side = std::max(padded.x, padded.z); side > 0; side -= MATRIX_BLOCK) {
    const Size blocks{parts_of(padded.z, side), parts_of(padded.x, side)};
    cuts = {parts_of(padded.x / MATRIX_BLOCK, blocks.y) * MATRIX_BLOCK,
            parts_of(padded.z / MATRIX_BLOCK, blocks.x) * MATRIX_BLOCK, padded.y, blocks};
    if (cuts.bytes() <= 1e6 * settings.memory_megabytes) return cuts;
  }
  throw InputError("memory", formatted("panels are at least {} wide, so this size needs {:.3g} MB",
                                       int{MATRIX_BLOCK}, std::ceil(cuts.bytes() / 1e4) / 100));
}

class Cleaving final : public Simulation {
 public:
  Cleaving(Device& device, const MatrixSettings& settings, const Cuts& cuts,
           std::shared_ptr<const Factors> factors)
      : cuts_(cuts),
        overlaps_(settings.overlap),
        factors_(std::move(factors)),
        exhibit_(device, settings, factors_),
        multiplier_(chosen_multiplier(device, settings)),
        outgoing_(static_cast<std::size_t>(cuts.rows) * cuts.columns) {
    for (std::size_t side = 0; side < 2; ++side) {
      a_.at(side) = Buffer<float>(device, static_cast<std::size_t>(cuts.rows) * cuts.depth);
      b_.at(side) = Buffer<float>(device, static_cast<std::size_t>(cuts.columns) * cuts.depth);
      c_.at(side) = Buffer<float>(device, outgoing_.size());
    }
    state_.pixels.assign(exhibit_.size_of_c().count(), NAN);
    // Some drivers compile at the first launch, which is no part of the timeline.
    copy_in(0, true);
    multiplier_.multiply({0, cuts.depth, cuts.columns}, MATRIX_BLOCK, a_[0], b_[0], c_[0]);
    device.finish();
  }

  void advance(const Goal& goal) override {
    if (goal.reached_by(progress())) return;
    const int beat = state_.beats++;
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
    std::array jobs{timed(beat, [this](int block) { copy_in(block, false); }),
                    timed(beat - 1, [this](int block) { multiply(block); }),
                    timed(beat - 2, [this](int block) { copy_out(block); })};
    for (int lane = 0; lane < std::ssize(jobs); ++lane) {
      if (const std::optional<Interval> span = jobs.at(lane).get())
        state_.spans.push_back(
            {lane, beat - lane, {state_.time.count() + span->low, state_.time.count() + span->high}});
    }
    state_.time += Clock::now() - start;
    if (beat >= 2) keep_pixels(beat - 2);
  }

  [[nodiscard]] Progress progress() const override {
    const auto [rows, depth, columns] = factors_->size();
    const int beats = blocks() + 2;
    return {.position = 1.0 * state_.beats / beats,
            .steps = state_.beats,
            .work = 2.0 * rows * depth * columns * std::clamp(state_.beats - 1, 0, blocks()) / blocks(),
            .complete = state_.beats == beats,
            .stride = 1e-9};
  }

  void update(const Setup& /*setup*/) override {}

  Snapshot snapshot(std::span<const std::string> /*fields*/) override {
    Snapshot snapshot = exhibit_.snapshot(progress(), state_.pixels, progress().work, state_.time);
    Table timeline{timeline_plot,
                   {{{"start", "start", "ms"}}, {{"end", "end", "ms"}}, {{"block", "block"}}},
                   Table::Plot::spans};
    double busy = 0;
    for (const auto& [lane, block, seconds] : state_.spans) {
      timeline.row_names.emplace_back(std::array{"copy in", "kernel", "copy out"}.at(lane));
      timeline.columns[0].values.push_back(1e3 * seconds.low);
      timeline.columns[1].values.push_back(1e3 * seconds.high);
      timeline.columns[2].values.push_back(block);
      busy += seconds.width();
    }
    snapshot.tables.push_back(std::move(timeline));
    snapshot.scalars.insert(snapshot.scalars.end(),
                            {{{"overlap", "Work over time"}, busy / state_.time.count()},
                             {{"blocks", "Blocks"}, blocks()},
                             {{"device_megabytes", "On the device", "MB"}, cuts_.bytes() / 1e6}});
    add_outlines(snapshot);
    return snapshot;
  }

  [[nodiscard]] Checkpoint save() const override {
    return {std::make_shared<const State>(state_), state_.pixels.size() * sizeof(float)};
  }

  /// What was on its way is made again.
  void restore(const Checkpoint& checkpoint) override {
    state_ = *std::any_cast<std::shared_ptr<const State>>(checkpoint.state);
    for (int block = std::max(state_.beats - 2, 0); block < std::min(state_.beats, blocks()); ++block) {
      copy_in(block, true);
      if (block == state_.beats - 2) multiply(block);
    }
  }

 private:
  struct Span {
    int lane;
    int block;
    Interval seconds;
  };
  struct State {
    int beats = 0;
    Seconds time{0};
    std::vector<Span> spans;
    std::vector<float> pixels;
  };

  [[nodiscard]] int blocks() const { return cuts_.blocks.x * cuts_.blocks.y; }
  [[nodiscard]] int row_of(int block) const { return block / cuts_.blocks.x; }
  [[nodiscard]] int column_of(int block) const { return block % cuts_.blocks.x; }

  /// A panel of A stays for its whole row of blocks.
  void copy_in(int block, bool afresh) {
    if (afresh || column_of(block) == 0)
      a_.at(row_of(block) % 2)
          .upload(factors_->rows_of_a(row_of(block) * cuts_.rows, cuts_.rows), 0, Queue::feed);
    b_.at(block % 2).upload(factors_->panel_of_b(column_of(block)), 0, Queue::feed);
  }

  void multiply(int block) {
    multiplier_.multiply({0, cuts_.depth, cuts_.columns}, cuts_.rows, a_.at(row_of(block) % 2),
                         b_.at(block % 2), c_.at(block % 2));
    c_[0].device().finish();
  }

  void copy_out(int block) {
    c_[0].device().download(c_.at(block % 2).data(), 0, std::as_writable_bytes(std::span(outgoing_)),
                            Queue::display);
  }

  void keep_pixels(int block) {
    const int stride = exhibit_.stride();
    const Size size = exhibit_.size_of_c();
    const Size first{column_of(block) * cuts_.columns, row_of(block) * cuts_.rows};
    for (int y = (first.y + stride - 1) / stride; y < size.y && y * stride < first.y + cuts_.rows; ++y) {
      for (int x = (first.x + stride - 1) / stride; x < size.x && x * stride < first.x + cuts_.columns; ++x)
        state_.pixels[static_cast<std::size_t>(y) * size.x + x] =
            outgoing_[static_cast<std::size_t>(y * stride - first.y) * cuts_.columns + x * stride - first.x];
    }
  }

  /// The cuts; and in colour, the block that the kernel has just made with its panels, and the next.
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
            which == 1 ? field.extent.x : part(field.extent.x, column_of(block), cuts_.columns);
        const Interval ys = which == 2 ? field.extent.y : part(field.extent.y, row_of(block), cuts_.rows);
        const std::array<Point, 5> round{
            {{xs.low, ys.low}, {xs.high, ys.low}, {xs.high, ys.high}, {xs.low, ys.high}, {xs.low, ys.low}}};
        for (std::size_t i = 1; i < round.size(); ++i)
          shapes.strokes.push_back({round.at(i - 1), round.at(i), tone});
      };
      for (int block = 0; block < blocks() && blocks() <= 1024; ++block) outline(block, Shapes::Tone::fine);
      if (state_.beats >= 1 && state_.beats <= blocks()) outline(state_.beats - 1, Shapes::Tone::guide);
      if (state_.beats >= 2 && state_.beats <= blocks() + 1) outline(state_.beats - 2, Shapes::Tone::accent);
    }
  }

  Cuts cuts_;
  bool overlaps_;
  std::shared_ptr<const Factors> factors_;
  MatrixExhibit exhibit_;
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
  const Cuts cuts = cuts_for(settings);
  const Size3 padded = cuts.padded();
  const double pictures =
      24 * std::pow(std::min(settings.pixels, std::max({padded.x, padded.y, padded.z})), 2);
  blaming("size", [&] {
    device.require_memory(cuts.bytes() + pictures,
                          4.0 * padded.y * (padded.x + padded.z) + cuts.bytes() + pictures);
  });
  return std::make_unique<Cleaving>(
      device, settings, cuts, std::make_shared<const Factors>(settings, definitions, padded, cuts.columns));
}

}  // namespace warpglass::matrix
