// Splits the sky into jackknife regions, sorts each by Morton code, and skips tiles by their bounding boxes.
#include "compute/simulations/astronomy/correlation/tiling.h"

#include <tbb/parallel_sort.h>

#include "compute/device/cpu/loops.h"

namespace warpglass::correlation {
namespace {

constexpr int tiles_per_supertile = 32;

/// The three indices of the point's cell, with their bits interleaved.
std::uint64_t morton_code(const Direction& point) {
  constexpr int bits = 21;
  std::uint64_t cell = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto index =
        static_cast<std::uint64_t>(std::clamp(point[axis] + 1, 0.0, 2 - 1e-9) * (1 << (bits - 1)));
    for (int bit = 0; bit < bits; ++bit)
      cell |= (index >> bit & 1) << (3 * static_cast<std::size_t>(bit) + axis);
  }
  return cell;
}

struct Entry {
  int region = 0;
  std::uint64_t cell = 0;
  Direction point;

  auto operator<=>(const Entry&) const = default;
};

/// Bisects along the widest axis, recursively, so that regions are compact.
void split_into_regions(std::span<Entry> galaxies, std::span<Entry> randoms, int first_region, int regions) {
  if (regions == 1 || randoms.empty()) {
    for (const std::span<Entry> entries : {galaxies, randoms}) {
      for (Entry& entry : entries) entry.region = first_region;
    }
    return;
  }
  const std::size_t axis = std::ranges::max({0UL, 1UL, 2UL}, {}, [&](std::size_t each) {
    const auto [low, high] =
        std::ranges::minmax(randoms, {}, [each](const Entry& entry) { return entry.point[each]; });
    return high.point[each] - low.point[each];
  });
  const auto coordinate = [axis](const Entry& entry) { return entry.point[axis]; };
  const int lower = regions / 2;
  const std::size_t cut = randoms.size() * lower / regions;
  std::ranges::nth_element(randoms, randoms.begin() + static_cast<std::ptrdiff_t>(cut), {}, coordinate);
  const std::size_t above =
      std::ranges::partition(
          galaxies, [edge = coordinate(randoms[cut])](double own) { return own < edge; }, coordinate)
          .size();
  split_into_regions(galaxies.first(galaxies.size() - above), randoms.first(cut), first_region, lower);
  split_into_regions(galaxies.last(above), randoms.subspan(cut), first_region + lower, regions - lower);
}

}  // namespace

void Tiling::Box::add(const Direction& point) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    low[axis] = std::min(low[axis], point[axis]);
    high[axis] = std::max(high[axis], point[axis]);
  }
}

bool Tiling::Box::comes_within(const Box& other, double reach) const {
  double squares = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double gap = std::max({low[axis] - other.high[axis], other.low[axis] - high[axis], 0.0});
    squares += gap * gap;
  }
  return squares <= reach * reach * (1 + 1e-9);
}

Tiling::Tiling(const Sky& sky, int regions, int tile_points)
    : galaxies_(static_cast<int>(sky.galaxies.size())) {
  std::vector<Entry> entries(sky.galaxies.size() + sky.randoms.size());
  cpu::parallel_for(entries.size(), 4096, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const Direction& point =
          i < sky.galaxies.size() ? sky.galaxies[i] : sky.randoms[i - sky.galaxies.size()];
      entries[i] = {0, morton_code(point), point};
    }
  });
  const std::array kinds{std::span(entries).first(galaxies_), std::span(entries).subspan(galaxies_)};
  split_into_regions(kinds[0], kinds[1], 0, regions);
  for (int kind = 0; kind < 2; ++kind) {
    tbb::parallel_sort(kinds.at(kind).begin(), kinds.at(kind).end());
    in_region_.at(kind).resize(regions);
    for (const auto& [region, cell, point] : kinds.at(kind)) {
      const auto number = static_cast<int>(points_.size());
      if (tiles_.empty() || tiles_.back().kind != kind || tiles_.back().region != region ||
          number == tiles_.back().first + tile_points)
        tiles_.push_back({number, number, kind, region, cell, {}});
      ++tiles_.back().end;
      tiles_.back().box.add(points_.emplace_back(point));
      supertiles_.resize((tiles_.size() - 1) / tiles_per_supertile + 1);
      supertiles_.back().add(point);
      in_region_.at(kind)[region] += 1;
    }
    end_tile_.at(kind) = static_cast<int>(tiles_.size());
  }
  for (std::array next{0, end_tile_[0]}; schedule_.size() < tiles_.size();) {
    const auto key_of_next = [&](int kind) {
      return next.at(kind) < end_tile_.at(kind)
                 ? std::pair(tiles_[next.at(kind)].region, tiles_[next.at(kind)].cell)
                 : std::pair(regions, 0UL);
    };
    const int kind = key_of_next(0) <= key_of_next(1) ? 0 : 1;
    schedule_.push_back({next.at(kind), next});
    ++next.at(kind);
  }
}

void Tiling::add_jobs(int step, double reach, std::vector<PairJob>& jobs) const {
  const Tile& own = tiles_[schedule_[step].tile];
  for (int kind = 0; kind < 2; ++kind) {
    for (int index = schedule_[step].next.at(kind); index < end_tile_.at(kind); ++index) {
      if (index % tiles_per_supertile == 0 &&
          !own.box.comes_within(supertiles_[index / tiles_per_supertile], reach)) {
        index += tiles_per_supertile - 1;
        continue;
      }
      const Tile& other = tiles_[index];
      if (!own.box.comes_within(other.box, reach)) continue;
      const int histogram = histogram_of(own.kind + kind, own.region, other.region);
      PairJob* const last = jobs.empty() ? nullptr : &jobs.back();
      if (last != nullptr && last->first == own.first && last->end_other == other.first &&
          last->histogram == histogram && other.end - last->first_other <= max_others_in_job) {
        last->end_other = other.end;
      } else {
        jobs.push_back({own.first, own.end, other.first, other.end, histogram});
      }
    }
  }
}

int Tiling::points_done_before(int step, int kind) const {
  const int next = step < steps() ? schedule_[step].next.at(kind) : end_tile_.at(kind);
  const int end = kind == 0 ? galaxies_ : static_cast<int>(points_.size());
  return (next < end_tile_.at(kind) ? tiles_[next].first : end) - kind * galaxies_;
}

}  // namespace warpglass::correlation
