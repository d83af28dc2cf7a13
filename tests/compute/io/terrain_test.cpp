// Terrain from text grids, tables and pictures, and how it is resampled.
#include "compute/io/terrain/terrain.h"
#include "compute/base/format.h"

#include <png.h>

#include <cmath>

#include "app/scene/library.h"
#include "tests/support/rasters.h"

namespace warpglass::test {
namespace {

Terrain terrain_in(const std::string& text, const TerrainOptions& options = {}) {
  return read_terrain(Scratch().write("land.asc", text), options);
}

const std::string header = "ncols 3\nnrows 2\nxllcorner 100\nyllcorner 200\ncellsize 10\n";

std::string write_png(const Scratch& scratch, std::uint32_t format, const std::vector<std::uint8_t>& pixels) {
  require_gdal();
  png_image image{.version = PNG_IMAGE_VERSION, .width = 2, .height = 2, .format = format};
  REQUIRE(png_image_write_to_file(&image, scratch.path("land.png").c_str(), 0, pixels.data(), 0, nullptr) !=
          0);
  return scratch.path("land.png");
}

}  // namespace

TEST_CASE("ESRI ASCII terrain has north up, in all its spellings") {
  for (const std::string& text : {header + "1 2 3\n4 5 6.5\n", header + "1 2\n3 4\n\n5 6,5",
                                  std::string("3 ncols\n2 nrows\n100 xllcorner\n200 yllcorner\n10 "
                                              "cellsize\n-9999 nodata_value\n1 2 3\n4 5 6.5\n"),
                                  std::string("NROWS 2\r\nNCOLS 3\r\nXLLCENTER 105\r\nYLLCENTER 205\r\nDX "
                                              "10\r\nDY 10\r\n1\t2\t3\r\n4\t5\t6.5\r\n")}) {
    const Terrain terrain = terrain_in(text);
    CHECK(terrain.cells == Size{3, 2});
    CHECK(terrain.extent == Rectangle{{100, 130}, {200, 220}});
    CHECK(terrain.heights == std::vector<double>{4, 5, 6.5, 1, 2, 3});
  }
  const Terrain holed =
      terrain_in(header + "NODATA_value -3.4028234663852886e+38\n1 2 -3.402823e+38\n4 5 6\n");
  CHECK(std::isnan(holed.heights[5]));
  const std::vector<double> finer = holed.resampled({6, 4});
  CHECK(finer[1] == 4.25);
  CHECK(std::ranges::count_if(finer, [](double height) { return std::isnan(height); }) == 4);
}

TEST_CASE("A refined plane is a plane up to its edges, and a refined ridge has no terraces") {
  const auto largest_error = [](const auto& land) {
    constexpr int side = 9;
    constexpr int refine = 8;
    Terrain terrain{.cells = {side, side}};
    for (int y = 0; y < side; ++y) {
      for (int x = 0; x < side; ++x) terrain.heights.push_back(land(x + 0.5, y + 0.5));
    }
    const std::vector<double> finer = terrain.resampled({side * refine, side * refine});
    double largest = 0;
    for (int y = 0; y < side * refine; ++y) {
      for (int x = 0; x < side * refine; ++x) {
        const double exact = land((x + 0.5) / refine, (y + 0.5) / refine);
        largest = std::max(largest, std::abs(finer[y * side * refine + x] - exact));
      }
    }
    return largest;
  };
  CHECK(largest_error([](double x, double y) { return 3 * x - 2 * y; }) < 1e-12);
  // Its crest moves by up to half a new cell.
  CHECK(largest_error([](double x, double /*y*/) { return -std::abs(x - 4.5); }) <= 1.0 / 16);
  CHECK(largest_error([](double x, double y) { return 0.5 * x - std::abs(y - 4.5); }) <= 1.5 / 16);
}

TEST_CASE("Bad terrain is refused with its cause") {
  const auto complaint = [](const std::string& text) { return refusal([&] { terrain_in(text); }); };
  CHECK_MENTIONS(complaint(header + "1 2 3\n4\n"), "found 4 values, but expected 6");
  CHECK_MENTIONS(complaint(header + "1 2 3\n4 x 6\n"), "land.asc:7: 'x' is not a number");
  CHECK_MENTIONS(complaint("ncols 3\nnrow 2\n"), "did you mean 'nrows'?");
  CHECK_MENTIONS(complaint("nrows 2\n1 2 3\n"), "the header has no ncols");
}

TEST_CASE("A table of x, y and z is a grid, in any order and with any separator") {
  for (const char* text :
       {"105 215 1\n115 215 2\n125 215 3\n105 205 4\n115 205 5\n125 205 6.5\n",
        "\xEF\xBB\xBFSurvey of "
        "2020\r\n\r\nHeight;Northing;Easting\r\n6,5;205;125\r\n1;215;105\r\n5;205;115\r\n"
        "3;215;125\r\n4;205;105\r\n2;215;115\r\n2;215;115\r\n",
        "x,y,z (cm)\n105,205,400\n105,215,100\n115,205,500\n115,215,200\n125,205,650\n125,215,300"}) {
    const Terrain terrain = terrain_in(text);
    CHECK(terrain.extent == Rectangle{{100, 130}, {200, 220}});
    CHECK(terrain.heights == std::vector<double>{4, 5, 6.5, 1, 2, 3});
  }
  const Terrain holed = terrain_in("0 0 1\n0.33 0 -9999\n0.67 0 nan\n1.33 0 2\n0 1 3\n");
  CHECK(holed.cells == Size{5, 2});
  CHECK(std::ranges::count_if(holed.heights, [](double height) { return std::isnan(height); }) == 7);
  CHECK(std::abs(terrain_in("lat,lon,z\n60,10,1\n60,10.001,2\n60.001,10,3\n").extent.x.width() - 111.6) <
        0.1);
  CHECK(terrain_in("lon,lat,water_depth_m\n179.99,0,5\n-180,0,6\n-179.99,0,7\n", {.columns = "1, 2, 3"})
            .heights == std::vector<double>{-5, -6, -7});
  CHECK(terrain_in("0 0 5\n1 0 7\n", {.depths = true}).heights == std::vector<double>{-5, -7});

  const auto complaint = [](const std::string& text) { return refusal([&] { terrain_in(text); }); };
  CHECK_MENTIONS(complaint("0 0 1\n1 0 1\n2.4 0 1\n3 0 1\n4 0 1\n"),
                 "land.asc:3: the points are not on a regular grid");
  CHECK_MENTIONS(complaint("0 0 1\n1 0 1\n0 0 2\n"), "land.asc:3: (0, 0) already has the height 1");
}

TEST_CASE("A grey PNG spans a range of heights, and a transparent pixel has no data") {
  const Scratch scratch;
  const Terrain terrain = read_terrain(write_png(scratch, PNG_FORMAT_GRAY, {0, 51, 102, 255}),
                                       {.grey_heights = {-10, 40}, .cell_metres = 5});
  CHECK(terrain.heights == std::vector<double>{10, 40, -10, 0});
  CHECK(terrain.extent == Rectangle{{0, 10}, {0, 10}});
  const Terrain holed = read_terrain(write_png(scratch, PNG_FORMAT_GA, {7, 255, 8, 255, 9, 255, 1, 0}));
  CHECK(holed.heights[0] == 9);
  CHECK(std::isnan(holed.heights[1]));
  const std::string coloured = write_png(scratch, PNG_FORMAT_RGB, {1, 2, 3, 4, 5, 6, 7, 8, 9, 1, 2, 3});
  CHECK_MENTIONS(refusal([&] { read_terrain(coloured); }), "it is in colour");
  CHECK_MENTIONS(refusal([&] { read_terrain(scratch.write("cut.png", bytes_of(coloured).substr(0, 40))); }),
                 "damaged");
}

TEST_CASE("A huge raster is averaged down, with a note, and another format gets the line that converts it") {
  const Scratch scratch;
  const std::string file = RasterFile{}.write(scratch.path("land.tif"));
  const Terrain reduced = read_terrain(file, {.max_cells = 190});
  CHECK(reduced.cells == Size{20, 9});
  CHECK(reduced.extent == read_terrain(file).extent);
  CHECK(reduced.heights.back() == 50 + 38.5);
  const Snapshot start =
      run(*device_for(Backend::cpu), "shallow-water", {"terrain=" + file, "terrain_cells=190", "end_time=0"});
  CHECK_MENTIONS(start.notes.at(0), "40 × 19 cells were averaged down to 20 × 9");

  for (const std::string& bytes : {std::string("GRIB\0\0\0\2", 8), std::string("north: 7\nsouth: 5\n")}) {
    const std::string other = scratch.write("it's.nc", bytes);
    CHECK_MENTIONS(refusal([&] { read_terrain(other); }),
                   formatted(R"(gdal_translate '{}'\''s.nc' terrain.tif)", scratch.path("it")));
  }
}

TEST_CASE("A terrain file opens as a scene") {
  const Scratch scratch;
  for (const std::string& file :
       {RasterFile{}.write(scratch.path("land.tif")), write_png(scratch, PNG_FORMAT_GRAY, {0, 51, 102, 255}),
        scratch.write("a \"b\".ASC", header + "1 2 3\n4 5 6\n")}) {
    const Scene scene = load_scene(file);
    CHECK(scene.get("terrain") == Value(file));
    CHECK(scalar_of(run(*device_for(Backend::cpu), file, {"end_time=1"}), "mass") > 0);
  }
}

TEST_CASE("The reference terrain files give one bed") {
  require_gdal();
  const auto reference = [](const std::string& name) {
    return read_terrain(shared_file("inputs/terrain/" + name));
  };
  const Terrain clean = reference("clean.asc");
  for (const std::string name : {"decimal_comma.asc", "dx_dy.asc", "upper_case_centre_crlf.asc",
                                 "float32_tiled.tif", "int16_lzw.tif", "gdal.xyz", "header_y_fastest.csv"}) {
    INFO(name);
    CHECK(reference(name).heights == clean.heights);
    CHECK(reference(name).extent == clean.extent);
  }
  CHECK(reference("grey16.png").heights == clean.heights);
  const Terrain degrees = reference("degrees.tif");
  CHECK(degrees.heights == clean.heights);
  CHECK(std::abs(degrees.extent.x.width() / 7 - 56) < 1);
  CHECK(std::abs(degrees.extent.y.width() / 5 - 111) < 1);
  CHECK(std::isnan(reference("nodata_north_east.asc").heights.back()));
  CHECK_MENTIONS(refusal([&] { reference("refuse_truncated.asc"); }), "found 28 values, but expected 35");
}

TEST_CASE("A table of terrain is read by its header's units, and may have gaps") {
  const Scratch scratch;
  const Terrain terrain = read_terrain(
      scratch.write(
          "chart.csv",
          "lat_dd,lon_dd,depth_ft\n0,0,10\n0,0.01,-9999\n0,0.02,\n0.01,0,1\n0.01,0.01,1\n0.01,0.02,1\n"),
      {});
  REQUIRE(terrain.cells == Size{3, 2});
  CHECK(std::abs(terrain.extent.x.width() - 3339.6) < 1);
  CHECK(std::abs(terrain.heights[0] + 3.048) < 1e-9);
  CHECK((std::isnan(terrain.heights[1]) && std::isnan(terrain.heights[2])));
  CHECK_MENTIONS(terrain.report.text, "Its depths are in");
}

}  // namespace warpglass::test
