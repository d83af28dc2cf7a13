#include "compute/io/files.h"

#include <unistd.h>

#include <cerrno>
#include <format>
#include <fstream>
#include <random>
#include <system_error>

#include "compute/core/error.h"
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

std::string read_bytes(const std::filesystem::path& path) {
  const auto refuse = [&](const std::string& cause) {
    return InputError(std::format("cannot read {}: {}", path.string(), cause));
  };
  std::error_code error;
  if (std::filesystem::is_directory(path, error)) throw refuse("it is a folder");
  if (std::filesystem::is_character_file(path, error)) throw refuse("it is a device");
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (!error && size > free_host_bytes() / 8) throw refuse("it is too large for this computer's memory");
  std::ifstream file(path, std::ios::binary);
  if (!file) throw refuse(last_system_error());
  return {std::istreambuf_iterator<char>(file), {}};
}

}  // namespace

std::string read_text(const std::filesystem::path& path) {
  std::string text = read_bytes(path);
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    text = from_utf16(text, text[0] == '\xFE');
  while (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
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
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find('\n'), text.size());
    lines.push_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return lines;
}

void write_file(const std::filesystem::path& path, std::initializer_list<std::string_view> parts) {
  std::error_code error;
  // Through a link, replace what it points to. A device or a pipe cannot be replaced, only written.
  std::filesystem::path target = std::filesystem::weakly_canonical(path, error);
  if (error) target = path;
  const bool in_place = std::filesystem::is_other(target, error);
  // Not named by the process's number, which the nodes of a cluster may share.
  const std::filesystem::path draft =
      in_place ? target.string() : std::format("{}.{:x}.part", target.string(), std::random_device()());
  std::ofstream file(draft, std::ios::binary);
  for (const std::string_view part : parts) file << part;
  file.close();
  if (file && (in_place || std::rename(draft.c_str(), target.c_str()) == 0)) return;
  const std::string cause = last_system_error();
  if (!in_place) std::filesystem::remove(draft, error);
  throw RunError(std::format("cannot write {}: {}", path.string(), cause));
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
