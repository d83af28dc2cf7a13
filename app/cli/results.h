// A folder of one run's results, as `compute` and `sweep` write it.
#pragma once

#include "app/cli/batch.h"
#include "app/scene/inputs.h"

namespace warpglass {

/// The CRC-32 of a file, in hexadecimal.
std::string checksum_of(const std::filesystem::path& path);
std::string checksum_of_text(std::string_view text);

/// Locks the folder for as long as it lives.
class ResultsFolder {
 public:
  /// Throws OutputLock::Taken.
  ResultsFolder(std::filesystem::path path, OutputGuard guard);

  /// Whether anything is in it that could be in the way.
  [[nodiscard]] bool has_files() const;
  /// Throws InputError if a file that the run is likely to write may not be, so that this does not cost the
  /// run.
  void check_likely_files(const Scene& scene, const Snapshot& start) const;
  /// An earlier run's results stay until all the new ones are on the disk. summary.json comes last, so that
  /// it vouches for the files beside it. Throws RunError or InputError.
  void write(const Scene& scene, const Device& device, const Outcome& outcome) const;

 private:
  /// Whether the earlier run's summary lists the file, and it has not been changed since.
  [[nodiscard]] bool is_own(const std::filesystem::path& file) const;

  std::filesystem::path path_;
  OutputGuard guard_;
  OutputLock lock_;
  std::map<std::string, std::string>
      earlier_;  ///< The files of the earlier run, with their checksums if it gave any.
};

struct SavedRun {
  Snapshot snapshot;  ///< Its scalars, and the fields that were asked for.
  double kernel_seconds = 0;
};

/// Nothing unless the folder holds a whole run.
std::optional<SavedRun> read_results(const std::filesystem::path& folder, const SimulationType& type,
                                     std::span<const std::string> fields = {});

}  // namespace warpglass
