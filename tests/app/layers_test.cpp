// The shape of the source tree, and the docs that are made from it.
#include <algorithm>
#include <map>
#include <set>

#include "app/lecture/lecture.h"
#include "app/scene/key_tables.h"
#include "app/scene/library.h"
#include "app/ui/thumbnails.h"
#include "compute/io/files.h"
#include "render/png.h"
#include "tests/support/support.h"

namespace warpglass::test {
namespace {

struct Include {
  std::string from;
  std::string header;
};

std::vector<Include> includes_in(const std::string& folder) {
  std::vector<Include> found;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(source_file(folder))) {
    const std::string text = entry.is_regular_file() ? read_text(entry) : "";
    for (const std::string_view line : split_lines(text)) {
      if (line.starts_with("#include "))
        found.push_back({entry.path().lexically_relative(source_file("")),
                         std::string(line.substr(10, line.find_first_of("\">", 10) - 10))});
    }
  }
  REQUIRE(found.size() > 50);
  return found;
}

bool starts_with_any(const std::string& text, const Settings& starts) {
  return std::ranges::any_of(starts, [&text](const std::string& start) { return text.starts_with(start); });
}

/// "compute/euler/" for any file below that.
std::string folder_of(const std::string& file) {
  return file.substr(0, file.find('/', file.find('/') + 1) + 1);
}

const Settings shared_by_simulations{"compute/core/", "compute/device/",  "compute/formula/",
                                     "compute/io/",   "compute/measure/", "compute/inspect/"};
const Settings of_qt{"Q"};
const Settings of_imgui{"imgui", "implot"};
const Settings of_opengl{"epoxy/", "GL/", "EGL/"};

}  // namespace

TEST_CASE("Includes run from app to render to compute, and never back") {
  for (const auto& [from, header] : includes_in("compute")) {
    INFO(from << " includes " << header);
    CHECK(!starts_with_any(header,
                           Settings{"app/", "render/", "tests/", "glm/"} + of_qt + of_imgui + of_opengl));
  }
  for (const auto& [from, header] : includes_in("render")) {
    INFO(from << " includes " << header);
    CHECK(!starts_with_any(header, Settings{"app/", "tests/"} + of_qt + of_imgui));
  }
}

TEST_CASE("Within app, each folder includes only those below it") {
  const Settings upwards{"app/media/", "app/scene/",  "app/lecture/", "app/engine/",
                         "app/ui/",    "app/studio/", "app/window/",  "app/cli/"};
  for (const auto& [from, header] : includes_in("app")) {
    INFO(from << " includes " << header);
    if (from == "app/main.cpp") continue;
    const auto own = std::ranges::find(upwards, folder_of(from));
    REQUIRE(own != upwards.end());
    CHECK(!starts_with_any(header, Settings(own + 1, upwards.end()) + of_opengl + Settings{"tests/"}));
    if (starts_with_any(header, of_imgui)) CHECK(starts_with_any(from, {"app/ui/", "app/window/"}));
  }
}

TEST_CASE("Only the catalogue knows the simulations") {
  const Settings solver_kits{"compute/finite_volume/", "compute/finite_difference/"};
  const std::map<std::string, std::string> exceptions{{"compute/euler_3d/", "compute/euler/"},
                                                      // They write and check the lessons' results files.
                                                      {"app/cli/", "compute/lessons/"},
                                                      {"app/lecture/", "compute/lessons/"}};
  for (const char* top : {"app", "render", "compute"}) {
    for (const auto& [from, header] : includes_in(top)) {
      if (!header.starts_with("compute/") || header == "compute/catalogue.h" ||
          from == "compute/catalogue.cpp")
        continue;
      Settings allowed = shared_by_simulations;
      if (from.starts_with("compute/") && !starts_with_any(from, shared_by_simulations))
        allowed = allowed + solver_kits + Settings{folder_of(from)};
      if (exceptions.contains(folder_of(from))) allowed.push_back(exceptions.at(folder_of(from)));
      INFO(from << " includes " << header);
      CHECK(starts_with_any(header, allowed));
    }
  }
}

TEST_CASE("The parameter reference is current") {
  INFO("to make it again: ./run list parameters > docs/parameters.md");
  const bool is_current = bytes_of(source_file("docs/parameters.md")) == parameter_reference();
  CHECK(is_current);
}

TEST_CASE("Every built-in scene and lecture has a thumbnail, and nothing else has") {
  INFO("to make one: scripts/thumbnails.sh NAME");
  std::set<std::string> wanted;
  for (const Scene& scene : built_in_scenes()) wanted.insert(scene.name + ".png");
  for (const auto& [name, title] : built_in_lectures()) wanted.insert(name + ".png");
  const std::filesystem::path folder = source_file("resources/thumbnails");
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (!entry.is_regular_file()) continue;
    INFO(entry.path());
    CHECK(wanted.erase(entry.path().lexically_relative(folder)) == 1);
    CHECK(!decode_png(bytes_of(entry.path()), Thumbnails::size).empty());
  }
  CAPTURE(wanted);
  CHECK(wanted.empty());
}

TEST_CASE("Every link in the docs leads to a file") {
  std::vector pages{source_file("README.md")};
  for (const auto& entry : std::filesystem::directory_iterator(source_file("docs"))) {
    if (entry.path().extension() != ".md") continue;
    pages.push_back(entry);
    CHECK_MENTIONS(bytes_of(pages.front()), "(docs/" + entry.path().filename().string() + ")");
  }
  for (const std::filesystem::path& page : pages) {
    const std::string text = bytes_of(page);
    for (std::size_t at = 0; (at = text.find("](", at + 1)) != std::string::npos;) {
      const std::string target = text.substr(at + 2, text.find_first_of("#)", at) - at - 2);
      INFO(page << " links to " << target);
      CHECK((target.starts_with("https:") || std::filesystem::exists(page.parent_path() / target)));
    }
  }
}

}  // namespace warpglass::test
