// Catalogues of galaxies: the same positions from every format and notation, and a line number for each
// mistake.
#include "compute/io/catalogue.h"

#include <cmath>
#include <format>

#include "tests/support/fits_bytes.h"

namespace warpglass::test {
namespace {

double furthest_apart(std::span<const SkyPosition> a, std::span<const SkyPosition> b) {
  REQUIRE(a.size() == b.size());
  double largest = 0;
  for (std::size_t i = 0; i < a.size(); ++i)
    largest = std::max({largest, std::abs(a[i].ra - b[i].ra), std::abs(a[i].dec - b[i].dec)});
  return largest;
}

const std::array<SkyPosition, 2> two{{{187.5, -0.5}, {3.75, 41.2625}}};

std::string ascii_table(const std::string& rows) {
  return fits_header({"SIMPLE=T", "BITPIX=8", "NAXIS=0", "EXTEND=T"}) +
         fits_header({"XTENSION='TABLE   '", "BITPIX=8", "NAXIS=2", "NAXIS1=17", "NAXIS2=2", "PCOUNT=0",
                      "GCOUNT=1", "TFIELDS=2", "TTYPE1='RA      '", "TBCOL1=1", "TFORM1='F7.2    '",
                      "TUNIT1='hours   '", "TTYPE2='DEC     '", "TBCOL2=9", "TFORM2='A9      '"}) +
         fits_padded(rows, ' ');
}

}  // namespace

TEST_CASE("Every sample catalogue gives the same positions") {
  const auto read = [](const std::string& name) {
    return read_catalogue(shared_file("inputs/catalogues/" + name), {}).positions;
  };
  const std::vector<SkyPosition> expected = read("expected.csv");
  REQUIRE(expected.size() == 185);
  CHECK(expected[1].dec == -0.41522222222222227);
  for (const char* name : {"astropy.ecsv", "astropy_bintable.fits", "astropy_hash_header.txt",
                           "imitation_skyserver.csv", "imitation_vizier.tsv"}) {
    INFO(name);
    CHECK(furthest_apart(read(name), expected) < 1e-11);
  }
  CHECK(furthest_apart(read("astropy_bintable_float32.fits"), expected) < 1.6e-5);
  CHECK(read("openngc_galaxies_deg.csv").size() == 10'481);
  CHECK(furthest_apart(read("openngc_galaxies_sexagesimal.csv"), read("openngc_galaxies_deg.csv")) < 5.1e-9);
}

TEST_CASE("A catalogue is read however its angles and columns are written") {
  const Scratch scratch;
  const std::vector<std::pair<std::string, SkyColumns>> files{
      {"187.5 -0.5\n3.75 41.2625\n", {}},
      {"12 30 00 -00 30 00\n00 15 00.0 +41 15 45\n", {}},
      {"name RA Dec\nM87 12 30 00 -00 30 00\nM31 00 15 00.0 +41 15 45\n", {}},
      {"\xEF\xBB\xBFName,Dec,R.A.\r\n\"Virgo, A\",−00°30′00″,12h30m00s\r\nM31,+41d15m45s,3d45m\r\n", {}},
      {"RA;DEC\n187,5;-0,5\n\n3,75;41,2625\n", {}},
      {"ra_hours,dec (deg)\n12.5,-0.5\n0.25,41.2625\n", {}},
      {"ra\tdec\n-172.5\t-00:30\nra\tdec\n3.75\t41:15.75\n", {}},
      {"# - {name: ra, unit: rad, datatype: float64}\nra dec\n3.2724923474893677 -0.5\n0.06544984694978735 "
       "41.2625\n",
       {}},
      {"#Column\tRAJ2000\t(A8)\n\nRAJ2000|DEJ2000|_RAJ2000|_DEJ2000\n\"h:m:s\"|\"d:m:s\"|deg|deg\n---|---|---"
       "|---\n12 30|-00 30|187.5|-0.5\n00 15|+41 16|3.75|41.2625\n",
       {}},
      {"id,lon (h),lat\n1,12.5,-0.5\n2,0.25,41.2625\n", {"2", "3"}},
      {"RAh,RAm,RAs,DE-,DEd,DEm,DEs\n12,30,0,-,00,30,0\n0,15,0.0,+,41,15,45\n", {}},
      {"ra_h ra_m ra_s dec_d dec_m dec_s\n12 30 0 -00 30 0\n0 15 0.0 41 15 45\n", {}},
      {"ra_h dec\n12.5 -0.5\n0.25 41.2625\n", {}},
      {"\\fixlen = T\n| name  |      ra|     dec|\n| char  |  double|  double|\n|       |       h|     "
       "deg|\n  M 87       12.5     -0.5\n  M 31       0.25  41.2625\n",
       {}},
      {"id,lon,lat\n1,187.5,-0.5\n2,3.75,41.2625\n", {"LON", "lat"}},
      {"id,lon,lat\n1,187.5,-0.5\n2,3.75,41.2625\n", {"2", "3"}},
      {"7 -0.5 187.5\n8 41.2625 3.75\n", {"3", "2"}},
      {ascii_table("  12.50 -00:30:00   0.25 +41:15:45"), {}}};
  for (const auto& [text, columns] : files) {
    INFO(text.substr(0, 200));
    CHECK(furthest_apart(read_catalogue(scratch.write("sky.txt", text), columns).positions, two) < 1e-12);
  }
}

TEST_CASE("A bad catalogue is refused with its line") {
  const Scratch scratch;
  const std::map<std::string, std::string> causes{
      {"ra,dec\n1,2\n\n3,91.5\n", "sky.csv:4: a declination of 91.5° is beyond ±90°"},
      {"ra,dec\n1,2\n400,3\n", "sky.csv:3: a right ascension of 400°"},
      {"ra,dec\n25:00:00,3\n", "sky.csv:2: a right ascension of 375°"},
      {"ra,dec\nunknown,2\n3,4\n", "sky.csv:2: right ascension should be a number, but is 'unknown'"},
      {"ra,dec\n1,2\n3,10:75:00\n", "sky.csv:3: declination should be a number, but is '10:75:00'"},
      {"ra,dec\n1,2\n3\n", "sky.csv:3: this row has 1 value, but there are 2 columns"},
      {"ra,dec\n1,2\n,\n3,nan\n", "sky.csv:4: declination should be a number, but is missing"},
      {"name ra dec\nM 31 10.7 41.3\n", "sky.csv:1: this header has 3 names, but the rows have 4 values"},
      {"id,lon,lat\n1,2,3\n", "choose with ra_column and dec_column"},
      {"1 2 3\n4 5 6\n", "choose with ra_column and dec_column"},
      {"# - {name: ra, unit: deg, datatype: float64}\nid ra dec more\nA 1 2\n",
       "sky.csv:2: this header has 4 names"},
      {"ra,dec\n", "has no rows"},
      {ascii_table("  12.50 -00:30:00   0.25 +95:15:45"), "row 2: a declination of 95.2625°"},
      {ascii_table("").substr(0, 5760), "cut short"}};
  for (const auto& cause : causes)
    CHECK_MENTIONS(refusal([&] { read_catalogue(scratch.write("sky.csv", cause.first), {}); }), cause.second);
}

TEST_CASE("Weights, distances and shears are found by their usual names, or by a choice or a formula") {
  const Scratch scratch;
  const auto read = [&](const std::string& text, const std::string& weight = "",
                        const std::string& redshift = "") {
    return read_catalogue(scratch.write("sky.csv", text), {"", "", weight, "", redshift, "", ""});
  };
  using Numbers = std::vector<double>;
  const Catalogue full = read("E2,WEIGHT,RA,e1,DEC,Dist (Mpc),z\n0.2,1.5,10,-0.1,20,300,0.07\n");
  CHECK(std::tuple(full.weights, full.distances, full.distance_unit, full.redshifts) ==
        std::tuple(Numbers{1.5}, Numbers{300}, "Mpc", Numbers{}));
  CHECK(full.shears == std::vector<Point>{{-0.1, 0.2}});
  CHECK_MENTIONS(full.report.text, "weight from 'WEIGHT'");
  CHECK(read("ra,dec,dist,z\n1,2,300,0.07\n", "", "z").redshifts == Numbers{0.07});
  CHECK(read("ra,dec,z,redshift\n1,2,17.5,0.07\n").redshifts == Numbers{0.07});
  CHECK(read("ra,dec,cz\n1,2,149896.229\n").redshifts == Numbers{0.5});
  CHECK(read("ra,dec,WEIGHT_FKP\n1,2,0.25\n").weights == Numbers{0.25});
  CHECK(read("ra,dec,weight\n1,2,0.25\n", "none").weights.empty());
  CHECK(read("ra dec weight\n01 02 03 +04 05 06 2.5\n").weights == Numbers{2.5});
  // None of these is what it looks like.
  const Catalogue others = read("ra,dec,weight_err,mag_w,luminosity distance,z_err\n1,2,3,4,5,6\n");
  CHECK(others.weights.size() + others.distances.size() + others.redshifts.size() == 0);

  const std::string boss = "RA,DEC,WEIGHT_SYSTOT,WEIGHT_CP,WEIGHT_NOZ\n1,2,1.5,2,3\n";
  CHECK(read(boss, "WEIGHT_SYSTOT * (WEIGHT_CP + WEIGHT_NOZ - 1)").weights == Numbers{6});
  CHECK(read("ra,dec,sigma\n1,2,0.5\n", "1/sqrt(sigma * 5e-1)^2").weights == Numbers{4});
  CHECK(read("ra,dec,weight,comp\n1,2,3,0.25\n", "weight/(1-comp)").weights == Numbers{4});
  CHECK(read("ra,dec,w-total,w\n1,2,3,4\n", "w-total").weights == Numbers{3});
  for (const auto& cause : std::vector<std::pair<std::string, std::string>>{
           {boss, "could each be weight; choose one with weight_column"},
           {"ra,dec,w\n1,2,1\n3,4,\n", "sky.csv:3: the weight is missing"},
           {"ra,dec,w\n1,2,1\n3,4,9999\n", "sky.csv:3: the weight is missing, or marked as missing"},
           {"ra,dec,r,i,z\n1,2,14,13.5,13\n", "z may be a magnitude"},
           {"ra,dec,e1,e2,g1\n1,2,0.1,0.1,0.2\n", "'g1' and 'e2' may not be parts of one shear"},
           {"ra,dec,w\n1,2,1\n3,4,-2\n", "sky.csv:3: the weight is -2"},
           {"ra,dec,w\n1,2,0\n", "every weight is 0"},
           {"ra,dec,z\n1,2,17.5\n", "sky.csv:2: the redshift is 17.5"},
           {"ra,dec,distance\n1,2,-1\n", "sky.csv:2: the distance is -1"},
           {"ra,dec,g1,g2\n1,2,0.1,-50\n", "sky.csv:2: the shear is -50"}})
    CHECK_MENTIONS(refusal([&] { read(cause.first); }), cause.second);
}

}  // namespace warpglass::test
