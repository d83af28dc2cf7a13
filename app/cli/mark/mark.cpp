// `warpglass mark`: marks students' code on all cores, and prints the marks. With no files, it prints the
// user's own progress.
#include <algorithm>
#include <atomic>
#include <future>
#include <iostream>

#include "app/cli/batch.h"
#include "app/cli/mark/submissions.h"
#include "app/cli/progress_bar.h"
#include "app/scene/exercise/progress.h"
#include "app/scene/inputs.h"
#include "app/scene/json.h"
#include "app/scene/library.h"
#include "compute/base/files.h"
#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/device/cpu/loops.h"
#include "compute/io/writers.h"

namespace warpglass {
namespace {

using Cells = std::vector<std::string>;

std::vector<Scene> chosen_exercises(const Options& options) {
  std::vector<Scene> scenes;
  for (const std::string& name : options.exercises) {
    Scene scene = load_scene(name);
    if (!scene.exercise) throw InputError("--exercise: " + name + " has no [exercise]");
    for (const Scene& earlier : scenes) {
      if (earlier.exercise->name == scene.exercise->name)
        throw InputError("--exercise: two are named " + excerpt(scene.exercise->name));
    }
    scenes.push_back(std::move(scene));
  }
  return scenes;
}

void mark_row(Submission& row) {
  try {
    if (row.fault.empty()) row.verdict = mark_code(*row.exercise, row.code);
  } catch (const InputError& error) {
    throw InputError(
        formatted("the exercise {} is at fault: {}: {}", row.exercise->name, error.key(), error.what()));
  } catch (const std::bad_alloc&) {
    row.fault = "there is not enough memory to trace it";
  }
}

void mark_all(std::span<Submission> rows, std::size_t thread_count) {
  std::atomic<std::size_t> next = 0;
  std::atomic<std::size_t> done = 0;
  const auto work = [&] {
    const Interruptible interruptible(interrupted);
    try {
      for (std::size_t i = next++; i < rows.size(); i = next++, ++done) {
        throw_if_cancelled();
        mark_row(rows[i]);
      }
    } catch (...) {
      next = rows.size();
      throw;
    }
  };
  std::vector<std::future<void>> threads(std::min(thread_count, rows.size()));
  for (std::future<void>& thread : threads) thread = std::async(std::launch::async, work);
  ProgressBar bar("marking");
  for (std::future<void>& thread : threads) {
    while (thread.wait_for(Seconds(0.1)) != std::future_status::ready)
      bar.show(static_cast<double>(done) / static_cast<double>(rows.size()));
    thread.get();
  }
}

bool has_passed(const Submission& row) { return row.verdict.outcome == Verdict::Outcome::passed; }

std::string result_of(const Submission& row) {
  if (!row.fault.empty()) return row.file.empty() ? "missing" : "not marked";
  if (row.verdict.outcome == Verdict::Outcome::not_compiled) return "does not compile";
  return has_passed(row) ? "passed" : "failed";
}

/// A student's text stays on its own line, and cannot command the terminal.
std::string one_line(const std::string& text) {
  std::string line = printable(as_utf8(text));
  std::ranges::replace_if(
      line, [](char letter) { return letter == '\n' || letter == '\r' || letter == '\t'; }, ' ');
  return line;
}

Json json_of_row(const Submission& row) {
  Json checks = Json::array();
  for (const CheckResult& check : row.verdict.checks) {
    checks.push_back({{"label", check.label},
                      {"figure", check.found ? json_of(*check.found) : Json()},
                      {"at_least", json_of(check.wanted.low)},
                      {"at_most", json_of(check.wanted.high)},
                      {"met", check.is_met}});
  }
  return {{"student", one_line(row.student)},
          {"exercise", row.exercise != nullptr ? one_line(row.exercise->name) : ""},
          {"result", result_of(row)},
          {"checks_met", std::ranges::count_if(row.verdict.checks, &CheckResult::is_met)},
          {"checks_total", row.exercise != nullptr ? row.exercise->checks.size() + 2 : 0},
          {"reason", one_line(row.fault.empty() ? row.verdict.reason : row.fault)},
          {"file", one_line(row.file)},
          {"checks", checks}};
}

std::string csv_of(const Json& marks) {
  const Value::List columns{"student", "exercise", "result", "checks_met", "checks_total", "reason", "file"};
  std::string text = csv_row(columns);
  for (const Json& mark : marks) {
    Value::List cells;
    for (const Value& column : columns) {
      const Json& cell = mark.at(column.text());
      cells.push_back(cell.is_string() ? Value(cell.get<std::string>()) : Value(cell.get<double>()));
    }
    text += csv_row(cells);
  }
  return text;
}

std::string aligned(std::span<const Cells> rows) {
  const auto letters = [](const std::string& text) {
    return static_cast<std::size_t>(
        std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; }));
  };
  std::vector<std::size_t> widths(rows.front().size());
  for (const Cells& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], letters(row[i]));
  }
  std::string text;
  for (const Cells& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i)
      line += row[i] + std::string(widths[i] + 2 - letters(row[i]), ' ');
    text += line.erase(line.find_last_not_of(' ') + 1) + "\n";
  }
  return text;
}

std::string table_of_marks(const Json& marks) {
  std::vector<Cells> rows{{"student", "exercise", "result", "checks", "reason"}};
  for (const Json& mark : marks) {
    const auto text = [&mark](const char* key) { return mark.at(key).get<std::string>(); };
    const bool is_marked = !mark.at("checks").empty();
    const std::string file = std::filesystem::path(text("file")).filename();
    rows.push_back(
        {text("student"), text("exercise").substr(text("exercise").rfind('/') + 1), text("result"),
         is_marked ? formatted("{}/{}", mark.at("checks_met").get<int>(), mark.at("checks_total").get<int>())
                   : "",
         (is_marked || text("reason").find(file) != std::string::npos ? "" : file + ": ") + text("reason")});
  }
  return aligned(rows);
}

/// A lecturer may add to the marks in a spreadsheet, so only a file that is still as it was written is
/// Warpglass's own. The state folder has an empty file for each, named by its hash.
std::filesystem::path record_of_marks(const std::filesystem::path& file) {
  return state_folder() / "marks" / sha256_of_text(hash_of(file).value_or(""));
}

void write_marks(const std::filesystem::path& file, const Json& marks) {
  save_file(file, csv_of(marks));
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(file, ignored)) return;
  const std::filesystem::path record = record_of_marks(file);
  std::filesystem::create_directories(record.parent_path(), ignored);
  try {
    write_file(record, {});
  } catch (const RunError&) {
    note("the state folder cannot be written, so replacing these marks will need --overwrite");
  }
}

void print_progress(std::span<const Scene> exercises, bool as_json) {
  Json list = Json::array();
  std::vector<Cells> rows{{"exercise", "progress", "title"}};
  int passed = 0;
  for (const Scene& scene : exercises) {
    const ExerciseProgress progress(*scene.exercise);
    const std::string code = progress.code();
    const char* state = code.empty() || code == scene.exercise->starter ? "not started" : "started";
    if (progress.is_passed()) std::tie(state, passed) = std::pair("passed", passed + 1);
    list.push_back({{"exercise", scene.exercise->name}, {"title", scene.title}, {"progress", state}});
    rows.push_back({one_line(scene.exercise->name), state, one_line(scene.title)});
  }
  std::cout << (as_json ? json_text(list)
                        : formatted("{}\n{} of {} passed. Your code is in {}\n", aligned(rows), passed,
                                    exercises.size(), ExerciseProgress::folder().string()));
}

}  // namespace

void mark_command(const Options& options) {
  const int threads = options.threads.value_or(cpu::thread_count());
  if (threads < 1 || threads > 1024)
    throw InputError(formatted("--threads: expected 1 to 1024, but found {}", threads));
  const std::vector<Scene> exercises = chosen_exercises(options);
  if (options.submissions.empty()) {
    if (!options.out.empty()) throw InputError("--out: there are no files or folders to mark");
    return print_progress(exercises.empty() ? built_in_exercises() : exercises, options.json);
  }
  for (const std::string& path : options.submissions) {
    if (std::ranges::count(built_in_exercises(), path, &Scene::name) > 0 && !std::filesystem::exists(path))
      throw InputError(formatted("{0} is an exercise, and not an answer to one. Write --exercise {0}", path));
  }
  auto [rows, inputs] = find_submissions(options.submissions, exercises);
  for (const Scene& scene : exercises) std::ranges::copy(input_files(scene), std::back_inserter(inputs));
  std::optional<OutputLock> lock;
  if (!options.out.empty()) {
    guard_for(inputs, options).check(options.out, [](const std::filesystem::path& file) {
      std::error_code ignored;
      return std::filesystem::exists(record_of_marks(file), ignored);
    });
    lock.emplace(options.out);
  }
  defer_interrupts();
  mark_all(rows, threads);

  Json marks = Json::array();
  for (const Submission& row : rows) marks.push_back(json_of_row(row));
  const auto passed = std::ranges::count_if(rows, has_passed);
  std::cout << (options.json
                    ? json_text(marks)
                    : formatted("{}\n{} of {} passed.\n", table_of_marks(marks), passed, rows.size()));
  if (lock) write_marks(options.out, marks);
  if (passed < std::ssize(rows)) throw NotAllPassed();
}

}  // namespace warpglass
