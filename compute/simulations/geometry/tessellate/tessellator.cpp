// A timeline moves the camera many times between two frames. So a change only marks the triangles as out of
// date, and they are made again when a snapshot is asked for.
#include "compute/simulations/geometry/tessellate/tessellator.h"

#include <algorithm>

#include "compute/base/format.h"
#include "compute/core/frozen_view.h"
#include "compute/numerics/bezier/patch_rows.h"
#include "compute/simulations/geometry/tessellate/frustum.h"
#include "compute/simulations/geometry/tessellate/settings.h"
#include "compute/simulations/geometry/tessellate/tessellate.h"

namespace warpglass::tessellate {
namespace {

/// For all the outputs of a triangle, in the three snapshots that may be alive at once.
constexpr double bytes_per_triangle = 400;

/// Everything that the triangles depend on, apart from the model.
struct Request {
  Viewpoint viewpoint;
  double pixel_error = 1;
  Refinement refinement = Refinement::outline;
  double max_triangles = 0;
  bool operator==(const Request&) const = default;
};

struct Tessellation {
  Request request;
  double pixel_error = 0;  ///< It is above the request's if that took too many triangles.
  Tally tally;
  int splits = 1;
  std::shared_ptr<const Buffer<unsigned>> triangles;
  FaceVertices by_level;
  // These are made when they are first asked for.
  std::shared_ptr<const Buffer<float>> by_weight;
  std::optional<Mesh> welded;
};

Box3 box_round(const Model& model) { return control_box(model.patches).with(model.mesh.vertices); }

class Tessellator final : public Simulation {
 public:
  Tessellator(Device& device, const Setup& setup, const Model& model, std::vector<InputReport> reports)
      : device_(&device),
        frame_(model.framed.value_or(box_round(model))),
        is_mesh_(model.patches.empty()),
        faces_(is_mesh_ ? model.mesh.triangles.size() : model.patches.size()),
        reports_(std::move(reports)) {
    take(setup);
    const Box3 whole = box_round(model);
    reach_ = std::max(length(frame_.local(whole.low)), length(frame_.local(whole.high)));
    const double bytes = static_cast<double>(faces_) * (is_mesh_ ? 2 : 12) * bytes_per_triangle;
    device.require_memory(bytes, bytes / 2);
    affordable_triangles_ = static_cast<double>(device.free_bytes()) / bytes_per_triangle;
    if (is_mesh_) {
      surface_ = mesh_surface(device, TriangleNetwork::join(model.mesh, frame_, settings_.crease_angle),
                              frame_.unit);
      return;
    }
    PatchNetwork network = PatchNetwork::join(model.patches, frame_);
    if (network.edges.empty()) throw InputError("every side of every patch is a single point");
    if (!reports_.empty())
      reports_.back().text += formatted(" Patches: {}. Edges: {}, of which {} belong to only one patch.",
                                        faces_, network.edges.size(), network.open_edges());
    surface_ = patch_surface(device, std::move(network), frame_.unit);
  }

  void advance(const Goal& /*goal*/) override {
    if (progress_.complete) return;
    progress_ = {.position = 1, .steps = 1, .work = triangle_count(current()), .complete = true};
    device_->finish();
  }
  [[nodiscard]] Progress progress() const override { return progress_; }
  void update(const Setup& setup) override { take(setup); }
  [[nodiscard]] Checkpoint save() const override { return {progress_, sizeof progress_}; }
  void restore(const Checkpoint& checkpoint) override {
    progress_ = std::any_cast<Progress>(checkpoint.state);
    current_.reset();
  }

  Snapshot snapshot(std::span<const std::string> fields) override {
    Snapshot made{.progress = progress_, .inputs = reports_};
    if (!coarse_ && std::ranges::count(fields, "coarse") > 0) {
      current_.reset();  // Its levels are about to be overwritten.
      coarse_ = shaded(
          tessellated({.pixel_error = 1e9, .refinement = Refinement::nowhere, .max_triangles = unlimited}));
    }
    Tessellation& now = current();
    for (const OutputInfo& info : simulation_type().fields) {
      if (info.quantity.name == "weight" && !is_mesh_) {
        made.absent["weight"] = "Only a mesh has silhouette weights. These are patches.";
      } else if (std::ranges::count(fields, info.quantity.name) > 0) {
        Mesh& mesh = made.meshes.emplace_back(output(now, info.quantity.name));
        mesh.info = &info;
        mesh.shows_edges = settings_.edges;
        mesh.legend.caption =
            formatted("{:.0f} triangles{}", triangle_count(now), settings_.freeze ? ", frozen" : "");
        if (info.quantity.name == "coarse") mesh.legend.caption.clear();
      }
    }
    made.scalars = {
        {{"triangles", "Triangles"}, triangle_count(now)},
        {{"faces", is_mesh_ ? "Coarse triangles" : "Patches"}, static_cast<double>(faces_)},
        {{"max_level", "Highest level"}, now.splits * std::min<int>(now.tally.max_level, MAX_FACE_LEVEL)}};
    made.notes = notes_on(now);
    if (settings_.freeze) made.shapes = frustum_lines(request_.viewpoint, frame_);
    device_->finish();
    return made;
  }

 private:
  static double triangle_count(const Tessellation& made) {
    return static_cast<double>(made.triangles->size()) / 3;
  }

  void take(const Setup& setup) {
    Values values = setup.parameters;
    values.erase("patches");  // There may be very many, and they cannot have changed.
    settings_ = tessellate_parameters().read(values);
    Viewpoint frozen = frozen_view_in(settings_.frozen_view);
    frozen.up = setup.viewpoint.up;
    request_ = {settings_.freeze ? frozen : setup.viewpoint, settings_.pixel_error, settings_.refine,
                static_cast<double>(settings_.max_triangles)};
  }

  Tessellation& current() {
    if (!current_ || current_->request != request_) {
      current_.reset();
      current_ = tessellated(request_);
    }
    return *current_;
  }

  Tessellation tessellated(const Request& request) {
    Tessellation made{.request = request, .pixel_error = request.pixel_error};
    const double limit = std::min(request.max_triangles, affordable_triangles_);
    for (;;) {
      made.tally = surface_->choose_levels(level_camera(request.viewpoint, frame_, reach_, made.pixel_error),
                                           request.refinement);
      const double excess = static_cast<double>(made.tally.triangles) / limit;
      if (excess <= 1 || made.tally.max_level == 1 || made.pixel_error > 1e12) break;
      made.pixel_error *= std::max(excess, 1.2);  // The number of triangles goes as one over the error.
    }
    made.splits = surface_->splits();
    made.triangles = surface_->stitcher().stitch();
    made.by_level = surface_->place_vertices(Colouring::level);
    return made;
  }

  [[nodiscard]] Mesh shaded(const Tessellation& made) const {
    const auto& [low, high] = frame_.box;
    const Point3 centre = frame_.box.centre();
    Mesh mesh;
    mesh.origin = {centre.x, centre.y, centre.z};
    mesh.extent = {{low.x, high.x}, {low.y, high.y}};
    mesh.z = {low.z, high.z};
    mesh.vertices = made.by_level.vertices;
    mesh.normals = made.by_level.normals;
    mesh.triangles = made.triangles;
    return mesh;
  }

  Mesh output(Tessellation& made, const std::string& name) {
    if (name == "coarse" && coarse_) return *coarse_;
    Mesh mesh = shaded(made);
    if (name == "tessellated") {
      if (!made.welded) surface_->stitcher().weld(made.by_level, *made.triangles, made.welded.emplace(mesh));
      return made.welded.value_or(mesh);
    }
    // The scale starts below 1, since edges cannot be seen on its darkest colours.
    if (name == "level")
      mesh.range = {0.4, std::max(10.0, std::exp2(std::ceil(std::log2(made.splits * made.tally.max_level))))};
    if (name == "weight") {
      if (!made.by_weight) {
        const FaceVertices placed = surface_->place_vertices(Colouring::weight);
        device_->finish();
        made.by_weight = placed.vertices;
      }
      mesh.vertices = made.by_weight;
      mesh.range = {0, 1};
    }
    return mesh;
  }

  [[nodiscard]] std::vector<std::string> notes_on(const Tessellation& made) const {
    std::vector<std::string> notes;
    if (made.pixel_error > made.request.pixel_error)
      notes.push_back(formatted(
          "The error was raised to {:.3g} pixels, since {} allows only {:.0f} triangles.", made.pixel_error,
          affordable_triangles_ < made.request.max_triangles ? "the free memory" : "max_triangles",
          std::min(made.request.max_triangles, affordable_triangles_)));
    if (made.tally.max_level > MAX_FACE_LEVEL)
      notes.push_back(formatted(
          "A face needs level {}, but the limit is {}, so the error may be larger than was asked for.",
          made.tally.max_level, int{MAX_FACE_LEVEL}));
    if (made.tally.lacks_precision)
      notes.emplace_back(
          "At this zoom, floats are too coarse for so small an error. It may be larger than was asked for.");
    return notes;
  }

  Device* device_;
  Frame frame_;
  bool is_mesh_;
  std::size_t faces_;
  std::vector<InputReport> reports_;
  double reach_ = 1;
  double affordable_triangles_ = 0;
  std::unique_ptr<Surface> surface_;
  TessellateSettings settings_;
  Request request_;
  Progress progress_;
  std::optional<Tessellation> current_;
  std::optional<Mesh> coarse_;
};

}  // namespace

std::unique_ptr<Simulation> create_tessellator(Device& device, const Setup& setup) {
  const TessellateSettings settings = tessellate_parameters().read(setup.parameters);
  return with_error_key(settings.mesh.path.empty() ? "patches" : "mesh", [&] {
    if (!settings.mesh.path.empty()) {
      MeshFile file = read_mesh(settings.mesh.path);
      if (file.mesh.triangles.size() > max_coarse_triangles)
        throw InputError(formatted("it has {} triangles, but a mesh to refine may have at most {}",
                                   file.mesh.triangles.size(), max_coarse_triangles));
      file.report.key = "mesh";
      return std::make_unique<Tessellator>(device, setup, Model{.mesh = std::move(file.mesh)},
                                           std::vector{file.report});
    }
    PatchRows read = read_patches(settings.patches, "patches", max_patches, setup.definitions);
    const Model model =
        read.patches.empty() ? built_in_model(settings.model) : Model{.patches = std::move(read.patches)};
    return std::make_unique<Tessellator>(device, setup, model, std::move(read.reports));
  });
}

}  // namespace warpglass::tessellate
