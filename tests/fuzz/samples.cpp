// Good inputs for each reader, which the fuzzers start from and damage.
#include <turbojpeg.h>

#include <fstream>

#include "app/scene/library.h"
#include "app/scene/toml/scene_file.h"
#include "render/gl/png.h"
#include "tests/fuzz/readers.h"

namespace warpglass::fuzz {
namespace {

using Path = std::filesystem::path;
using Samples = std::vector<std::string>;

const std::string busy_scene = R"toml(format = 1
base = "shallow-water/dam-break"
title = "Flood"
[constants]
lift = { value = 1, min = 0, max = 2, label = "Lift", unit = "m" }
[formulas]
hill = "lift * exp(-x^2)"
[parameters]
cells = [40, 20]
gauges = [[1, "2 * lift"]]
[window.cpu]
cells = [20, 10]
[view.fields.speed]
range = [0, 3]
[[view.panes]]
plot = "gauges"
[compare.a]
theta = 2
[measure]
probes = [[1, 2]]
[inspect]
overlay = "blocks"
[sweep]
vary = ["manning=0.01:0.1:3:log", "scheme=minmod,lax-friedrichs"]
[render]
size = [640, 360]
[timeline]
captions = [[1, 2, "Look"]]
clicks = [[2, "drop", 10, 10, 5]]
resets = [3]
[timeline.tracks]
position = [[0, 0], [4, 9]]
view.zoom = [[0, 1], [2, 3, "in"]]
view.field = [[0, "depth"], [1, "speed"]]
)toml";

std::string png_of(const Path& folder, const std::string& text) {
  write_png(folder / "sample.png", {{2, 2}, {0, 0, 0, 9, 9, 9, 70, 70, 70, 255, 255, 255}}, text);
  std::ifstream file(folder / "sample.png", std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

/// A GeoTIFF of two by two bytes in one strip, with a tie point and a scale.
std::string tiny_tiff() {
  std::string bytes("II*\0\x54\0\0\0\1\2\3\4", 12);
  const auto append = [&bytes](auto value) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  };
  for (const double value : {30.0, 30.0, 0.0, 0.0, 0.0, 0.0, 500.0, 900.0, 0.0}) append(value);
  constexpr std::array<std::array<std::uint32_t, 4>, 10> tags{{{256, 4, 1, 2},
                                                               {257, 4, 1, 2},
                                                               {258, 3, 1, 8},
                                                               {259, 3, 1, 1},
                                                               {262, 3, 1, 1},
                                                               {273, 4, 1, 8},
                                                               {278, 4, 1, 2},
                                                               {279, 4, 1, 4},
                                                               {33550, 12, 3, 12},
                                                               {33922, 12, 6, 36}}};
  append(static_cast<std::uint16_t>(tags.size()));
  for (const auto& [tag, type, count, value] : tags) append(std::array{tag | type << 16U, count, value});
  append(std::uint32_t{0});
  return bytes;
}

}  // namespace

Samples formula_samples(const Path& /*folder*/) {
  return {"x < k && !(y >= 1e-3) ? -ring^2 : 2**-y / .5",
          "max(sin(pi * x), atan2(y, e), floor(abs(x)) == 0 || x != y)", "sqrt(log(1 + exp(x)))"};
}

Samples scene_samples(const Path& /*folder*/) {
  Samples samples{busy_scene};
  const SimulationType* last = nullptr;
  for (const Scene& scene : built_in_scenes()) {
    if (std::exchange(last, scene.type) != scene.type) samples.push_back(scene_text(scene));
  }
  return samples;
}

Samples lecture_samples(const Path& /*folder*/) {
  return {R"(format = 1
lecture = "Talk"
theme = "dark"
[[steps]]
title = "One"
scene = "heat/spreading-spot"
controls = ["cfl", "view.zoom"]
[[steps]]
set = { cfl = 0.5, view.field = "temperature", "view.panes" = 2 }
restart = true
seconds = 2
[[steps]]
text = "- **One** `a`\n\n| a |\n|---|\n| 1 |" # Aside
question = "Why?"
choices = ["a", 2]
answer = "B. So."
[[steps]]
pdf = "a.pdf"
page = 2
[[steps]]
notes = "Ask first."
scene_text = 'simulation = "wave"'
[[steps]]
scene = "coalescing/stride"
set.reveal = true
)"};
}

Samples table_samples(const Path& /*folder*/) {
  return {"time,level\n0,1.5\n1,2e-1\n",
          "A title\r\n\r\nLevel (cm);\"t [min]\";sigma\r\n1,5;0;0,1\r\n−2;1D1;3\r\n",
          "# t   level\n 0  1\n 2\t3 # note\n",
          ",t,level\n0,1,2\n",
          "date time level_ft\n13/01/2025 23:30 1.5\n14/01/2025 00:00:05 -999\n",
          "\\a = b\n| time| level|\n| char|double|\n|    h|    cm|\n   1.5      2\n"};
}

Samples catalogue_samples(const Path& /*folder*/) {
  return {"name,ra,dec\na,10.5,-3\nb,359,89\n",
          "RAJ2000;DEJ2000\nh:m:s;d:m:s\n---;---\n12:30:00.5;-00:10:20\n", "01 02 03 +04 05 06\n",
          "ra dec z weight e1 e2 dist\n1 2 0.3 1.5 0.1 -0.2 800\n3 4 0.1 0 0 0.5 300\n",
          "# - {name: ra, unit: rad, datatype: float64}\nra dec\n1 0.5\n"};
}

Samples terrain_samples(const Path& folder) {
  return {"ncols 3\nnrows 2\nxllcorner 10\nyllcenter 5\ncellsize 2\nNODATA_value -9999\n1 2 3\n4 -9999 6\n",
          "lon,lat,depth (m)\n1,50,3\n1.1,50,4\n1,50.1,5\n1.1,50.1,\n", png_of(folder, ""), tiny_tiff()};
}

Samples array_samples(const Path& /*folder*/) {
  const auto array = [](const std::string& dictionary) {
    return std::string("\x93NUMPY\x01\x00\x76\x00", 10) + dictionary +
           std::string(118 - dictionary.size(), ' ') + std::string(200, '?');
  };
  return {array("{'descr': '<f8', 'fortran_order': False, 'shape': (5, 5), }"),
          array("{'descr': '>i2', 'fortran_order': True, 'shape': (4, 25), }")};
}

Samples picture_samples(const Path& folder) {
  Samples samples{png_of(folder, "Some text")};
  const std::string turned(
      "\xFF\xE1\0\x1E"
      "Exif\0\0MM\0*\0\0\0\x08\0\1\x01\x12\0\3\0\0\0\1\0\6\0\0",
      32);
  std::array<unsigned char, std::size_t{4} * 12 * 9> pixels{};
  for (std::size_t i = 0; i < pixels.size(); ++i) pixels.at(i) = i * i % 251;
  for (const int format : {TJPF_GRAY, TJPF_RGB, TJPF_CMYK}) {
    const std::unique_ptr<void, void (*)(tjhandle)> encoder(tj3Init(TJINIT_COMPRESS), tj3Destroy);
    tj3Set(encoder.get(), TJPARAM_QUALITY, 80);
    tj3Set(encoder.get(), TJPARAM_SUBSAMP, format == TJPF_GRAY ? TJSAMP_GRAY : TJSAMP_420);
    tj3Set(encoder.get(), TJPARAM_PROGRESSIVE, format == TJPF_RGB ? 1 : 0);
    unsigned char* data = nullptr;
    std::size_t length = 0;
    tj3Compress8(encoder.get(), pixels.data(), 12, 0, 9, format, &data, &length);
    samples.emplace_back(data, data + length).insert(2, turned);
    tj3Free(data);
  }
  return samples;
}

Samples embedded_samples(const Path& folder) {
  const std::string small = "format = 1\nsimulation = \"heat\"\ntitle = \"a=b;c#d\\\\e\"\n";
  return {small, png_of(folder, small), png_of(folder, "")};
}

Samples results_samples(const Path& /*folder*/) {
  return {
      R"([{"name": "lessons/a", "device": "G", "size": "1", "seconds": 1e-3, "rate": 5, "multiprocessors": 4, "finding": 2},
{"name": "euler"}])"};
}

}  // namespace warpglass::fuzz
