// The one reader of tables: what it takes, and how it refuses.
#include "compute/io/table/table.h"

#include <cmath>

#include "compute/base/files.h"
#include "compute/io/data_files.h"
#include "tests/support/fits_bytes.h"

namespace warpglass::test {
namespace {

using Numbers = std::vector<std::vector<double>>;

Numbers rows_of(const NumberTable& table) {
  Numbers rows(table.rows());
  for (const ParsedColumn& column : table.columns) {
    for (std::size_t row = 0; row < column.values.size(); ++row) rows[row].push_back(column.values[row]);
  }
  return rows;
}

Numbers stars_in(std::string_view text, const std::string& chosen = "") {
  return rows_of(
      read_table(Scratch().write("stars.csv", text),
                 TableRequest{{{{"x"}}, {{"y"}}, {{"mass", "m"}}}}.chosen_by("star_columns", chosen)));
}

NumberTable tide_table(std::string_view text, const std::string& chosen = "") {
  return read_series(Scratch().write("tide.csv", text),
                     series_request({{{"level", "water level", "stage"}, {Dimension::length}}})
                         .chosen_by("columns", chosen));
}

/// The seconds since the first reading and the metres of each, to the nearest millimetre.
Numbers tide_in(std::string_view text, const std::string& chosen = "") {
  const Samples samples = samples_of(tide_table(text, chosen));
  Numbers rows;
  for (std::size_t i = 0; i < samples.times.size(); ++i)
    rows.push_back(
        {std::round(samples.times[i] - samples.times[0]), std::round(1e3 * samples.values[i]) / 1e3});
  return rows;
}

const Numbers tide{{0, 0.5}, {1800, 1.25}, {3600, -0.25}};

}  // namespace

TEST_CASE("A table reads the same however it was saved") {
  const Numbers expected{{1.5, -2, 1}, {3, 4.25, 0.5}};
  for (const char* text :
       {"1.5,-2,1\n3,4.25,0.5", "x,y,mass\n1.5, -2, 1\n3, 4.25, 0.5\n",
        "\xEF\xBB\xBFX,Y,Mass\r\n1.5,-2,1\r\n\r\n3,4.25,0.5\r\n,,\r\n", "x y m\r1.5 -2 1\r3 4.25 .5\r",
        "Stars of 2020, run 3\n\nx;y;mass\n1,5;-2;1\n3;4,25;0,5\n", "1,5\t−2\t1\n3\t4,25\t5D-1\n",
        "\"x\",\"y\",\"mass\"\n\"1,5\",\"-2\",\"1\"\n\"3\",\"4,25\",\"0,5\"\n",
        "# mass  y  x\n  1  -2  +1.5  # the first\n# a remark\n  0.5  4.25  3\n",
        "name,x,y,mass,note\nA,1.5,-2,1,\nB,3,4.25,0.5,\"faint,\nred\"\n",
        ",x,y,mass\n0,1.5,-2,1\n1,3,4.25,0.5\n", "x,y,mass\n1.5,-2,1\nx,y,mass\n3,4.25,0.5\n",
        "x,y,mass\n-,-,-\n1.5,-2,1\n3,4.25,0.5\n", "name,x,y,mass\nS\xE9rgio,1.5,-2,1\nZo\xEB,3,4.25,0.5\n",
        "\\catalog = stars\n|   x|    y| mass|\n|real| real| real|\n  1.5    -2     1\n    3  4.25   0.5\n",
        "| x | y | mass |\n|---|---|---|\n| 1.5 | -2 | 1 |\n| 3 | 4.25 | 0.5 |\n"}) {
    INFO(text);
    CHECK(stars_in(text) == expected);
  }
  std::string utf16 = "\xFF\xFE";
  for (const char letter : std::string("1.5\t-2\t1\r\n3\t4.25\t0.5")) utf16 += {letter, '\0'};
  CHECK(stars_in(utf16) == expected);
  CHECK(stars_in(fits_header({"SIMPLE=T", "BITPIX=8", "NAXIS=0", "EXTEND=T"}) +
                 fits_header({"XTENSION='TABLE   '", "BITPIX=8", "NAXIS=2", "NAXIS1=15", "NAXIS2=2",
                              "PCOUNT=0", "GCOUNT=1", "TFIELDS=3", "TTYPE1='MASS    '", "TBCOL1=1",
                              "TFORM1='F5.2    '", "TTYPE2='X       '", "TBCOL2=6", "TFORM2='F5.2    '",
                              "TTYPE3='Y       '", "TBCOL3=11", "TFORM3='F5.2    '"}) +
                 fits_padded(" 1.00 1.50-2.00 0.50 3.00 4.25", ' ')) == expected);
}

TEST_CASE("A series reads the same in any units, and with dates or clock times") {
  for (const char* text :
       {"time (min)  level [cm]\n0 50\n30 125\n60 -25\n",
        "time_hr,level_mm\n0,500\n0.5,1250\n1,-250\n",
        "time,level\nh,cm\n0,50\n0.5,125\n1,-25\n",
        "Time (s)   Water level (m)\n0   0.5\n1800   1.25\n3600  -0.25\n",
        "Date Time, Water Level, Sigma\n2025-03-01 23:30,0.5,0.01\n2025-03-02 00:00,1.25,0.01\n2025-03-02 "
        "00:30,-0.25,0.01\n",
        "date,level (cm)\n2025-03-01 00:00,50\n2025-03-01 00:30,125\n2025-03-01 01:00,-25\n",
        "#YY MM DD hh mm ss T LEVEL\n#yr mo dy hr mn s - m\n2011 03 11 06 00 00 1 -0.25\n2011 03 11 05 30 00 "
        "1 1.25\n2011 03 11 05 00 00 1 0.5\n",
        "date,hour,minute,level\n2025-03-01,0,0,0.5\n2025-03-01,0,30,1.25\n2025-03-01,1,0,-0.25\n",
        "Date\tDay\tTime\tLevel\n2025/03/01\tSat\t11:30 PM\t0.5\n2025/03/02\tSun\t12:00 "
        "AM\t1.25\n2025/03/02\tSun\t12:30 AM\t-0.25\n",
        "Date,Time,level\n20250228,2330,0.5\n20250301,0000,1.25\n20250301,0030,-0.25\n",
        "datetime,tz_cd,stage\n2025-11-02 01:30,EDT,0.5\n2025-11-02 01:00,EST,1.25\n2025-11-02 "
        "01:30,EST,-0.25\n",
        "time (hours since 2025-03-01 00:00:00),cm_level\n0,50\n0.5,125\n1,-25\n",
        ",time,level\n0,0 days 23:30:00,0.5\n1,1 days 00:00:00,1.25\n2,1 days 00:30:00,-0.25\n",
        "\"TOA5\",\"S\"\n\"TIMESTAMP\",\"RECORD\",\"Level_Avg\"\n\"TS\",\"RN\",\"cm\"\n\"\",\"\","
        "\"Avg\"\n\"2025-03-01 00:00:00\",0,50\n\"2025-03-01 00:30:00\",1,125\n\"2025-03-01 "
        "01:00:00\",2,-25\n",
        "date;time;stage\n31.12.2024;23:30;0,5\n01.01.2025;00:00;1,25\n01.01.2025;00:30;-0,25\n",
        "2025-03-30T00:30:00Z 0.5\n2025-03-30T03:00:00+02:00 1.25\n2025-03-30T01:30:00Z -0.25\n",
        "time,level\n23:30,0.5\n00:00,1.25\n00:30,-0.25\n",
        "time,level\n3/13/2025 11:30 AM,0.5\n3/13/2025 12:00 PM,1.25\n3/13/2025 12:30 PM,-0.25\n",
        "time,level\n1740787200,0.5\n1740789000,1.25\n1740790800,-0.25\n",
        "time,level\n202502282330,0.5\n202503010000,1.25\n202503010030,-0.25\n",
        "#YY MM DD hh mm level\n2025 03 01 00 00 0.5\n2025 03 01 00 30 1.25\n2025 03 01 01 00 -0.25\n"}) {
    INFO(text);
    CHECK(tide_in(text) == tide);
  }
  const char* doubtful = "date,level\n01/02/2025,1\n01/03/2025,2\n";
  CHECK_MENTIONS(refusal([&] { tide_in(doubtful); }), "columns = \"(dd/mm/yyyy)\"");
  CHECK(tide_in(doubtful, "(dd/mm/yyyy)")[1][0] == 28 * 86'400);
  CHECK(tide_in(doubtful, "(mm/dd/yyyy)")[1][0] == 86'400);
  const char* serial_days = "Timestamp,level\n36526.5,1\n36526.75,2\n";
  CHECK_MENTIONS(refusal([&] { tide_in(serial_days); }), "count of days, or seconds");
  CHECK(tide_table(serial_days, "(d)").at(0, 0) == 946'728'000);
  CHECK(tide_table(serial_days, "(s)").at(0, 0) == 36'526.5);
  const char* short_years = "date,level\n25-03-10,1\n25-03-11,2\n";
  CHECK_MENTIONS(refusal([&] { tide_in(short_years); }), "its year or its day first");
  CHECK(tide_in(short_years, "(yy-mm-dd)")[1][0] == 86'400);
  CHECK_MENTIONS(refusal([] { tide_in("2020,1,1,0,15\n2020,1,1,1,16\n", "1, 5"); }),
                 "several rows have the time 2020 s");
  CHECK(tide_table("Date Time (GMT-05:00),level\n2000-01-01 07:00,1\n2000-01-02 07:00,2\n").at(0, 0) ==
        946'728'000);
  CHECK(tide_table("time,level\n2000-01-01 12:00,1\n2000-01-02,2\n").at(0, 0) == 946'728'000);
}

TEST_CASE("Marks for missing readings are gaps, but a real reading of that size is kept") {
  for (const std::string mark :
       {"-999", "-9999.0", "9999", "NaN", "", "NA", "#N/A", "--", "-99.99", "1e30"}) {
    INFO(mark);
    CHECK(tide_in("time,level\n0,0.5\n900," + mark + "\n1800,1.25\n3600,-0.25\n") == tide);
  }
  CHECK(tide_in("time,level\n0,5825.1\n1,9999.000\n2,5825.3\n").size() == 2);
  CHECK(tide_in("time,level\n0,-990\n1,-999\n2,-1004\n")[1][1] == -999);
  CHECK_MENTIONS(
      tide_table("time,stage (ft)\n0,1\n60,-999\n120,2\n").report.text,
      "tide.csv: 3 rows; time from 'time' (taken as s); level from 'stage' (ft), with 1 missing. It "
      "runs from 0 s to 120 s.");
}

TEST_CASE("Columns are chosen by name or number, and keep their units") {
  const char* text = "id,when (min),upper (cm),lower (mm)\n1,0,50,7\n2,30,125,8\n3,60,-25,9\n";
  CHECK_MENTIONS(refusal([&] { tide_in(text); }), "choose with columns");
  CHECK(tide_in(text, "when, UPPER") == tide);
  CHECK(tide_in(text, "2, 3") == tide);
  CHECK(tide_in(text, "2, 4 (m)")[0][1] == 7);
  CHECK(tide_table(text, "2, 3").report.columns == Settings{"id", "when (min)", "upper (cm)", "lower (mm)"});
  CHECK_MENTIONS(refusal([&] { tide_in(text, "when, uper"); }), "no such column");
  CHECK(stars_in("7 1 2 3\n8 4 5 6\n", "3, 4, 2") == Numbers{{2, 3, 1}, {5, 6, 4}});
}

TEST_CASE("No unit is dropped") {
  for (const char* header :
       {"time,level (cubits)", "time,level_kg", "time (fortnights),level", "time,level_xq"})
    CHECK_MENTIONS(refusal([&] { tide_in(std::string(header) + "\n0,1\n1,2\n"); }), "tide.csv:1: the unit '");
  CHECK_MENTIONS(refusal([] { tide_in("time,level\ns,cubits\n0,1\n1,2\n"); }), "columns = \",2 (UNIT)\"");
  for (const char* text : {"Units: Feet\n\ntime,level\n0,1\n1,2\n", "time,level,unit\n0,1,ft\n1,2,ft\n"}) {
    CHECK_MENTIONS(refusal([&] { tide_in(text); }), "but 'level' has no unit");
    CHECK(tide_in(text, ", 2 (ft)")[0][1] == 0.305);
  }
  CHECK(tide_in("A gauge 3 ft from the quay\ntime,level\n0,1\n1,2\n")[0][1] == 1);
  CHECK(std::abs(find_unit("cubic feet per second", Dimension::discharge).value_or(Unit{}).factor -
                 0.0283168) < 1e-7);
}

TEST_CASE("A bad table is refused with its line") {
  const std::map<std::string, std::string> causes{
      {"x,y,mass\n1,2,3\n4,five,6\n", "stars.csv:3: y should be a number, but is 'five'"},
      {"1,two,3\n4,5,6\n", "stars.csv:1: y should be a number"},
      {"name,x,y,mass\nSun,0,O,1\nEarth,1,0,3e-6\nMars,2,0,3e-7\n", "stars.csv:2: y should be a number"},
      {"1,2,3\n4,5,6\n7,8\n", "stars.csv:3: this row has 2 values, but there are 3 columns"},
      {"1,2,3\n#DIV/0!,5,6\n", "stars.csv:2: x should be a number"},
      {"x,y,mass\n1,2,nan\n", "stars.csv:2: mass should be a number, but is missing"},
      {"1,5,2,5,1\n", "there are 5 columns, and no header"},
      {"1.5;2;3\n1,234;2;3\n", "stars.csv:2"},
      {"x,y,mass\n1,2,\"1,200\"\n3,4,950\n", "thousands"},
      {"x,y,mass\n", "has no rows"},
      {"x,mass\n1,3\n4,6\n", "its header lacks y"},
      {"weight,east,north\n1,2,3\n4,5,6\n", "choose with star_columns"},
      {"name,x,y,mass\nA,1,2,3\nB,4,5,6\nTotal,5,7,9\n", "stars.csv:4: 'Total' seems to sum up"},
      {"<?xml version=\"1.0\"?>\n<VOTABLE version=\"1.4\">", "is a VOTable, which is not read"},
      {"PK\3\4....", "a workbook"},
      {R"([{"x": 1, "y": 2, "mass": 3}])", "is JSON"}};
  for (const auto& cause : causes) CHECK_MENTIONS(refusal([&] { stars_in(cause.first); }), cause.second);
  CHECK_MENTIONS(refusal([] { read_text("/no/such/file.csv"); }), "/no/such/file.csv: No such file");
}

}  // namespace warpglass::test
