// Waiting and gestures, built from the few things that each kind of window provides.
#include "tests/support/window_driver.h"

namespace warpglass::test {

Report WindowDriver::until(const std::string& what, const Condition& condition) {
  Report last;
  const bool met = poll([&](const Report& report) {
    last = report;
    return report["loading"] == false && condition(report);
  });
  INFO("waiting for " << what << "\nthe window said: " << messages()
                      << "\nand last reported: " << (met ? "" : last.dump()));
  REQUIRE(met);
  return last;
}

Report WindowDriver::until(const std::string& pointer, const Report& expected) {
  const Report::json_pointer key(pointer);
  return until(pointer + " = " + expected.dump(),
               [&](const Report& report) { return report.contains(key) && report[key] == expected; });
}

std::string WindowDriver::until_notice(const std::string& part) {
  return until("a notice with " + part, [&](const Report& report) {
    return report.value("notice", "").find(part) != std::string::npos;
  })["notice"];
}

double WindowDriver::until_recorded(double seconds) {
  return until("the recording to go on", [seconds](const Report& report) {
    return report["recorded"].is_number() && report["recorded"] > seconds;
  })["recorded"];
}

std::array<int, 4> WindowDriver::rectangle_of(const std::string& control) {
  const auto shows_it = [&](const Report& report) { return report["controls"].contains(control); };
  const Report report = settled();
  return (shows_it(report) ? report : until("the control " + control, shows_it))["controls"][control];
}

void WindowDriver::point_at(const std::string& control, Point where) {
  const auto [x, y, width, height] = rectangle_of(control);
  move_pointer({x + where.x * width, y + where.y * height});
}

void WindowDriver::click(const std::string& control, Point where) {
  point_at(control, where);
  set_button(true);
  set_button(false);
}

void WindowDriver::drag(const std::string& control, Point from, Point to) {
  point_at(control, from);
  set_button(true);
  point_at(control, to);
  settled();
  set_button(false);
}

void WindowDriver::enter(const std::string& control, const std::string& text) {
  click(control);
  settled();
  press({"ctrl+a"});
  type(text);
  press({"Return"});
}

}  // namespace warpglass::test
