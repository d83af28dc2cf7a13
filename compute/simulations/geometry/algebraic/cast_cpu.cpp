// Casts rays on the CPU, with the kernels' own functions.
//
// To share the cost of interpreting a polynomial's steps, each coefficient is a vector with a lane for each
// of many rays. Unlike a GPU's threads, a lane whose ray is done takes the next one at once, and so never
// idles.
#include <algorithm>
#include <array>
#include <type_traits>

#include "compute/device/cpu/loops.h"
#include "compute/formula/formula_kernels.h"
#include "compute/simulations/geometry/algebraic/caster.h"

namespace warpglass::algebraic {
namespace {

/// The kernels are C, which has no templates. As members of this one, they are compiled for each type.
template <class Real, class Coefficient>
struct KernelsFor {
#include "compute/simulations/geometry/algebraic/crossing_kernels.h"
#include "compute/simulations/geometry/algebraic/root_kernels.h"
};

constexpr std::size_t lanes = 32;
using FloatLanes = float __attribute__((vector_size(lanes * sizeof(float))));
using DoubleLanes = double __attribute__((vector_size(lanes * sizeof(double))));

template <class Real>
class LaneCaster {
 public:
  LaneCaster(const SurfaceCode& code, std::span<const Real> numbers, CastOptions options)
      : code_(&code), numbers_(numbers), options_(options), workspace_(code.workspace_size) {}

  void cast(std::span<const SurfaceRay> rays, std::span<SurfaceHit> hits) {
    roots_.clear();
    search(rays, hits);
    for (std::size_t first = 0; first < roots_.size(); first += lanes)
      refine(std::span(roots_).subspan(first, std::min(lanes, roots_.size() - first)), rays, hits);
  }

 private:
  using Lanes = std::conditional_t<sizeof(Real) == 4, FloatLanes, DoubleLanes>;
  using Whole = std::conditional_t<sizeof(Real) == 4, std::int32_t, std::int64_t>;
  using Shared = KernelsFor<Real, Lanes>;
  using RootSearch = Shared::RootSearch;

  struct Root {
    std::size_t ray;
    RootSearch search;
  };

  /// The lanes' rays, with each of their numbers in a vector.
  struct LaneRays {
    void set(std::size_t lane, const SurfaceRay& ray) {
      for (int axis = 0; axis < 3; ++axis) {
        origin[axis][lane] = ray.origin[axis];
        direction[axis][lane] = ray.direction[axis];
      }
      start[lane] = ray.start;
      length[lane] = static_cast<Real>(ray.end) - ray.start;
    }
    void points_at(const Lanes& t, Real scale, Lanes* point) const {
      for (int axis = 0; axis < 3; ++axis) point[axis] = scale * (origin[axis] + t * direction[axis]);
    }

    Lanes origin[3]{};
    Lanes direction[3]{};
    Lanes start{};
    Lanes length{};
  };

  const Lanes* evaluate(int query, const Lanes* ends) {
    return shared_.evaluate_polynomial(query, options_.step_count, code_->steps.data(), numbers_.data(), ends,
                                       &workspace_.data()->value);
  }

  void search(std::span<const SurfaceRay> rays, std::span<SurfaceHit> hits) {
    LaneRays held;
    std::array<Root, lanes> active{};
    std::ranges::fill(active, Root{rays.size(), {}});
    std::size_t next = 0;
    for (;;) {
      Lanes from{};
      Lanes to{};
      bool is_busy = false;
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        Root& own = active.at(lane);
        for (; own.ray == rays.size() && next < rays.size(); ++next) {
          hits[next] = {.t = not_a_number()};
          if (!(rays[next].start < rays[next].end)) continue;
          own = {next, {}};
          held.set(lane, rays[next]);
        }
        from[lane] = piece_fraction(own.search.piece, 0);
        to[lane] = piece_fraction(own.search.piece, 1);
        is_busy = is_busy || own.ray < rays.size();
      }
      if (!is_busy) return;
      Lanes ends[6];
      held.points_at(held.start + held.length * from, numbers_[0], ends);
      held.points_at(held.start + held.length * to, numbers_[0], ends + 3);
      const Lanes* coefficients = evaluate(QUERY_PIECE, ends);
      std::array<unsigned, lanes> negative{};
      for (int k = 0; k <= options_.degree; ++k) {
        cpu::for_each_lane(0, lanes,
                           [&](int lane) { negative[lane] |= coefficients[k][lane] < 0 ? 1U << k : 0U; });
      }
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        Root& own = active.at(lane);
        if (own.ray == rays.size()) continue;
        own.search = shared_.continue_search(own.search, negative.at(lane),
                                             coefficients[options_.degree][lane] == 0, options_);
        if (shared_.is_searching(own.search) == 0) free_lane(own, rays, hits);
      }
    }
  }

  void free_lane(Root& own, std::span<const SurfaceRay> rays, std::span<SurfaceHit> hits) {
    SurfaceHit& hit = hits[own.ray];
    hit.is_inside = own.search.is_inside;
    hit.evaluations = own.search.evaluations;
    if (own.search.has_hit != 0) hit.t = rays[own.ray].start;
    if (own.search.has_hit != 0 && options_.is_shadow == 0) roots_.push_back(own);
    own.ray = rays.size();
  }

  /// Bisects up to one root a lane, and finds their gradients.
  void refine(std::span<const Root> roots, std::span<const SurfaceRay> rays, std::span<SurfaceHit> hits) {
    LaneRays held;
    Lanes near_t{};
    Lanes far_t{};
    std::array<Whole, lanes> is_inside{};
    std::array<Whole, lanes> is_isolated{};
    for (std::size_t lane = 0; lane < roots.size(); ++lane) {
      const auto& [ray, search] = roots[lane];
      held.set(lane, rays[ray]);
      near_t[lane] = shared_.t_at(rays[ray], piece_fraction(search.piece, 0));
      far_t[lane] = shared_.t_at(rays[ray], piece_fraction(search.piece, 1));
      is_inside.at(lane) = search.is_inside;
      is_isolated.at(lane) = search.is_isolated;
    }
    Lanes point[3];
    for (int i = 0; i < BISECTIONS; ++i) {
      const Lanes middle = (near_t + far_t) * Real(0.5);
      held.points_at(middle, numbers_[0], point);
      const Lanes& f = *evaluate(QUERY_VALUE, point);
      cpu::for_each_lane(0, lanes, [&](int lane) {
        const Whole has_crossed = static_cast<Whole>(f[lane] < 0) ^ is_inside[lane];
        near_t[lane] = (is_isolated[lane] & ~has_crossed) != 0 ? middle[lane] : near_t[lane];
        far_t[lane] = (is_isolated[lane] & has_crossed) != 0 ? middle[lane] : far_t[lane];
      });
    }
    held.points_at(near_t + near_t - far_t, numbers_[0], point);
    const Lanes* f = evaluate(QUERY_GRADIENT, point);
    for (std::size_t lane = 0; lane < roots.size(); ++lane) {
      SurfaceHit& hit = hits[roots[lane].ray];
      hit.t = static_cast<float>((near_t[lane] + far_t[lane]) / 2);
      shared_.store_gradient(&hit, f[1][lane], f[2][lane], f[3][lane]);
    }
  }

  struct alignas(sizeof(Lanes)) Place {
    Lanes value;
  };

  const SurfaceCode* code_;
  std::span<const Real> numbers_;
  CastOptions options_;
  Shared shared_;
  std::vector<Place> workspace_;
  std::vector<Root> roots_;
};

template <class Real>
void cast_in(const SurfaceCode& code, Kernels kernels, CastOptions options, std::span<const SurfaceRay> rays,
             std::span<SurfaceHit> hits) {
  const std::vector<Real> numbers(code.numbers.begin(), code.numbers.end());
  constexpr std::size_t rays_per_task = 512;
  cpu::parallel_for(rays.size(), rays_per_task, [&](std::size_t begin, std::size_t end) {
    if (code.is_polynomial() && kernels == Kernels::tuned) {
      LaneCaster<Real> caster(code, numbers, options);
      return cpu::vectorised([&] { caster.cast(rays.subspan(begin, end - begin), hits.subspan(begin)); });
    }
    KernelsFor<Real, Real> shared;
    std::vector<Real> workspace(code.workspace_size);
    for (std::size_t i = begin; i < end; ++i) {
      hits[i] = code.is_polynomial()
                    ? shared.first_root(rays[i], options, code.steps.data(), numbers.data(), workspace.data())
                    : shared.first_crossing({options.step_count, code.steps.data(), numbers.data(),
                                             code.grids.data(), workspace.data()},
                                            rays[i], options);
    }
  });
}

}  // namespace

void cast_on_cpu(const SurfaceCode& code, bool is_double, Kernels kernels, CastOptions options,
                 std::span<const SurfaceRay> rays, std::span<SurfaceHit> hits) {
  (is_double ? cast_in<double> : cast_in<float>)(code, kernels, options, rays, hits);
}

}  // namespace warpglass::algebraic
