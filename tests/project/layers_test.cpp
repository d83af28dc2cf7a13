// The shape of the source tree, and the docs that are made from it.
#include <algorithm>
#include <map>
#include <set>

#include "app/lecture/lecture.h"
#include "app/scene/key_tables.h"
#include "app/scene/library.h"
#include "app/ui/thumbnails.h"
#include "compute/base/files.h"
#include "compute/simulations/registry.h"
#include "render/gl/png.h"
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

/// Each folder may include only itself and those before it. A folder that is not listed belongs to its
/// parent.
const Settings folder_order{"compute/base/",
                            "compute/device/",
                            "compute/formula/",
                            "compute/data/",
                            "compute/io/",
                            "compute/core/",
                            "compute/numerics/",
                            "compute/numerics/finite_volume/",
                            "compute/numerics/finite_difference/",
                            "compute/numerics/multigrid/",
                            "compute/numerics/bezier/",
                            "compute/analysis/measure/",
                            "compute/analysis/profiling/",
                            "compute/lessons/",
                            "compute/kernel_lab/ptx/",
                            "compute/kernel_lab/tracer/",
                            "compute/kernel_lab/source/",
                            "compute/kernel_lab/process/",
                            "compute/kernel_lab/",
                            "compute/simulations/",
                            "render/gl/",
                            "render/",
                            "app/video/",
                            "app/scene/",
                            "app/lecture/",
                            "app/engine/run/",
                            "app/engine/worker/",
                            "app/engine/session/",
                            "app/ui/",
                            "app/shell/",
                            "app/platform/",
                            "app/cli/",
                            "app/main.cpp",
                            "tests/"};

/// The position in `folder_order` of the innermost folder that holds the file; -1 if none does.
int layer_of(const std::string& file) {
  int layer = -1;
  for (int i = 0; i < std::ssize(folder_order); ++i) {
    const bool is_deeper = layer < 0 || folder_order[i].size() > folder_order[layer].size();
    if (file.starts_with(folder_order[i]) && is_deeper) layer = i;
  }
  return layer;
}

/// The folder of the simulation that a file belongs to, such as "euler"; empty for any other file.
std::string simulation_of(const std::string& file) {
  if (!file.starts_with("compute/simulations/")) return "";
  for (const std::filesystem::path& part : std::filesystem::path(file).parent_path()) {
    std::string name = part;
    std::ranges::replace(name, '_', '-');
    if (std::ranges::count(simulation_types(), name, &SimulationType::name) > 0) return name;
  }
  return "";
}

const Settings of_qt{"Q"};
const Settings of_imgui{"imgui", "implot"};
const Settings of_opengl{"epoxy/", "GL/", "EGL/"};

}  // namespace

TEST_CASE("Each folder includes only those before it") {
  for (const char* top : {"compute", "render", "app"}) {
    for (const auto& [from, header] : includes_in(top)) {
      INFO(from << " includes " << header);
      REQUIRE(layer_of(from) >= 0);
      CHECK(layer_of(header) <= layer_of(from));
    }
  }
}

TEST_CASE("Qt, ImGui and OpenGL stay in their own folders") {
  for (const char* top : {"compute", "render", "app"}) {
    for (const auto& [from, header] : includes_in(top)) {
      INFO(from << " includes " << header);
      // Scenes use Qt's core library for hashes and for text, and lectures use Qt for pictures and PDFs.
      // The server uses it for URLs. None of those needs a window.
      if (starts_with_any(header, of_qt))
        CHECK(starts_with_any(from, {"app/platform/", "app/scene/", "app/lecture/"}));
      if (starts_with_any(header, of_imgui))
        CHECK(starts_with_any(from, {"app/ui/", "app/shell/", "app/platform/"}));
      if (starts_with_any(header, of_opengl)) CHECK(from.starts_with("render/"));
      if (header.starts_with("glm/")) CHECK(!from.starts_with("compute/"));
    }
  }
}

TEST_CASE("Only the registry knows the simulations") {
  for (const char* top : {"compute", "render", "app"}) {
    for (const auto& [from, header] : includes_in(top)) {
      if (from == "compute/simulations/registry.cpp") continue;
      INFO(from << " includes " << header);
      const std::string own = simulation_of(from);
      const std::string other = simulation_of(header);
      CHECK((other.empty() || other == own || (own == "euler-3d" && other == "euler")));
      // `bench lessons` writes the lessons' results files, and the kernel lab draws with their diagrams.
      if (header.starts_with("compute/lessons/"))
        CHECK(starts_with_any(from, {"compute/lessons/", "compute/kernel_lab/", "app/cli/bench/"}));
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
  // The picker shows an exercise's number instead.
  for (const Scene& scene : built_in_scenes()) {
    if (!scene.exercise) wanted.insert(scene.name + ".png");
  }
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
