#include <cmath>

#include "compute/io/files.h"
#include "compute/io/table_reader.h"
#include "tests/support/support.h"

namespace warpglass::test {
namespace {

using Numbers = std::vector<std::vector<double>>;

Numbers stars_in(std::string_view text) {
  const std::array columns{WantedColumn{{"x"}}, WantedColumn{{"y"}}, WantedColumn{{"mass", "m"}}};
  return read_table(Scratch().write("stars.csv", text), columns).rows;
}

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
  const std::array with_error{columns[0], columns[1], WantedColumn{.names = {"sigma"}, .is_optional = true}};
  CHECK_MENTIONS(refusal([&] { read_table(scratch.write("d", "time,sigma\n2,50\n"), with_error); }),
                 "d:2: there is no column for level");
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
  CHECK_MENTIONS(complaint("x,mass\n1,3\n4,6\n"), "its header lacks y");
  CHECK_MENTIONS(refusal([] { read_text("/no/such/file.csv"); }), "/no/such/file.csv: No such file");
}

}  // namespace warpglass::test
