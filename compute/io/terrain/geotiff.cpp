// TIFFs of one band, placed by their GeoTIFF tags.
#include <tiffio.h>

#include <array>
#include <cmath>
#include <cstring>
#include <format>
#include <map>
#include <memory>
#include <numbers>

#include "compute/core/error.h"
#include "compute/core/text.h"
#include "compute/io/files.h"
#include "compute/io/terrain/raster.h"

namespace warpglass {
namespace {

enum Tag : std::uint16_t {
  pixel_scale = 33550,
  tie_point = 33922,
  transformation = 34264,
  geo_keys = 34735,
  gdal_metadata = 42112,
  gdal_no_data = 42113
};
enum GeoKey : std::uint16_t {
  model_type = 1024,
  raster_type = 1025,
  projection = 3072,
  linear_unit = 3076,
  vertical_unit = 4099
};

template <class T>
double sample_of(const std::byte* row, std::size_t index) {
  T value;
  std::memcpy(&value, row + index * sizeof value, sizeof value);
  return static_cast<double>(value);
}

double metres_in(int unit) { return unit == 9002 ? 0.3048 : (unit == 9003 ? 1200.0 / 3937 : 1); }

class GeoTiff {
 public:
  explicit GeoTiff(const std::filesystem::path& path) : path_(path) {
    const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                               TIFFOpenOptionsFree);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keep_complaint, &complaint_);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), keep_complaint, nullptr);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), most_block_bytes);
    file_.reset(TIFFOpenExt(path.c_str(), "rm", options.get()));
    if (!file_) fail();
    const std::vector<std::uint16_t> keys = list<std::uint16_t>(geo_keys);
    for (std::size_t i = 4; i + 3 < keys.size(); i += 4) keys_[keys[i]] = keys[i + 3];
  }

  Raster read(const TerrainOptions& options) {
    const double columns = field<std::uint32_t>(TIFFTAG_IMAGEWIDTH);
    const double rows = field<std::uint32_t>(TIFFTAG_IMAGELENGTH);
    if (std::max(columns, rows) > 1e6)
      throw InputError(std::format("it has {} × {} cells, and a side may have a million", columns, rows));
    cells_ = {static_cast<int>(columns), static_cast<int>(rows)};
    Raster raster(cells_, options);
    place(raster);
    choose_decoding();
    TIFFIsTiled(file_.get()) != 0 ? read_tiles(raster) : read_rows(raster);
    return raster;
  }

 private:
  static constexpr tmsize_t most_block_bytes = tmsize_t{1} << 31;

  static int keep_complaint(TIFF* /*file*/, void* kept, const char* /*module*/, const char* format,
                            va_list arguments) {
    std::array<char, 200> text{};
    std::vsnprintf(text.data(), text.size(), format, arguments);
    if (auto* complaint = static_cast<std::string*>(kept); complaint != nullptr && complaint->empty())
      *complaint = text.data();
    return 1;
  }

  [[noreturn]] void fail() const {
    throw InputError(std::format("this TIFF is damaged, or of a kind that libtiff cannot read ({}){}",
                                 complaint_, conversion_advice("gdal_translate", path_)));
  }

  template <class T>
  [[nodiscard]] T field(std::uint32_t tag) const {
    T value{};
    TIFFGetFieldDefaulted(file_.get(), tag, &value);
    return value;
  }

  /// How libtiff passes a tag depends on whether its version knows that tag.
  template <class T>
  [[nodiscard]] std::vector<T> list(Tag tag) const {
    const TIFFField* known = TIFFFindField(file_.get(), tag, TIFF_ANY);
    if (known == nullptr || TIFFFieldSetGetSize(known) != sizeof(T)) return {};
    const T* values = nullptr;
    std::uint32_t count = 0;
    std::uint16_t short_count = 0;
    if (TIFFFieldPassCount(known) == 0) {
      if (TIFFFieldDataType(known) == TIFF_ASCII && TIFFGetField(file_.get(), tag, &values) != 0)
        count = std::strlen(reinterpret_cast<const char*>(values));
    } else if (TIFFFieldReadCount(known) == TIFF_VARIABLE2) {
      TIFFGetField(file_.get(), tag, &count, &values);
    } else {
      TIFFGetField(file_.get(), tag, &short_count, &values);
    }
    return values != nullptr ? std::vector<T>(values, values + count + short_count) : std::vector<T>{};
  }

  [[nodiscard]] std::string text(Tag tag) const {
    const std::vector<char> letters = list<char>(tag);
    return {letters.begin(), std::ranges::find(letters, '\0')};
  }

  /// GDAL packs heights into integers with <Item name="SCALE" … role="scale">0.1</Item>.
  [[nodiscard]] std::optional<double> gdal_item(std::string_view role) const {
    const std::string items = text(gdal_metadata);
    const std::size_t start = items.find('>', items.find(std::format("role=\"{}\"", role)));
    if (start == std::string::npos) return std::nullopt;
    return parse_number(items.substr(start + 1, items.find('<', start) - start - 1));
  }

  void place(Raster& raster) {
    const std::vector<double> scale = list<double>(pixel_scale);
    const std::vector<double> tie = list<double>(tie_point);
    const std::vector<double> matrix = list<double>(transformation);
    Point corner;
    Point step;
    if (matrix.size() == 16 && matrix[1] == 0 && matrix[4] == 0) {
      step = {matrix[0], matrix[5]};
      corner = {matrix[3], matrix[7]};
    } else if (scale.size() >= 2 && tie.size() >= 6) {
      step = {scale[0], -scale[1]};
      corner = {tie[3] - tie[0] * step.x, tie[4] - tie[1] * step.y};
    } else if (matrix.empty() && tie.empty()) {
      return;
    }
    const bool is_upright = step.x > 0 && std::abs(step.y) > 0;
    if (!is_upright) throw InputError("its grid is rotated or warped" + conversion_advice("gdalwarp", path_));
    constexpr int of_centres = 2;
    if (keys_[raster_type] == of_centres) corner = {corner.x - step.x / 2, corner.y - step.y / 2};
    north_first_ = step.y < 0;
    const double unit = metres_in(keys_[linear_unit]);
    const double far_y = corner.y + cells_.y * step.y;
    Rectangle extent{{unit * corner.x, unit * (corner.x + cells_.x * step.x)},
                     {unit * std::min(corner.y, far_y), unit * std::max(corner.y, far_y)}};
    constexpr int geographic = 2;
    raster.in_degrees = keys_[model_type] == geographic;
    // A web map's metres are twice too long at 60° north.
    if (constexpr int web_mercator = 3857; keys_[projection] == web_mercator) {
      constexpr double radius = 6'378'137;
      constexpr double degrees = 180 / std::numbers::pi;
      const auto latitude = [](double y) { return degrees * std::atan(std::sinh(y / radius)); };
      extent = {{0, degrees * extent.x.width() / radius}, {latitude(extent.y.low), latitude(extent.y.high)}};
      raster.in_degrees = true;
    }
    raster.extent = extent;
  }

  void choose_decoding() {
    using Decode = decltype(decode_);
    const std::map<std::pair<int, int>, Decode> known{{{SAMPLEFORMAT_UINT, 8}, sample_of<std::uint8_t>},
                                                      {{SAMPLEFORMAT_INT, 8}, sample_of<std::int8_t>},
                                                      {{SAMPLEFORMAT_UINT, 16}, sample_of<std::uint16_t>},
                                                      {{SAMPLEFORMAT_INT, 16}, sample_of<std::int16_t>},
                                                      {{SAMPLEFORMAT_UINT, 32}, sample_of<std::uint32_t>},
                                                      {{SAMPLEFORMAT_INT, 32}, sample_of<std::int32_t>},
                                                      {{SAMPLEFORMAT_UINT, 64}, sample_of<std::uint64_t>},
                                                      {{SAMPLEFORMAT_INT, 64}, sample_of<std::int64_t>},
                                                      {{SAMPLEFORMAT_IEEEFP, 32}, sample_of<float>},
                                                      {{SAMPLEFORMAT_IEEEFP, 64}, sample_of<double>}};
    const int bands = field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
    const int bits = field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
    const auto found = known.find({field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT), bits});
    if (bands != 1 || found == known.end()) {
      throw InputError(std::format("it has {} bands of {} bits, and terrain has one of heights{}", bands,
                                   bits, conversion_advice("gdal_translate -b 1 -ot Float32", path_)));
    }
    decode_ = found->second;
    no_data_ = static_cast<float>(parse_number(trimmed(text(gdal_no_data))).value_or(NAN));
    scale_ = gdal_item("scale").value_or(1) * metres_in(keys_[vertical_unit]);
    offset_ = gdal_item("offset").value_or(0) * metres_in(keys_[vertical_unit]);
  }

  void add_row(Raster& raster, const std::byte* samples, int first_column, int count, int row) const {
    for (int i = 0; i < count; ++i) {
      const double value = decode_(samples, i);
      if (static_cast<float>(value) != no_data_)
        raster.add(first_column + i, north_first_ ? cells_.y - 1 - row : row, offset_ + scale_ * value);
    }
  }

  void read_rows(Raster& raster) const {
    std::vector<std::byte> samples(TIFFScanlineSize(file_.get()));
    for (int row = 0; row < cells_.y; ++row) {
      if (TIFFReadScanline(file_.get(), samples.data(), row) < 0) fail();
      add_row(raster, samples.data(), 0, cells_.x, row);
    }
  }

  void read_tiles(Raster& raster) const {
    const tmsize_t bytes = TIFFTileSize(file_.get());
    if (bytes <= 0 || bytes > most_block_bytes / 8) fail();
    const Size tile{static_cast<int>(field<std::uint32_t>(TIFFTAG_TILEWIDTH)),
                    static_cast<int>(field<std::uint32_t>(TIFFTAG_TILELENGTH))};
    require_room_to_read(static_cast<double>(bytes));
    std::vector<std::byte> samples(bytes);
    for (int top = 0; top < cells_.y; top += tile.y) {
      for (int left = 0; left < cells_.x; left += tile.x) {
        // GDAL may leave out a tile that has no data.
        if (TIFFGetStrileByteCount(file_.get(), TIFFComputeTile(file_.get(), left, top, 0, 0)) == 0) continue;
        if (TIFFReadTile(file_.get(), samples.data(), left, top, 0, 0) < 0) fail();
        for (int row = 0; row < std::min(tile.y, cells_.y - top); ++row)
          add_row(raster, &samples[row * (bytes / tile.y)], left, std::min(tile.x, cells_.x - left),
                  top + row);
      }
    }
  }

  std::filesystem::path path_;
  std::string complaint_;
  std::unique_ptr<TIFF, void (*)(TIFF*)> file_{nullptr, TIFFClose};
  std::map<int, int> keys_;
  Size cells_;
  bool north_first_ = true;
  double (*decode_)(const std::byte*, std::size_t) = nullptr;
  float no_data_ = NAN;
  double scale_ = 1;
  double offset_ = 0;
};

}  // namespace

Raster read_geotiff(const std::filesystem::path& path, const TerrainOptions& options) {
  return GeoTiff(path).read(options);
}

}  // namespace warpglass
