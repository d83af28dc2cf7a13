// Qt decodes pictures. Poppler's programs draw a PDF's pages, in a process that cannot crash this one.
#include "app/lecture/figure.h"

#include <QColorSpace>
#include <QImage>
#include <QImageReader>
#include <QPainter>
#include <map>
#include <mutex>
#include <thread>

#include "app/video/helper_programs.h"
#include "compute/base/child_process.h"
#include "compute/base/error.h"
#include "compute/base/files.h"
#include "compute/base/format.h"
#include "compute/base/served_folder.h"
#include "compute/base/text.h"

namespace warpglass {
namespace {

void require_figure_file(const std::filesystem::path& file) {
  require_allowed_file(file);
  if (std::error_code ignored; !std::filesystem::is_regular_file(file, ignored))
    throw InputError("there is no file " + file.string());
}

/// What one of Poppler's programs prints for the file.
std::string run_poppler(const char* name, std::vector<std::string> arguments,
                        const std::filesystem::path& pdf, const std::stop_token& stop) {
  constexpr std::chrono::seconds patience{20};
  require_figure_file(pdf);
  const std::optional<std::filesystem::path> program = find_helper_program(name);
  if (!program)
    throw InputError(formatted(
        "pages of a PDF need Poppler's {} program (on Debian and Ubuntu: apt install poppler-utils)", name));
  arguments.push_back(std::filesystem::absolute(pdf));
  ChildProcess child(*program, std::move(arguments));
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (!child.has_ended()) {
    if (stop.stop_requested() || std::chrono::steady_clock::now() > deadline)
      throw InputError(formatted("{} took over {} s to read", pdf.string(), patience.count()));
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  const std::optional<std::string> failure = child.failure();
  // Poppler would leave such text out of the page, and still succeed. conda's build cannot find its own
  // tables.
  if (child.errors().find("Missing language pack") != std::string::npos)
    throw InputError(
        pdf.string() +
        " has Chinese, Japanese or Korean text that this Poppler has no tables for. Print it to a new "
        "PDF, which embeds its fonts, or use Warpglass's archive");
  if (!failure) return child.output();
  const std::string errors = child.errors(1000);
  const std::vector<std::string_view> lines = split_lines(trimmed(errors));
  throw InputError(formatted("{} cannot be read as a PDF: {}", pdf.string(),
                             lines.empty() ? *failure : printable(lines.back())));
}

QImage read_page(const StepFigure& figure, Size room, const std::stop_token& stop) {
  check_figure(figure);
  const std::string page = std::to_string(figure.page);
  // A thumbnail is drawn larger and scaled down, which keeps its thin lines.
  const std::string longest_side = std::to_string(std::max({room.x, room.y, 800}));
  const std::string bytes = run_poppler(
      "pdftoppm", {"-f", page, "-l", page, "-cropbox", "-scale-to", longest_side}, figure.file, stop);
  QImage image = QImage::fromData(QByteArrayView(bytes), "ppm");
  if (image.isNull())
    throw InputError(formatted("page {} of {} cannot be drawn", page, figure.file.string()));
  return image;
}

QImage read_picture(const std::filesystem::path& file) {
  constexpr double max_pixels = 64e6;
  require_figure_file(file);
  QImageReader reader(QString::fromStdString(file.string()));
  reader.setDecideFormatFromContent(true);
  reader.setAutoTransform(true);
  QImageReader::setAllocationLimit(512);  // In MiB: enough for that many pixels of 16 bits a channel.
  // An SVG's text needs a window system, which `render` lacks.
  if (std::ranges::count(picture_extensions(), "." + reader.format().toStdString()) == 0)
    throw InputError(file.string() +
                     " is not a PNG, JPEG, GIF, WebP, TIFF or BMP picture. Save it as one, or as a PDF");
  if (const QSize size = reader.size(); 1.0 * size.width() * size.height() > max_pixels)
    throw InputError(formatted("{} has {} × {} pixels, and the limit is {:.0f} million", file.string(),
                               size.width(), size.height(), max_pixels / 1e6));
  QImage image = reader.read();
  if (image.isNull())
    throw InputError(formatted("{} cannot be read: {}", file.string(), reader.errorString().toStdString()));
  return image;
}

}  // namespace

StepFigure StepFigure::of(const std::filesystem::path& file, int page) {
  return {std::filesystem::absolute(file).lexically_normal(), page, file_stamp(file)};
}

std::string StepFigure::key() const {
  return file.empty() ? "" : formatted("{} {} {}", file.string(), page, stamp);
}

bool is_pdf_name(const std::filesystem::path& file) {
  return lower_case(file.extension().string()) == ".pdf";
}

const std::vector<std::string>& picture_extensions() {
  static const std::vector<std::string> all{".png",  ".jpg", ".jpeg", ".gif",
                                            ".webp", ".tif", ".tiff", ".bmp"};
  return all;
}

int count_pages(const std::filesystem::path& pdf) {
  // Every step of an imported PDF asks.
  static std::mutex mutex;
  static std::map<std::filesystem::path, std::pair<std::string, int>> known;
  const std::string stamp = file_stamp(pdf);
  const std::scoped_lock lock(mutex);
  if (const auto found = known.find(pdf); found != known.end() && found->second.first == stamp)
    return found->second.second;
  const std::string facts = run_poppler("pdfinfo", {}, pdf, {});
  constexpr std::string_view key = "Pages:";
  double pages = 0;
  // The last such line counts, since the document's own title comes earlier.
  for (const std::string_view line : split_lines(facts)) {
    if (line.starts_with(key)) pages = parse_number(trimmed(line.substr(key.size()))).value_or(0);
  }
  if (pages < 1) throw InputError(pdf.string() + " has no pages");
  run_poppler("pdffonts", {}, pdf, {});  // This finds, once for all pages, any text that cannot be drawn.
  known[pdf] = {stamp, static_cast<int>(pages)};
  return static_cast<int>(pages);
}

void check_figure(const StepFigure& figure) {
  if (figure.file.empty()) return;
  if (!figure.is_pdf()) {
    read_picture(figure.file);
  } else if (const int pages = count_pages(figure.file); figure.page > pages) {
    throw InputError(
        formatted("{} has no page {}; its last is {}", figure.file.string(), figure.page, pages));
  }
}

Bitmap load_figure(const StepFigure& figure, Size room, const std::stop_token& stop) {
  QImage image = figure.is_pdf() ? read_page(figure, room, stop) : read_picture(figure.file);
  const QSize size = image.size().scaled(room.x, room.y, Qt::KeepAspectRatio).expandedTo({1, 1});
  image = image.scaled(size, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
  if (image.colorSpace().isValid()) image.convertToColorSpace(QColorSpace::SRgb, QImage::Format_ARGB32);
  image.setDevicePixelRatio(1);
  Bitmap bitmap{{size.width(), size.height()},
                std::vector<std::uint8_t>(3UL * size.width() * size.height(), 255)};
  QImage paper(bitmap.rgb.data(), size.width(), size.height(), 3L * size.width(), QImage::Format_RGB888);
  QPainter(&paper).drawImage(0, 0, image);
  return bitmap;
}

}  // namespace warpglass
