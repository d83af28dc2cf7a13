#include "compute/io/files.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <format>
#include <fstream>
#include <random>
#include <system_error>

#include "compute/core/error.h"
#include "compute/core/text.h"
#include "compute/device/device.h"

namespace warpglass {
namespace {

std::string last_system_error() { return std::generic_category().message(errno); }

void append_utf8(std::string& text, unsigned code) {
  const int trailing = (code >= 0x80 ? 1 : 0) + (code >= 0x800 ? 1 : 0) + (code >= 0x10000 ? 1 : 0);
  const unsigned lead = trailing == 0 ? 0 : 0xFF80U >> trailing;
  text += static_cast<char>(lead | (code >> (6 * trailing)));
  for (int i = trailing - 1; i >= 0; --i) text += static_cast<char>(0x80U | ((code >> (6 * i)) & 0x3FU));
}

std::string from_utf16(std::string_view bytes, bool big_endian) {
  const auto unit = [&](std::size_t i) {
    const unsigned first = static_cast<unsigned char>(bytes[i]);
    const unsigned second = static_cast<unsigned char>(bytes[i + 1]);
    return big_endian ? first << 8 | second : second << 8 | first;
  };
  std::string text;
  for (std::size_t i = 0; i + 1 < bytes.size(); i += 2) {
    unsigned code = unit(i);
    if ((code & 0xFC00U) == 0xD800U && i + 3 < bytes.size()) {
      i += 2;
      code = 0x10000U + ((code & 0x3FFU) << 10 | (unit(i) & 0x3FFU));
    }
    append_utf8(text, code);
  }
  return text;
}

std::string read_bytes(const std::filesystem::path& path, std::size_t most_bytes) {
  const auto refuse = [&](const std::string& cause) {
    return InputError(std::format("cannot read {}: {}", path.string(), cause));
  };
  std::error_code error;
  if (std::filesystem::is_directory(path, error)) throw refuse("it is a folder");
  if (std::filesystem::is_character_file(path, error)) throw refuse("it is a device");
  const std::size_t room = free_host_bytes() / 8;
  const auto check_size = [&](std::uintmax_t size) {
    if (size > most_bytes)
      throw refuse(std::format("it is over the limit of {}B", si_text(static_cast<double>(most_bytes))));
    if (size > room) throw refuse("it is too large for this computer's memory");
  };
  if (const std::uintmax_t size = std::filesystem::file_size(path, error); !error) check_size(size);
  std::ifstream file(path, std::ios::binary);
  if (!file) throw refuse(last_system_error());
  std::string bytes;
  std::vector<char> block(1 << 16);
  while (file.read(block.data(), std::ssize(block)).gcount() > 0) {
    bytes.append(block.data(), file.gcount());
    check_size(bytes.size());  // A pipe has none until it ends.
  }
  if (file.bad()) throw refuse(last_system_error());
  return bytes;
}

bool reaches_disk(const std::filesystem::path& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  // Some file systems cannot be asked.
  const bool is_there = file >= 0 && (fsync(file) == 0 || errno == EINVAL);
  if (file >= 0) close(file);
  return is_there;
}

enum class Care : std::uint8_t { against_failure, against_power_cut };

void replace_file(const std::filesystem::path& path, std::initializer_list<std::string_view> parts,
                  Care care) {
  std::error_code error;
  // Through a link, replace what it points to. A device or a pipe cannot be replaced, only written.
  std::filesystem::path target = std::filesystem::weakly_canonical(path, error);
  if (error) target = path;
  const std::filesystem::file_status old = std::filesystem::status(target, error);
  const bool in_place = std::filesystem::is_other(old);
  // Not named by the process's number, which the nodes of a cluster may share.
  const std::filesystem::path draft =
      in_place ? target.string() : std::format("{}.{:x}.part", target.string(), std::random_device()());
  std::ofstream file(draft, std::ios::binary);
  if (file && std::filesystem::is_regular_file(old))
    std::filesystem::permissions(draft, old.permissions(), error);
  for (const std::string_view part : parts) file << part;
  file.close();
  if (file && in_place) return;
  if (file && (care == Care::against_failure || reaches_disk(draft)) &&
      std::rename(draft.c_str(), target.c_str()) == 0)
    return;
  const std::string cause = last_system_error();
  if (!in_place) std::filesystem::remove(draft, error);
  throw RunError(std::format("cannot write {}: {}", path.string(), cause));
}

}  // namespace

void require_room_to_read(double bytes) {
  constexpr double trifle = 1e6;
  if (bytes < trifle) return;
  if (const auto room = static_cast<double>(free_host_bytes()); bytes > room)
    throw InputError(
        std::format("reading it needs {}B of memory, but {}B are free", si_text(bytes), si_text(room)));
}

std::string read_text(const std::filesystem::path& path, std::size_t most_bytes) {
  std::string text = read_bytes(path, most_bytes);
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    text = from_utf16(text, text[0] == '\xFE');
  std::size_t marks = 0;
  while (text.compare(marks, 3, "\xEF\xBB\xBF") == 0) marks += 3;
  text.erase(0, marks);
  if (text.ends_with('\x1A')) text.pop_back();  // The end-of-file mark of DOS.
  if (text.find('\0') != std::string::npos) {
    throw InputError(std::format("cannot read {}: it is not a text file", path.string()));
  }
  std::size_t kept = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\r' && i + 1 < text.size() && text[i + 1] == '\n') continue;
    text[kept++] = text[i] == '\r' ? '\n' : text[i];
  }
  text.resize(kept);
  return text;
}

std::vector<std::string_view> split_lines(std::string_view text) {
  const auto count = static_cast<std::size_t>(std::ranges::count(text, '\n')) + 1;
  require_room_to_read(static_cast<double>(count * sizeof(std::string_view)));
  std::vector<std::string_view> lines;
  lines.reserve(count);
  while (!text.empty()) {
    const std::size_t end = std::min(text.find('\n'), text.size());
    lines.push_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return lines;
}

void write_file(const std::filesystem::path& path, std::initializer_list<std::string_view> parts) {
  replace_file(path, parts, Care::against_failure);
}

void save_file(const std::filesystem::path& path, std::string_view text) {
  replace_file(path, {text}, Care::against_power_cut);
}

void require_writable(const std::filesystem::path& folder) {
  if (folder.empty()) throw InputError("the output has no name");
  std::error_code error;
  std::filesystem::path nearest = std::filesystem::absolute(folder);
  while (!std::filesystem::exists(nearest, error) && nearest.has_relative_path())
    nearest = nearest.parent_path();
  if (!std::filesystem::is_directory(nearest, error)) {
    throw InputError(
        std::format("cannot write in {}: {} is not a folder", folder.string(), nearest.string()));
  }
  if (access(nearest.c_str(), W_OK) != 0)
    throw InputError(std::format("cannot write in {}: {}", folder.string(), last_system_error()));
}

void require_writable_file(const std::filesystem::path& path) {
  std::error_code error;
  if (std::filesystem::is_directory(path, error))
    throw InputError(std::format("cannot write {}: it is a folder", path.string()));
  if (access(path.c_str(), W_OK) != 0 && errno != ENOENT && errno != ENOTDIR)
    throw InputError(std::format("cannot write {}: {}", path.string(), last_system_error()));
  if (!std::filesystem::is_other(path, error))
    require_writable(std::filesystem::absolute(path).parent_path());
}

}  // namespace warpglass
