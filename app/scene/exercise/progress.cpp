// Each piece of code is a plain .cu file, so that it can be handed in, and two windows share no file.
#include "app/scene/exercise/progress.h"

#include <algorithm>

#include "app/scene/inputs.h"
#include "compute/base/files.h"
#include "compute/base/format.h"
#include "compute/base/served_folder.h"
#include "compute/base/text.h"
#include "compute/data/listing.h"

namespace warpglass {
namespace {

std::string hash_digits(std::string_view text) { return sha256_of_text(text).substr(0, 8); }

/// Two courses may both have a "homework-1", and its name may be anything.
std::string file_stem_of(const KernelExercise& exercise) {
  if (exercise.is_built_in()) return exercise.short_name();
  std::string stem = exercise.name.substr(0, 60);
  std::ranges::replace_if(
      stem, [](unsigned char letter) { return letter > 127 || std::isalnum(letter) == 0; }, '-');
  return stem + "-" + hash_digits(exercise.name + exercise.starter);
}

void write_kept(const std::filesystem::path& file, const std::string& code) {
  std::error_code ignored;
  std::filesystem::create_directories(file.parent_path(), ignored);
  std::filesystem::permissions(ExerciseProgress::folder(), std::filesystem::perms::owner_all, ignored);
  const OwnFileAccess own_file;
  write_file(file, {code});
}

}  // namespace

ExerciseProgress::ExerciseProgress(const KernelExercise& exercise)
    : stem_(file_stem_of(exercise)), starter_(exercise.starter) {}

std::filesystem::path ExerciseProgress::folder() { return state_folder() / "exercises"; }

bool ExerciseProgress::is_passed() const {
  std::error_code ignored;
  return std::filesystem::exists(folder() / "passed" / (stem_ + ".cu"), ignored);
}

std::string ExerciseProgress::code() const {
  try {
    const OwnFileAccess own_file;
    return as_utf8(read_text(folder() / "latest" / (stem_ + ".cu"), Scene::max_bytes));
  } catch (const InputError&) {
    return {};
  }
}

void ExerciseProgress::keep_code(const std::string& edited, const std::string& edited_from) const {
  const std::string kept = code();
  if (edited == kept || trimmed(edited).empty()) return;
  if (!kept.empty() && kept != starter_ && (kept != edited_from || edited == starter_))
    write_kept(folder() / "earlier" / formatted("{}-{}.cu", stem_, hash_digits(kept)), kept);
  write_kept(folder() / "latest" / (stem_ + ".cu"), edited);
}

void ExerciseProgress::keep_pass(const std::string& passing_code) const {
  write_kept(folder() / "passed" / (stem_ + ".cu"), passing_code);
}

Scene with_kept_code(Scene scene) {
  if (!scene.exercise || scene.get(Listing::code_key) != Value(scene.exercise->starter)) return scene;
  if (const std::string code = ExerciseProgress(*scene.exercise).code(); !code.empty())
    scene.set(Listing::code_key, code);
  return scene;
}

}  // namespace warpglass
