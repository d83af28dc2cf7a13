// The pipeline that makes blocks of C on one device. In one step, the panels of the next block come in, a
// kernel makes this block, and the last block goes out. Each stage has its own queue and its own buffers, so
// all three can run at once.
#pragma once

#include "compute/simulations/matrix/factors.h"
#include "compute/simulations/matrix/multiplier.h"

namespace warpglass::matrix {

/// How C is cut into blocks, which are numbered row by row.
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
  [[nodiscard]] int count() const { return blocks.x * blocks.y; }
  [[nodiscard]] int row_of(int block) const { return block / blocks.x; }
  [[nodiscard]] int column_of(int block) const { return block % blocks.x; }
};

class Pipeline {
 public:
  enum class Stage : std::uint8_t { copy_in, kernel, copy_out };
  /// When a stage worked on a block, from the start of its step.
  struct Span {
    Stage stage;
    int block;
    Interval seconds;
  };
  /// The blocks that are on their way.
  struct Contents {
    std::optional<int> loaded;
    std::optional<int> multiplied;

    [[nodiscard]] int steps_to_drain() const { return loaded ? 2 : (multiplied ? 1 : 0); }
  };

  Pipeline(Device& device, const Partition& partition, std::shared_ptr<const Factors> factors,
           Multiplier multiplier, bool overlaps);

  /// Moves each block on by a stage. If the last span is a copy_out, outgoing() now holds that block.
  std::vector<Span> step(std::optional<int> incoming);
  [[nodiscard]] std::span<const float> outgoing() const { return outgoing_.span(); }

  [[nodiscard]] Contents contents() const { return contents_; }
  /// Empties the pipeline, and brings those blocks to their stages again.
  void refill(Contents contents);

 private:
  Partition partition_;
  std::shared_ptr<const Factors> factors_;
  Multiplier multiplier_;
  bool overlaps_;
  std::array<Buffer<float>, 2> a_;
  std::array<Buffer<float>, 2> b_;
  std::array<Buffer<float>, 2> c_;
  HostArray<float> outgoing_;
  Contents contents_;
  std::size_t slot_ = 0;    ///< Where the loaded block's panel of B is, and where its product goes.
  std::size_t a_slot_ = 0;  ///< Where the last panel of A went. It stays there for its whole row of blocks.
  std::optional<int> row_of_a_;
};

}  // namespace warpglass::matrix
