// The names here are those of docs/kernels.md, which users' scripts rely on.
#include "compute/kernel_lab/outputs.h"

#include <cmath>
#include <cstring>

#include "compute/base/files.h"
#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/io/writers.h"
#include "compute/kernel_lab/pages/pages.h"

namespace warpglass::kernel_lab {
namespace {

const std::vector<std::pair<Quantity, double Counts::*>> counted{
    {{"global_load_requests", "Load requests"}, &Counts::load_requests},
    {{"global_load_sectors", "Load sectors"}, &Counts::load_sectors},
    {{"global_store_requests", "Store requests"}, &Counts::store_requests},
    {{"global_store_sectors", "Store sectors"}, &Counts::store_sectors},
    {{"bank_conflicts", "Bank conflicts"}, &Counts::bank_conflicts},
    {{"divergent_branches", "Divergent branches"}, &Counts::divergent_branches},
    {{"shared_requests", "Shared requests"}, &Counts::shared_requests},
    {{"warp_instructions", "Warp instructions of PTX"}, &Counts::instructions},
    {{"flops", "Floating-point operations"}, &Counts::flops}};

const LabView& view_in(const Snapshot& snapshot) {
  return *std::any_cast<const std::shared_ptr<const LabView>&>(snapshot.details);
}

Table table_of_lines(const LabView& view) {
  Table table{{"lines", "Counts by line"}, {{{"line", "Line"}}}};
  for (const auto& [quantity, member] : counted) table.columns.push_back({quantity});
  table.columns.push_back({{"active_lanes", "Active lanes"}});
  for (const auto& [line, counts] :
       view.evaluation ? view.evaluation->counts_by_line() : std::map<int, Counts>{}) {
    auto column = table.columns.begin();
    (column++)->values.push_back(line);
    for (const auto& [quantity, member] : counted) (column++)->values.push_back(std::round(counts.*member));
    column->values.push_back(counts.mean_lanes());
  }
  return table;
}

void add_scalars(std::vector<Scalar>& scalars, const LabView& view) {
  const Evaluation& evaluation = *view.evaluation;
  if (view.seconds)
    scalars.push_back({{"seconds", view.is_live ? "Time of a step" : "Time on the GPU", "s"}, *view.seconds});
  const Counts total = evaluation.total();
  for (const auto& [quantity, member] : counted) scalars.push_back({quantity, std::round(total.*member)});
  scalars.push_back({{"intensity", "Operations a byte loaded"}, total.intensity()});
  scalars.push_back({{"findings", "Findings"}, static_cast<int>(view.report.findings.size())});
  if (const std::optional<bool> correct = view.is_correct())
    scalars.push_back({{"correct", "Correct"}, *correct ? 1 : 0});
  double blocks = 0;
  double traced = 0;
  int registers = 0;
  for (const LaunchTrace& trace : evaluation.traces) {
    blocks += static_cast<double>(trace.launch.grid.count());
    traced += static_cast<double>(trace.traced_blocks.size());
    if (evaluation.for_gpu)
      registers = std::max(
          registers,
          resources_in(evaluation.for_gpu->log, trace.launch.kernel).value_or(Resources{}).registers);
  }
  scalars.push_back({{"blocks", "Blocks"}, blocks});
  scalars.push_back({{"traced_blocks", "Blocks traced"}, traced});
  if (registers > 0) scalars.push_back({{"registers", "Registers a thread"}, registers});
  if (const auto occupancy = occupancy_of(view))
    scalars.push_back({{"occupancy", "Occupancy"}, occupancy->fraction});
}

void outline_cell(Shapes& shapes, Size size, std::size_t element, Shapes::Tone tone) {
  const auto column = static_cast<int>(element % size.x);
  const auto row = static_cast<int>(element / size.x);
  // In a large picture, one cell would be too small to find.
  const double reach = std::max(0.5, std::max(size.x, size.y) / 160.0);
  const Rectangle box{{column - reach, column + reach}, {row - reach, row + reach}};
  constexpr std::array<Point, 5> corners{{{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}}};
  for (std::size_t i = 0; i < 4; ++i)
    shapes.strokes.push_back({box.at(corners.at(i)), box.at(corners.at(i + 1)), tone});
}

/// Crosses out each wrong cell; or, in a large picture, each patch that has one.
void cross_out(Shapes& shapes, Size size, const Check& check) {
  constexpr int max_patches = 32;
  constexpr std::size_t max_single_cells = 300;
  const int side = check.wrong_count <= max_single_cells && std::max(size.x, size.y) <= 128
                       ? 1
                       : ceil_div(std::max(size.x, size.y), max_patches);
  std::set<std::pair<int, int>> patches;
  for (std::size_t element = check.first_wrong; element < check.is_wrong.size(); ++element) {
    if (!check.is_wrong[element]) continue;
    const auto x = static_cast<int>(element % size.x);
    patches.emplace(x / side * side, static_cast<int>(element / size.x) / side * side);
    element += std::min(x / side * side + side, size.x) - x - 1;
  }
  for (const auto& [x, y] : patches) {
    const Rectangle box{{x - 0.5, std::min(x + side, size.x) - 0.5},
                        {y - 0.5, std::min(y + side, size.y) - 0.5}};
    shapes.strokes.push_back({box.at({0.2, 0.2}), box.at({0.8, 0.8}), Shapes::Tone::accent});
    shapes.strokes.push_back({box.at({0.2, 0.8}), box.at({0.8, 0.2}), Shapes::Tone::accent});
  }
}

void mark_field(Field& field, Shapes& shapes, const LabView& view) {
  constexpr std::size_t max_outlines = 600;
  const std::size_t buffer = index_of_buffer(view.buffers, field.info->quantity.name);
  for (const Check& check : view.checks ? std::span(*view.checks) : std::span<const Check>()) {
    if (check.buffer != buffer) continue;
    field.legend.caption += check.wrong_count == 0
                                ? ", all correct"
                                : formatted(", {} wrong", count_text(static_cast<double>(check.wrong_count)));
    if (check.wrong_count > 0) cross_out(shapes, field.size, check);
  }
  constexpr std::size_t max_labelled = 8;
  for (int i = 0;
       view.buffers[buffer].count() <= max_labelled && std::cmp_less(i, view.buffers[buffer].count()); ++i) {
    const int row = i / field.size.x;
    const Type type = view.buffers[buffer].type;
    shapes.labels.push_back({{1.0 * (i % field.size.x), 1.0 * row},
                             value_text(element_at(*field.original->bytes, type, i), type)});
  }
  if (!view.cell || view.settings.page != Page::cell) return;
  for (const CellHistory::Read& read : view.cell->reads) {
    if (read.element && read.element->first == buffer && shapes.strokes.size() < 4 * max_outlines)
      outline_cell(shapes, field.size, read.element->second, Shapes::Tone::plain);
  }
  if (view.cell->cell.first == buffer)
    outline_cell(shapes, field.size, view.cell->cell.second, Shapes::Tone::accent);
}

void write_findings(const std::filesystem::path& path, const Snapshot& snapshot) {
  std::string text = "kind,line,other_line,message\n";
  for (const Finding& each : view_in(snapshot).report.findings)
    text += csv_row(Value::List{each.kind_name(), each.line, each.other_line, each.message});
  write_file(path, {text});
}

}  // namespace

Field picture_of(Device& device, const OutputInfo& info, const BufferInfo& buffer,
                 std::shared_ptr<const ByteVector> bytes) {
  const Size size = picture_size(buffer);
  auto values = std::make_shared<Buffer<float>>(device, size.count());
  if (buffer.type == Type::f32 && size.count() == buffer.count()) {
    device.upload(values->data(), 0, *bytes, Queue::solver);
  } else {
    std::vector<float> numbers(size.count(), NAN);
    const auto convert = [&](const auto& number_at) {
      for (std::size_t i = 0, count = buffer.count(); i < count; ++i)
        numbers[i] = static_cast<float>(number_at(i));
    };
    if (buffer.type == Type::u8) {
      convert([&](std::size_t i) { return std::to_integer<int>((*bytes)[i]); });
    } else {
      convert([&](std::size_t i) { return value_of(element_at(*bytes, buffer.type, i), buffer.type); });
    }
    values->upload(numbers);
  }
  Field field{
      &info, size, {{-0.5, size.x - 0.5}, {-0.5, size.y - 0.5}}, values, device.range(*values, nullptr)};
  field.steady_range = field.range;
  const bool is_as_declared = buffer.shape.size() == 2 && std::cmp_equal(size.x, buffer.shape.back());
  field.legend = {.caption = buffer.name,
                  .axes = {is_as_declared || size.y == 1 ? "x" : formatted("index % {}", size.x),
                           is_as_declared ? "y" : (size.y == 1 ? " " : formatted("index / {}", size.x))},
                  .aspect = size.x > 32 * size.y || size.y > 8 * size.x ? std::optional(1.0) : std::nullopt,
                  .is_pixelated = true,
                  .is_whole = !is_float(buffer.type)};
  for (const std::size_t count : buffer.shape) field.legend.caption += formatted("[{}]", count);
  const char kind = is_float(buffer.type) ? 'f' : (is_signed(buffer.type) ? 'i' : 'u');
  field.original = std::make_shared<const Array>(
      formatted("{}{}{}", size_of(buffer.type) == 1 ? '|' : '<', kind, size_of(buffer.type)), buffer.shape,
      std::move(bytes));
  return field;
}

void add_outputs(Snapshot& snapshot, const std::shared_ptr<const LabView>& view) {
  snapshot.details = view;
  snapshot.tables.push_back(table_of_lines(*view));
  snapshot.diagrams = diagrams_of(view);
  for (Field& field : snapshot.fields) mark_field(field, snapshot.own_shapes[field.info], *view);
  if (view->evaluation) add_scalars(snapshot.scalars, *view);
}

std::vector<Export> lab_exports() {
  return {{"Findings", {"findings.csv"}, write_findings},
          {"What the kernel printed",
           {"output.txt"},
           [](const std::filesystem::path& path, const Snapshot& snapshot) {
             write_file(path, {printable(view_in(snapshot).report.printed)});
           }},
          {"The cases' measured times",
           {"timings.jsonl"},
           [](const std::filesystem::path& path, const Snapshot& snapshot) {
             write_file(path, {view_in(snapshot).timed->as_json_lines()});
           }}};
}

Values select_cell(const Drag& drag) {
  const Field* field = drag.snapshot->field(drag.field->quantity.name);
  const std::optional<std::size_t> cell =
      drag.is_click && field != nullptr ? field->cell_at(drag.to) : std::nullopt;
  if (!cell) return {};
  const LabView& view = view_in(*drag.snapshot);
  const BufferInfo& buffer = view.buffers[index_of_buffer(view.buffers, field->info->quantity.name)];
  if (*cell >= buffer.count()) return {};
  return {{"cell", element_name(buffer, *cell)}, {"page", "cell"}, {Listing::shows_page_key, true}};
}

}  // namespace warpglass::kernel_lab
