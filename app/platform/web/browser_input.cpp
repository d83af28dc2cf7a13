// Translates the names and numbers of the DOM's events into the shell's, and keeps each number within reason.
#include "app/platform/web/browser_input.h"

#include <QString>
#include <algorithm>
#include <map>

#include "app/shell/keyboard_layout.h"
#include "compute/base/text.h"

namespace warpglass::web {
namespace {

Modifiers modifiers_of(const Json& message) {
  return {.ctrl = message.value("ctrl", false),
          .shift = message.value("shift", false),
          .alt = message.value("alt", false)};
}

double number_within(const Json& message, const char* key, double low, double high) {
  return std::clamp(message.at(key).get<double>(), low, high);
}

/// What the physical key with that code types on a US keyboard, as far as shortcuts need it.
char32_t us_symbol_of(const std::string& code) {
  static const std::map<std::string, char32_t> signs{{"Period", U'.'}, {"Minus", U'-'}, {"Equal", U'='}};
  if (code.size() == 4 && code.starts_with("Key")) return static_cast<char32_t>(U'a' + (code[3] - 'A'));
  return signs.contains(code) ? signs.at(code) : 0;
}

Key key_of(const Json& message) {
  static const std::map<std::string, Key> named{{"Tab", Key::tab},
                                                {"ArrowLeft", Key::left},
                                                {"ArrowRight", Key::right},
                                                {"ArrowUp", Key::up},
                                                {"ArrowDown", Key::down},
                                                {"PageUp", Key::page_up},
                                                {"PageDown", Key::page_down},
                                                {"Home", Key::home},
                                                {"End", Key::end},
                                                {"Insert", Key::insert},
                                                {"Delete", Key::forward_delete},
                                                {"Backspace", Key::backspace},
                                                {" ", Key::space},
                                                {"Enter", Key::enter},
                                                {"Escape", Key::escape}};
  const auto name = message.at("key").get<std::string>();
  if (named.contains(name)) return named.at(name);
  if (const double number = name.starts_with('F') ? parse_number(name.substr(1)).value_or(0) : 0;
      number >= 1 && number <= 12)
    return function_key(static_cast<int>(number));
  const std::u32string letters = QString::fromStdString(name).toStdU32String();
  const char32_t us_symbol = message.value("altGraph", false) ? 0 : us_symbol_of(message.value("code", ""));
  const Modifiers held = modifiers_of(message);
  // With a Mac's Option key, a letter key gives a symbol such as †.
  const bool has_symbol = letters.size() == 1 && (letters[0] < 128 || !held.alt || held.ctrl);
  return printable_key(has_symbol ? letters[0] : 0, us_symbol, held);
}

}  // namespace

Json parse_message(const std::string& text) {
  // Without a limit on depth and members, a message could take long to parse, and overflow the stack.
  constexpr int max_values = 600;
  int values = 0;
  try {
    const Json message = Json::parse(text, [&](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
      if (depth > 2 || ++values > max_values) throw std::length_error("too large");
      return true;
    });
    return message.is_object() ? message : Json::object();
  } catch (const std::exception&) {
    return Json::object();
  }
}

KeyEvent key_event_of(const Json& message) {
  return {key_of(message), message.at("down").get<bool>(), message.value("repeat", false),
          modifiers_of(message)};
}

PointerEvent pointer_event_of(const Json& message) {
  constexpr double far = 1e5;
  const auto buttons = static_cast<unsigned>(number_within(message, "buttons", 0, 31));
  return {
      .position = {number_within(message, "x", -far, far), number_within(message, "y", -far, far)},
      .buttons = {.left = (buttons & 1U) != 0, .right = (buttons & 2U) != 0, .middle = (buttons & 4U) != 0},
      .modifiers = modifiers_of(message),
      .wheel_notches = std::clamp(message.value("wheel", 0.0), -20.0, 20.0)};
}

Surface surface_of(const Json& message) {
  constexpr double max_side = 8000;
  constexpr double max_pixels = 3840 * 2400;
  const Size size{static_cast<int>(number_within(message, "width", 160, max_side)),
                  static_cast<int>(number_within(message, "height", 120, max_side))};
  return {
      .size = size,
      .pixel_ratio = std::min({number_within(message, "ratio", 0.25, 8), max_side / std::max(size.x, size.y),
                               std::sqrt(max_pixels / static_cast<double>(size.count()))})};
}

}  // namespace warpglass::web
