// Declares inpainting to the rest of the program: its outputs, its brushes, the files that it opens, and its
// benchmark.
#include "compute/simulations/imaging/inpaint/inpaint.h"

#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/core/kernel_profile.h"
#include "compute/io/pictures.h"
#include "compute/simulations/imaging/inpaint/inpainter.h"
#include "compute/simulations/imaging/inpaint/still_life.h"

namespace warpglass::inpaint {
namespace {

void require_room_for(const Device& device, Size size, int channels) {
  // Each channel takes 7 floats a pixel. The matrix, the masks and the pictures take about 16 more.
  const double plane_bytes = Multigrid::plane_bytes(size);
  device.require_memory(plane_bytes * (7 * channels + 16), plane_bytes * 6);
}

std::unique_ptr<Simulation> create_inpainter(Device& device, const Setup& setup) {
  const InpaintSettings settings = inpaint_parameters().read(setup.parameters);
  const std::string& path = settings.image.path;
  std::vector<InputReport> reports;
  const PixelArray picture = with_error_key(path.empty() ? "size" : "image", [&] {
    if (path.empty()) {
      if (static_cast<double>(settings.size.count()) > max_picture_pixels)
        throw InputError(
            formatted("a picture may have at most {:.0f} million pixels", max_picture_pixels / 1e6));
      require_room_for(device, settings.size, 3);
      return render_still_life(settings.size);
    }
    PixelArray read = read_pixels(path);
    require_room_for(device, read.size, read.channels);
    reports.push_back(
        {"image",
         formatted("{} has {} × {} pixels of {}-bit {}{}.", std::filesystem::path(path).filename().string(),
                   read.size.x, read.size.y, read.bits, read.colour_channels() == 1 ? "grey" : "colour",
                   read.has_opacity() ? ", with opacity" : "")});
    return read;
  });
  return std::make_unique<Inpainter>(device, picture, settings, setup.definitions, std::move(reports));
}

Values paint_along(const Drag& drag, double sign) {
  constexpr double one_pixel = 0.71;
  return with_stroke("strokes", drag,
                     sign * std::max(drag.radius * drag.parameters.at("brush").number(), one_pixel));
}

bool is_png_name(const std::filesystem::path& path) {
  return lower_case(path.extension().string()) == ".png";
}

/// A grey PNG is taken for a terrain's heights instead, unless it is dropped on an inpainting scene.
bool is_photograph(const std::filesystem::path& path) {
  if (!is_png_name(path)) return true;
  try {
    const PixelArray picture = read_pixels(path);
    for (std::size_t i = 0; picture.colour_channels() > 1 && i < picture.samples.size();
         i += picture.channels) {
      if (picture.samples[i] != picture.samples[i + 1] || picture.samples[i] != picture.samples[i + 2])
        return true;
    }
    return false;
  } catch (const InputError&) {
    return false;  // The terrain's reader takes larger files, and says what is wrong with a damaged one.
  }
}

bool is_black_and_white(const PixelArray& picture) {
  const std::vector<float> levels = grey_levels(picture);
  const auto greys = std::ranges::count_if(levels, [](float level) { return level > 0.1F && level < 0.9F; });
  return greys < std::ssize(levels) / 20;
}

/// A black and white picture of the same size as the present one is its mask. Any other replaces it.
Values take_picture(const Values& values, const std::filesystem::path& path) {
  if (std::ranges::count(simulation_type().file_extensions, lower_case(path.extension().string())) == 0)
    return {};
  if (const std::string& present = values.at("image").text(); !present.empty()) {
    const PixelArray dropped = read_pixels(path);
    if (is_black_and_white(dropped) && dropped.size == read_pixels(present).size)
      return {{"mask", path.string()}};
  }
  return {{"image", path.string()}, {"mask", ""}, {"strokes", Value::List{}}, {"damage", "none"}};
}

std::string scene_for_picture(const std::string& path, const Values& /*given*/) {
  return formatted(
      "format = 1\nsimulation = \"inpaint\"\ntitle = {}\n"
      "description = \"Paint over what should go, or drop a mask of the same size on the window. "
      "Ctrl+D saves the result.{}\"\n"
      "[parameters]\nimage = {}\n[view]\nspeed = 1.5\nplots = false\n",
      Value(std::filesystem::path(path).filename().string()).literal(),
      is_png_name(path)
          ? " This PNG carries no scene: if it was a render, editing or uploading it has lost that."
          : "",
      Value(path).literal());
}

Benchmark::Case lettering_case(Processor processor) {
  const Size size = processor == Processor::discrete_gpu ? Size{3840, 2160} : Size{1280, 720};
  return {
      .size = formatted("{}×{}", size.x, size.y),
      .setup = {{{"size", Value::pair(size.x, size.y)}, {"method", "harmonic"}, {"damage_fraction", 0.105}}},
      .is_right =
          [](const Snapshot& /*start*/, const Snapshot& end) {
            return end.scalar("masked_fraction")->number() >= 0.1 && end.scalar("error")->number() <= 0.1 &&
                   end.scalar("psnr")->number() > 10;
          },
      .work = [](const Snapshot& /*end*/) { return 1.0; }};
}

KernelProfile inpaint_profile(const Values& values, const Snapshot& /*snapshot*/) {
  // For each of three colours, an iteration moves 17 floats and each V-cycle 23. The weights are shared.
  const double cycles = values.at("method") == "harmonic" ? 1 : 2;
  return {.answers = {"convergence"},
          .bytes = sizeof(float) * (3 * 17 + (3 * 23 + 22) * cycles),
          .operations = 3 * (25 + 135 * cycles),
          .cost_note = "It counts only masked pixels, though a warp also loads the known ones beside them."};
}

}  // namespace

const SimulationType& simulation_type() {
  static const SimulationType type{
      .name = "inpaint",
      .label = "Inpainting",
      .timing = Timing(Timing::Kind::work),
      .length_unit = "px",
      .work_unit = "pixel-iterations",
      .parameters = inpaint_parameters().parameters(),
      .fields = {{{"result", "Result"}},
                 {{"masked", "Picture and mask"}},
                 {{"unknown", "Unknown pixels"}, FieldScale::linear, "ice"}},
      .plots = {{"convergence", "Convergence"}},
      .tools = {{"mask", "Mask", "Drag over what should go", Tool::Gesture::drag,
                 [](const Drag& drag) { return paint_along(drag, 1); }},
                {"unmask", "Unmask", "Drag to bring the picture back", Tool::Gesture::drag,
                 [](const Drag& drag) { return paint_along(drag, -1); }}},
      .benchmarks = {{.name = "inpaint",
                      .prepare = lettering_case,
                      .unit = "pictures",
                      .tuned_for = {},
                      .variants = {{"scattered pixels", {{"damage", "scatter"}}},
                                   {"one hole", {{"damage", "hole"}}},
                                   {"95% scattered", {{"damage", "scatter"}, {"damage_fraction", 0.95}}},
                                   {"biharmonic", {{"method", "biharmonic"}}}}}},
      .kernel_profile = inpaint_profile,
      .file_extensions = {".png", ".jpg", ".jpeg"},
      .recognises_file = is_photograph,
      .take_dropped_file = take_picture,
      .scene_for_file = scene_for_picture,
      .create = create_inpainter};
  return type;
}

}  // namespace warpglass::inpaint
