// Snapshot: all of a simulation's outputs at one moment. It is the only thing that reaches the screen or a
// file.
#pragma once

#include <any>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compute/base/value.h"
#include "compute/data/field.h"
#include "compute/data/image.h"
#include "compute/data/plots.h"
#include "compute/data/points_and_meshes.h"

namespace warpglass {

struct Scalar {
  Quantity quantity;
  Value value;
};

/// How far a run has come.
struct Progress {
  double position = 0;  ///< Simulation time; or, for a map or a search, the fraction that is done.
  std::int64_t steps = 0;
  double work = 0;              ///< Counted in the simulation's `work_unit`, to give rates.
  bool complete = false;        ///< A map or a search has nothing left to do.
  bool pending = false;         ///< The state at `position` is itself still being computed.
  double step_fraction = 0.01;  ///< The fraction of a map or search that one press of Step asks for.
};

/// The tiles of a grid, and which of them the next step will skip, since nothing in them can change.
struct SkippedTiles {
  Size cells;  ///< The size of one tile.
  Size tiles;
  std::vector<bool> skipped;  ///< Row by row, from the lowest y.
};

/// How much of a shared job one device has done.
struct DeviceFraction {
  DeviceInfo device;
  double fraction = 0;
};

struct Comparison;
struct Inspection;
struct Listing;

/// It is never changed once it is published, so any thread may read it.
///
/// Points and a CornerPlot may share their name with a Field. A pane then draws them, while files, probes and
/// comparisons use the Field's numbers.
struct Snapshot {
  Progress progress;
  std::vector<Field> fields;
  std::vector<Image> images;
  std::vector<Points> points;
  std::vector<Mesh> meshes;
  std::vector<CornerPlot> corner_plots;
  std::vector<Table> tables;
  std::vector<Scalar> scalars;
  std::vector<Diagram> diagrams;
  /// The declared outputs that this run cannot have, by name, each with a sentence that says why.
  std::map<std::string, std::string, std::less<>> absent;
  Shapes shapes;                                   ///< Drawn over every picture.
  std::map<const OutputInfo*, Shapes> own_shapes;  ///< These replace `shapes` on the pictures that they name.
  std::vector<std::string> notes;  ///< Things that the user should know, such as a capped size.
  std::vector<InputReport> inputs;
  std::vector<DeviceFraction> devices;  ///< It is empty unless several devices share the job.
  std::optional<SkippedTiles> tiles;
  std::shared_ptr<const Comparison> comparison;  ///< Null unless this is run B of a comparison.
  std::shared_ptr<const Inspection> inspection;  ///< Null unless the kernels are being profiled.
  std::shared_ptr<const Listing> listing;  ///< Null unless the run has source code that the user can edit.
  std::string progress_text;  ///< If set, it says how far the run has come, in place of a percentage.
  std::any details;           ///< For the simulation's own tools and exports.

  // Each is null if the snapshot has no such output of that name.
  [[nodiscard]] const Field* field(std::string_view name) const;
  [[nodiscard]] const Image* image(std::string_view name) const;
  [[nodiscard]] const Points* point_set(std::string_view name) const;
  [[nodiscard]] const Mesh* mesh(std::string_view name) const;
  [[nodiscard]] const CornerPlot* corner_plot(std::string_view name) const;
  [[nodiscard]] const Table* table(std::string_view name) const;
  [[nodiscard]] const Value* scalar(std::string_view name) const;
  [[nodiscard]] const Diagram* diagram(std::string_view name) const;

  [[nodiscard]] const Shapes& shapes_on(const OutputInfo& shown) const;
};

/// What run B's snapshot carries of the other run, A.
struct Comparison {
  Snapshot a;
  Snapshot difference;  ///< Fields of B − A, and their norms. It is empty in a race.
  Progress b_progress;  ///< B's own progress. The snapshot has that of the pair.
  DeviceInfo a_device;
  DeviceInfo b_device;
};

/// The moment `position`, between two steps. Fields and points are interpolated, and the rest is `after`'s.
Snapshot blend(const Snapshot& before, const Snapshot& after, double position);

}  // namespace warpglass
