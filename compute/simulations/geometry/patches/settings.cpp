// Declares the parameters, reads the patches, and chooses their scale and the camera's frame.
#include "compute/simulations/geometry/patches/settings.h"

#include "compute/base/error.h"
#include "compute/io/table/table.h"

namespace warpglass::patches {
namespace {

using PatchTable = ParameterTable<PatchSettings>;

void add_search(PatchTable& table) {
  table.group("Patches");
  table.add(&PatchSettings::patch,
            patch_parameter("patch", "Patch",
                            "The control points of a bicubic Bézier patch: a file, or 16 rows of [x, y, z] "
                            "with u fastest.",
                            Effect::live));
  table.add(&PatchSettings::other,
            patch_parameter("other", "Other patch",
                            "With a second patch, the question is where the two meet. Without one, it is "
                            "where the first meets itself.",
                            Effect::live));
  table.add(&PatchSettings::frame,
            {.name = "frame",
             .label = "Frame",
             .help = "Two opposite corners of the box that the camera frames. A drag sets them, to hold the "
                     "picture still. They are ignored if the patches are nowhere near.",
             .effect = Effect::live,
             .columns = {"x", "y", "z"},
             .is_view = true});
  table.group("Search");
  table.add(&PatchSettings::levels,
            {.name = "levels",
             .label = "Levels",
             .help = "How many times the cells are quartered. More levels can prove a narrower gap.",
             .limits = {1, 12}});
  table.add(&PatchSettings::max_pairs,
            {.name = "max_pairs",
             .label = "Most pairs",
             .help = "The search stops at a level that would keep more pairs of cells than this.",
             .effect = Effect::reallocate,
             .limits = {16, 2'000'000},
             .slider = {1000, 1'000'000},
             .logarithmic = true});
  table.add(
      &PatchSettings::talk_table,
      {.name = "talk_table",
       .label = "Time the talk's table",
       .help = "Also tests every pair of the first patch's boxes at levels 4 to 8, as the talk did, and "
               "times that on the CPU and on this device."});
}

void add_picture(PatchTable& table) {
  table.group("Picture");
  table.add(&PatchSettings::shown_level,
            {.name = "shown_level",
             .label = "Level shown",
             .help = "The level whose surviving cells are drawn. At 0, the run steps through them all.",
             .effect = Effect::live,
             .limits = {0, 12},
             .is_view = true});
  const auto add_switch = [&table](bool PatchSettings::* member, const char* name, const char* label,
                                   const char* help) {
    table.add(member, {.name = name, .label = label, .help = help, .effect = Effect::live, .is_view = true});
  };
  add_switch(&PatchSettings::show_nets, "show_nets", "Control nets",
             "Draws the control points, which can then be dragged.");
  add_switch(&PatchSettings::show_boxes, "show_boxes", "Boxes", "Draws the box round each surviving cell.");
  add_switch(&PatchSettings::show_cones, "show_cones", "Normal cones",
             "Draws the cone that holds each surviving cell's normals. A dot marks a cell that has none, "
             "since its normal may vanish.");
}

/// A pane stretches a box that is over eight times as long as it is wide, so a thinner one is widened.
Box3 with_depth(Box3 box) {
  const Point3 sides = box.high - box.low;
  const double longest = std::max({sides.x, sides.y, sides.z, 1e-12 * length(box.centre())});
  const auto margin = [longest](double side) {
    if (longest == 0) return 1.0;
    return side < longest / 7.5 ? (longest / 7 - side) / 2 : 0;
  };
  const Point3 margins{margin(sides.x), margin(sides.y), margin(sides.z)};
  return {box.low - margins, box.high + margins};
}

/// The given frame, unless it was made for quite different patches, or would hide a point that came from a
/// file.
Box3 frame_for(const Box3& nets, std::span<const Point3> from_files, const Rows& given,
               const Definitions& definitions) {
  const std::vector<std::vector<double>> rows = evaluate_rows(given, definitions);
  if (rows.empty()) return with_depth(nets);
  if (rows.size() != 2) throw InputError("expected two corners, or none");
  const auto [low_x, high_x] = std::minmax(rows[0][0], rows[1][0]);
  const auto [low_y, high_y] = std::minmax(rows[0][1], rows[1][1]);
  const auto [low_z, high_z] = std::minmax(rows[0][2], rows[1][2]);
  const Box3 frame{{low_x, low_y, low_z}, {high_x, high_y, high_z}};
  const bool suits =
      Interval{0.2, 5}.contains(nets.diagonal() / frame.diagonal()) &&
      length(nets.centre() - frame.centre()) < 2 * frame.diagonal() &&
      std::ranges::all_of(
          from_files,
          [&](Point3 point) { return length(point - frame.centre()) <= 0.501 * frame.diagonal(); });
  return with_depth(suits ? frame : nets);
}

}  // namespace

BezierPatch curled_sheet() {
  return {{{{-1.5, -1.5, 0},
            {2.4, -1.6, 2},
            {-2.5, -1.4, 2.1},
            {1.4, -1.5, -0.1},
            {-1.3, -0.5, -0.3},
            {2.6, -0.5, 1.5},
            {-1.7, -0.4, 1.6},
            {1.8, -0.5, -0.2},
            {-1.8, 0.5, 0.2},
            {1.8, 0.4, 2.4},
            {-2.7, 0.5, 2.3},
            {1.2, 0.5, 0.3},
            {-1.4, 1.5, -0.1},
            {2.3, 1.5, 1.8},
            {-2.2, 1.6, 1.7},
            {1.5, 1.4, 0}}}};
}

const ParameterTable<PatchSettings>& patch_parameters() {
  static const PatchTable table = [] {
    PatchTable made;
    add_picture(made);
    add_search(made);
    return made;
  }();
  return table;
}

Problem::Problem(const PatchSettings& settings, const Definitions& definitions) {
  std::vector<Point3> from_files;
  for (const auto& [key, rows] : {std::pair("patch", &settings.patch), std::pair("other", &settings.other)}) {
    const PatchRows read = read_patches(*rows, key, 1, definitions);
    patches.insert(patches.end(), read.patches.begin(), read.patches.end());
    if (!read.reports.empty()) std::ranges::copy(read.patches.front().points, std::back_inserter(from_files));
    inputs.insert(inputs.end(), read.reports.begin(), read.reports.end());
    if (patches.empty()) throw InputError(key, "it needs 16 rows of x, y, z, or a file that has them");
  }
  const Box3 box = control_box(patches);
  centre = box.centre();
  double farthest = 0;
  for (const BezierPatch& patch : patches) {
    for (const Point3 point : patch.points) farthest = std::max(farthest, length(point - centre));
  }
  if (farthest > 0) radius = farthest;
  scaled = patches;
  for (BezierPatch& patch : scaled) {
    for (Point3& point : patch.points)
      point = {(point.x - centre.x) / radius, (point.y - centre.y) / radius, (point.z - centre.z) / radius};
  }
  frame = with_error_key("frame", [&] { return frame_for(box, from_files, settings.frame, definitions); });
}

}  // namespace warpglass::patches
