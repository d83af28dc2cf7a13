// Reads or draws the pictures, stretches their contrast, and builds their pyramids.
#include "compute/simulations/imaging/register/picture_pair.h"

#include <mutex>

#include "compute/base/error.h"
#include "compute/base/files.h"
#include "compute/base/format.h"
#include "compute/device/launch.h"
#include "compute/io/pictures.h"
#include "compute/simulations/imaging/register/shared_frame.h"

namespace warpglass::registration {
namespace {

constexpr int least_side = 16;

/// The range of the levels, less a few at each end, so that a hot pixel does not decide it.
Interval usual_range(std::span<const float> levels) {
  std::vector<std::size_t> counts(65536);
  std::size_t total = 0;
  for (const float level : levels) {
    if (!has_level(level)) continue;
    ++counts[static_cast<std::size_t>(65535 * level)];
    ++total;
  }
  const auto range_without = [&](std::size_t outliers) {
    int low = 0;
    int high = 65535;
    for (std::size_t seen = counts[low]; low < high && seen <= outliers;) seen += counts[++low];
    for (std::size_t seen = counts[high]; low < high && seen <= outliers;) seen += counts[--high];
    return Interval{low / 65535.0, high / 65535.0};
  };
  const Interval range = range_without(total / 2000);
  return range.empty() ? range_without(0) : range;
}

std::vector<float> brightness_of(const PixelArray& picture) {
  std::vector<float> levels = grey_levels(picture);
  if (!picture.has_opacity()) return levels;
  std::vector<float> opacities(levels.size());
  for (std::size_t i = 0; i < levels.size(); ++i)
    opacities[i] = static_cast<float>(picture.samples[(i + 1) * picture.channels - 1]) /
                   static_cast<float>(picture.white());
  const float most_opaque = std::ranges::max(opacities);
  for (std::size_t i = 0; i < levels.size(); ++i)
    levels[i] = opacities[i] > most_opaque / 2 ? levels[i] : NAN;
  // A drawing in one ink has all of its shape in its opacity.
  return usual_range(levels).empty() ? opacities : levels;
}

/// A picture of 16 bits may use a sliver of them, and would look blank if it were not stretched.
std::vector<std::uint32_t> colours_to_show(const PixelArray& picture, Interval range) {
  if (picture.bits == 8 || range.width() > 0.5) return rgba_words(picture);
  PixelArray stretched = picture;
  for (std::size_t i = 0; i < stretched.samples.size(); ++i) {
    if (std::cmp_less(i % picture.channels, picture.colour_channels()))
      stretched.samples[i] =
          std::lround(65535 * std::clamp(range.fraction_of(picture.samples[i] / 65535.0), 0.0, 1.0));
  }
  return rgba_words(stretched);
}

/// Stretches the levels to run from 0 to 1, and returns the range that they had.
Interval stretch_levels(std::vector<float>& levels) {
  const Interval range = usual_range(levels);
  if (range.empty()) throw InputError("it has the same brightness all over, so there is nothing to line up");
  for (float& level : levels) level = static_cast<float>(std::clamp(range.fraction_of(level), 0.0, 1.0));
  return range;
}

HostPicture picture_of_file(Device& device, const std::string& key, const std::string& path,
                            std::vector<InputReport>& reports) {
  return with_error_key(key, [&] {
    PixelArray picture = read_pixels(path);
    const std::string name = std::filesystem::path(path).filename();
    reports.push_back(
        {key, formatted("{}: {} × {} pixels, in {} of {} bits{}.", name, picture.size.x, picture.size.y,
                        picture.colour_channels() == 1 ? "grey" : "colour", picture.bits,
                        picture.has_opacity() ? "; transparent parts are left out" : "")});
    try {
      return HostPicture(device, std::move(picture));
    } catch (const InputError& error) {
      throw InputError(formatted("cannot register {}: {}", name, error.what()));
    }
  });
}

PicturePair make_pair(Device& device, const RegistrationSettings& settings) {
  const bool has_fixed = !settings.fixed.path.empty();
  const bool has_moving = !settings.moving.path.empty();
  if (!has_fixed && !has_moving) {
    Phantom phantom = make_phantom(settings);
    return {{device, {device, std::move(phantom.fixed)}},
            {device, {device, std::move(phantom.moving)}},
            std::move(phantom.landmarks)};
  }
  // Until the second picture is given, the first stands in for it.
  std::vector<InputReport> reports;
  const auto read = [&](bool is_fixed) {
    return picture_of_file(device, is_fixed ? "fixed" : "moving",
                           (is_fixed ? settings.fixed : settings.moving).path, reports);
  };
  HostPicture fixed = read(has_fixed);
  HostPicture moving = read(!has_moving);
  reports.resize(has_fixed && has_moving ? 2 : 1);
  if (settings.ignore_frame && fixed.pixels.size == moving.pixels.size &&
      leave_out_shared_frame(fixed.pixels.size, fixed.brightness, moving.brightness)) {
    // A margin may lie round a field of view.
    leave_out_shared_frame(fixed.pixels.size, fixed.brightness, moving.brightness);
    // The frame may have taken up most of the range.
    stretch_levels(fixed.brightness);
    stretch_levels(moving.brightness);
    for (InputReport& report : reports) report.text += " A frame that both pictures share is left out.";
  }
  return {{device, std::move(fixed)}, {device, std::move(moving)}, {}, std::move(reports)};
}

}  // namespace

HostPicture::HostPicture(Device& device, PixelArray picture) : pixels(std::move(picture)) {
  const Size size = pixels.size;
  if (std::min(size.x, size.y) < least_side)
    throw InputError(formatted("it has {} × {} pixels, and each side needs {}", size.x, size.y, least_side));
  // This allows for the pyramid, the fit's own buffers, and the outputs.
  device.require_memory(50.0 * static_cast<double>(size.count()), 24.0 * static_cast<double>(size.count()));
  brightness = brightness_of(pixels);
  range = stretch_levels(brightness);
}

Pyramid::Pyramid(Device& device, HostPicture picture)
    : source(std::make_shared<const PixelArray>(std::move(picture.pixels))),
      colours(device, colours_to_show(*source, picture.range)),
      used_pixels(static_cast<double>(std::ranges::count_if(picture.brightness, has_level))) {
  levels.push_back({size(), Buffer<float>(device, picture.brightness)});
  for (Size from = size(); std::min(from.x, from.y) >= least_side; from = levels.back().size) {
    const Size half{ceil_div(from.x, 2), ceil_div(from.y, 2)};
    Buffer<float> values(device, half.count());
    launch<halve_picture>(device, half, shape_of(from), levels.back().values, values);
    // Blurring fades a fine pattern, until it would all fall in one bin of a histogram.
    if (const Interval left = device.range(values, nullptr); left.width() > 1e-4)
      launch<stretch_contrast>(device, half, half.x, static_cast<float>(left.low),
                               static_cast<float>(1 / left.width()), values);
    levels.push_back({half, std::move(values)});
  }
  device.finish();
}

int Pyramid::level_within(double pixels) const {
  int level = 0;
  while (level + 1 < std::ssize(levels) && static_cast<double>(levels[level].size.count()) > pixels) ++level;
  return level;
}

std::shared_ptr<const PicturePair> PicturePair::open(Device& device, const RegistrationSettings& settings) {
  struct Source {
    const Device* device;
    PhantomSettings phantom;
    bool ignore_frame;
    std::vector<std::string> files;
    bool operator==(const Source&) const = default;
  };
  Source source{&device, settings, settings.ignore_frame};
  for (const bool is_fixed : {true, false}) {
    const std::string& path = (is_fixed ? settings.fixed : settings.moving).path;
    source.files.push_back(path);
    if (!path.empty())
      source.files.push_back(
          file_stamp(with_error_key(is_fixed ? "fixed" : "moving", [&] { return regular_file(path); })));
  }
  static std::mutex mutex;
  static std::vector<std::pair<Source, std::weak_ptr<const PicturePair>>> in_use;
  {
    const std::scoped_lock lock(mutex);
    std::erase_if(in_use, [](const auto& each) { return each.second.expired(); });
    for (const auto& [known, pair] : in_use) {
      if (auto shared = known == source ? pair.lock() : nullptr) return shared;
    }
  }
  auto pair = std::make_shared<const PicturePair>(make_pair(device, settings));
  const std::scoped_lock lock(mutex);
  in_use.emplace_back(source, pair);
  return pair;
}

Point PicturePair::shift_of(const Affine& affine) const {
  const Point centre = affine(centre_of(fixed.size()));
  return {centre.x - centre_of(moving.size()).x, centre.y - centre_of(moving.size()).y};
}

Affine PicturePair::with_shift(const Affine& affine, Point shift) const {
  const Point centre = centre_of(moving.size());
  return affine.taking(centre_of(fixed.size()), {centre.x + shift.x, centre.y + shift.y});
}

}  // namespace warpglass::registration
