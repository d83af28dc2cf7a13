// Each file's unsaved edits lie under a hash of its path, after the checksum of the text that they began
// from.
#include "app/engine/session/source_files.h"

#include "app/scene/inputs.h"
#include "compute/base/error.h"
#include "compute/base/files.h"
#include "compute/base/served_folder.h"

namespace warpglass {
namespace {

constexpr std::size_t checksum_digits = 16;

std::string short_hash(std::string_view text) { return sha256_of_text(text).substr(0, checksum_digits); }

Values edits_in(const std::filesystem::path& copy) {
  try {
    const OwnFileAccess own_file;
    const std::string text = read_text(copy);
    if (text.size() <= checksum_digits) return {};
    return {{Listing::checksum_key, text.substr(0, checksum_digits)},
            {Listing::code_key, text.substr(checksum_digits)}};
  } catch (const InputError&) {
    return {};
  }
}

}  // namespace

std::string checksum_of(const Listing& listing) { return short_hash(listing.file_text); }

SourceFiles::Change SourceFiles::check(const Listing& listing, std::chrono::steady_clock::time_point now) {
  if (now - checked_at_ < std::chrono::milliseconds(100)) return Change::not_checked;
  checked_at_ = now;
  std::string stamps;
  bool has_changed = false;
  for (const auto& [path, stamp] : listing.stamps) {
    const std::string present = file_stamp(path);
    has_changed = has_changed || present != stamp;
    stamps += present + "\n";
  }
  const bool is_known = std::exchange(reported_stamps_, stamps) == stamps;
  return has_changed ? (is_known ? Change::known : Change::fresh) : Change::none;
}

Values SourceFiles::keep_edits(const Scene& scene, int opening, const Listing& listing) {
  if (listing.file.empty() || scene.get(Listing::file_key) != Value(listing.file.string())) return {};
  const std::string code = scene.get(Listing::code_key).value_or("").typed();
  const std::pair present(opening, listing.file);
  const bool is_new = std::exchange(kept_for_, present) != present;
  if (std::exchange(kept_code_, code) == code && !is_new) return {};
  const std::filesystem::path copy =
      state_folder() / "edits" / short_hash(link_target(listing.file).string());
  if (is_new) {
    // Code that came with the scene is safe in the scene's own file.
    const Values edits = code.empty() ? edits_in(copy) : Values{};
    return edits.empty() || edits.at(Listing::code_key) == Value(listing.file_text) ? Values{} : edits;
  }
  std::error_code ignored;
  if (code.empty()) {
    std::filesystem::remove(copy, ignored);
    return {};
  }
  std::string checksum = scene.get(Listing::checksum_key).value_or("").typed();
  checksum.resize(checksum_digits, '0');
  std::filesystem::create_directories(copy.parent_path(), ignored);
  std::filesystem::permissions(copy.parent_path(), std::filesystem::perms::owner_all, ignored);
  try {
    const OwnFileAccess own_file;
    write_file(copy, {checksum, code});
  } catch (const RunError&) {
    return {};  // The edits are still in the scene, and the autosave reports a state folder that is full.
  }
  return {};
}

}  // namespace warpglass
