// Guards toml++ against text that is too deep or too large, and gives every error its file and line.
#include "app/scene/toml/toml_reader.h"

#include <sstream>

#include "compute/base/files.h"
#include "compute/base/format.h"
#include "compute/base/text.h"

namespace warpglass {
namespace {

/// The position just past the string or comment that starts at `start`.
std::size_t skip_literal(std::string_view text, std::size_t start) {
  const char mark = text[start];
  if (mark == '#') return std::min(text.find('\n', start), text.size());
  const std::string quotes(text.substr(start).starts_with(std::string(3, mark)) ? 3 : 1, mark);
  std::size_t i = start + quotes.size();
  while (i < text.size() && !text.substr(i).starts_with(quotes)) i += mark == '"' && text[i] == '\\' ? 2 : 1;
  i += quotes.size();
  while (quotes.size() == 3 && i < text.size() && text[i] == mark) ++i;
  return i;
}

}  // namespace

/// toml++ recurses once for each part of a dotted key, with no limit of its own.
toml::table parse_toml(std::string_view text) {
  constexpr int max_parts = 16;
  int parts = 0;
  for (std::size_t i = 0; i < text.size();) {
    const char letter = text[i];
    if (letter == '=' || letter == ',' || letter == '\n') parts = 0;
    if (letter == '.' && ++parts == max_parts) {
      const auto line = static_cast<toml::source_index>(1 + std::ranges::count(text.substr(0, i), '\n'));
      throw toml::parse_error("a key has too many dotted parts", toml::source_position{line, 1});
    }
    i = letter == '"' || letter == '\'' || letter == '#' ? skip_literal(text, i) : i + 1;
  }
  return toml::parse(text);
}

void require_room_for_toml(std::size_t bytes) {
  // At worst, two bytes of a list become a node of toml++, and a Value in each copy of the scene.
  constexpr double memory_per_byte = 150;
  if (bytes > Scene::max_bytes)
    throw InputError(formatted("it is over the limit of {}B", si_text(Scene::max_bytes)));
  require_host_memory(memory_per_byte * static_cast<double>(bytes));
}

std::optional<Value> value_of(const toml::node& node) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* flag = node.as_boolean()) return flag->get();
  if (const auto* whole = node.as_integer()) return static_cast<double>(whole->get());
  if (const auto* number = node.as_floating_point()) return number->get();
  if (node.is_date() || node.is_time() || node.is_date_time()) {
    std::ostringstream text;
    node.visit([&text](const auto& moment) { text << moment; });
    return text.str();
  }
  if (!node.is_array()) return std::nullopt;
  Value::List list;
  for (const toml::node& element : *node.as_array()) {
    const std::optional<Value> value = value_of(element);
    if (!value) return std::nullopt;
    list.push_back(*value);
  }
  return list;
}

toml::table TomlReader::parse(std::string_view text) const {
  try {
    require_room_for_toml(text.size());
  } catch (const InputError& error) {
    throw InputError(formatted("{}: {}", name_, error.what()));
  }
  try {
    return parse_toml(text);
  } catch (const toml::parse_error& error) {
    throw InputError(formatted("{}:{}:{}: not valid TOML: {}", name_, error.source().begin.line,
                               error.source().begin.column, error.description()));
  }
}

std::string TomlReader::location_of(const toml::node& node) const {
  return formatted("{}:{}", name_, node.source().begin.line);
}

void TomlReader::refuse(const toml::node& node, const std::string& key, const std::string& cause) const {
  throw InputError(formatted("{}: {}: {}", location_of(node), key, cause));
}

Value TomlReader::value(const toml::node& node) {
  if (const std::optional<Value> plain = value_of(node)) return *plain;
  throw InputError("expected a number, text or a list, but found a table");
}

std::vector<TomlReader::Entry> TomlReader::entries(const toml::node* node, const std::string& key) const {
  std::vector<Entry> found;
  if (node == nullptr) return found;
  if (!node->is_table()) refuse(*node, key, "expected a table, as in [" + key + "]");
  for (const auto& [name, child] : *node->as_table()) found.emplace_back(name.str(), &child);
  std::ranges::sort(found, {}, [](const Entry& entry) {
    return std::pair(entry.second->source().begin.line, entry.second->source().begin.column);
  });
  return found;
}

void TomlReader::require_keys(const toml::node& table, const std::string& prefix,
                              const std::vector<std::string>& known) const {
  for (const auto& [key, node] : entries(&table, prefix)) {
    if (std::ranges::count(known, key) > 0) continue;
    refuse(*node, prefix.empty() ? key : formatted("{}.{}", prefix, key),
           "unknown key " + excerpt(key) + suggestion(key, known));
  }
}

std::string TomlReader::text_or(const toml::table& table, const std::string& key,
                                const std::string& fallback) const {
  const toml::node* node = table.get(key);
  if (node == nullptr) return fallback;
  if (!node->is_string()) refuse(*node, key, "expected text in quotes");
  return std::string(trimmed(node->as_string()->get()));
}

void TomlReader::check_format(const toml::table& file, std::string_view kind, int format) const {
  const toml::node* node = file.get("format");
  if (node == nullptr) return;
  // Asked for an integer, toml++ takes `true` for 1, and casts a float before it checks the range.
  const double given = node->value_or(0.0);
  if (given == format) return;
  refuse(*node, "format",
         given > format
             ? formatted("this {} has format {}, but this version reads only {}; use a newer Warpglass", kind,
                         exact_text(given), format)
             : formatted("expected the number {}", format));
}

void TomlReader::set(Scene& scene, const std::string& key, const toml::node& node) const {
  scene.set(key, located(node, key, [&] { return value(node); }), location_of(node), folder_);
}

std::vector<TomlReader::Entry> TomlReader::nested_entries(const toml::node* table,
                                                          const std::string& prefix) const {
  std::vector<Entry> found;
  for (const auto& [name, node] : entries(table, prefix)) {
    const std::string key = formatted("{}.{}", prefix, name);
    const std::vector<Entry> inner =
        node->is_table() ? nested_entries(node, key) : std::vector{Entry(key, node)};
    found.insert(found.end(), inner.begin(), inner.end());
  }
  return found;
}

}  // namespace warpglass
