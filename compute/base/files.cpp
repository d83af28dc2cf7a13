// Copies pipes into memory, decodes text, and writes through a temporary file that is renamed when it is
// whole.
#include "compute/base/files.h"

#include <fcntl.h>
#include <poll.h>
#include <simdutf.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <fstream>
#include <map>
#include <mutex>
#include <random>
#include <system_error>

#include "compute/base/error.h"
#include "compute/base/format.h"
#include "compute/base/host_memory.h"
#include "compute/base/interruption.h"
#include "compute/base/served_folder.h"
#include "compute/base/text.h"

namespace warpglass {
namespace {

std::atomic<bool> takes_new_pipes = true;

std::string last_system_error() { return std::generic_category().message(errno); }

[[noreturn]] void refuse(const std::filesystem::path& path, const std::string& cause) {
  throw InputError(formatted("cannot read {}: {}", path.string(), cause));
}

void check_size(const std::filesystem::path& path, std::uintmax_t size, std::size_t max_bytes,
                std::size_t free_bytes) {
  if (size > max_bytes)
    refuse(path, formatted("it is over the limit of {}B", si_text(static_cast<double>(max_bytes))));
  if (size > free_bytes) refuse(path, "it is too large for this computer's memory");
}

class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&&) = delete;
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }
  [[nodiscard]] int get() const { return number_; }

 private:
  int number_;
};

Descriptor copy_of_pipe(const std::filesystem::path& path, std::size_t max_bytes) {
  if (!takes_new_pipes) refuse(path, "it is a pipe, which the window cannot wait for. Save it as a file");
  // The pipe does not block, so that the wait for a writer can be interrupted.
  const Descriptor pipe(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  Descriptor copy(pipe.get() < 0 ? -1 : memfd_create("pipe", MFD_CLOEXEC));
  if (copy.get() < 0) refuse(path, last_system_error());
  const std::size_t free_bytes = free_host_bytes() / 8;
  std::vector<char> block(1 << 16);
  for (std::size_t total = 0;;) {
    throw_if_cancelled();
    if (pollfd waiting{pipe.get(), POLLIN, 0}; poll(&waiting, 1, 100) <= 0) continue;
    const ssize_t count = read(pipe.get(), block.data(), block.size());
    if (count == 0) return copy;
    if (count < 0 && (errno == EAGAIN || errno == EINTR)) continue;
    if (count < 0 || write(copy.get(), block.data(), count) != count) refuse(path, last_system_error());
    check_size(path, total += count, max_bytes, free_bytes);
  }
}

/// Converts to UTF-8. The byte-order mark gives the encoding; without one, the bytes are left as they are.
std::string decoded(std::string bytes) {
  const simdutf::encoding_type encoding = simdutf::BOM::check_bom(bytes.data(), bytes.size());
  if (encoding != simdutf::UTF16_LE && encoding != simdutf::UTF16_BE) return bytes;
  const auto* units = reinterpret_cast<const char16_t*>(bytes.data());
  std::string text(bytes.size() / 2 * 3, '\0');
  text.resize(encoding == simdutf::UTF16_LE
                  ? simdutf::convert_utf16le_to_utf8(units, bytes.size() / 2, text.data())
                  : simdutf::convert_utf16be_to_utf8(units, bytes.size() / 2, text.data()));
  return text.empty() ? bytes : text;
}

bool sync_to_disk(const std::filesystem::path& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  // Some file systems do not support fsync.
  return file.get() >= 0 && (fsync(file.get()) == 0 || errno == EINVAL);
}

void copy_permissions(const std::filesystem::path& from, const std::filesystem::path& to) {
  std::error_code ignored;
  if (const auto old = std::filesystem::status(from, ignored); std::filesystem::is_regular_file(old))
    std::filesystem::permissions(to, old.permissions(), ignored);
}

enum class Durability : std::uint8_t { survives_failure, survives_power_cut };

void replace_file(const std::filesystem::path& path, std::initializer_list<std::string_view> parts,
                  Durability durability) {
  require_allowed_file(path);
  std::error_code ignored;
  const std::filesystem::path target = link_target(path);
  // A device or a pipe cannot be replaced, only written.
  const bool in_place = std::filesystem::is_other(target, ignored);
  const std::filesystem::path draft = in_place ? target : draft_name(target);
  std::ofstream file(draft, std::ios::binary);
  // The permissions are set before anything is written, since the old file may be private.
  if (file) copy_permissions(target, draft);
  for (const std::string_view part : parts) file << part;
  file.close();
  if (file && in_place) return;
  if (file && (durability == Durability::survives_failure || sync_to_disk(draft)) &&
      std::rename(draft.c_str(), target.c_str()) == 0)
    return;
  const std::string cause = last_system_error();
  if (!in_place) std::filesystem::remove(draft, ignored);
  throw RunError(formatted("cannot write {}: {}", path.string(), cause));
}

}  // namespace

void require_host_memory(double bytes) {
  constexpr double negligible_bytes = 1e6;
  if (bytes < negligible_bytes) return;
  if (const auto free_bytes = static_cast<double>(free_host_bytes()); bytes > free_bytes)
    throw InputError(
        formatted("reading it needs {}B of memory, but {}B are free", si_text(bytes), si_text(free_bytes)));
}

std::filesystem::path regular_file(const std::filesystem::path& path, std::size_t max_bytes) {
  require_allowed_file(path);
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || access(path.c_str(), R_OK) != 0) refuse(path, last_system_error());
  if (S_ISREG(status.st_mode)) return path;
  if (!S_ISFIFO(status.st_mode)) refuse(path, S_ISDIR(status.st_mode) ? "it is a folder" : "it is a device");
  static std::mutex mutex;
  static std::map<std::pair<dev_t, ino_t>, Descriptor> copies;
  const std::scoped_lock lock(mutex);
  const std::pair pipe(status.st_dev, status.st_ino);
  if (!copies.contains(pipe)) copies.emplace(pipe, copy_of_pipe(path, max_bytes));
  return formatted("/proc/{}/fd/{}", getpid(), copies.at(pipe).get());
}

void refuse_new_pipes() { takes_new_pipes = false; }

std::string first_bytes(const std::filesystem::path& path, std::size_t count) {
  std::string start(count, '\0');
  start.resize(
      std::ifstream(regular_file(path), std::ios::binary).read(start.data(), std::ssize(start)).gcount());
  return start;
}

std::string read_text(const std::filesystem::path& path, std::size_t max_bytes) {
  const std::filesystem::path source = regular_file(path, max_bytes);
  std::error_code ignored;
  const std::uintmax_t size = std::filesystem::file_size(source, ignored);
  check_size(path, size, max_bytes, free_host_bytes() / 8);
  std::string text(size, '\0');
  std::ifstream file(source, std::ios::binary);
  text.resize(file.read(text.data(), std::ssize(text)).gcount());
  if (file.bad()) refuse(path, last_system_error());
  text = decoded(std::move(text));
  std::size_t marks = 0;
  while (text.compare(marks, 3, "\xEF\xBB\xBF") == 0) marks += 3;
  text.erase(0, marks);
  if (text.ends_with('\x1A')) text.pop_back();  // The end-of-file mark of DOS.
  if (text.find('\0') != std::string::npos) refuse(path, "it is not a text file");
  std::size_t kept = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\r' && i + 1 < text.size() && text[i + 1] == '\n') continue;
    text[kept++] = text[i] == '\r' ? '\n' : text[i];
  }
  text.resize(kept);
  return text;
}

std::string as_utf8(std::string text) {
  if (simdutf::validate_utf8(text.data(), text.size())) return text;
  std::string converted(2 * text.size(), '\0');
  converted.resize(simdutf::convert_latin1_to_utf8(text.data(), text.size(), converted.data()));
  return converted;
}

std::string encoded_like(const std::filesystem::path& path, std::string_view text) {
  std::error_code ignored;
  const std::uintmax_t size = std::filesystem::file_size(path, ignored);
  const std::string old =
      decoded(ignored ? "" : first_bytes(path, std::min<std::uintmax_t>(size, max_text_bytes)));
  const bool has_returns = old.find("\r\n") != std::string::npos;
  std::string made;
  for (const char letter : text) made.append(letter == '\n' && has_returns ? "\r" : "") += letter;
  if (simdutf::validate_utf8(old.data(), old.size()))
    return old.starts_with("\xEF\xBB\xBF") ? "\xEF\xBB\xBF" + made : made;
  std::string bytes(made.size(), '\0');
  bytes.resize(simdutf::convert_utf8_to_latin1(made.data(), made.size(), bytes.data()));
  if (bytes.empty() && !made.empty())
    throw InputError(path.filename().string() +
                     " is not in UTF-8, and cannot hold a letter that you have typed");
  return bytes;
}

std::vector<std::string_view> split_lines(std::string_view text) {
  const auto count = static_cast<std::size_t>(std::ranges::count(text, '\n')) + 1;
  require_host_memory(static_cast<double>(count * sizeof(std::string_view)));
  std::vector<std::string_view> lines;
  lines.reserve(count);
  while (!text.empty()) {
    const std::size_t end = std::min(text.find('\n'), text.size());
    lines.push_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return lines;
}

std::vector<std::filesystem::path> side_files(const std::filesystem::path& path) {
  const std::string extension = path.extension().string();
  std::vector<std::string> endings{".prj",
                                   ".PRJ",
                                   ".wld",
                                   ".WLD",
                                   ".hdr",
                                   ".HDR",
                                   ".sgrd",
                                   ".rdc",
                                   ".tab",
                                   extension + ".aux.xml",
                                   extension + ".msk",
                                   extension + ".hdr"};
  // A world file is NAME.tfw or NAME.tifw.
  for (const char* last : {"w", "W"}) {
    if (extension.size() > 2)
      endings.insert(endings.end(), {extension.substr(0, 2) + extension.back() + last, extension + last});
  }
  std::vector<std::filesystem::path> found;
  for (const std::string& ending : endings) {
    std::error_code ignored;
    const std::filesystem::path side = std::filesystem::path(path).replace_extension() += ending;
    if (side != path && std::filesystem::is_regular_file(side, ignored)) found.push_back(side);
  }
  return found;
}

std::string file_stamp(const std::filesystem::path& path) {
  std::vector<std::filesystem::path> files = side_files(path);
  files.push_back(path);
  std::string stamp;
  for (const std::filesystem::path& file : files) {
    if (struct stat status{}; stat(file.c_str(), &status) == 0 && S_ISREG(status.st_mode))
      stamp += formatted("{} {} {}.{};", status.st_ino, status.st_size, status.st_ctim.tv_sec,
                         status.st_ctim.tv_nsec);
  }
  return stamp;
}

void write_file(const std::filesystem::path& path, std::initializer_list<std::string_view> parts) {
  replace_file(path, parts, Durability::survives_failure);
}

void save_file(const std::filesystem::path& path, std::string_view text) {
  replace_file(path, {text}, Durability::survives_power_cut);
}

std::filesystem::path link_target(const std::filesystem::path& path) {
  std::error_code error;
  std::filesystem::path target = std::filesystem::weakly_canonical(std::filesystem::absolute(path), error);
  // The first pass follows no link after a folder that is missing, as in missing/../link.
  if (!error) target = std::filesystem::weakly_canonical(target, error);
  return error ? std::filesystem::absolute(path) : target;
}

std::filesystem::path draft_name(const std::filesystem::path& path) {
  // The name is random, since processes on different nodes of a cluster may have the same id.
  return path.parent_path() /
         formatted("{}.{:08x}.part", path.filename().string().substr(0, 200), std::random_device()());
}

void replace_with_draft(const std::filesystem::path& target, const std::filesystem::path& draft) {
  copy_permissions(target, draft);
  if (std::rename(draft.c_str(), target.c_str()) != 0)
    throw RunError(formatted("cannot write {}: {}", target.string(), last_system_error()));
}

}  // namespace warpglass
