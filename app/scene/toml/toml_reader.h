// What the readers of scenes and lectures share. Only they include this, since toml++ is slow to compile.
#pragma once

#include <filesystem>
#include <optional>

#include "app/scene/scene.h"
#include "app/scene/toml/toml.h"

namespace warpglass {

/// Throws toml::parse_error.
toml::table parse_toml(std::string_view text);
/// Throws InputError if so much text is over the limit, or would not fit in memory once read.
void require_room_for_toml(std::size_t bytes);
/// Gives nothing for a table. A date becomes text.
std::optional<Value> value_of(const toml::node& node);

inline bool is_lecture(const toml::table& file) { return file.contains("lecture") || file.contains("steps"); }

/// Every error is an InputError that names the file, the line and the key.
class TomlReader {
 public:
  using Entry = std::pair<std::string, const toml::node*>;

  /// `name` stands for the file in errors, and `folder` is where its relative paths start.
  TomlReader(std::string name, std::filesystem::path folder)
      : name_(std::move(name)), folder_(std::move(folder)) {}

  [[nodiscard]] toml::table parse(std::string_view text) const;

 protected:
  [[nodiscard]] const std::string& file_name() const { return name_; }
  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  /// The file and line, as in "a.toml:4".
  [[nodiscard]] std::string location_of(const toml::node& node) const;
  [[noreturn]] void refuse(const toml::node& node, const std::string& key, const std::string& cause) const;

  /// Runs `work`, and adds the node's file, line and key to any InputError.
  template <class Work>
  [[nodiscard]] std::invoke_result_t<Work> located(const toml::node& node, const std::string& key,
                                                   const Work& work) const {
    try {
      return work();
    } catch (const InputError& error) {
      refuse(node, key, error.what());
    }
  }

  static Value value(const toml::node& node);
  /// A table's entries in the order of the file. toml++ sorts them, but sliders should stand as they were
  /// written.
  [[nodiscard]] std::vector<Entry> entries(const toml::node* node, const std::string& key) const;
  void require_keys(const toml::node& table, const std::string& prefix,
                    const std::vector<std::string>& known) const;
  [[nodiscard]] std::string text_or(const toml::table& table, const std::string& key,
                                    const std::string& fallback) const;
  /// `kind` is what the file is, as in "scene".
  void check_format(const toml::table& file, std::string_view kind, int format) const;
  void set(Scene& scene, const std::string& key, const toml::node& node) const;
  /// A key with dots in it may be written in quotes, or as TOML's nested tables.
  [[nodiscard]] std::vector<Entry> nested_entries(const toml::node* table, const std::string& prefix) const;

 private:
  std::string name_;
  std::filesystem::path folder_;
};

}  // namespace warpglass
