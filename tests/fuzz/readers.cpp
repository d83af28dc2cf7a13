// Feeds bytes to each reader, and checks what must hold of anything that it accepts.
#include "tests/fuzz/readers.h"

#include <algorithm>
#include <cmath>
#include <fstream>

#include "app/lecture/lecture_writer.h"
#include "app/scene/library.h"
#include "app/scene/timeline/schedule.h"
#include "app/scene/toml/scene_file.h"
#include "app/video/ffmpeg.h"
#include "compute/formula/c_text.h"
#include "compute/io/catalogue.h"
#include "compute/io/npy_reader.h"
#include "compute/io/pictures.h"
#include "compute/io/table/table.h"
#include "compute/io/terrain/terrain.h"
#include "compute/lessons/timings.h"
#include "render/gl/png.h"

namespace warpglass::fuzz {
namespace {

using Path = std::filesystem::path;

void require_that(bool is_kept, const std::string& what) {
  if (!is_kept) throw std::logic_error("it is not so that " + what);
}

/// Returns what `work` gives. The input has been accepted, so a refusal now is a fault.
template <class Work>
auto without_refusal(const std::string& what, const Work& work) {
  try {
    return work();
  } catch (const InputError& error) {
    throw std::logic_error("it is not so that " + what + ": " + error.what());
  }
}

Path written(const Path& path, std::string_view bytes) {
  std::ofstream(path, std::ios::binary) << bytes;
  return path;
}

void read_formula(const std::string& text, const Path& /*folder*/) {
  const std::vector<std::string> variables{"x", "y"};
  const Definitions definitions{{{"k", 2.5}}, {{"ring", "hypot(x, y) - k"}, {"loop", "1 + loop"}}};
  const std::array point{0.3, -1.7};
  const Formula formula(text, variables, definitions);
  const Formula padded = without_refusal(
      "blanks change nothing", [&] { return Formula(" \t" + text + "\n", variables, definitions); });
  require_that(formula(point) == padded(point) || std::isnan(formula(point) + padded(point)),
               "it has one value");
  const std::string whole = c_function(formula, "f");
  const std::string code = whole.substr(whole.find('\n'));  // This leaves out its one #include.
  require_that(code.find_first_of("#\"'\\") == std::string::npos && std::ranges::count(code, '{') == 1,
               "its C is one plain function");
}

void check_saving(const Scene& scene) {
  const std::string saved = scene_text(scene);
  const Scene again = without_refusal("a saved scene opens", [&] { return parse_scene(saved, "saved", {}); });
  require_that(scene_text(again) == saved, "saving it again changes nothing");
  require_that(scene_json(scene).starts_with('{'), "it can be written as JSON");
}

void read_scene(const std::string& text, const Path& folder) {
  const Scene scene = parse_scene(text, "a.toml", folder);
  check_saving(scene);
  proofread(scene);
  const double seconds = video_seconds(scene);
  require_that(seconds > 0 && seconds <= longest_video_seconds, "its video has a length");
  for (const double fraction : {0.0, 0.37, 1.0})
    std::ignore = scene_at(scene, fraction * seconds).shown_fields();
}

void read_lecture(const std::string& text, const Path& folder) {
  const std::optional<Lecture> lecture = parse_lecture(text, "a.toml", folder);
  if (!lecture) throw InputError("it is no lecture");
  for (std::size_t i = 0; i < lecture->steps.size(); ++i) {
    const LectureStep& step = lecture->steps[i];
    require_that(step.opening <= i && step.seconds > 0, "a step follows its scene, and lasts");
    for (const std::string& key : step.controls)
      require_that(step.scene->get(key).has_value(), "a control has a value");
    if (step.scene) check_saving(*step.scene);
    std::ignore = step.label();
  }
  // The editor either keeps every step or says why it cannot.
  const std::string moved = edited_text(*lecture, lecture_edit::Move{0, lecture->steps.size() - 1});
  require_that(
      parse_lecture(moved, "a.toml", folder).value_or(Lecture{}).steps.size() == lecture->steps.size(),
      "a step can be moved");
}

void read_table_file(const std::string& bytes, const Path& folder) {
  const TableRequest request{
      .columns = {{{"time", "t"}, {Dimension::time}, WantedColumn::Kind::time},
                  {{"level"}, {Dimension::length}},
                  {.names = {"sigma"}, .kind = WantedColumn::Kind::error, .may_be_missing = true}},
      .has_usual_order = true,
      .wants_names = true};
  const NumberTable table = read_table(written(folder / "a.csv", bytes), request);
  require_that(table.rows() > 0 && table.names.size() == table.rows(), "each row has a place for its name");
  for (std::size_t row = 0; row < table.rows(); ++row)
    require_that(std::isfinite(table.at(row, 0)) && std::isfinite(table.columns[1].values.at(row)),
                 "rows are whole and finite");
}

void read_catalogue_file(const std::string& bytes, const Path& folder) {
  const Catalogue catalogue =
      read_catalogue(written(folder / "sky.csv", bytes), {"", "", "", "", "", "", ""});
  for (const auto [ra, dec] : catalogue.positions)
    require_that(ra >= 0 && ra < 360 && std::abs(dec) <= 90, "each position is on the sky");
  for (const std::vector<double>* column : {&catalogue.weights, &catalogue.distances, &catalogue.redshifts}) {
    require_that(column->empty() || column->size() == catalogue.positions.size(),
                 "each row has a value, or none has");
    require_that(std::ranges::all_of(*column, [](double value) { return value >= 0 && value <= 1e30; }),
                 "values are in range");
  }
}

void read_terrain_file(const std::string& bytes, const Path& folder) {
  const Terrain terrain = read_terrain(written(folder / "ground", bytes), {.max_cells = 400});
  require_that(!terrain.heights.empty() && terrain.heights.size() == terrain.cells.count(),
               "each cell has a height");
  require_that(!terrain.extent.x.empty() && !terrain.extent.y.empty(), "it has an area");
  require_that(
      std::ranges::none_of(terrain.resampled({3, 2}), [](double height) { return std::isinf(height); }),
      "no height is infinite");
}

void read_array(const std::string& bytes, const Path& folder) {
  const Samples grid = read_npy_grid(written(folder / "a.npy", bytes));
  require_that(!grid.values.empty() && grid.values.size() == grid.cells.count(), "each cell has a value");
}

void read_picture(const std::string& bytes, const Path& folder) {
  const PixelArray picture = read_pixels(written(folder / "picture", bytes));
  require_that(!picture.samples.empty() && picture.samples.size() == picture.size.count() * picture.channels,
               "each pixel has its samples");
  require_that(std::ranges::max(picture.samples) <= picture.white(), "no sample is brighter than white");
  write_pixels(folder / "again.png", picture);
  require_that(without_refusal("its copy opens", [&] { return read_pixels(folder / "again.png"); }).samples ==
                   picture.samples,
               "its copy is the same");
}

/// Bytes that are a PNG are opened as a scene. Any others are parsed as a video's metadata, and are also
/// carried through a picture and through such metadata.
void read_embedded(const std::string& bytes, const Path& folder) {
  if (bytes.starts_with("\x89PNG")) return check_saving(load_scene(written(folder / "a.png", bytes)));
  std::ignore = comment_in(bytes);
  require_that(comment_in(metadata_for(bytes)) == bytes, "a video carries any text");
  const std::string text = bytes.substr(0, bytes.find('\0'));
  write_png(folder / "b.png", {{1, 1}, {9, 99, 9}}, text);
  require_that(read_png_text(folder / "b.png") == text, "a picture carries any text");
  check_saving(load_scene(folder / "b.png"));
}

void read_results(const std::string& text, const Path& /*folder*/) {
  require_that(lessons::Results::parse(text, "a.json").sm_count > 0, "its GPU has an SM");
}

}  // namespace

bool Reader::accepts(const std::string& bytes, const Path& folder) const {
  try {
    read(bytes, folder);
    return true;
  } catch (const InputError& error) {
    require_that(std::string_view(error.what()).size() > 10, "a refusal says why");
    return false;
  }
}

std::span<const Reader> readers() {
  static constexpr std::array all{Reader{"formulas", read_formula, formula_samples},
                                  Reader{"scenes", read_scene, scene_samples},
                                  Reader{"lectures", read_lecture, lecture_samples},
                                  Reader{"tables", read_table_file, table_samples},
                                  Reader{"catalogues", read_catalogue_file, catalogue_samples},
                                  Reader{"terrain", read_terrain_file, terrain_samples},
                                  Reader{"embedded", read_embedded, embedded_samples},
                                  Reader{"results", read_results, results_samples},
                                  Reader{"arrays", read_array, array_samples},
                                  Reader{"pictures", read_picture, picture_samples},
                                  Reader{"obj", read_obj, obj_samples},
                                  Reader{"stl", read_stl, stl_samples},
                                  Reader{"ply", read_ply, ply_samples},
                                  Reader{"off", read_off, off_samples},
                                  Reader{"ptx", read_ptx, ptx_samples},
                                  Reader{"cuda", read_cuda, cuda_samples}};
  return all;
}

}  // namespace warpglass::fuzz
