// Rasters that go through GDAL: their values, their units, and where on the Earth they lie.
#include <cmath>

#include "compute/base/format.h"
#include "compute/io/terrain/terrain.h"
#include "tests/support/process.h"
#include "tests/support/rasters.h"
#include "tests/support/water.h"

namespace warpglass::test {
namespace {

bool is_near(double value, double expected, double fraction) {
  return std::abs(value - expected) <= fraction * std::abs(expected);
}

/// 400 × 380 m in UTM zone 32, whose middle meridian, 9° east, is at x = 500,000 m. On it, 45° north is at
/// y = 4,982,950.4 m.
const RasterFile in_utm{.transform = {499'895, 10, 0, 4'983'100, 0, -20}, .system = "EPSG:32632"};
constexpr double height_at_9_east_45_north = 710;

Snapshot start_on(const std::string& terrain, const Settings& more) {
  return run(*device_for(Backend::cpu), "shallow-water", Settings{"terrain=" + terrain, "end_time=0"} + more);
}

}  // namespace

TEST_CASE("A raster reads the same in every format, type and layout") {
  const Scratch scratch;
  const std::vector<std::pair<std::string, RasterFile>> files{
      {"a.tif", {.type = "Int16", .no_data = 0}},
      {"b.tif", {.type = "UInt32", .options = {"COMPRESS=LZW", "BIGTIFF=YES"}, .no_data = 0}},
      {"c.tif",
       {.type = "Float64",
        .options = {"COMPRESS=DEFLATE", "TILED=YES", "BLOCKXSIZE=16", "BLOCKYSIZE=16"},
        .no_data = 0}},
      {"masked.tif", {.masks_first_cell = true}},
      {"world.tif", {.options = {"PROFILE=BASELINE", "TFW=YES"}, .no_data = 0}},
      {"centimetres.tif",
       {.unit = "cm", .no_data = 0, .value = [](int column, int row) { return 1e4 * row + 100 * column; }}},
      {"scaled.tif",
       {.type = "Int16",
        .scale = 0.25,
        .offset = 1000,
        .no_data = -4000,
        .value = [](int column, int row) { return 400.0 * row + 4 * column - 4000; }}},
      {"void.tif",
       {.type = "Int16",
        .value = [](int column, int row) { return column + row > 0 ? 100.0 * row + column : -32'768; }}},
      {"south-first.tif",
       {.transform = {500, 10, 0, 520, 0, 20},
        .no_data = 0,
        .value = [](int column, int row) { return 100.0 * (18 - row) + column; }}},
      {"d.nc", {.driver = "netCDF", .system = "EPSG:27700", .no_data = 0}},
      {"e.img", {.driver = "HFA", .no_data = 0}},
      {"f.bil", {.driver = "EHdr", .no_data = 0}}};
  for (const auto& [name, file] : files) {
    INFO(name);
    const Terrain terrain = read_terrain(file.write(scratch.path(name)));
    REQUIRE(terrain.cells == Size{40, 19});
    CHECK(terrain.extent == Rectangle{{500, 900}, {520, 900}});
    CHECK(terrain.heights.front() == 1800);
    CHECK(terrain.heights[40 + 33] == 1733);
    CHECK(terrain.heights.back() == 39);
    CHECK(std::isnan(terrain.heights[18 * 40]));
  }
  const std::string cut = scratch.write("cut.tif", bytes_of(scratch.path("a.tif")).substr(0, 900));
  CHECK_MENTIONS(refusal([&] { read_terrain(cut); }), "cut.tif: it is damaged or cut short");
}

TEST_CASE("Feet, degrees and Mercator's metres all become metres on the ground") {
  const Scratch scratch;
  const auto read = [&](const RasterFile& file, const TerrainOptions& options = {}) {
    return read_terrain(file.write(scratch.path("land.tif")), options);
  };
  RasterFile in_feet{.transform = {6e6, 10, 0, 2e6, 0, -20}, .system = "EPSG:2227"};
  CHECK_MENTIONS(refusal([&] { read(in_feet); }), "set terrain_height_unit to ft or m");
  CHECK(read(in_feet, {.height_unit = "m"}).heights.front() == 1800);
  in_feet.system = "EPSG:2227+6360";
  const Terrain feet = read(in_feet);
  CHECK(is_near(feet.extent.x.width(), 400 * 1200.0 / 3937, 1e-9));
  CHECK(is_near(feet.heights.front(), 1800 * 1200.0 / 3937, 1e-9));
  CHECK_MENTIONS(feet.report.text, "Its heights are in US survey feet");
  // The program runs with no environment activated.
  const Result bare = warpglass(
      {"compute",
       RasterFile{.driver = "netCDF", .transform = in_feet.transform, .system = "EPSG:2227", .unit = "ft"}
           .write(scratch.path("a.nc")),
       "--until", "0", "--out", scratch.path("out")},
      {"-u", "PROJ_DATA", "-u", "GDAL_DATA", "-u", "GDAL_DRIVER_PATH"});
  CHECK_MENTIONS(bare.err, "Its x and y are in US survey feet");
  CHECK_MENTIONS(
      warpglass({"compute", scratch.path("land.tif"), "--until", "0", "--out", scratch.path("out")},
                {"-u", "PROJ_DATA"})
          .err,
      "Its heights are in US survey feet");
  CHECK(read({.transform = in_utm.transform, .system = "EPSG:32630+5715"}).heights.front() == -1800);
  CHECK_MENTIONS(refusal([&] { read({.unit = "cubit"}); }), "'cubit'");

  for (const std::string system : {"EPSG:4326", ""}) {
    const Terrain north = read({.transform = {10, 1e-3, 0, 60.0095, 0, -1e-3}, .system = system});
    CHECK(std::abs(north.extent.x.width() / 40 - 55.80) < 0.01);
    CHECK(std::abs(north.extent.y.width() / 19 - 111.41) < 0.01);
    CHECK_MENTIONS(north.report.text, "in degrees");
  }
  // At 60° north, a step along the parallel is half as long as on the equator.
  const Terrain web = read({.transform = {1e6, 10, 0, 8'399'928, 0, -20}, .system = "EPSG:3857"});
  CHECK(is_near(web.extent.x.width(), 200, 0.005));
  CHECK(is_near(web.extent.y.width(), 190, 0.005));
}

TEST_CASE("A NetCDF file is placed by its own axes, or refused if they are uneven or transposed") {
  require_gdal();
  const Scratch scratch;
  const auto read = [&](const NetcdfAxis& rows, const NetcdfAxis& columns,
                        const std::string& variable = "z") {
    return read_terrain(write_netcdf(scratch.path("land.nc"), variable, rows, columns));
  };
  const NetcdfAxis x{"x", {105, 115, 125}};
  const Terrain rising = read({"y", {205, 215}}, x);
  CHECK(rising.extent == Rectangle{{100, 130}, {200, 220}});
  CHECK(rising.heights == std::vector<double>{1, 2, 3, 4, 5, 6});
  CHECK(read({"y", {215, 205}}, x, "depth").heights == std::vector<double>{-4, -5, -6, -1, -2, -3});
  CHECK_MENTIONS(refusal([&] { read(x, {"y", {205, 215}}); }), "transpose it");
  CHECK_MENTIONS(refusal([&] { read({"lat", {60, 60.1, 60.5}}, {"lon", {5, 5.1}}); }),
                 "'lat' is not evenly spaced");
}

TEST_CASE("An SRTM tile lies where its name says, and its voids have no data") {
  require_gdal();
  const Scratch scratch;
  std::string bytes;
  for (int i = 0; i < 1201 * 1201; ++i) bytes += {i == 0 ? '\x80' : '\x01', i == 0 ? '\0' : '\x2C'};
  const Terrain tile = read_terrain(scratch.write("S01W079.hgt", bytes));
  REQUIRE(tile.cells == Size{1201, 1201});
  CHECK(tile.heights.front() == 300);
  CHECK(std::isnan(tile.heights[1200 * 1201]));
  CHECK(is_near(tile.georeference->at({0.5, 0.5}).x, -78.5, 1e-9));
  CHECK(is_near(tile.extent.x.width(), 111'408, 1e-3));
}

TEST_CASE("Results go out as GeoTIFF on the terrain's own grid, even a rotated one") {
  const Scratch scratch;
  for (const RasterFile& file :
       {in_utm, RasterFile{.transform = {500'000, 8, 12, 4'983'100, 6, -16}, .system = "EPSG:32632"},
        RasterFile{.transform = {10, 0x1p-10, 0, 60, 0, -0x1p-10}, .system = "EPSG:4326"},
        RasterFile{.transform = {1e6, 10, 0, 8e6, 0, -20}, .system = "EPSG:3857"}}) {
    const std::string land = file.write(scratch.path("land.tif"));
    const Result result = warpglass({"compute", "shallow-water", "--set", "terrain=" + land, "--backend",
                                     "cpu", "--until", "0", "--out", scratch.path("out")});
    REQUIRE(result.status == 0);
    CHECK_MENTIONS(result.err, "terrain: land.tif: 40 × 19 cells");
    const SavedRaster bed = read_raster(scratch.path("out/bed.tif"));
    CHECK("EPSG:" + bed.system_code == file.system);
    for (std::size_t i = 0; i < 6; ++i) CHECK(is_near(bed.transform.at(i), file.transform.at(i), 1e-12));
    CHECK(largest_difference(bed.values, read_raster(land).values) < 1e-3);
  }
}

TEST_CASE("Gauges, sources and grids may be in longitude and latitude") {
  const Scratch scratch;
  const std::string land = in_utm.write(scratch.path("land.tif"));
  for (const std::string& gauges :
       {std::string("[[9, 45]]"), std::string("[[500000, 4982950]]"),
        scratch.write("gauges.csv", "Station,Latitude,Longitude\nBridge,45,9\n")}) {
    INFO(gauges);
    CHECK(start_on(land, {"gauges=" + gauges}).table("gauges")->column("gauge_1").front() ==
          height_at_9_east_45_north);
  }
  CHECK_MENTIONS(refusal([&] { start_on(land, {"gauges=[[45, 9]]"}); }), "write the longitude first");
  CHECK_MENTIONS(refusal([&] { start_on(land, {"gauges=[[9.1, 45]]"}); }), "is outside the grid");

  const auto flood_from = [&](const std::string& position) {
    return values_of(start_on(land, {"sources=[[" + position + ", 1, 5]]", "end_time=1"}), "depth");
  };
  CHECK(max_abs(flood_from("9, 45")) > 0.01);
  CHECK(flood_from("9, 45") == flood_from("500000, 4982950.4"));

  // 1 to the west of 9° east, and 2 to its east.
  const std::string cover = RasterFile{
      .transform = {8.98, 1e-3, 0, 45.01, 0, -1e-3},
      .system = "EPSG:4326",
      .value = [](int column, int /*row*/) {
        return column < 20 ? 1 : 2;
      }}.write(scratch.path("cover.tif"));
  const std::vector<float> depth =
      values_of(start_on(land, {"grids.cover=" + cover, "surface=bed + cover"}), "depth");
  CHECK((depth[0] == 1 && depth[9] == 1 && depth[11] == 2 && depth.back() == 2));
}

TEST_CASE("No raster makes GDAL open another file") {
  const Scratch scratch;
  const std::string real = RasterFile{}.write(scratch.path("real.tif"));
  const std::string pointer = scratch.write(
      "land.tif",
      formatted("<VRTDataset rasterXSize=\"40\" rasterYSize=\"19\"><VRTRasterBand dataType=\"Float32\" "
                "band=\"1\"><SimpleSource><SourceFilename>{}</SourceFilename></SimpleSource>"
                "</VRTRasterBand></VRTDataset>",
                real));
  CHECK_MENTIONS(refusal([&] { read_terrain(pointer); }), "it is a VRT");
  REQUIRE(Process({"gzip", real}).wait() == 0);
  CHECK_MENTIONS(refusal([&] { read_terrain("/vsigzip/" + real + ".gz"); }), "No such file");
  CHECK_MENTIONS(refusal([&] { read_terrain(real + ".gz"); }), "unpack it first");
}

}  // namespace warpglass::test
