// Writes and reads the folder that holds one run's results, for `compute` and `sweep`.
#pragma once

#include "app/cli/batch.h"
#include "app/scene/inputs.h"

namespace warpglass {

/// The CRC-32 of a file, in hexadecimal.
std::string checksum_of(const std::filesystem::path& path);
std::string checksum_of_text(std::string_view text);

/// The folder that a run writes to. It is locked for as long as this object lives.
class ResultsFolder {
 public:
  /// Throws OutputLock::Taken if another process is writing there.
  ResultsFolder(std::filesystem::path path, OutputGuard guard);

  /// Whether the folder holds any file that could be in the way.
  [[nodiscard]] bool has_files() const;
  /// Throws InputError if a file that the run is likely to write must not be replaced. Call it before the
  /// run, so that no work is wasted.
  void check_likely_files(const Scene& scene, const Snapshot& start) const;
  /// Writes the fields, tables and summary. An earlier run's results stay until all the new ones are on the
  /// disk. summary.json comes last, so its presence means that the files beside it are whole. Throws RunError
  /// or InputError.
  void write(const Scene& scene, const Device& device, const BatchResult& outcome) const;

 private:
  /// Whether the earlier run's summary lists the file, and it has not been changed since.
  [[nodiscard]] bool is_own(const std::filesystem::path& file) const;

  std::filesystem::path path_;
  OutputGuard guard_;
  OutputLock lock_;
  /// The files of the earlier run, with their checksums if its summary has any.
  std::map<std::string, std::string> earlier_files_;
};

struct SavedRun {
  Snapshot snapshot;  ///< Holds the scalars, and the fields and images that were asked for.
  double kernel_seconds = 0;
};

/// Reads a run back. Returns nothing unless the folder holds a whole run.
std::optional<SavedRun> read_results(const std::filesystem::path& folder, const SimulationType& type,
                                     std::span<const std::string> fields = {});

}  // namespace warpglass
