// Builds each map from a few anchor colours, interpolated in the Oklab space so that lightness changes
// evenly.
#include "render/colour_map.h"

#include <algorithm>
#include <cmath>
#include <glm/gtc/color_space.hpp>
#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>
#include <span>
#include <stdexcept>

namespace warpglass {
namespace {

// The two matrices of Björn Ottosson's Oklab, written row by row and so applied from the right.
const glm::mat3 cone_responses(0.4122214708F, 0.5363325363F, 0.0514459929F,  //
                               0.2119034982F, 0.6806995451F, 0.1073969566F,  //
                               0.0883024619F, 0.2817188376F, 0.6299787005F);
const glm::mat3 opponents(0.2104542553F, 0.7936177850F, -0.0040720468F,  //
                          1.9779984951F, -2.4285922050F, 0.4505937099F,  //
                          0.0259040371F, 0.7827717662F, -0.8086757660F);

glm::vec3 to_oklab(glm::vec3 srgb) {
  return glm::pow(glm::convertSRGBToLinear(srgb) * cone_responses, glm::vec3(1.0F / 3)) * opponents;
}

glm::vec3 from_oklab(glm::vec3 oklab) {
  const glm::vec3 roots = oklab * glm::inverse(opponents);
  return glm::convertLinearToSRGB(roots * roots * roots * glm::inverse(cone_responses));
}

/// Appends `count` colours through the anchors, spaced evenly in lightness.
void add_ramp(std::vector<glm::vec3>& colours, std::span<const unsigned> anchors, int count) {
  std::vector<glm::vec3> stops;
  for (const unsigned hex : anchors)
    stops.push_back(to_oklab(glm::vec3(hex >> 16, (hex >> 8) & 255, hex & 255) / 255.0F));
  const auto position_of = [&](glm::vec3 stop) {
    return (stop.x - stops.front().x) / (stops.back().x - stops.front().x);
  };
  std::size_t next = 1;
  for (int i = 0; i < count; ++i) {
    const float position = static_cast<float>(i) / static_cast<float>(count - 1);
    while (next + 1 < stops.size() && position_of(stops[next]) < position) ++next;
    const float fraction =
        (position - position_of(stops[next - 1])) / (position_of(stops[next]) - position_of(stops[next - 1]));
    colours.push_back(from_oklab(glm::mix(stops[next - 1], stops[next], fraction)));
  }
}

ColourMap sequential(std::string name, const std::vector<unsigned>& anchors) {
  ColourMap map{std::move(name)};
  add_ramp(map.colours, anchors, 256);
  return map;
}

ColourMap diverging(std::string name, const std::vector<unsigned>& anchors) {
  ColourMap map{std::move(name), true};
  add_ramp(map.colours, std::span(anchors).first(anchors.size() / 2 + 1), 128);
  add_ramp(map.colours, std::span(anchors).subspan(anchors.size() / 2), 128);
  return map;
}

}  // namespace

const std::vector<ColourMap>& colour_maps() {
  // The first three pass through colours of the public-domain maps by Smith, van der Walt and Firing.
  static const std::vector<ColourMap> maps{
      sequential("viridis",
                 {0x440154, 0x472D7B, 0x3B528B, 0x2C728E, 0x21918C, 0x28AE80, 0x5EC962, 0xADDC30, 0xFDE725}),
      sequential("inferno",
                 {0x000004, 0x1F0C48, 0x550F6D, 0x88226A, 0xBA3655, 0xE35933, 0xF98E09, 0xF9CB35, 0xFCFFA4}),
      sequential("magma",
                 {0x000004, 0x1C1044, 0x4F127B, 0x812581, 0xB5367A, 0xE55064, 0xFB8761, 0xFEC287, 0xFCFDBF}),
      sequential("water", {0x7FE3D8, 0x2FB9CC, 0x1487BC, 0x0E569B, 0x0A2A62}),
      sequential("ice", {0x04060F, 0x16224E, 0x25509A, 0x3F8CC6, 0x8CCFE2, 0xF4FDFF}),
      sequential("land", {0x1B3A32, 0x3F6B3A, 0x8A8F4A, 0xC9B183, 0xF5F0E6}),
      sequential("grey", {0x080808, 0xFAFAFA}),
      sequential("ink", {0xFBF8F1, 0x8E97A6, 0x0B1020}),
      sequential("stars", {0x1B2A8A, 0x3D63F0, 0xB874E0, 0xFF9A5E, 0xFFD48A, 0xFFFBEA}),
      sequential("sonar", {0xFFFBE0, 0xFFD873, 0xF59B45, 0xC4606B, 0x5F4A96, 0x173A70, 0x081C3C, 0x030914}),
      diverging("balance", {0x16306B, 0x2F6FB7, 0x8DBAD9, 0xF3F1EE, 0xE6A184, 0xBC4534, 0x621120}),
      diverging("glow", {0xC8F4FF, 0x3FA2E0, 0x1D4580, 0x0A0B10, 0x7A2B1C, 0xE5792B, 0xFFEBB8})};
  return maps;
}

const ColourMap& colour_map(std::string_view name) {
  const auto found = std::ranges::find(colour_maps(), name, &ColourMap::name);
  if (found == colour_maps().end()) throw std::logic_error("no colour map " + std::string(name));
  return *found;
}

glm::vec3 ColourMap::at(double fraction) const {
  return colours[std::lround(std::clamp(fraction, 0.0, 1.0) * static_cast<double>(colours.size() - 1))];
}

float lightness(glm::vec3 srgb) { return to_oklab(srgb).x; }

double ColourScale::fraction_of(double value) const {
  return logarithmic ? std::log(value / range.low) / std::log(range.high / range.low)
                     : range.fraction_of(value);
}

}  // namespace warpglass
