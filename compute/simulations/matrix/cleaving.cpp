// The cleaving algorithm. A is cut into panels of rows and B into panels of columns, and each pair makes one
// block of C by itself. So the device needs only a few of each, however large the matrices are.
// Partners take blocks from the same queue, each into a pipeline of its own.
#include "compute/base/format.h"
#include "compute/base/interruption.h"
#include "compute/core/sharing/work_queue.h"
#include "compute/simulations/matrix/outputs.h"
#include "compute/simulations/matrix/pipeline.h"

namespace warpglass::matrix {
namespace {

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

/// The entries of one block that the picture of C shows.
struct BlockPixels {
  Size first;
  Size size;
  std::vector<float> values;
};

/// Thins blocks to the pixels of a picture that has every `stride`th row and column.
struct Thinner {
  Partition partition;
  int stride;
  Size pixels;

  [[nodiscard]] BlockPixels operator()(int block, std::span<const float> entries) const {
    const Size corner{partition.column_of(block) * partition.columns,
                      partition.row_of(block) * partition.rows};
    const auto pixel_at = [this](int entry, int limit) {
      return std::min((entry + stride - 1) / stride, limit);
    };
    const Size first{pixel_at(corner.x, pixels.x), pixel_at(corner.y, pixels.y)};
    const Size end{pixel_at(corner.x + partition.columns, pixels.x),
                   pixel_at(corner.y + partition.rows, pixels.y)};
    BlockPixels thinned{first, {end.x - first.x, end.y - first.y}};
    for (int y = first.y; y < end.y; ++y) {
      for (int x = first.x; x < end.x; ++x)
        thinned.values.push_back(entries[static_cast<std::size_t>(y * stride - corner.y) * partition.columns +
                                         x * stride - corner.x]);
    }
    return thinned;
  }
};

/// A partner sends all the blocks of a piece through its pipeline, and then drains it.
PartnerWork partner_work(const std::shared_ptr<Pipeline>& pipeline, const Thinner& thinner) {
  return [pipeline, thinner](Piece piece, Kernels /*kernels*/) {
    std::vector<BlockPixels> blocks;
    pipeline->refill({});
    for (auto block = static_cast<int>(piece.first); block < piece.end + 2; ++block) {
      throw_if_cancelled();
      const Pipeline::Span last =
          pipeline->step(block < piece.end ? std::optional(block) : std::nullopt).back();
      if (last.stage == Pipeline::Stage::copy_out)
        blocks.push_back(thinner(last.block, pipeline->outgoing()));
    }
    return std::any(std::move(blocks));
  };
}

class Cleaving final : public Simulation {
 public:
  Cleaving(Device& device, const MatrixSettings& settings, const Partition& partition,
           std::shared_ptr<const Factors> factors)
      : partition_(partition),
        factors_(std::move(factors)),
        outputs_(device, settings, factors_),
        thinner_{partition, outputs_.stride(), outputs_.size_of_c()},
        pipeline_(device, partition, factors_, chosen_multiplier(device, settings), settings.overlap),
        lacks_pinning_(settings.pinned && device.processor() == Processor::discrete_gpu &&
                       !factors_->is_pinned()),
        state_{.queue = WorkQueue(device, {partition.count(), settings}),
               .pixels = std::vector<float>(outputs_.size_of_c().count(), NAN)} {
    prepare_partner_ = [factors = factors_, thinner = thinner_, settings](Device& partner) {
      partner.require_memory(thinner.partition.bytes(), 0);
      return partner_work(
          std::make_shared<Pipeline>(partner, thinner.partition, factors,
                                     multiplier_for_partner(partner, settings.kernel), settings.overlap),
          thinner);
    };
  }

  void advance(const Goal& goal) override {
    if (goal.reached_by(progress())) return;
    const auto start = std::chrono::steady_clock::now();
    bool has_stepped = false;
    const auto take_block = [&](Piece piece) {
      step(static_cast<int>(piece.first));
      has_stepped = true;
    };
    const auto merge = [this](Piece /*piece*/, const std::any& blocks) {
      for (const BlockPixels& block : std::any_cast<const std::vector<BlockPixels>&>(blocks)) keep(block);
    };
    state_.queue.advance(goal.position * (1 + 2.0 / partition_.count()), goal.budget, Kernels::tuned,
                         {take_block, prepare_partner_, merge}, 1);
    // With no new block to take, the device finishes those that it has begun.
    if (!has_stepped && state_.contents.steps_to_drain() > 0) step(std::nullopt);
    state_.time += std::chrono::steady_clock::now() - start;
  }

  [[nodiscard]] Progress progress() const override {
    const auto [rows, depth, columns] = factors_->size();
    const std::int64_t taken = state_.queue.units_done();
    const std::int64_t steps = taken + (state_.queue.finished() ? 2 - state_.contents.steps_to_drain() : 0);
    const auto multiplied = static_cast<double>(taken - (state_.contents.loaded ? 1 : 0));
    return {.position = static_cast<double>(steps) / (partition_.count() + 2),
            .steps = steps,
            .work = 2.0 * rows * depth * columns * multiplied / partition_.count(),
            .complete = steps == partition_.count() + 2,
            .step_fraction = 1e-9};
  }

  void update(const Setup& /*setup*/) override {}

  Snapshot snapshot(std::span<const std::string> /*fields*/) override {
    const Seconds time = std::max(state_.time, state_.queue.time());
    Snapshot snapshot = outputs_.snapshot(progress(), state_.pixels, progress().work, time);
    Table timeline{timeline_plot,
                   {{{"start", "start", "ms"}}, {{"end", "end", "ms"}}, {{"block", "block"}}},
                   Table::Plot::spans};
    double busy = 0;
    for (const auto& [stage, block, seconds] : state_.spans) {
      timeline.row_names.emplace_back(
          std::array{"copy in", "kernel", "copy out"}.at(static_cast<std::size_t>(stage)));
      timeline.columns[0].values.push_back(1e3 * seconds.low);
      timeline.columns[1].values.push_back(1e3 * seconds.high);
      timeline.columns[2].values.push_back(block);
      busy += seconds.width();
    }
    snapshot.tables.push_back(std::move(timeline));
    snapshot.scalars.insert(snapshot.scalars.end(),
                            {{{"overlap", "Work over time"}, busy / state_.time.count()},
                             {{"blocks", "Blocks"}, partition_.count()},
                             {{"device_megabytes", "On the device", "MB"}, partition_.bytes() / 1e6}});
    if (lacks_pinning_)
      snapshot.notes.emplace_back("The driver would not pin this much memory, so the copies are slower.");
    add_outlines(snapshot);
    state_.queue.add_to(snapshot, partition_.blocks.x);
    return snapshot;
  }

  [[nodiscard]] Checkpoint save() const override {
    return {std::make_shared<const State>(state_), state_.pixels.size() * sizeof(float)};
  }

  /// The panels and the block that were in the pipeline are not saved, so they are made again.
  void restore(const Checkpoint& checkpoint) override {
    state_ = *std::any_cast<std::shared_ptr<const State>>(checkpoint.state);
    pipeline_.refill(state_.contents);
  }

 private:
  struct State {
    WorkQueue
        queue;  ///< Its units are blocks. The first device's count as done once they are in its pipeline.
    std::vector<float> pixels;
    Pipeline::Contents contents;
    Seconds time{0};
    std::vector<Pipeline::Span> spans;
  };

  void step(std::optional<int> incoming) {
    for (const auto& [stage, block, seconds] : pipeline_.step(incoming)) {
      state_.spans.push_back(
          {stage, block, {state_.time.count() + seconds.low, state_.time.count() + seconds.high}});
      if (stage == Pipeline::Stage::copy_out) keep(thinner_(block, pipeline_.outgoing()));
    }
    state_.contents = pipeline_.contents();
  }

  void keep(const BlockPixels& block) {
    for (int row = 0; row < block.size.y && block.size.x > 0; ++row)
      std::copy_n(
          &block.values[static_cast<std::size_t>(row) * block.size.x], block.size.x,
          &state_.pixels[static_cast<std::size_t>(block.first.y + row) * thinner_.pixels.x + block.first.x]);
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
        const Interval xs = which == 1
                                ? field.extent.x
                                : part(field.extent.x, partition_.column_of(block), partition_.columns);
        const Interval ys =
            which == 2 ? field.extent.y : part(field.extent.y, partition_.row_of(block), partition_.rows);
        const std::array<Point, 5> corners{
            {{xs.low, ys.low}, {xs.high, ys.low}, {xs.high, ys.high}, {xs.low, ys.high}, {xs.low, ys.low}}};
        for (std::size_t i = 1; i < corners.size(); ++i)
          shapes.strokes.push_back({corners.at(i - 1), corners.at(i), tone});
      };
      for (int block = 0; block < partition_.count() && partition_.count() <= 1024; ++block)
        outline(block, Shapes::Tone::fine);
      if (state_.contents.loaded) outline(*state_.contents.loaded, Shapes::Tone::guide);
      if (state_.contents.multiplied) outline(*state_.contents.multiplied, Shapes::Tone::accent);
    }
  }

  Partition partition_;
  std::shared_ptr<const Factors> factors_;
  MatrixOutputs outputs_;
  Thinner thinner_;
  Pipeline pipeline_;
  bool lacks_pinning_;
  std::function<PartnerWork(Device&)> prepare_partner_;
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
      std::make_shared<const Factors>(settings, definitions, padded, partition.columns,
                                      settings.pinned ? &device : nullptr));
}

}  // namespace warpglass::matrix
