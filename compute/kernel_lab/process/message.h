// Message: what passes between the program and a worker process. Both are the same program, so plain values
// go as their bytes.
#pragma once

#include <cstring>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "compute/base/error.h"

namespace warpglass::kernel_lab {

/// A struct that is not plain goes as the members that `members_to_send` ties together.
class Message {
 public:
  template <class... Parts>
  static Message of(const Parts&... parts) {
    Message message;
    (message.put(parts), ...);
    return message;
  }

  template <class T>
  T take() {
    T value{};
    get(value);
    return value;
  }

  std::vector<std::uint8_t> bytes;

 private:
  template <class T>
  void put(const T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      append(&value, sizeof value);
    } else if constexpr (requires { value.first; }) {
      put(value.first);
      put(value.second);
    } else if constexpr (requires { members_to_send(value); }) {
      std::apply([&](const auto&... members) { (put(members), ...); }, members_to_send(value));
    } else if constexpr (std::is_trivially_copyable_v<typename T::value_type>) {
      put(value.size());
      append(value.data(), value.size() * sizeof value[0]);
    } else {
      put(value.size());
      for (const auto& each : value) put(each);
    }
  }

  template <class T>
  void get(T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      extract(&value, sizeof value);
    } else if constexpr (requires { value.first; }) {
      get(value.first);
      get(value.second);
    } else if constexpr (requires { members_to_send(value); }) {
      std::apply([&](auto&... members) { (get(members), ...); }, members_to_send(value));
    } else if constexpr (value.resize(take<std::size_t>());
                         std::is_trivially_copyable_v<typename T::value_type>) {
      extract(value.data(), value.size() * sizeof value[0]);
    } else {
      for (auto& each : value) get(each);
    }
  }

  void append(const void* from, std::size_t count) {
    bytes.insert(bytes.end(), static_cast<const std::uint8_t*>(from),
                 static_cast<const std::uint8_t*>(from) + count);
  }

  void extract(void* to, std::size_t count) {
    if (count > bytes.size() - taken_) throw RunError("a worker's message was cut short");
    if (count > 0) std::memcpy(to, &bytes[std::exchange(taken_, taken_ + count)], count);
  }

  std::size_t taken_ = 0;
};

}  // namespace warpglass::kernel_lab
