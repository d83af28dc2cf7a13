// The program's JSON type, and the ways in which reports and summaries write it.
#pragma once

#include <cmath>
#include <nlohmann/json.hpp>

#include "compute/base/value.h"

namespace warpglass {

using Json = nlohmann::ordered_json;

/// Whole numbers become integers; NaN and infinities, which JSON lacks, become null.
inline Json json_of(const Value& value) {
  if (value.is_text()) return value.text();
  if (value.is_flag()) return value.flag();
  if (value.is_list()) {
    Json list = Json::array();
    for (const Value& element : value.list()) list.push_back(json_of(element));
    return list;
  }
  const double number = value.number();
  return number == std::floor(number) && std::abs(number) < 1e15 ? Json(static_cast<std::int64_t>(number))
                                                                 : Json(number);
}

inline std::string json_line(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

inline std::string json_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace warpglass
