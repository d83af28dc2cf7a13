// The rows of a binary or ASCII table in a FITS file.

#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/io/fits_file.h"
#include "compute/io/table/columns.h"

namespace warpglass {
namespace {

class FitsTable final : public TableFile {
 public:
  /// Opens the first table that has the wanted columns. If none has, it opens the first of all, so that the
  /// reader can say what it lacks.
  FitsTable(const std::filesystem::path& path, const TableRequest& request) : file_(path) {
    header_location = path.string();
    int first = 0;
    for (std::optional<int> type = IMAGE_HDU; type; type = file_.next_hdu()) {
      if (*type == IMAGE_HDU) continue;
      if (first == 0) fits_get_hdu_num(file_.get(), &first);
      read_header();
      try {
        match_columns(headings, request);
        return;
      } catch (const InputError&) {
        continue;
      }
    }
    if (first == 0) file_.refuse("it holds no table");
    *file_.status() = 0;
    fits_movabs_hdu(file_.get(), first, nullptr, file_.status());
    read_header();
  }

  void for_each_row(std::span<const std::size_t> columns, const Visitor& visit) override {
    constexpr std::size_t block_rows = 1024;
    std::vector<std::vector<double>> numbers(columns.size());
    std::vector<std::string> texts(columns.size());
    std::vector<Cell> cells(columns.size());
    for (std::size_t row = 0; row < max_rows; ++row) {
      for (std::size_t i = 0; i < columns.size(); ++i) {
        if (row % block_rows == 0)
          numbers[i] = numbers_of(columns[i], row, std::min(block_rows, max_rows - row));
        if (numbers[i].empty()) texts[i] = text_of(columns[i], row);
        cells[i] = numbers[i].empty() ? Cell(texts[i]) : Cell(numbers[i][row % block_rows]);
      }
      try {
        visit(0, cells);
      } catch (const InputError& error) {
        file_.refuse(formatted("row {}: {}", row + 1, error.what()));
      }
    }
  }

 private:
  struct Type {
    int code = 0;
    long repeat = 0;
    long width = 0;
    [[nodiscard]] bool is_number() const {
      return code > 0 && code != TSTRING && code != TLOGICAL && repeat == 1;
    }
  };

  [[nodiscard]] std::string keyword(const char* stem, std::size_t column) const {
    std::array<char, FLEN_VALUE> text{};
    int absent = 0;
    fits_read_key_str(file_.get(), formatted("{}{}", stem, column + 1).c_str(), text.data(), nullptr,
                      &absent);
    return std::string(trimmed(text.data()));
  }

  void read_header() {
    int count = 0;
    LONGLONG rows = 0;
    fits_get_num_cols(file_.get(), &count, file_.status());
    fits_get_num_rowsll(file_.get(), &rows, file_.status());
    types_.assign(count, {});
    headings.clear();
    for (Type& type : types_) {
      const std::size_t column = headings.size();
      fits_get_coltype(file_.get(), static_cast<int>(column + 1), &type.code, &type.repeat, &type.width,
                       file_.status());
      headings.push_back({keyword("TTYPE", column), keyword("TUNIT", column),
                          type.is_number() ? Heading::Content::numbers : Heading::Content::text});
    }
    file_.check("a header is damaged");
    // A header that promises more than the file holds must not cost that much memory.
    if (unsigned char last = 0; rows > 0) fits_read_tblbytes(file_.get(), rows, 1, 1, &last, file_.status());
    file_.check("its rows are cut short or damaged");
    max_rows = rows;
  }

  /// Returns no numbers for a column of text.
  std::vector<double> numbers_of(std::size_t column, std::size_t first, std::size_t count) {
    if (types_[column].code == TSTRING) return {};
    if (!types_[column].is_number())
      file_.refuse(formatted("the column {} holds arrays or flags", excerpt(headings[column].text)));
    std::vector<double> numbers(count);
    int any_blank = 0;
    fits_read_col_dbl(file_.get(), static_cast<int>(column + 1), static_cast<LONGLONG>(first) + 1, 1,
                      std::ssize(numbers), NAN, numbers.data(), &any_blank, file_.status());
    file_.check("its rows are cut short or damaged");
    return numbers;
  }

  std::string text_of(std::size_t column, std::size_t row) {
    std::string text(std::max(types_[column].repeat, types_[column].width) + 1, '\0');
    char* start = text.data();
    int any_blank = 0;
    fits_read_col_str(file_.get(), static_cast<int>(column + 1), static_cast<LONGLONG>(row) + 1, 1, 1,
                      nullptr, &start, &any_blank, file_.status());
    file_.check("its rows are cut short or damaged");
    return std::string(trimmed(start));
  }

  FitsFile file_;
  std::vector<Type> types_;
};

}  // namespace

std::unique_ptr<TableFile> open_fits_table(const std::filesystem::path& path, const TableRequest& request) {
  return std::make_unique<FitsTable>(path, request);
}

}  // namespace warpglass
