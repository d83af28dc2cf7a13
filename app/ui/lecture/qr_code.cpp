// Turns text into codewords, adds Reed–Solomon error correction, and lays them out under the best mask.
#include "app/ui/lecture/qr_code.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <string>
#include <utility>

#include "compute/base/error.h"
#include "compute/base/format.h"

namespace warpglass {
namespace {

using Codewords = std::vector<std::uint8_t>;

struct QrVersion {
  int codewords;
  int blocks;
  int correction_per_block;

  [[nodiscard]] int data_codewords() const { return codewords - blocks * correction_per_block; }
};

constexpr auto qr_versions = std::to_array<QrVersion>({{26, 1, 7},
                                                       {44, 1, 10},
                                                       {70, 1, 15},
                                                       {100, 1, 20},
                                                       {134, 1, 26},
                                                       {172, 2, 18},
                                                       {196, 2, 20},
                                                       {242, 2, 24},
                                                       {292, 2, 30},
                                                       {346, 4, 18}});

int length_bits(int version) { return version < 10 ? 8 : 16; }

Codewords data_codewords(std::string_view text, int version) {
  Codewords data;
  int used_bits = 0;
  const auto append = [&](std::size_t value, int bits) {
    for (int bit = bits - 1; bit >= 0; --bit, ++used_bits) {
      if (used_bits % 8 == 0) data.push_back(0);
      data.back() |= ((value >> bit) & 1U) << (7 - used_bits % 8);
    }
  };
  constexpr unsigned byte_mode = 0b0100;
  append(byte_mode, 4);
  append(text.size(), length_bits(version));
  for (const char byte : text) append(static_cast<std::uint8_t>(byte), 8);
  append(0, 4);  // The terminator, which also completes the last codeword.
  for (bool is_first = true; std::ssize(data) < qr_versions.at(version - 1).data_codewords();
       is_first = !is_first)
    data.push_back(is_first ? 0xEC : 0x11);
  return data;
}

/// The product in GF(256), modulo x⁸ + x⁴ + x³ + x² + 1.
std::uint8_t galois_product(unsigned a, unsigned b) {
  unsigned product = 0;
  for (; b != 0; b >>= 1, a = (a << 1) ^ (a >= 0x80 ? 0x11D : 0)) product ^= (b & 1U) * a;
  return product;
}

/// The remainder of the block, divided by (x − 2⁰)(x − 2¹)… with `count` factors.
Codewords reed_solomon(Codewords block, std::size_t count) {
  Codewords generator{1};
  for (std::uint8_t root = 1; generator.size() <= count; root = galois_product(root, 2)) {
    generator.push_back(0);
    for (std::size_t i = generator.size() - 1; i > 0; --i)
      generator[i] ^= galois_product(generator[i - 1], root);
  }
  const std::size_t length = block.size();
  block.resize(length + count);
  for (std::size_t i = 0; i < length; ++i) {
    for (std::size_t j = 1; j <= count; ++j) block[i + j] ^= galois_product(generator[j], block[i]);
  }
  return {block.end() - static_cast<std::ptrdiff_t>(count), block.end()};
}

/// The blocks take turns, first with their data and then with their correction.
Codewords interleaved(const Codewords& data, const QrVersion& version) {
  std::array<std::vector<Codewords>, 2> parts;
  auto next = data.begin();
  for (int left = version.blocks; left > 0; --left) {
    const auto first = std::exchange(next, next + (data.end() - next) / left);
    parts[1].push_back(reed_solomon(parts[0].emplace_back(first, next), version.correction_per_block));
  }
  Codewords all;
  for (const std::vector<Codewords>& blocks : parts) {
    for (std::size_t i = 0; i < blocks.back().size(); ++i) {
      for (const Codewords& block : blocks) {
        if (i < block.size()) all.push_back(block[i]);
      }
    }
  }
  return all;
}

/// The value, followed by its remainder under a BCH code's generator.
unsigned with_check_bits(unsigned value, unsigned generator) {
  const int check_bits = static_cast<int>(std::bit_width(generator)) - 1;
  unsigned remainder = value << check_bits;
  while (remainder >> check_bits != 0)
    remainder ^= generator << (std::bit_width(remainder) - std::bit_width(generator));
  return value << check_bits | remainder;
}

bool is_inverted_by(int mask, int x, int y) {
  return std::array{(x + y) % 2,
                    y % 2,
                    x % 3,
                    (x + y) % 3,
                    (x / 3 + y / 2) % 2,
                    x * y % 2 + x * y % 3,
                    (x * y % 2 + x * y % 3) % 2,
                    ((x + y) % 2 + x * y % 3) % 2}
             .at(mask) == 0;
}

/// Long runs of one colour, and whatever looks like a finder pattern.
int penalty_of_line(const std::string& line) {
  int penalty = 0;
  for (std::size_t start = 0, end = 0; start < line.size(); start = end) {
    end = std::min(line.find_first_not_of(line[start], start), line.size());
    if (end - start >= 5) penalty += static_cast<int>(end - start) - 2;
  }
  const std::string padded = "    " + line + "    ";
  for (const char* finder : {"# ### #    ", "    # ### #"}) {
    for (std::size_t at = padded.find(finder); at != std::string::npos; at = padded.find(finder, at + 1))
      penalty += 40;
  }
  return penalty;
}

}  // namespace

QrCode::QrCode(std::string_view text) {
  if (text.size() > max_bytes) throw InputError(formatted("a QR code holds at most {} bytes", max_bytes));
  int version = 1;
  while (1 + length_bits(version) / 8 + std::ssize(text) > qr_versions.at(version - 1).data_codewords())
    ++version;
  side_ = 17 + 4 * version;
  modules_.resize(static_cast<std::size_t>(side_) * side_);
  draw_function_patterns(version);
  place(interleaved(data_codewords(text, version), qr_versions.at(version - 1)));

  std::array<int, 8> penalties{};
  for (int mask = 0; mask < std::ssize(penalties); ++mask) {
    apply_mask(mask);
    penalties.at(mask) = penalty();
    apply_mask(mask);
  }
  apply_mask(static_cast<int>(std::ranges::min_element(penalties) - penalties.begin()));
}

void QrCode::set_function(int x, int y, bool is_dark) {
  if (x >= 0 && y >= 0 && x < side_ && y < side_) modules_[y * side_ + x] = {is_dark, true};
}

void QrCode::draw_function_patterns(int version) {
  // Each character is one square ring, from the centre outwards.
  const auto draw_rings = [this](int centre_x, int centre_y, std::string_view rings) {
    const int radius = static_cast<int>(rings.size()) - 1;
    for (int y = -radius; y <= radius; ++y) {
      for (int x = -radius; x <= radius; ++x)
        set_function(centre_x + x, centre_y + y, rings[std::max(std::abs(x), std::abs(y))] == '#');
    }
  };
  for (int i = 0; i < side_; ++i) {
    set_function(i, 6, i % 2 == 0);
    set_function(6, i, i % 2 == 0);
  }
  const int last = side_ - 7;
  for (const auto& [x, y] : {std::pair(3, 3), {side_ - 4, 3}, {3, side_ - 4}}) draw_rings(x, y, "## # ");
  if (version > 1) draw_rings(last, last, "# #");
  if (version >= 7) {
    const int middle = side_ / 2;
    for (const int other : {6, middle, last}) {
      draw_rings(middle, other, "# #");
      draw_rings(other, middle, "# #");
    }
    const unsigned bits = with_check_bits(version, 0x1F25);
    for (int bit = 0; bit < 18; ++bit) {
      set_function(side_ - 11 + bit % 3, bit / 3, (bits >> bit & 1U) != 0);
      set_function(bit / 3, side_ - 11 + bit % 3, (bits >> bit & 1U) != 0);
    }
  }
  set_function(8, side_ - 8, true);
  draw_format(0);
}

void QrCode::draw_format(int mask) {
  constexpr unsigned level_l = 0b01;
  const unsigned bits = with_check_bits(level_l << 3 | mask, 0x537) ^ 0x5412;
  for (int bit = 0; bit < 15; ++bit) {
    const bool is_set = (bits >> bit & 1U) != 0;
    // One copy goes down column 8, and one goes leftwards along row 8. Both step over the timing patterns.
    set_function(8, bit < 6 ? bit : (bit < 8 ? bit + 1 : side_ - 15 + bit), is_set);
    set_function(bit < 8 ? side_ - 1 - bit : (bit == 8 ? 7 : 14 - bit), 8, is_set);
  }
}

void QrCode::place(std::span<const std::uint8_t> codewords) {
  std::size_t bit = 0;
  bool goes_up = true;
  // The bits snake through pairs of columns from the right, and pass over the timing pattern's column.
  for (int right = side_ - 1; right > 0; right -= right == 8 ? 3 : 2, goes_up = !goes_up) {
    for (int i = 0; i < 2 * side_; ++i) {
      Module& module = modules_[(goes_up ? side_ - 1 - i / 2 : i / 2) * side_ + right - i % 2];
      if (module.is_function || bit == 8 * codewords.size()) continue;
      module.is_dark = (codewords[bit / 8] >> (7 - bit % 8) & 1) != 0;
      ++bit;
    }
  }
}

void QrCode::apply_mask(int mask) {
  for (int i = 0; i < std::ssize(modules_); ++i) {
    Module& module = modules_[i];
    if (!module.is_function && is_inverted_by(mask, i % side_, i / side_)) module.is_dark = !module.is_dark;
  }
  draw_format(mask);
}

int QrCode::penalty() const {
  int total = 0;
  for (int i = 0; i < side_; ++i) {
    std::string row;
    std::string column;
    for (int j = 0; j < side_; ++j) {
      const bool dark = is_dark(j, i);
      row += dark ? '#' : ' ';
      column += is_dark(i, j) ? '#' : ' ';
      if (i > 0 && j > 0 && is_dark(j - 1, i) == dark && is_dark(j, i - 1) == dark &&
          is_dark(j - 1, i - 1) == dark)
        total += 3;
    }
    total += penalty_of_line(row) + penalty_of_line(column);
  }
  const auto dark_percent = 100 * std::ranges::count(modules_, true, &Module::is_dark) / std::ssize(modules_);
  return total + 10 * static_cast<int>(std::abs(dark_percent - 50) / 5);
}

}  // namespace warpglass
