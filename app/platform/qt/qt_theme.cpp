#include "app/platform/qt/qt_theme.h"

#include <QApplication>
#include <QPalette>

#include "app/ui/palette.h"

namespace warpglass {
namespace {

QColor qt_colour(Palette::Colour packed) {
  return {static_cast<int>(packed & 255U), static_cast<int>((packed >> 8) & 255U),
          static_cast<int>((packed >> 16) & 255U)};
}

}  // namespace

void colour_qt(Theme theme) {
  const Palette& colours = palette_of(theme);
  QPalette made(qt_colour(colours.control), qt_colour(colours.panel));
  for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
    made.setColor(role, qt_colour(colours.text));
    made.setColor(QPalette::Disabled, role, qt_colour(colours.quiet_text));
  }
  made.setColor(QPalette::Base, qt_colour(colours.backdrop));
  made.setColor(QPalette::Highlight, qt_colour(colours.accent));
  made.setColor(QPalette::HighlightedText, qt_colour(colours.on_accent));
  QApplication::setPalette(made);
}

}  // namespace warpglass
