// The tuned CPU stage of shallow water.
//
// A thread marches up a run of neighbouring wet tiles, and keeps each row's cells, faces and fluxes for the
// next, so each is computed once. Each part of the work is a short loop of its own, since a processor
// overlaps the iterations of a short loop, and waits on the roots and divisions of a long one. The arithmetic
// is the portable kernel's, in the same order, so the two agree to the bit.
#include <array>
#include <bit>
#include <utility>

#include "compute/device/cpu/loops.h"
#include "compute/simulations/fluids/shallow_water/kernels/march_water.h"

namespace warpglass::shallow_water {
namespace {

/// Long rows let the processor prefetch its loads, and with this many tiles the buffers still fit its L2
/// cache.
constexpr int tiles_in_run = 16;
constexpr int longest_run = tiles_in_run * cpu_tile_side;

/// One row of any struct of floats. It has an array for each member, since that is what vector instructions
/// load. x starts at −STENCIL_RADIUS.
template <class T>
class Row {
 public:
  T operator[](int x) const {
    return [&]<std::size_t... Member>(std::index_sequence<Member...>) {
      return T{members_[Member][x + margin]...};
    }(std::make_index_sequence<size>());
  }
  void set(int x, T value) {
    const auto floats = std::bit_cast<std::array<float, size>>(value);
    [&]<std::size_t... Member>(std::index_sequence<Member...>) {
      ((members_[Member][x + margin] = floats[Member]), ...);
    }(std::make_index_sequence<size>());
  }

 private:
  // NOLINTNEXTLINE(bugprone-sizeof-expression): T may be one float.
  static constexpr std::size_t size = sizeof(T) / sizeof(float);
  static constexpr int margin = 8;
  alignas(32) float members_[size][longest_run + 3 * margin]{};
};

template <class Body>
void for_cells(int begin, int end, const Body& body) {
  cpu::vectorised([&] {
    const Body own = body;
    cpu::for_each_lane(begin, end, own);
  });
}

/// Runs on past `end` to a whole vector, which spares the loop its scalar tail. Only the row buffers have
/// room for that.
template <class Body>
void for_whole_vectors(int begin, int end, const Body& body) {
  for_cells(begin, begin + (end - begin + 7) / 8 * 8, body);
}

/// Calls work(constant) with the flag as a constant, so that a loop has no choice to make.
template <class Work>
void with_constant(bool flag, const Work& work) {
  flag ? work(std::true_type()) : work(std::false_type());
}

class RunMarch {
 public:
  /// A rectangle of cells, made of tiles that lie side by side.
  struct Run {
    int x, y, columns, rows;
  };

  /// Returns the run's largest crossing rate, and adds the flags of its wet cells to their tiles.
  unsigned march_rows(const MarchJob& job, Run run) {
    job_ = &job;
    run_ = run;
    now_ = water_step(job.clock, job.stage);
    std::fill_n(rates_.begin(), run.columns, 0);
    load(-2);
    load(-1);
    // The rows just outside the run are only predicted, for their faces.
    for (int y = -1; y <= run.rows; ++y) {
      load(y + 1);
      predict_row(y);
      if (job.has_boundary_limits) limit_at_sides(y);
      compute_south_fluxes(y);
      if (y > 0) finish_row(y - 1);
      if (y >= 0 && y < run.rows) compute_x_fluxes();
    }
    for (int x = 0; x < run.columns; ++x) {
      if (rates_[x] != 0) flags_at(x) |= wet_flags(tiling(), x, 1);
    }
    return *std::max_element(rates_.begin(), rates_.begin() + run.columns);
  }

 private:
  /// The tile size is a constant here, so that no division is needed.
  [[nodiscard]] static Tiling tiling() { return {cpu_tile_side, cpu_tile_side, 0, 0, 0}; }
  [[nodiscard]] unsigned& flags_at(int x) const {
    return job_->to_flags[run_.y / cpu_tile_side * job_->tiling.across + (run_.x + x) / cpu_tile_side];
  }
  [[nodiscard]] Index first_of(int y) const { return cell_index(job_->grid, run_.x, run_.y + y); }
  Row<WaterPrimitive>& cells_of(int y) { return cells_[(y + 3) % 3]; }
  Row<WaterSources>& sources_of(int y) { return sources_[y & 1]; }

  void load(int y) {
    for_cells(-STENCIL_RADIUS, run_.columns + STENCIL_RADIUS,
              [cells = &cells_of(y), water = job_->water, grid = job_->grid, from = job_->from + first_of(y),
               bed = job_->bed + first_of(y)](int x) {
                cells->set(x, water_primitive(water, load_water(grid, from, x), bed[x]));
              });
  }

  void load_sources(int y) {
    with_constant(job_->water.has_friction_map != 0, [&](auto has_friction_map) {
      with_constant(job_->water.has_rain_map != 0, [&](auto has_rain_map) {
        for_cells(-1, run_.columns + 1,
                  [=, sources = &sources_of(y), job = *job_, rain = *job_->rain, first = first_of(y)](int x) {
                    const WaterConstants water{.friction = job.water.friction,
                                               .has_friction_map = has_friction_map,
                                               .has_rain_map = has_rain_map};
                    sources->set(x, sources_at(water, rain, job.friction_map, job.rain_map, first + x,
                                               job.bed[first + x]));
                  });
      });
    });
  }

  void predict_row(int y) {
    const Row<WaterPrimitive>* here = &cells_of(y);
    const float theta = job_->stage.theta;
    for_whole_vectors(-1, run_.columns + 1, [this, here, theta](int x) {
      slopes_x_.set(x, water_slopes((*here)[x - 1], (*here)[x], (*here)[x + 1], theta));
    });
    for_whole_vectors(-1, run_.columns + 1,
                      [this, here, theta, below = &cells_of(y - 1), above = &cells_of(y + 1)](int x) {
                        slopes_y_.set(x, water_slopes((*below)[x], (*here)[x], (*above)[x], theta));
                      });
    if (job_->has_sources) load_sources(y);
    if (job_->has_sources && job_->stage.predicts != 0) {
      for_whole_vectors(-1, run_.columns + 1,
                        [this, here, sources = &sources_of(y), water = job_->water](int x) {
                          drag_.set(x, manning_drag(water, (*sources)[x].friction, (*here)[x].h));
                        });
    }
    with_constant(job_->stage.predicts != 0, [&](auto predicts) {
      with_constant(job_->has_sources, [&](auto has_sources) {
        for_whole_vectors(-1, run_.columns + 1,
                          [=, this, sources = &sources_of(y), water = job_->water, now = now_](int x) {
                            predicted_.set(
                                x, predict(water, now, predicts, has_sources, drag_[x], (*sources)[x].rain,
                                           (*here)[x], slopes_x_[x], slopes_y_[x]));
                          });
      });
    });
  }

  void limit_at_sides(int y) {
    const Grid grid = job_->grid;
    const auto limit = [this, grid, inflows = job_->inflows, first_x = run_.x, row = run_.y + y](int x) {
      predicted_.set(x, apply_boundary_limits(grid, inflows, first_x + x, row, predicted_[x]));
    };
    if (run_.y + y <= 0 || run_.y + y >= grid.rows - 1) return for_cells(-1, run_.columns + 1, limit);
    for (const int x : {-1, 0, grid.columns - 1, grid.columns}) {
      if (x >= run_.x - 1 && x <= run_.x + run_.columns) limit(x - run_.x);
    }
  }

  /// Calls work(water). In a well-balanced run, water().min_bed_step is a constant zero, so its tests compile
  /// away.
  template <class Work>
  void with_water(const Work& work) const {
    with_constant(job_->water.min_bed_step > 0, [&](auto is_unbalanced) {
      work([is_unbalanced, g = job_->water.g, min_bed_step = job_->water.min_bed_step] {
        return WaterConstants{.g = g, .min_bed_step = is_unbalanced ? min_bed_step : 0};
      });
    });
  }

  void compute_south_fluxes(int y) {
    with_water([&](auto water) {
      for_whole_vectors(0, run_.columns,
                        [this, water, fluxes = &y_fluxes_[y & 1], min_speed = now_.step.min_speed_y](int x) {
                          fluxes->set(x, water_flux(water(), north_faces_[x],
                                                    south_face(predicted_[x], slopes_y_[x]), min_speed));
                          north_faces_.set(x, north_face(predicted_[x], slopes_y_[x]));
                        });
    });
  }

  void compute_x_fluxes() {
    with_water([&](auto water) {
      for_whole_vectors(0, run_.columns + 1, [this, water, min_speed = now_.step.min_speed_x](int x) {
        x_fluxes_.set(x, water_flux(water(), east_face(predicted_[x - 1], slopes_x_[x - 1]),
                                    west_face(predicted_[x], slopes_x_[x]), min_speed));
      });
    });
    for_whole_vectors(0, run_.columns, [this, now = now_](int x) {
      partial_.set(x, add_x_fluxes(now, predicted_[x], x_fluxes_[x], x_fluxes_[x + 1]));
    });
  }

  void finish_row(int y) {
    float* to = job_->to + first_of(y);
    const Grid grid = job_->grid;
    const WaterConstants water = job_->water;
    const Row<WaterPrimitive>* cells = &cells_of(y);
    const auto after_fluxes = [this, now = now_, south = &y_fluxes_[y & 1], north = &y_fluxes_[(y + 1) & 1]](
                                  int x) { return add_y_fluxes(now, partial_[x], (*south)[x], (*north)[x]); };
    if (job_->has_sources) {
      for_whole_vectors(0, run_.columns, [=, this, now = now_, sources = &sources_of(y)](int x) {
        partial_.set(x, apply_friction(water, now, (*sources)[x].friction, (*cells)[x].h,
                                       add_rain(now, (*sources)[x].rain, after_fluxes(x))));
      });
    }
    with_constant(job_->stage.averages != 0, [&](auto averages) {
      with_constant(job_->has_sources, [&](auto has_sources) {
        for_cells(0, run_.columns, [=, this, now = now_](int x) {
          const WaterState partial = has_sources ? partial_[x] : after_fluxes(x);
          store_water(grid, to, x,
                      finish_stage(water, now, averages, (*cells)[x].h, partial,
                                   averages ? load_water(grid, to, x) : partial));
        });
      });
    });
    with_constant(job_->stage.finds_max_rate != 0, [&](auto finds_max_rate) {
      for_cells(0, run_.columns,
                [=, rates = rates_.data(), maps = job_->flood_maps + flood_index(grid, run_.x, run_.y + y),
                 plane = flood_plane(grid), time = job_->clock->time.high](int x) {
                  const WaterPrimitive cell = water_primitive(water, load_water(grid, to, x), 0);
                  rates[x] = std::max(rates[x], water_rate(grid, water, cell));
                  if (finds_max_rate)
                    store_record(plane, maps, x, updated_record(load_record(plane, maps, x), cell, time));
                });
    });
    if (y > 0 && y + 1 < cpu_tile_side) return;
    for (int x = 0; x < run_.columns; x += cpu_tile_side) {
      if (std::any_of(to + x, to + std::min(x + cpu_tile_side, run_.columns),
                      [&](float h) { return h > water.dry_depth; }))
        flags_at(x) |= wet_flags(tiling(), 1, y);
    }
  }

  const MarchJob* job_ = nullptr;
  Run run_{};
  WaterStep now_{};
  std::array<Row<WaterPrimitive>, 3> cells_;
  std::array<Row<WaterSources>, 2> sources_;
  Row<WaterSlopes> slopes_x_;
  Row<WaterSlopes> slopes_y_;
  Row<Predicted> predicted_;
  Row<WaterFace> north_faces_;
  Row<WaterFlux> x_fluxes_;  ///< The flux through each cell's west face.
  /// The flux through each cell's south face, for even and odd rows.
  std::array<Row<WaterFlux>, 2> y_fluxes_;
  Row<float> drag_;
  Row<WaterState> partial_;
  /// The largest crossing rate in each column. It is zero if all is dry.
  std::array<unsigned, longest_run> rates_{};
};

/// Copies a run unchanged, for a step that was queued but not taken.
void copy_run(const MarchJob& job, RunMarch::Run run) {
  for (int y = run.y; y < run.y + run.rows; ++y) {
    for (Index i = cell_index(job.grid, run.x, y); i < cell_index(job.grid, run.x + run.columns, y); ++i)
      store_water(job.grid, job.to, i, load_water(job.grid, job.from, i));
  }
}

/// Joins the tiles that must be computed into runs, and initialises every tile's flags.
std::vector<RunMarch::Run> plan_runs(const MarchJob& job) {
  // Keep the runs short enough for each thread to get a few.
  const int longest =
      cpu_tile_side *
      std::clamp(job.tiling.across * job.tiling.up / (4 * cpu::thread_count()), 4, tiles_in_run);
  std::vector<RunMarch::Run> runs;
  for (int row = 0; row < job.tiling.up; ++row) {
    for (int column = 0; column < job.tiling.across; ++column) {
      const TilePlan plan = plan_tile(job.tiling, job.stage, *job.rain, job.from_flags, column, row);
      const int tile = row * job.tiling.across + column;
      job.to_flags[tile] = job.clock->step.dt == 0 ? job.from_flags[tile] : plan.flags;
      if (plan.is_computed == 0) continue;
      const int x = column * cpu_tile_side;
      const int y = row * cpu_tile_side;
      if (runs.empty() || runs.back().y != y || runs.back().x + runs.back().columns != x ||
          runs.back().columns == longest)
        runs.push_back({x, y, 0, std::min(cpu_tile_side, job.grid.rows - y)});
      runs.back().columns += std::min(cpu_tile_side, job.grid.columns - x);
    }
  }
  return runs;
}

void march_runs(const MarchJob& job) {
  if (job.clock->step.failed != 0) return;
  const std::vector<RunMarch::Run> runs = plan_runs(job);
  // Waking a thread takes as long as a few thousand cells.
  const std::size_t grain = Size{job.grid.columns, job.grid.rows}.count() < 8192 ? runs.size() + 1 : 1;
  cpu::parallel_for(runs.size(), grain, [&](std::size_t begin, std::size_t end) {
    thread_local const std::unique_ptr<RunMarch> marcher = std::make_unique<RunMarch>();
    for (const RunMarch::Run run : std::span(runs).subspan(begin, end - begin)) {
      if (job.clock->step.dt == 0) {
        copy_run(job, run);
      } else if (const unsigned rate = marcher->march_rows(job, run); job.stage.finds_max_rate != 0) {
        atomicMax(job.max_rate, rate);
      }
    }
  });
}

}  // namespace

void march_water_on_cpu(const MarchJob& job) {
  constexpr int modelled_rows = 16;
  logged(nullptr,
         {"march_rows", warp_tile_layout({job.grid.columns, job.grid.rows}, modelled_rows),
          "compute/simulations/fluids/shallow_water/kernels/march_water_cpu.cpp"},
         [&] { march_runs(job); });
}

}  // namespace warpglass::shallow_water
