#include <format>

#include "compute/core/text.h"
#include "compute/io/catalogue/angles.h"
#include "compute/io/fits_file.h"

namespace warpglass {
namespace {

std::string keyword(const FitsFile& file, const char* stem, std::size_t column) {
  std::array<char, FLEN_VALUE> text{};
  int absent = 0;
  fits_read_key_str(file.get(), std::format("{}{}", stem, column + 1).c_str(), text.data(), nullptr, &absent);
  return std::string(trimmed(text.data()));
}

void read_column(FitsFile& file, const AngleColumn& column, SkyAxis axis, std::span<SkyPlace> places) {
  const std::string declared = lower_case(keyword(file, "TUNIT", column.index));
  const std::string unit = declared.empty() ? column.unit : declared;
  const auto number = static_cast<int>(column.index + 1);
  int type = 0;
  long repeat = 0;
  long width = 0;
  fits_get_coltype(file.get(), number, &type, &repeat, &width, file.status());
  if (type < 0 || (type != TSTRING && repeat != 1))
    file.refuse(std::format("the column {} holds arrays", keyword(file, "TTYPE", column.index)));
  std::vector<double> numbers(type == TSTRING ? 0 : places.size());
  int any_blank = 0;
  if (type != TSTRING)
    fits_read_col_dbl(file.get(), number, 1, 1, std::ssize(places), NAN, numbers.data(), &any_blank,
                      file.status());
  std::string text(std::max(repeat, width) + 1, '\0');
  for (std::size_t row = 0; row < places.size(); ++row) {
    char* start = text.data();
    if (type == TSTRING)
      fits_read_col_str(file.get(), number, static_cast<LONGLONG>(row) + 1, 1, 1, nullptr, &start, &any_blank,
                        file.status());
    file.check("its rows are cut short or damaged");
    try {
      (axis == SkyAxis::ra ? places[row].ra : places[row].dec) =
          type == TSTRING ? degrees_in(start, axis, unit) : degrees_of(numbers[row], axis, unit);
    } catch (const InputError& error) {
      file.refuse(std::format("row {}: {}", row + 1, error.what()));
    }
  }
}

}  // namespace

std::vector<SkyPlace> read_fits_catalogue(const std::filesystem::path& path, const SkyColumns& columns) {
  constexpr LONGLONG most_rows = 200'000'000;
  FitsFile file(path);
  std::vector<std::string> headings;
  for (std::optional<int> type = IMAGE_HDU; type; type = file.next_unit()) {
    if (*type == IMAGE_HDU) continue;
    int count = 0;
    LONGLONG rows = 0;
    fits_get_num_cols(file.get(), &count, file.status());
    fits_get_num_rowsll(file.get(), &rows, file.status());
    headings.assign(count, "");
    for (int i = 0; i < count; ++i) headings[i] = keyword(file, "TTYPE", i);
    const std::optional<AngleColumn> ra = find_angle_column(headings, SkyAxis::ra, columns.ra);
    const std::optional<AngleColumn> dec = find_angle_column(headings, SkyAxis::dec, columns.dec);
    if (!ra || !dec) continue;
    if (rows < 1 || rows > most_rows)
      file.refuse(std::format("it has {} rows, but a catalogue may have from 1 to {}", rows, most_rows));
    // A header that promises more than the file holds must not cost that much memory.
    unsigned char last = 0;
    fits_read_tblbytes(file.get(), rows, 1, 1, &last, file.status());
    file.check("its rows are cut short or damaged");
    std::vector<SkyPlace> places(rows);
    read_column(file, *ra, SkyAxis::ra, places);
    read_column(file, *dec, SkyAxis::dec, places);
    return places;
  }
  file.refuse(headings.empty() ? "it holds no table"
                               : std::format("its columns are {}; choose two with ra_column and dec_column",
                                             excerpt(joined(headings))));
}

}  // namespace warpglass
