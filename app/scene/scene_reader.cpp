#include <toml++/toml.h>

#include <format>
#include <sstream>

#include "app/scene/library.h"
#include "app/scene/scene_file.h"
#include "compute/catalogue.h"
#include "compute/core/text.h"
#include "compute/formula/formula.h"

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

/// toml++ recurses once for each part of a dotted key, with no limit of its own.
toml::table parse_toml(std::string_view text) {
  constexpr int most_parts = 16;
  int parts = 0;
  for (std::size_t i = 0; i < text.size();) {
    const char letter = text[i];
    if (letter == '=' || letter == ',' || letter == '\n') parts = 0;
    if (letter == '.' && ++parts == most_parts) {
      const auto line = static_cast<toml::source_index>(1 + std::ranges::count(text.substr(0, i), '\n'));
      throw toml::parse_error("a key has too many dotted parts", toml::source_position{line, 1});
    }
    i = letter == '"' || letter == '\'' || letter == '#' ? skip_literal(text, i) : i + 1;
  }
  return toml::parse(text);
}

std::optional<Value> value_of(const toml::node& node) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* flag = node.as_boolean()) return flag->get();
  if (const auto* whole = node.as_integer()) return static_cast<double>(whole->get());
  if (const auto* number = node.as_floating_point()) return number->get();
  if (!node.is_array()) return std::nullopt;
  Value::List list;
  for (const toml::node& element : *node.as_array()) {
    const std::optional<Value> value = value_of(element);
    if (!value) return std::nullopt;
    list.push_back(*value);
  }
  return list;
}

using Entry = std::pair<std::string, const toml::node*>;

class SceneReader {
 public:
  SceneReader(std::string name, std::filesystem::path folder)
      : name_(std::move(name)), folder_(std::move(folder)) {}

  Scene read(const toml::table& file) {
    check_format(file);
    const std::vector<std::string> sections{
        "format", "simulation", "base",   "title",    "description", "constants", "formulas", "parameters",
        "window", "view",       "render", "timeline", "compare",     "measure",   "sweep",    "inputs"};
    require_keys(file, "", sections);
    Scene scene = starting_point(file);
    scene.name = name_;
    scene.title = text_or(file, "title", scene.title);
    scene.description = text_or(file, "description", scene.description);

    for (const auto& [key, node] : entries(file.get("constants"), "constants"))
      read_constant(scene, key, *node);
    for (const auto& [key, node] : entries(file.get("formulas"), "formulas")) {
      if (!scene.get("formulas." + key)) scene.setup.definitions.formulas.push_back({key});
      set(scene, "formulas." + key, *node);
    }
    for (const auto& [key, node] : entries(file.get("parameters"), "parameters")) set(scene, key, *node);
    read_window(scene, file.get("window"));
    read_view(scene, file.get("view"));
    for (const char* section : {"compare", "measure", "sweep", "render", "timeline"})
      read_nested(scene, file.get(section), section);
    for (const auto& [path, node] : entries(file.get("inputs"), "inputs"))
      scene.inputs[path] = text_or(*file.get("inputs")->as_table(), path, "");
    try {
      const auto& variables = scene.type->variables;
      check_definitions(scene.setup.definitions,
                        variables ? variables(scene.setup.parameters) : std::vector<std::string>{});
    } catch (const InputError& error) {
      throw InputError(scene.explain(error));
    }
    return scene;
  }

 private:
  [[nodiscard]] std::string place(const toml::node& node) const {
    return std::format("{}:{}", name_, node.source().begin.line);
  }

  [[noreturn]] void refuse(const toml::node& node, const std::string& key, const std::string& cause) const {
    throw InputError(std::format("{}: {}: {}", place(node), key, cause));
  }

  template <class Work>
  [[nodiscard]] std::invoke_result_t<Work> placed(const toml::node& node, const std::string& key,
                                                  const Work& work) const {
    try {
      return work();
    } catch (const InputError& error) {
      refuse(node, key, error.what());
    }
  }

  static Value value(const toml::node& node) {
    if (const std::optional<Value> plain = value_of(node)) return *plain;
    throw InputError("expected a number, text or a list, but found a table or a date");
  }

  /// In the order of the file: toml++ sorts them, but sliders should stand as they were written.
  [[nodiscard]] std::vector<Entry> entries(const toml::node* node, const std::string& key) const {
    std::vector<Entry> found;
    if (node == nullptr) return found;
    if (!node->is_table()) refuse(*node, key, "expected a table, as in [" + key + "]");
    for (const auto& [name, child] : *node->as_table()) found.emplace_back(name.str(), &child);
    std::ranges::sort(found, {}, [](const Entry& entry) {
      return std::pair(entry.second->source().begin.line, entry.second->source().begin.column);
    });
    return found;
  }

  void require_keys(const toml::node& table, const std::string& prefix,
                    const std::vector<std::string>& known) const {
    for (const auto& [key, node] : entries(&table, prefix)) {
      if (std::ranges::count(known, key) > 0) continue;
      refuse(*node, prefix.empty() ? key : std::format("{}.{}", prefix, key),
             "unknown key " + excerpt(key) + suggestion(key, known));
    }
  }

  [[nodiscard]] std::string text_or(const toml::table& table, const std::string& key,
                                    const std::string& fallback) const {
    const toml::node* node = table.get(key);
    if (node == nullptr) return fallback;
    if (!node->is_string()) refuse(*node, key, "expected text in quotes");
    return std::string(trimmed(node->as_string()->get()));
  }

  [[nodiscard]] Scene starting_point(const toml::table& file) const {
    const toml::node* simulation = file.get("simulation");
    const toml::node* base = file.get("base");
    if (simulation == nullptr && base == nullptr)
      throw InputError(name_ + ": there is no line such as simulation = \"shallow-water\"");
    const auto type = [&] {
      return placed(*simulation, "simulation", [&] { return &find_simulation(value(*simulation).typed()); });
    };
    if (base == nullptr) return Scene(*type());
    Scene scene = placed(*base, "base", [&] { return built_in_scene(value(*base).typed()); });
    if (simulation != nullptr && type() != scene.type)
      refuse(*base, "base", "it is a scene of another simulation");
    return scene;
  }

  void check_format(const toml::table& file) const {
    const toml::node* node = file.get("format");
    if (node == nullptr || node->value<int>() == Scene::format) return;
    refuse(
        *node, "format",
        node->value_or(0) > Scene::format
            ? std::format("this scene has format {}, but this version reads only {}; use a newer Warpglass",
                          node->value_or(0), Scene::format)
            : std::format("expected the number {}", Scene::format));
  }

  void set(Scene& scene, const std::string& key, const toml::node& node) const {
    scene.set(key, placed(node, key, [&] { return value(node); }), place(node), folder_);
  }

  void read_constant(Scene& scene, const std::string& name, const toml::node& node) const {
    const std::string key = "constants." + name;
    std::vector<Constant>& constants = scene.setup.definitions.constants;
    const auto inherited = std::ranges::find(constants, name, &Constant::name);
    if (inherited != constants.end() && !node.is_table()) return set(scene, key, node);
    Constant& constant = inherited != constants.end() ? *inherited : constants.emplace_back(name);
    const toml::table plain;
    const toml::table& details = node.is_table() ? *node.as_table() : plain;
    require_keys(details, key, {"value", "min", "max", "label", "unit", "help"});
    if (node.is_table() && !details.contains("value")) refuse(node, key, "it has no 'value'");
    set(scene, key, node.is_table() ? *details.get("value") : node);

    const auto end = [&](const char* which, double fallback) {
      const toml::node* given = details.get(which);
      return given == nullptr
                 ? fallback
                 : placed(*given, key, [&] { return Parameter{}.checked(value(*given)).number(); });
    };
    const double reach = constant.value == 0 ? 1 : std::min(std::abs(constant.value), 1e300);
    constant.slider = {end("min", constant.value - reach), end("max", constant.value + reach)};
    if (constant.slider.empty()) refuse(node, key, "min must be below max");
    constant.label = text_or(details, "label", name);
    constant.unit = text_or(details, "unit", "");
    constant.help = text_or(details, "help", "");
  }

  void read_window(Scene& scene, const toml::node* window) const {
    if (window == nullptr) return;
    require_keys(*window, "window", {"cpu", "gpu"});
    for (const auto& [kind, table] : entries(window, "window")) {
      Scene sized(*scene.type);
      for (const auto& [key, node] : entries(table, "window." + kind)) set(sized, key, *node);
      (kind == "cpu" ? scene.cpu_window : scene.gpu_window) = sized.setup.parameters;
    }
  }

  /// A key with dots in it may be written in quotes, or as TOML's nested tables.
  void read_nested(Scene& scene, const toml::node* table, const std::string& prefix) const {
    for (const auto& [name, node] : entries(table, prefix)) {
      const std::string key = std::format("{}.{}", prefix, name);
      node->is_table() ? read_nested(scene, node, key) : set(scene, key, *node);
    }
  }

  /// The field goes first: the colour keys beside it are that field's, and it would clear a plot.
  void read_pane(Scene& scene, const toml::node* pane, const std::string& prefix) const {
    std::vector<Entry> keys = entries(pane, "view");
    std::ranges::stable_partition(keys, [](const Entry& entry) { return entry.first == "field"; });
    for (const auto& [key, node] : keys) {
      if (prefix != "view." || (key != "panes" && key != "fields")) set(scene, prefix + key, *node);
    }
  }

  void read_view(Scene& scene, const toml::node* view) const {
    if (view == nullptr) return;
    read_pane(scene, view, "view.");
    for (const auto& [field, table] : entries(view->as_table()->get("fields"), "view.fields")) {
      for (const auto& [key, node] : entries(table, "view.fields." + field))
        set(scene, colour_key(field, key), *node);
    }
    const toml::node* more = view->as_table()->get("panes");
    if (more == nullptr) return;
    if (!more->is_array_of_tables() || more->as_array()->size() >= Scene::most_panes) {
      refuse(*more, "view.panes",
             std::format("expected up to {} tables, each headed [[view.panes]]", Scene::most_panes - 1));
    }
    scene.panes.resize(1);
    for (const toml::node& pane : *more->as_array()) {
      scene.panes.push_back({{"field", scene.pane_settings(0).field}});
      read_pane(scene, &pane, pane_key(scene.panes.size() - 1, ""));
    }
  }

  std::string name_;
  std::filesystem::path folder_;
};

}  // namespace

Scene parse_scene(const std::string& text, const std::string& name, const std::filesystem::path& folder) {
  try {
    return SceneReader(name, folder).read(parse_toml(text));
  } catch (const toml::parse_error& error) {
    throw InputError(std::format("{}:{}:{}: not valid TOML: {}", name, error.source().begin.line,
                                 error.source().begin.column, error.description()));
  }
}

Value parse_value(const std::string& text) {
  try {
    const toml::table table = parse_toml("value = " + text);
    return table.size() == 1 ? value_of(*table.get("value")).value_or(text) : text;
  } catch (const toml::parse_error&) {
    return text;
  }
}

std::string scene_json(const Scene& scene) {
  std::ostringstream json;
  json << toml::json_formatter(parse_toml(scene_text(scene)));
  return json.str();
}

}  // namespace warpglass
