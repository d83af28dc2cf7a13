// A version is new if its PTX or its launches differ from all the others'. A comment or a new line is no
// change.
#include "compute/kernel_lab/versions.h"

#include <mutex>

#include "compute/base/files.h"
#include "compute/base/format.h"
#include "compute/base/text.h"

namespace warpglass::kernel_lab {
namespace {

struct Record {
  Version version;
  Evaluation evaluation;  ///< Only its code and its launches, and not its buffers.
  std::vector<Constant> constants;
  std::string launch;
};

struct Lineage {
  std::vector<BufferInfo> buffers;
  std::string device;
  std::vector<Record> records;
};

bool runs_alike(const Evaluation& a, const Evaluation& b) {
  const auto is_same = [](const LaunchTrace& one, const LaunchTrace& other) {
    const auto parts = [](const Launch& each) {
      return std::tie(each.kernel, each.grid, each.block, each.shared_bytes, each.parameters);
    };
    return parts(one.launch) == parts(other.launch);
  };
  return std::ranges::equal(a.traces, b.traces, is_same) &&
         std::ranges::equal(a.build->setup.module->lines, b.build->setup.module->lines, {}, &PtxLine::text,
                            &PtxLine::text);
}

std::string change_from(const Record& last, const LabView& view, const Definitions& definitions) {
  const std::vector<std::string_view> before = split_lines(last.evaluation.build->source->text());
  const std::vector<std::string_view> after = split_lines(view.evaluation->build->source->text());
  if (const auto differs = std::ranges::mismatch(after, before).in1; differs != after.end())
    return formatted("Line {}: {}", differs - after.begin() + 1, trimmed(*differs).substr(0, 60));
  const auto constant = std::ranges::mismatch(definitions.constants, last.constants).in1;
  if (constant != definitions.constants.end()) return formatted("{} = {:g}", constant->name, constant->value);
  return view.settings.launch != last.launch ? view.settings.launch.substr(0, view.settings.launch.find('\n'))
                                             : "Another change";
}

}  // namespace

std::vector<Version> record_version(const LabView& view, const Definitions& definitions) {
  constexpr std::size_t max_lineages = 8;
  constexpr std::size_t max_versions = 8;
  static std::mutex mutex;
  static std::deque<Lineage> lineages;
  const std::scoped_lock lock(mutex);
  const std::string device = view.gpu ? view.gpu->name : "";
  auto lineage = std::ranges::find_if(
      lineages, [&](const Lineage& each) { return each.buffers == view.buffers && each.device == device; });
  if (lineage == lineages.end()) {
    if (lineages.size() == max_lineages) lineages.pop_front();
    lineage = lineages.insert(lineages.end(), {view.buffers, device});
  }
  std::vector<Record>& records = lineage->records;
  auto present = std::ranges::find_if(
      records, [&](const Record& each) { return runs_alike(each.evaluation, *view.evaluation); });
  if (present == records.end()) {
    Record made{records.empty() ? Version{1, "As it was opened"}
                                : Version{records.back().version.number + 1,
                                          change_from(records.back(), view, definitions)},
                {view.evaluation->build},
                definitions.constants,
                view.settings.launch};
    for (const LaunchTrace& trace : view.evaluation->traces) made.evaluation.traces.push_back({trace.launch});
    // The first stays, as the baseline.
    if (records.size() == max_versions) records.erase(records.begin() + 1);
    present = records.insert(records.end(), std::move(made));
  }
  present->version.counts = view.evaluation->total();
  present->version.is_correct = view.is_correct();
  if (view.seconds) present->version.seconds = view.seconds;
  std::vector<Version> versions;
  for (const Record& each : records) versions.emplace_back(each.version).is_present = &each == &*present;
  return versions;
}

}  // namespace warpglass::kernel_lab
