// Reads a mask, makes the built-in kinds of damage, and draws strokes.
#include "compute/simulations/imaging/inpaint/mask.h"

#include <numbers>

#include "compute/base/format.h"
#include "compute/device/launch.h"
#include "compute/device/random_kernels.h"
#include "compute/io/pictures.h"
#include "compute/simulations/imaging/inpaint/pixel_kernels.h"

namespace warpglass::inpaint {
namespace {

/// The capitals as paths of a pen. Each pair of digits is a point of a box 4 wide and 6 high, counted from
/// its top left, and a space lifts the pen.
constexpr auto capitals = std::to_array<std::string_view>({"062046 1434",
                                                           "030030414233030636454433",
                                                           "4130100105163645",
                                                           "00062644422000",
                                                           "40000646 0333",
                                                           "400006 0333",
                                                           "41301001051636454323",
                                                           "0006 4046 0343",
                                                           "1030 2026 1636",
                                                           "4045361605",
                                                           "0006 4004 1346",
                                                           "000646",
                                                           "0600234046",
                                                           "06004640",
                                                           "103041453616050110",
                                                           "06003041423303",
                                                           "103041453616050110 2446",
                                                           "06003041423303 2346",
                                                           "413010010213334445361605",
                                                           "0040 2026",
                                                           "000516364540",
                                                           "002640",
                                                           "0016233640",
                                                           "0046 4006",
                                                           "002340 2326",
                                                           "00400646"});

std::vector<BrushStroke> lettering(Size size, const std::string& text, double fraction) {
  constexpr Size letter_box{6, 10};
  constexpr int lines = 12;
  const double unit = std::sqrt(static_cast<double>(size.count())) * 0.75 / (lines * letter_box.y);
  std::vector<BrushStroke> strokes;
  std::size_t next = 0;
  for (int top = 2; top * unit < size.y && strokes.size() < max_strokes; top += letter_box.y) {
    for (int left = 1; left * unit < size.x && strokes.size() < max_strokes; left += letter_box.x) {
      const int letter = std::toupper(static_cast<unsigned char>(text[next++ % (text.size() + 1)]));
      const std::string_view path = letter >= 'A' && letter <= 'Z' ? capitals.at(letter - 'A') : "";
      const auto point_at = [&](std::size_t i) {
        return Point{unit * (left + path[i] - '0'), unit * (top + path[i + 1] - '0')};
      };
      for (std::size_t i = 0; i + 3 < path.size(); i += path[i + 2] == ' ' ? 3 : 2) {
        // A letter's path is about 12 units long on average, spaces included.
        if (path[i + 2] != ' ')
          strokes.push_back(
              {point_at(i), point_at(i + 2), unit * fraction * letter_box.x * letter_box.y / 24});
      }
    }
  }
  return strokes;
}

/// A scene's damage is the same in every run.
double uniform(std::size_t counter, unsigned stream) {
  return unit_random(random_bits(1, static_cast<unsigned>(counter), stream));
}

std::vector<BrushStroke> scratches(Size size, double fraction) {
  constexpr int pieces = 16;
  const double piece = std::sqrt(static_cast<double>(size.count())) / 30;
  const double radius = std::max(piece / 8, 0.6);
  std::vector<BrushStroke> strokes;
  while (static_cast<double>(strokes.size()) * 2 * radius * piece <
         -std::log(1 - fraction) * static_cast<double>(size.count())) {
    Point at{size.x * uniform(strokes.size(), 0), size.y * uniform(strokes.size(), 1)};
    double angle = 2 * std::numbers::pi * uniform(strokes.size(), 2);
    const double bend = 0.2 * uniform(strokes.size(), 3) - 0.1;
    for (int i = 0; i < pieces; ++i, angle += bend) {
      const Point next{at.x + piece * std::cos(angle), at.y + piece * std::sin(angle)};
      strokes.push_back({std::exchange(at, next), next, radius});
    }
  }
  return strokes;
}

std::vector<BrushStroke> damage_strokes(Size size, const InpaintSettings& settings) {
  if (settings.damage == Damage::writing) return lettering(size, settings.writing, settings.damage_fraction);
  if (settings.damage == Damage::scratches) return scratches(size, settings.damage_fraction);
  if (settings.damage != Damage::hole) return {};
  const Point centre{0.5 * size.x, 0.4 * size.y};
  return {{centre, centre,
           std::sqrt(settings.damage_fraction * static_cast<double>(size.count()) / std::numbers::pi)}};
}

void draw_strokes(GridLevel level, std::span<const BrushStroke> strokes, Buffer<float>& mask) {
  for (const auto& [from, to, signed_radius] : strokes) {
    const double radius = std::abs(signed_radius);
    const auto within = [radius](double a, double b, int count) {
      const auto first = static_cast<int>(std::clamp<double>(std::min(a, b) - radius, 0, count));
      return std::pair(first,
                       static_cast<int>(std::clamp<double>(std::max(a, b) + radius + 1, 0, count)) - first);
    };
    const auto [first_x, columns] = within(from.x, to.x, level.columns);
    const auto [first_y, rows] = within(from.y, to.y, level.rows);
    const MaskStroke stroke{static_cast<float>(from.x),
                            static_cast<float>(from.y),
                            static_cast<float>(to.x),
                            static_cast<float>(to.y),
                            static_cast<float>(radius),
                            signed_radius > 0 ? 1.0F : 0.0F,
                            first_x,
                            first_y};
    launch<draw_mask_stroke>(mask.device(), {columns, rows}, level, stroke, mask);
  }
}

/// A pixel is unknown if any of its colours is over half as bright as the brightest. So a mask of 0 and 1
/// serves, as does one that was saved as a JPEG, or painted in colours or on a transparent layer.
std::vector<bool> read_mask(const std::string& path, Size size) {
  const PixelArray picture = read_pixels(path);
  if (picture.size != size) {
    throw InputError(formatted("{} has {} × {} pixels, but the picture has {} × {}", path, picture.size.x,
                               picture.size.y, size.x, size.y));
  }
  std::vector<float> levels(size.count());
  bool is_see_through = false;
  for (std::size_t i = 0; i < levels.size(); ++i) {
    const std::span pixel = std::span(picture.samples).subspan(i * picture.channels, picture.channels);
    const int opacity = picture.has_opacity() ? pixel.back() : picture.white();
    is_see_through = is_see_through || opacity < picture.white();
    levels[i] = static_cast<float>(std::ranges::max(pixel.first(picture.colour_channels()))) *
                static_cast<float>(opacity);
  }
  const float brightest = std::ranges::max(levels);
  if (brightest == 0 && is_see_through)
    throw InputError(
        path +
        " is only black and transparent, and either could mean unknown. Paint the unknown pixels white");
  std::vector<bool> is_unknown(levels.size());
  for (std::size_t i = 0; i < levels.size(); ++i) is_unknown[i] = levels[i] > brightest / 2;
  return is_unknown;
}

}  // namespace

Buffer<float> base_mask(Device& device, GridLevel level, const InpaintSettings& settings,
                        std::vector<InputReport>& reports) {
  const Size size{level.columns, level.rows};
  std::vector<bool> is_unknown(size.count());
  if (const std::string& path = settings.mask.path; !path.empty()) {
    is_unknown = with_error_key("mask", [&] { return read_mask(path, size); });
    reports.push_back(
        {"mask", formatted("{} marks {} pixels as unknown.", std::filesystem::path(path).filename().string(),
                           std::ranges::count(is_unknown, true))});
  }
  std::vector<float> plane(level_index(level, 1, SEGMENT_LENGTH, 0));
  auto pixel = is_unknown.begin();
  for (int y = 0; y < size.y; ++y) {
    for (int x = 0; x < size.x; ++x, ++pixel) {
      const bool is_lost = settings.damage == Damage::scatter &&
                           uniform(pixel - is_unknown.begin(), 0) < settings.damage_fraction;
      plane[level_index(level, 0, x, y)] = is_lost || *pixel ? 1 : 0;
    }
  }
  Buffer<float> mask(device, plane);
  draw_strokes(level, damage_strokes(size, settings), mask);
  return mask;
}

Buffer<float> painted_mask(const Buffer<float>& base, GridLevel level, int widen,
                           std::span<const BrushStroke> strokes) {
  Buffer<float> mask(base.device(), base.size());
  mask.copy_from(base);
  Buffer<float> wider(base.device(), widen > 0 ? base.size() : 0);
  if (widen > 0) wider.zero();
  for (int ring = 0; ring < widen; ++ring) {
    launch<widen_mask>(base.device(), {level.columns, level.rows}, level, mask, wider);
    std::swap(mask, wider);
  }
  draw_strokes(level, strokes, mask);
  base.device().finish();
  return mask;
}

}  // namespace warpglass::inpaint
