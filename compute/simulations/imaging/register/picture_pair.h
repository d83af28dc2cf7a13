// The two pictures, each as a pyramid of brightness on the device.
#pragma once

#include "compute/simulations/imaging/register/phantom.h"
#include "compute/simulations/imaging/register/transform.h"

namespace warpglass::registration {

/// Brightness from 0 to 1, with NaN where the picture is transparent, or is a frame.
struct Level {
  Size size;
  Buffer<float> values;
};

struct HostPicture {
  /// Throws InputError if the picture is too small, too large or too plain to register.
  HostPicture(Device& device, PixelArray picture);

  PixelArray pixels;
  std::vector<float> brightness;
  Interval range;  ///< What was stretched to run from 0 to 1.
};

struct Pyramid {
  Pyramid(Device& device, HostPicture picture);

  [[nodiscard]] Size size() const { return source->size; }
  /// The first level with no more than that many pixels.
  [[nodiscard]] int level_within(double pixels) const;

  std::shared_ptr<const PixelArray> source;
  Buffer<std::uint32_t> colours;  ///< As an Image holds them.
  std::vector<Level> levels;      ///< Each has half the side of the one before.
  double used_pixels;             ///< Those that are not left out.
};

struct PicturePair {
  /// Runs that differ only in their fit share one pair, so that a drag does not read the files again and
  /// again. Throws InputError.
  static std::shared_ptr<const PicturePair> open(Device& device, const RegistrationSettings& settings);

  [[nodiscard]] bool is_moving_smaller() const { return moving.size().count() < fixed.size().count(); }
  [[nodiscard]] const Pyramid& smaller() const { return is_moving_smaller() ? moving : fixed; }
  /// The most of the smaller picture that can be compared, since some parts are left out. Work grows as it
  /// falls, so it has a floor.
  [[nodiscard]] double used_fraction() const {
    return std::max(
        std::min(fixed.used_pixels, moving.used_pixels) / static_cast<double>(smaller().size().count()), 0.1);
  }
  /// The level at which the fit begins, where that part is 20 to 40 pixels across.
  [[nodiscard]] int coarsest_level() const {
    return std::min(
        {smaller().level_within(40 * 40 / used_fraction()), fixed.level_within(0), moving.level_within(0)});
  }

  /// A shift is where the fixed picture's centre lies in the moving one, measured from that one's centre.
  [[nodiscard]] Point shift_of(const Affine& affine) const;
  [[nodiscard]] Affine with_shift(const Affine& affine, Point shift) const;

  Pyramid fixed;
  Pyramid moving;
  std::vector<Landmark> landmarks;  ///< Only the built-in pictures have any.
  std::vector<InputReport> reports;
};

}  // namespace warpglass::registration
