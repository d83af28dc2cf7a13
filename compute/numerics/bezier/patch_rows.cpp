// Reads control points with the table reader, and checks that they make whole patches.
#include "compute/numerics/bezier/patch_rows.h"

#include <algorithm>
#include <cmath>

#include "compute/base/error.h"
#include "compute/base/format.h"
#include "compute/io/table/table.h"

namespace warpglass {
namespace {

constexpr std::size_t rows_per_patch = 16;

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
    const NumberTable table = read_control_points(rows, max_patches, definitions);
    PatchRows read{.patches = std::vector<BezierPatch>(table.rows() / rows_per_patch)};
    for (std::size_t row = 0; row < table.rows(); ++row) {
      const Point3 point{table.at(row, 0), table.at(row, 1), table.at(row, 2)};
      const auto fits = [](double coordinate) { return std::abs(coordinate) <= max_control_coordinate; };
      if (!fits(point.x) || !fits(point.y) || !fits(point.z))
        throw InputError(formatted("{}: a control point's x, y and z must be numbers within ±{:g}",
                                   table.location_of(row), max_control_coordinate));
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
