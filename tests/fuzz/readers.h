// Every reader of the project's own, as a function of bytes, for the seeded tests and for libFuzzer.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace warpglass::fuzz {

struct Reader {
  std::string_view name;
  /// Reads the bytes, and throws std::logic_error if the result breaks an invariant. It may write in
  /// `folder`.
  void (*read)(const std::string& bytes, const std::filesystem::path& folder);
  /// Good inputs to start from.
  std::vector<std::string> (*samples)(const std::filesystem::path& folder);

  /// Whether the bytes were accepted. The only way to refuse them is an InputError with a message.
  [[nodiscard]] bool accepts(const std::string& bytes, const std::filesystem::path& folder) const;
};

std::span<const Reader> readers();

// The kernel lab's two readers are in kernel_readers.cpp, with their samples.
void read_ptx(const std::string& text, const std::filesystem::path& folder);
void read_cuda(const std::string& text, const std::filesystem::path& folder);
std::vector<std::string> ptx_samples(const std::filesystem::path& folder);
std::vector<std::string> cuda_samples(const std::filesystem::path& folder);

// The mesh readers are in mesh_readers.cpp, with theirs.
void read_obj(const std::string& bytes, const std::filesystem::path& folder);
void read_stl(const std::string& bytes, const std::filesystem::path& folder);
void read_ply(const std::string& bytes, const std::filesystem::path& folder);
void read_off(const std::string& bytes, const std::filesystem::path& folder);
std::vector<std::string> obj_samples(const std::filesystem::path& folder);
std::vector<std::string> stl_samples(const std::filesystem::path& folder);
std::vector<std::string> ply_samples(const std::filesystem::path& folder);
std::vector<std::string> off_samples(const std::filesystem::path& folder);

std::vector<std::string> formula_samples(const std::filesystem::path& folder);
std::vector<std::string> scene_samples(const std::filesystem::path& folder);
std::vector<std::string> lecture_samples(const std::filesystem::path& folder);
std::vector<std::string> table_samples(const std::filesystem::path& folder);
std::vector<std::string> catalogue_samples(const std::filesystem::path& folder);
std::vector<std::string> terrain_samples(const std::filesystem::path& folder);
std::vector<std::string> array_samples(const std::filesystem::path& folder);
std::vector<std::string> picture_samples(const std::filesystem::path& folder);
std::vector<std::string> embedded_samples(const std::filesystem::path& folder);
std::vector<std::string> results_samples(const std::filesystem::path& folder);

}  // namespace warpglass::fuzz
