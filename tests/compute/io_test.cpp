#include <cmath>

#include "compute/io/files.h"
#include "compute/io/table_reader.h"
#include "compute/io/terrain.h"
#include "tests/support/support.h"

namespace warpglass::test {
namespace {

using Numbers = std::vector<std::vector<double>>;

Numbers stars_in(std::string_view text) {
  const std::array columns{WantedColumn{{"x"}}, WantedColumn{{"y"}}, WantedColumn{{"mass", "m"}}};
  return read_table(Scratch().write("stars.csv", text), columns).rows;
}

Terrain terrain_in(const std::string& text) { return read_terrain(Scratch().write("land.asc", text)); }

const std::string header = "ncols 3\nnrows 2\nxllcorner 100\nyllcorner 200\ncellsize 10\n";

}  // namespace

TEST_CASE("A table reads the same however it was saved") {
  const Numbers expected{{1.5, -2, 1}, {3, 4.25, 0.5}};
  for (const char* text :
       {"1.5,-2,1\n3,4.25,0.5", "x,y,mass\n1.5, -2, 1\n3, 4.25, 0.5\n",
        "\xEF\xBB\xBFX,Y,Mass\r\n1.5,-2,1\r\n\r\n3,4.25,0.5\r\n,,\r\n", "x y m\r1.5 -2 1\r3 4.25 .5\r",
        "Stars of 2020, run 3\n\nx;y;mass\n1,5;-2;1\n3;4,25;0,5\n", "1,5\t−2\t1\n3\t4,25\t5D-1\n",
        "\"x\",\"y\",\"mass\"\n\"1,5\",\"-2\",\"1\"\n\"3\",\"4,25\",\"0,5\"\n",
        "# mass  y  x\n  1  -2  +1.5  # the first\n# a remark\n  0.5  4.25  3\n",
        "name,x,y,mass,note\nA,1.5,-2,1,\nB,3,4.25,0.5,\"faint, red\"\n",
        ",x,y,mass\n0,1.5,-2,1\n1,3,4.25,0.5\n"}) {
    INFO(text);
    CHECK(stars_in(text) == expected);
  }
  std::string utf16 = "\xFF\xFE";
  for (const char letter : std::string("1.5\t-2\t1\r\n3\t4.25\t0.5")) utf16 += {letter, '\0'};
  CHECK(stars_in(utf16) == expected);
}

TEST_CASE("A header's units are applied, or refused") {
  const std::array columns{WantedColumn{{"time"}, {{"min", 60}}}, WantedColumn{{"level"}, {{"cm", 0.01}}}};
  const Scratch scratch;
  CHECK(read_table(scratch.write("a", "time (min)  level [cm]\n2 50\n"), columns).rows ==
        Numbers{{120, 0.5}});
  CHECK_MENTIONS(refusal([&] { read_table(scratch.write("b", "time,level (yd)\n2,50\n"), columns); }),
                 "'yd'");
  CHECK_MENTIONS(refusal([&] { read_table(scratch.write("c", "time,level\nn/a,50\n2,50\n"), columns); }),
                 "c:2: time");
}

TEST_CASE("A bad table is refused with its line") {
  const auto complaint = [](const char* text) { return refusal([&] { stars_in(text); }); };
  CHECK_MENTIONS(complaint("x,y,mass\n1,2,3\n4,five,6\n"),
                 "stars.csv:3: y should be a number, but is 'five'");
  CHECK_MENTIONS(complaint("1,two,3\n4,5,6\n"), "stars.csv:1: y should be a number");
  CHECK_MENTIONS(complaint("1,2,3\n4,5\n"), "stars.csv:2: mass should be a number, but is missing");
  CHECK_MENTIONS(complaint("1,2,3\n#DIV/0!,5,6\n"), "stars.csv:2: x should be a number");
  CHECK_MENTIONS(complaint("1,2,nan\n"), "stars.csv:1: mass");
  CHECK_MENTIONS(complaint("1,5,2,5,1\n"), "there are 5 columns");
  CHECK_MENTIONS(complaint("1.5;2;3\n1,234;2;3\n"), "one decimal mark");
  CHECK_MENTIONS(complaint("x,y,mass\n"), "has no rows");
  CHECK_MENTIONS(refusal([] { read_text("/no/such/file.csv"); }), "/no/such/file.csv: No such file");
}

TEST_CASE("ESRI ASCII terrain has north up, in all its spellings") {
  for (const std::string& text : {header + "1 2 3\n4 5 6.5\n", header + "1 2\n3 4\n\n5 6,5",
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

TEST_CASE("Bad terrain is refused with its cause") {
  const auto complaint = [](const std::string& text) { return refusal([&] { terrain_in(text); }); };
  CHECK_MENTIONS(complaint(header + "1 2 3\n4\n"), "found 4 values, but expected 6");
  CHECK_MENTIONS(complaint(header + "1 2 3\n4 x 6\n"), "land.asc:7: 'x' is not a number");
  CHECK_MENTIONS(complaint("ncols 3\nnrow 2\n"), "did you mean 'nrows'?");
  CHECK_MENTIONS(complaint("1 2 3\n"), "the header has no ncols");
}

TEST_CASE("The reference terrain files give one bed") {
  const Terrain clean = read_terrain(shared_file("inputs/terrain/clean.asc"));
  for (const std::string name : {"decimal_comma", "dx_dy", "upper_case_centre_crlf"}) {
    const Terrain other = read_terrain(shared_file("inputs/terrain/" + name + ".asc"));
    CHECK(other.heights == clean.heights);
    CHECK(other.extent == clean.extent);
  }
  CHECK(std::isnan(read_terrain(shared_file("inputs/terrain/nodata_north_east.asc")).heights.back()));
  CHECK_MENTIONS(refusal([] { read_terrain(shared_file("inputs/terrain/refuse_truncated.asc")); }),
                 "found 28 values, but expected 35");
}

}  // namespace warpglass::test
