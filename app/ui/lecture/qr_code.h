// QrCode: the modules of a QR code that holds a short text.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace warpglass {

/// A symbol of ISO/IEC 18004 in byte mode, of version 1 to 10. Its error correction is of level L, since a
/// screen has no scratches, and fewer modules can be read from further away.
class QrCode {
 public:
  static constexpr std::size_t max_bytes = 271;

  /// Throws InputError if the text is longer than that.
  explicit QrCode(std::string_view text);

  /// In modules, without the quiet zone.
  [[nodiscard]] int side() const { return side_; }
  [[nodiscard]] bool is_dark(int x, int y) const { return modules_[y * side_ + x].is_dark; }

 private:
  struct Module {
    bool is_dark = false;
    bool is_function = false;  ///< It belongs to a fixed pattern, and so holds no data.
  };

  void set_function(int x, int y, bool is_dark);
  void draw_function_patterns(int version);
  void draw_format(int mask);
  void place(std::span<const std::uint8_t> codewords);
  /// Applying a mask twice removes it.
  void apply_mask(int mask);
  /// How hard the symbol is to read, by the standard's four rules.
  [[nodiscard]] int penalty() const;

  int side_ = 0;
  std::vector<Module> modules_;
};

}  // namespace warpglass
