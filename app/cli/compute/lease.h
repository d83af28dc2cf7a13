// Leases let processes on many nodes divide work among themselves, with nothing in common but a folder.
#pragma once

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <thread>

#include "compute/base/owned.h"

namespace warpglass {

using OpenFile = Owned<std::FILE*, std::fclose>;

/// The sole right to a piece of work. It is a file, which a thread renews for as long as this object lives.
class Lease {
 public:
  Lease(std::filesystem::path path, OpenFile file, std::chrono::milliseconds renewal_period);
  Lease(const Lease&) = delete;
  Lease& operator=(const Lease&) = delete;
  ~Lease();

  /// False if this process stood still for so long that another took the lease over.
  [[nodiscard]] bool is_held() const;

 private:
  std::filesystem::path path_;
  OpenFile file_;
  std::jthread renewer_;
};

/// Whether to take a lease whose holder has died.
enum class TakeOver : std::uint8_t { no, yes };

/// Hands out the leases in one folder, and keeps watch on those that other processes hold.
class Leases {
 public:
  /// A lease that is not renewed for a whole `term` has been abandoned.
  explicit Leases(std::filesystem::path folder, std::chrono::milliseconds term = std::chrono::seconds(30))
      : folder_(std::move(folder)), term_(term) {}

  /// Returns null if another process has it, and never waits for that. Throws RunError if the folder cannot
  /// be written.
  [[nodiscard]] std::unique_ptr<Lease> try_acquire(const std::string& name, TakeOver take_over);
  /// Removes every lease whose name starts so. Call it once their work is done, to clear up after the killed.
  void remove_all(const std::string& prefix) const;

 private:
  struct Sighting {
    std::string state;
    std::chrono::steady_clock::time_point since;
  };

  /// If this returns true, `file` is locked where the file system allows, so nobody else takes it over too.
  bool is_abandoned(const std::filesystem::path& path, std::FILE* file);

  std::filesystem::path folder_;
  std::chrono::milliseconds term_;
  std::map<std::filesystem::path, Sighting> sightings_;
};

}  // namespace warpglass
