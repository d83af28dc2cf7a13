// Launches the kernels of a pass. The host reads back only counts, and allocates only in the first pass.
#include "compute/simulations/geometry/simplify/decimator.h"

#include "compute/device/launch.h"
#include "compute/device/primitives/primitives.h"
#include "compute/simulations/geometry/simplify/collapse_kernels.h"

namespace warpglass::simplify {
namespace {

/// Each round fills gaps that the one before left in the set, which saves passes.
constexpr int rounds_per_pass = 2;
/// Costs only put the collapses in order, so a sample of the listed points will do. The check takes them all.
constexpr int priced_points_per_triangle = 16;

double tallied_volume(std::span<const unsigned> tally, std::size_t first) {
  return std::ldexp(tally[first], -56) + std::ldexp(tally[first + 1], -24);
}

}  // namespace

Decimator::Decimator(Device& device, std::shared_ptr<const Original> original)
    : device_(&device),
      original_(std::move(original)),
      vertex_count_(static_cast<int>(original_->vertices.size())),
      triangle_count_(static_cast<int>(original_->triangles.size())),
      search_(device, triangle_count_),
      vertices_(device, vertex_count_),
      triangles_(device, triangle_count_),
      stars_(device, vertex_count_),
      states_(device, vertex_count_),
      plans_(device, vertex_count_),
      changed_(device, vertex_count_),
      candidates_(device, vertex_count_),
      chosen_(device, vertex_count_),
      tally_(device, tally_words),
      first_points_(device, vertex_count_) {}

void Decimator::start(const Criteria& criteria) {
  vertices_.copy_from(original_->vertices);
  triangles_.copy_from(original_->triangles);
  std::vector<ToleranceDab> dabs;
  dabs.reserve(criteria.dabs.size());
  for (const Dab& dab : criteria.dabs) {
    dabs.push_back({original_->scaled(dab.centre), static_cast<float>(dab.radius / original_->diagonal),
                    static_cast<float>(dab.factor)});
  }
  const Buffer<ToleranceDab> device_dabs(*device_, dabs);
  const auto dab_count = static_cast<int>(dabs.size());
  const auto batch =
      static_cast<int>(std::clamp(device_->max_work_per_launch() / (4.0 * vertex_count_), 1.0, 1e5));
  for (int first = 0; first < dab_count; first += batch) {
    launch<paint_tolerance_dabs>(*device_, {vertex_count_}, first, std::min(first + batch, dab_count),
                                 device_dabs, vertices_);
  }
  launch<start_mesh_vertices>(*device_, {vertex_count_}, static_cast<float>(criteria.tolerance), vertices_,
                              stars_, states_, changed_);
  launch<start_mesh_triangles>(*device_, {triangle_count_}, vertices_, triangles_);
  tally_.zero();
  tally_.upload(std::array{static_cast<unsigned>(vertex_count_)}, tally_changed);

  rules_ = {static_cast<float>(criteria.volume_tolerance * std::abs(original_->reference_volume)),
            original_->up};
  tree_.reset();
  passes_.clear();
  kept_vertices_ = vertex_count_;
  locked_vertices_ = 0;
  chosen_count_ = 0;
  pending_volume_change_ = 0;
}

PassRecord Decimator::present() const {
  return passes_.empty() ? PassRecord{.triangles = triangle_count_} : passes_.back();
}

const TriangleTree& Decimator::original_tree() {
  return tree_ ? *tree_ : tree_.emplace(vertices_, original_->triangles);
}

Interval Decimator::measure_distance(const TriangleTree& result) {
  return hausdorff_distance(vertices_, original_tree(), result, search_);
}

void Decimator::do_pass() {
  const PassRecord before = present();
  PassRecord record{before.triangles - 2 * before.accepted, before.volume_change + pending_volume_change_};
  kept_vertices_ -= before.accepted;
  if (!passes_.empty()) collapse();
  price(record);
  choose_set();
  chosen_count_ = static_cast<int>(tally_.download(tally_chosen, 1).front());
  if (chosen_count_ > 0) check_set();

  const std::vector<unsigned> tally = tally_.download();
  if (passes_.empty()) locked_vertices_ = static_cast<int>(tally[tally_locked]);
  record.accepted = static_cast<int>(tally[tally_accepted]);
  record.refused = chosen_count_ - record.accepted;
  pending_volume_change_ =
      (tallied_volume(tally, tally_volume_gained) - tallied_volume(tally, tally_volume_lost)) /
      original_->reference_volume;
  passes_.push_back(record);
}

void Decimator::list_points() {
  const std::size_t max_points = 3 * vertices_.size() + 300'000;
  float spacing = 0.25F;
  const auto count_points = [&] {
    launch<count_error_spheres>(*device_, {vertex_count_}, spacing, vertices_, stars_, first_points_);
    return exclusive_scan(first_points_, first_points_);
  };
  unsigned total = count_points();
  while (total > max_points) {
    spacing *= 2;
    total = count_points();
  }
  if (points_.size() != total) {
    points_ = Buffer<ErrorSphere>(*device_, total);
    owners_ = Buffer<int>(*device_, total);
    next_owners_ = Buffer<int>(*device_, total);
  }
  launch<list_error_spheres>(*device_, {vertex_count_}, spacing, total, vertex_count_, vertices_, stars_,
                             first_points_, points_, owners_);
}

void Decimator::collapse() {
  tally_.zero();
  launch<relist_points>(*device_, {static_cast<int>(points_.size())}, triangles_, states_, next_owners_,
                        owners_);
  launch<collapse_half_edges>(*device_, {chosen_count_}, chosen_, plans_, stars_, triangles_, states_,
                              changed_, tally_);
}

void Decimator::price(const PassRecord& record) {
  // Only the device knows how many vertices have changed. The spare threads return at once.
  launch<gather_stars>(*device_, {triangle_count_}, triangles_, states_, stars_);
  launch<order_stars>(*device_, {kept_vertices_}, changed_, triangles_, stars_, tally_);
  if (passes_.empty()) list_points();
  launch<price_collapses>(*device_, {kept_vertices_ * threads_per_star}, rules_, changed_, tally_, vertices_,
                          stars_);
  const auto points = static_cast<int>(points_.size());
  const int stride = ceil_div(points, priced_points_per_triangle * record.triangles);
  const int sampled = ceil_div(points, stride);
  launch<price_listed_points>(*device_, {3 * sampled}, sampled, stride, points_, owners_, triangles_, states_,
                              vertices_, stars_);
}

void Decimator::choose_set() {
  launch<choose_collapse_targets>(*device_, {vertex_count_}, static_cast<int>(passes_.size()), triangles_,
                                  stars_, states_, plans_, candidates_, tally_);
  for (int round = 0; round < rounds_per_pass; ++round) {
    launch<bid_for_collapses>(*device_, {kept_vertices_}, round, candidates_, tally_, stars_, states_,
                              plans_);
    launch<award_collapses>(*device_, {kept_vertices_}, round, candidates_, stars_, states_, plans_, chosen_,
                            tally_);
  }
}

void Decimator::check_set() {
  const TriangleTree& tree = original_tree();
  launch<inherit_slack>(*device_, {chosen_count_}, chosen_, vertices_, stars_, triangles_, first_points_,
                        owners_, plans_);
  launch<check_fan_folds>(*device_, {chosen_count_}, chosen_, vertices_, stars_, triangles_, states_, plans_);
  launch<check_listed_points>(*device_, {static_cast<int>(points_.size())}, points_, owners_, triangles_,
                              states_, vertices_, stars_, plans_, next_owners_);
  search_.counts.zero();
  in_search_batches(*device_, chosen_count_ * threads_per_star, [&](int first, Size threads) {
    launch<check_fan_facing>(*device_, threads, first, chosen_, vertices_, stars_, tree.nodes, tree.leaves,
                             plans_, search_.counts, search_.cells);
  });
  search_.run(static_cast<int>(search_.counts.download(0, 1).front()), [&](Size threads, CellLevel level) {
    launch<check_fan_cells>(*device_, threads, level, search_.cells, search_.counts, search_.pieces,
                            tree.nodes, tree.leaves, plans_);
  });
  launch<accept_collapses>(*device_, {chosen_count_}, chosen_, vertices_, plans_, stars_, states_, tally_);
}

}  // namespace warpglass::simplify
