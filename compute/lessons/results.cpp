// Reads a results file, which is the JSON that `bench lessons --json` writes, and refuses a damaged one.
#include <cmath>
#include <nlohmann/json.hpp>

#include "compute/base/embedded.h"
#include "compute/base/error.h"
#include "compute/base/files.h"
#include "compute/base/format.h"
#include "compute/lessons/timings.h"

namespace warpglass {
EmbeddedFiles recorded_results();
}

namespace warpglass::lessons {

std::string bench_name(const Exercise& exercise) { return "lessons/" + exercise.name; }

Results Results::load(const std::string& path) {
  if (!path.empty()) return parse(read_text(path), path);
  static const Results built_in = parse(recorded_results().front().bytes, "the built-in results");
  return built_in;
}

Results Results::parse(std::string_view text, const std::string& name) {
  using Json = nlohmann::json;
  const auto refuse = [&name](const std::string& cause) {
    return InputError(
        formatted("{}: {}. Write one with: warpglass bench lessons --json > FILE", name, cause));
  };
  const auto limit_depth = [&](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    if (depth > 8) throw refuse("it is nested too deeply to be a results file");
    return true;
  };
  // The number is read as a double, since the library would cast one of any size to int without a check.
  const auto whole_number = [&](const Json& entry, const char* key, int fallback) {
    constexpr int max_number = 100'000;
    const double number = entry.value(key, static_cast<double>(fallback));
    if (number < 0 || number > max_number || number != std::floor(number))
      throw refuse(formatted("'{}' must be a whole number from 0 to {}", key, max_number));
    return static_cast<int>(number);
  };
  Results results;
  try {
    const Json entries = Json::parse(text, limit_depth);
    if (!entries.is_array()) throw refuse("it is not a list of results");
    for (const Json& entry : entries) {
      const auto exercise = entry.at("name").get<std::string>();
      if (!exercise.starts_with("lessons/")) continue;
      const auto device = entry.at("device").get<std::string>();
      if (results.readings_.empty()) results.device = device;
      if (device != results.device)
        throw refuse(formatted("it mixes two devices, {} and {}", results.device, device));
      results.sm_count = std::max(whole_number(entry, "multiprocessors", results.sm_count), 1);
      results.architecture = whole_number(entry, "architecture", results.architecture);
      const auto label = entry.at("size").get<std::string>();
      const auto seconds = entry.at("seconds").get<double>();
      if (!(seconds > 0)) throw refuse(formatted("{}, {}: its seconds are not above zero", exercise, label));
      results.readings_[{exercise, label}] = {seconds, seconds * entry.at("rate").get<double>(),
                                              entry.value("finding", double{NAN})};
    }
  } catch (const Json::exception& error) {
    const std::string_view cause = error.what();
    throw refuse(std::string(cause.substr(cause.find(']') + 2)));
  }
  if (results.readings_.empty()) throw refuse("it holds no lesson's timings");
  return results;
}

Readings Results::of(const Exercise& exercise) const {
  const auto all_of = [this](const Exercise& each) {
    std::vector<Reading> all(each.count());
    for (std::size_t i = 0; i < all.size(); ++i) {
      const auto found = readings_.find({bench_name(each), each.label_of(i)});
      if (found != readings_.end()) all[i] = found->second;
    }
    return all;
  };
  return {all_of(exercise), static_cast<int>(exercise.cases.size()),
          machine_from(all_of(machine_exercise()), sm_count), device};
}

}  // namespace warpglass::lessons
