// Reads control points from a table or a BPT file, and checks that they make whole patches.
#include "compute/numerics/bezier/patch_rows.h"

#include <algorithm>
#include <cmath>

#include "compute/base/error.h"
#include "compute/base/files.h"
#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/io/meshes/mesh_text.h"
#include "compute/io/table/table.h"

namespace warpglass {
namespace {

constexpr std::size_t rows_per_patch = 16;

bool is_in_range(Point3 point) {
  const Interval range{-max_control_coordinate, max_control_coordinate};
  return range.contains(point.x) && range.contains(point.y) && range.contains(point.z);
}

std::string out_of_range() {
  return formatted("a control point's x, y and z must be numbers within ±{:g}", max_control_coordinate);
}

NumberTable read_control_points(const Rows& rows, std::size_t max_patches, const Definitions& definitions) {
  // The reader may go past the limit, so that a file with a few patches too many is told so in those words.
  const TableRequest request{.columns = {{.names = {"x"}}, {.names = {"y"}}, {.names = {"z"}}},
                             .has_usual_order = true,
                             .max_rows = rows_per_patch * (max_patches + 4096),
                             .bytes_per_row = 64};
  NumberTable table = read_rows(rows, request, definitions);
  const std::string subject = table.file.empty() ? "there are" : table.file + " has";
  if (max_patches == 1 && table.rows() != 0 && table.rows() != rows_per_patch)
    throw InputError(
        formatted("{} {} rows, but one bicubic patch has 16, each of x, y, z", subject, table.rows()));
  if (table.rows() % rows_per_patch != 0)
    throw InputError(formatted("{} {} rows, which is not a multiple of the 16 that each bicubic patch has",
                               subject, table.rows()));
  if (table.rows() > rows_per_patch * max_patches)
    throw InputError(
        formatted("{} {} patches, but the limit is {}", subject, table.rows() / rows_per_patch, max_patches));
  return table;
}

/// A BPT file has the number of patches, and then for each a line with its two degrees, and its points.
PatchRows read_bpt(const std::filesystem::path& path, const std::string& key, std::size_t max_patches) {
  const std::string whole = read_text(path);
  meshes::MeshText text(path, whole);
  if (!text.next_line()) text.refuse("the file is empty");
  const std::size_t count = text.count("the number of patches");
  if (text.has_word()) text.refuse("the first line must hold only the number of patches");
  if (count == 0 || count > max_patches)
    text.refuse(formatted("it has {} patches, and must have from 1 to {}", count, max_patches));
  PatchRows read{.patches = std::vector<BezierPatch>(count)};
  const auto next_line = [&] {
    if (text.has_word()) text.refuse_word(text.word(), "the end of the line");
    if (!text.next_line())
      text.refuse(formatted("the file is cut off before the end of its {} patches", count));
  };
  for (BezierPatch& patch : read.patches) {
    next_line();
    if (text.count("a degree") != 3 || text.count("a degree") != 3)
      text.refuse("only bicubic patches can be read, whose degrees are 3 3");
    for (Point3& point : patch.points) {
      next_line();
      point = text.point();
      if (!is_in_range(point)) text.refuse(out_of_range());
    }
  }
  if (text.has_word() || text.next_line())
    text.refuse(formatted("the file goes on after its {} patches", count));
  read.reports.push_back(
      {.key = key, .text = formatted("{} has {} patches.", path.filename().string(), count)});
  return read;
}

}  // namespace

Parameter patch_parameter(std::string name, std::string label, std::string help, Effect effect) {
  return {.name = std::move(name),
          .label = std::move(label),
          .help = std::move(help),
          .effect = effect,
          .columns = {"x", "y", "z"},
          .accepts_file = true};
}

PatchRows read_patches(const Rows& rows, const std::string& key, std::size_t max_patches,
                       const Definitions& definitions) {
  return with_error_key(key, [&] {
    if (rows.source.is_text() && lower_case(rows.source.text()).ends_with(".bpt"))
      return read_bpt(rows.source.text(), key, max_patches);
    const NumberTable table = read_control_points(rows, max_patches, definitions);
    PatchRows read{.patches = std::vector<BezierPatch>(table.rows() / rows_per_patch)};
    for (std::size_t row = 0; row < table.rows(); ++row) {
      const Point3 point{table.at(row, 0), table.at(row, 1), table.at(row, 2)};
      if (!is_in_range(point)) throw InputError(table.location_of(row) + ": " + out_of_range());
      read.patches[row / rows_per_patch].points[row % rows_per_patch] = point;
    }
    table.report_to(read.reports, key);
    return read;
  });
}

Value patch_rows(std::span<const BezierPatch> patches) {
  Value::List rows;
  for (const BezierPatch& patch : patches) {
    for (const Point3 point : patch.points) rows.emplace_back(Value::List{point.x, point.y, point.z});
  }
  return rows;
}

}  // namespace warpglass
