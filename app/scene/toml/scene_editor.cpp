// Changes single values in the text of a scene file, so that its comments, its order and its other values
// stay.

#include "app/scene/experiment_settings.h"
#include "app/scene/toml/scene_file.h"
#include "app/scene/toml/toml_reader.h"
#include "compute/base/files.h"
#include "compute/base/format.h"

namespace warpglass {
namespace {

/// A TOML text that knows where each of its keys is written. Each edit returns a new text.
class TomlText {
 public:
  explicit TomlText(std::string text) : text_(std::move(text)), root_(parse_toml(text_)) {
    for (std::size_t at = 0; (at = text_.find('\n', at)) != std::string::npos;) line_starts_.push_back(++at);
    index(root_, "");
  }
  TomlText(const TomlText&) = delete;
  TomlText& operator=(const TomlText&) = delete;
  ~TomlText() = default;

  /// Finds a node by its whole dotted key. The first [[view.panes]] is view.panes.2.
  [[nodiscard]] const toml::node* find(const std::string& key) const {
    return nodes_.contains(key) ? nodes_.at(key) : nullptr;
  }

  [[nodiscard]] std::string replaced(const toml::node& node, const std::string& literal) const {
    return spliced(offset_of(node.source().begin), offset_of(node.source().end), literal);
  }

  /// The text without the line of a value, or the lines of a table.
  [[nodiscard]] std::string removed(const toml::node& node) const {
    const std::size_t first = offset_of(node.source().begin);
    const std::size_t line = line_starts_[node.source().begin.line - 1];
    if (text_.find('{', line) >= first) return spliced(line, end_of_lines(node), "");
    // In braces, it goes with its key and one comma.
    const std::size_t before = text_.find_last_of("{,", first - 1);
    const std::size_t after = text_.find_first_of(",}", offset_of(node.source().end));
    return text_[before] == ',' ? spliced(before, after, "")
                                : spliced(before + 1, after + (text_[after] == ',' ? 1 : 0), "");
  }

  /// The text with a key added in each possible way, best first. Which of them are valid TOML depends on how
  /// its tables were begun.
  [[nodiscard]] std::vector<std::string> with_key(const std::string& table, const std::string& name,
                                                  const std::string& literal) const {
    std::vector<std::string> ways;
    std::string key = name.find('.') == std::string::npos ? name : Value(name).literal();
    for (std::string outer = table;;) {
      const toml::table* found = find(outer) != nullptr ? find(outer)->as_table() : nullptr;
      if (found != nullptr && found->is_inline()) {
        const std::size_t brace = offset_of(found->source().begin) + 1;
        ways.push_back(
            spliced(brace, brace, formatted(" {} = {}{}", key, literal, found->empty() ? " " : ",")));
      } else if (found != nullptr) {
        const std::size_t end = end_of_lines(*found);
        ways.push_back(spliced(end, end, formatted("{} = {}\n", key, literal)));
      }
      if (outer == table) ways.push_back(formatted("{}\n[{}]\n{} = {}\n", text_, table, key, literal));
      if (outer.empty()) return ways;
      const std::size_t dot = outer.rfind('.');
      key.insert(0, outer.substr(dot + 1) + ".");
      outer.resize(dot == std::string::npos ? 0 : dot);
    }
  }

 private:
  void index(const toml::node& node, const std::string& key) {
    nodes_[key] = &node;
    if (const toml::table* table = node.as_table()) {
      for (const auto& [name, child] : *table)
        index(child, (key.empty() ? "" : key + ".") + std::string(name.str()));
    }
    for (std::size_t i = 0; node.is_array_of_tables() && i < node.as_array()->size(); ++i)
      index(*node.as_array()->get(i), formatted("{}.{}", key, i + 2));
  }

  /// toml++ counts columns in characters.
  [[nodiscard]] std::size_t offset_of(toml::source_position position) const {
    std::size_t at = line_starts_.at(position.line - 1);
    for (toml::source_index column = 1; column < position.column && at < text_.size(); ++column) {
      for (++at; at < text_.size() && (text_[at] & 0xC0) == 0x80;) ++at;
    }
    return at;
  }

  /// The offset just past the line on which a value ends; for a table, past its last own value.
  [[nodiscard]] std::size_t end_of_lines(const toml::node& node) const {
    const toml::table* table = node.as_table();
    std::size_t line =
        &node == &root_ ? 0 : (table != nullptr ? node.source().begin.line : node.source().end.line);
    if (table != nullptr) {
      for (const auto& [name, child] : *table) {
        if (child.is_table() ? child.as_table()->is_inline() : !child.is_array_of_tables())
          line = std::max<std::size_t>(line, child.source().end.line);
      }
    }
    return line < line_starts_.size() ? line_starts_[line] : text_.size();
  }

  [[nodiscard]] std::string spliced(std::size_t from, std::size_t to, const std::string& part) const {
    return text_.substr(0, from) + part + text_.substr(to);
  }

  std::string text_;
  toml::table root_;
  std::vector<std::size_t> line_starts_{0};
  std::map<std::string, const toml::node*> nodes_;
};

/// Resolves the scene's paths, so that two spellings of one file compare equal.
Scene with_plain_paths(Scene scene) {
  scene.rename_files([](const std::string& path) { return link_target(path).string(); });
  return scene;
}

class SceneEditor {
 public:
  SceneEditor(std::string text, std::string name, std::filesystem::path folder)
      : text_(std::move(text)), name_(std::move(name)), folder_(std::move(folder)), scene_(parsed(text_)) {
    if (!text_.ends_with('\n')) text_ += '\n';
  }

  std::string run(const Scene& before, const Scene& after) {
    if (scene_.type != after.type)
      throw InputError(name_ + " is now a scene of another simulation; save under another name");
    Scene start = before;
    for (const Constant& constant : after.setup.definitions.constants) {
      if (!start.get("constants." + constant.name)) start.setup.definitions.constants.push_back(constant);
      if (!scene_.get("constants." + constant.name))
        adopt_first_valid("constants." + constant.name,
                          TomlText(text_).with_key("constants", constant.name, constant_literal(constant)),
                          constant.value);
    }
    // The file may have been edited since it was opened, and those edits stay.
    Scene wanted = scene_;
    for (const auto& [key, value] : all_changes(start, after)) set_overriding_keyframes(wanted, key, value);
    // Keys are changed one at a time, since one change can call for another: colours that stand in [view]
    // follow its field.
    constexpr int max_edits = 2000;
    for (int edit = 0; edit < max_edits; ++edit) {
      const Changes left = all_changes(scene_, wanted);
      if (left.empty()) break;
      set(left.front().first, left.front().second);
    }
    drop_window_sizes("cpu", before.cpu_window, after.cpu_window);
    drop_window_sizes("gpu", before.gpu_window, after.gpu_window);
    if (!all_changes(scene_, wanted).empty()) refuse(all_changes(scene_, wanted).front().first);
    return text_;
  }

 private:
  [[nodiscard]] Scene parsed(const std::string& text) const {
    return with_plain_paths(parse_scene(text, name_, folder_));
  }

  static Changes all_changes(const Scene& from, const Scene& to) {
    Changes changes = changes_between(from, to);
    for (const char* key : {"sweep.vary", "sweep.scalar"}) {
      if (from.get(key) != to.get(key)) changes.emplace_back(key, to.get(key).value_or(""));
    }
    return changes;
  }

  [[noreturn]] void refuse(const std::string& key) const {
    throw InputError(
        formatted("{} cannot be changed in {} as that file is written; save under another name", key, name_));
  }

  /// Takes the first of the texts in which the key has that value.
  void adopt_first_valid(const std::string& key, const std::vector<std::string>& texts,
                         const std::optional<Value>& value) {
    for (const std::string& text : texts) {
      try {
        Scene scene = parsed(text);
        if (value && scene.get(key) != value) continue;
        std::tie(text_, scene_) = std::tuple(text, std::move(scene));
        return;
      } catch (const InputError&) {
        continue;
      }
    }
    refuse(key);
  }

  /// The table in which a key is written, and its name there.
  static std::pair<std::string, std::string> table_and_name_of(const std::string& key) {
    if (key.starts_with("view.panes.1.")) return {"view", key.substr(key.rfind('.') + 1)};
    for (const std::string table : {"timeline.tracks", "compare.a"}) {
      if (key.starts_with(table + ".")) return {table, key.substr(table.size() + 1)};
    }
    const std::size_t dot = key.rfind('.');
    return {dot == std::string::npos ? "parameters" : key.substr(0, dot), key.substr(dot + 1)};
  }

  void set(const std::string& key, const Value& value) {
    if (key.starts_with("view.panes") && !key.starts_with("view.panes.1.")) spell_out_panes();
    const TomlText document(text_);
    if (key == "view.panes") return change_panes(document, static_cast<std::size_t>(value.number()));
    auto [table, name] = table_and_name_of(key);
    const bool is_file = !key.starts_with("timeline.") && !key.starts_with("sweep.") &&
                         scene_.declaration(key).names_file(value);
    std::string literal = is_file ? Value(path_from(folder_, value.text())).literal() : rows_literal(value);
    for (DataFile file : scene_.setup.definitions.files) {
      if (key != file.key() && key != file.part_key()) continue;
      (key == file.key() ? file.path : file.part) = value.text();
      file.path = path_from(folder_, file.path);
      std::tie(table, name) = table_and_name_of(file.key());
      literal = file_literal(file);
    }
    std::vector<std::string> spellings{table + "." + name + ".value", table + "." + name};
    if (table.starts_with("view.fields.")) spellings.push_back("view." + name);
    std::vector<std::string> texts;
    for (const std::string& spelling : spellings) {
      const bool is_own =
          spelling != spellings.back() || spellings.size() == 2 || scene_.full_key(spelling) == key;
      if (const toml::node* node = document.find(spelling); node != nullptr && is_own)
        texts.push_back(document.replaced(*node, literal));
    }
    std::ranges::copy(document.with_key(table, name, literal), std::back_inserter(texts));
    adopt_first_valid(key, texts, value);
  }

  /// A file that has any [[view.panes]] takes none from its base.
  void spell_out_panes() {
    const TomlText document(text_);
    const toml::node* own = document.find("view.panes");
    if (own != nullptr && own->is_array_of_tables()) return;
    if (own != nullptr) text_ = document.removed(*own);
    for (const Values& pane : std::span(scene_.panes).subspan(1)) {
      text_ += "\n[[view.panes]]\n";
      for (const auto& [name, value] : pane) text_ += toml_line(name, value);
    }
  }

  /// Adds or removes one pane, on the way to `count`.
  void change_panes(const TomlText& document, std::size_t count) {
    const auto now = static_cast<double>(scene_.panes.size());
    if (count > scene_.panes.size())
      return adopt_first_valid("view.panes", {text_ + "\n[[view.panes]]\n"}, now + 1);
    const toml::node* last = document.find(formatted("view.panes.{}", scene_.panes.size()));
    if (last == nullptr) refuse("view.panes");
    std::vector texts = TomlText(document.removed(*last)).with_key("view", "panes", "[]");
    texts.insert(texts.begin(), document.removed(*last));
    adopt_first_valid("view.panes", texts, now - 1);
  }

  /// Setting a size by hand overrides the window's own.
  void drop_window_sizes(const std::string& kind, const Values& before, const Values& after) {
    for (const auto& [name, value] : before) {
      const TomlText document(text_);
      const std::string key = formatted("window.{}.{}", kind, name);
      if (const toml::node* node = document.find(key); node != nullptr && !after.contains(name))
        adopt_first_valid(key, {document.removed(*node)}, {});
    }
  }

  std::string text_;
  std::string name_;
  std::filesystem::path folder_;
  Scene scene_;  ///< What the text says.
};

}  // namespace

std::string edited_text(std::string text, const std::string& name, const std::filesystem::path& folder,
                        const Scene& before, const Scene& after) {
  return SceneEditor(std::move(text), name, folder).run(with_plain_paths(before), with_plain_paths(after));
}

}  // namespace warpglass
