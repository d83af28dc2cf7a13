// Shortcuts, a clicker's keys and typing, on keyboards other than the US one.
#include "app/shell/keyboard_layout.h"
#include "tests/support/desktop.h"
#include "tests/support/headless_window.h"

namespace warpglass::test {
namespace {

const std::string two_steps = "[[steps]]\ntext = 'One'\n[[steps]]\nscene = 'euler/sod'\n";

}  // namespace

TEST_CASE("A key means its Latin letter, or else what a US keyboard has there") {
  constexpr Modifiers ctrl{.ctrl = true};
  constexpr Modifiers shift{.shift = true};
  // French.
  CHECK(printable_key(U'a', U'q', ctrl) == letter_key('a'));
  CHECK(printable_key(U'm', U';', {}) == letter_key('m'));
  CHECK(printable_key(U',', U'm', ctrl) == Key::other);
  CHECK(printable_key(U':', U'.', {}) == Key::period);
  CHECK(printable_key(U'.', U',', shift) == Key::period);
  CHECK(printable_key(U'/', U'.', shift) == Key::other);
  CHECK(printable_key(U'-', U'6', ctrl) == Key::minus);
  CHECK(printable_key(U'6', U'6', shift) == Key::other);
  CHECK(printable_key(U')', U'-', ctrl) == Key::other);
  // Russian and Greek.
  CHECK(printable_key(U'ы', U's', ctrl) == letter_key('s'));
  CHECK(printable_key(U'Я', U'z', shift) == letter_key('z'));
  CHECK(printable_key(U'ю', U'.', {}) == Key::period);
  CHECK(printable_key(U'β', U'b', {}) == letter_key('b'));
  CHECK(printable_key(U';', U'q', ctrl) == letter_key('q'));
  // Dvorak and German.
  CHECK(printable_key(U'v', U'.', {}) == letter_key('v'));
  CHECK(printable_key(U'\'', U'q', ctrl) == Key::other);
  CHECK(printable_key(U'Z', U'y', shift) == letter_key('z'));
  CHECK(printable_key(U'+', U']', ctrl) == Key::plus);
  // AltGr, as each kind of system reports it, and the keypad.
  CHECK(printable_key(U'Ω', 0, shift) == Key::other);
  CHECK(printable_key(U'Ω', U'q', {.ctrl = true, .alt = true}) == Key::other);
  CHECK(printable_key(U'€', U'e', {}) == Key::other);
  CHECK(printable_key(U'-', 0, ctrl) == Key::minus);
}

TEST_CASE("Shift+F5 resumes a lecture at its step, and never leaves it", "[window]") {
  const Scratch scratch;
  HeadlessWindow window(scratch.write("two.toml", two_steps));
  window.press({"Next", "Escape"});
  window.until("/presenting", false);
  window.press({"shift+F5"});
  CHECK(window.until("/presenting", true)["step"] == 2);
  window.press({"shift+F5"});
  CHECK(window.settled()["presenting"] == true);

  // The same holds while the presenter's window has the keyboard.
  const KeyEvent resume{.key = function_key(5), .modifiers = {.shift = true}};
  window.platform().shell().handle_presenter_key(resume);
  CHECK(window.settled()["presenting"] == true);
  window.press({"Escape"});
  window.until("/presenting", false);
  window.platform().shell().handle_presenter_key(resume);
  window.until("/presenting", true);
}

TEST_CASE("In the real window, keys work on French, Russian and Greek layouts", "[window]") {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing sets it.
  if (std::getenv("WARPGLASS_TEST_DISPLAY") != nullptr) SKIP("the keyboard is not the test's own");
  const Scratch scratch;
  const std::string lecture = scratch.write("two.toml", two_steps);
  Desktop desktop({lecture, "--size", "800x520"}, {}, {800, 600});
  desktop.focus("Warpglass$");
  const auto expect_blank = [&](bool is_blank) {
    REQUIRE(eventually([&] { return is_black(desktop.picture_of({100, 100}, {600, 300})) == is_blank; }));
  };
  // xdotool takes a number as the code of a physical key. These are named as on a US keyboard.
  const std::string period = "60";
  const std::string comma = "59";
  const std::string b = "56";
  const std::string q = "24";
  const std::string shift = "50";
  expect_blank(false);
  for (const std::string layout : {"fr", "ru", "gr"}) {
    INFO(layout);
    desktop.use_keyboard_layout(layout);
    desktop.press({period});
    expect_blank(true);
    desktop.press({b});
    expect_blank(false);
  }

  desktop.use_keyboard_layout("fr");
  for (const bool is_blank : {true, false}) {
    desktop.xdotool({"keydown", shift, "keydown", comma, "keyup", shift, "keyup", comma});
    expect_blank(is_blank);
  }
  desktop.press({shift + "+11", "Return"});
  desktop.until("/step", 2);

  // A text box gets the layout's letters, and Ctrl+A still selects them.
  desktop.use_keyboard_layout("ru");
  desktop.press({"F6"});
  desktop.click("step caption");
  desktop.press({q, "ctrl+38", b, period});
  CHECK(eventually([&] { return bytes_of(lecture).find("caption = \"ию\"") != std::string::npos; }));

  desktop.use_keyboard_layout("gr");
  desktop.press({"ctrl+" + q});
  CHECK(desktop.window().wait() == 0);
}

}  // namespace warpglass::test
