// Owned: a unique_ptr for the handles of C libraries.
#pragma once

#include <memory>
#include <type_traits>

namespace warpglass {

template <class Handle, auto Release>
struct Releaser {
  /// Errors in clean-up are dropped: there is nothing left to do about them.
  void operator()(Handle handle) const { Release(handle); }
};

/// A C library's handle, which is released when it goes out of scope.
template <class Handle, auto Release>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Releaser<Handle, Release>>;

}  // namespace warpglass
