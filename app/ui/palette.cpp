// The two themes' colours, written as 0xRRGGBB.
#include "app/ui/palette.h"

namespace warpglass {
namespace {

constexpr Palette::Colour rgb(unsigned hex) {
  return 0xFF000000U | (hex & 0xFFU) << 16 | (hex & 0xFF00U) | hex >> 16;
}

constexpr Palette dark{
    .backdrop = rgb(0x0D0F14),
    .panel = rgb(0x161920),
    .control = rgb(0x232731),
    .control_hovered = rgb(0x313744),
    .line = rgb(0x2B303B),
    .text = rgb(0xE6E8EC),
    .muted_text = rgb(0x9AA1AE),
    .accent = rgb(0xF5A83C),
    .on_accent = rgb(0x1A1205),
    .error = rgb(0xFF7A70),
    .curves = {rgb(0xF5A83C), rgb(0x56C4E0), rgb(0xE07AB8), rgb(0x86D17A), rgb(0xA493F5), rgb(0xE8DC6A)}};

constexpr Palette light{
    .backdrop = rgb(0xFBFAF7),
    .panel = rgb(0xF0EEE9),
    .control = rgb(0xE0DDD5),
    .control_hovered = rgb(0xD1CDC3),
    .line = rgb(0xD5D1C8),
    .text = rgb(0x1E2128),
    .muted_text = rgb(0x5C626D),
    .accent = rgb(0xC4620A),
    .on_accent = rgb(0xFFFFFF),
    .error = rgb(0xB8281E),
    .curves = {rgb(0xC4620A), rgb(0x127C9C), rgb(0xB03A80), rgb(0x3A8A2E), rgb(0x6650C8), rgb(0x8A7A00)}};

}  // namespace

const Palette& palette_of(Theme theme) { return theme == Theme::dark ? dark : light; }

}  // namespace warpglass
