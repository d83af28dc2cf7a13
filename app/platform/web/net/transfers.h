// The files that go up and come down: which may, and how an upload becomes a file without losing another.
#pragma once

#include <filesystem>

#include "app/platform/web/net/access.h"

namespace warpglass::web {

/// `name` is relative to the served folder. Returns a file descriptor, or throws Refusal.
int open_download(const std::string& name);

/// A file on its way into the served folder. It has a draft's name until it is whole, and a draft that is
/// never completed is removed. Every function throws Refusal.
class Upload {
 public:
  /// `name` is relative to the served folder. `bytes` is the length that the request states, or 0.
  Upload(const std::string& name, bool replaces, std::uint64_t bytes);
  Upload(const Upload&) = delete;
  Upload& operator=(const Upload&) = delete;
  ~Upload();

  static Refusal too_large();

  /// Returns a file descriptor.
  int create_draft();
  void complete();

 private:
  void check_target() const;

  std::filesystem::path target_;
  std::filesystem::path draft_;
  bool replaces_;
};

}  // namespace warpglass::web
