// The data of a least-squares fit, and a model's values at them.
#pragma once

#include <optional>

#include "compute/formula/formula.h"
#include "compute/simulations/minimise/problem/axes.h"

namespace warpglass::minimise {

/// What a model is fitted to: the rows of a table, or the pixels of an image that have a value.
struct FitData {
  static constexpr std::size_t max_points = 1 << 20;

  /// The part of an image that is fitted.
  struct Frame {
    Size size;
    Size first;  ///< The x and y of its first pixel.
  };

  std::vector<double> x;
  std::vector<double> y;  ///< All zero if the data are a table.
  std::vector<double> value;
  std::vector<double> weight;  ///< 1/σ, or 1/unit if the data have no errors.
  double unit = 1;
  bool has_errors = true;
  std::optional<Frame> image;
  std::optional<Coordinates> planted;  ///< The coordinates from which mock data were made.
  std::vector<InputReport> inputs;

  [[nodiscard]] std::size_t size() const { return x.size(); }
  [[nodiscard]] double chi_squared(std::span<const double> model) const;
  void add(Point position, double measured, double sigma);
};

/// Reads the scene's data, or makes mock data if it has none. Throws InputError.
FitData read_data(const SearchSettings& settings, std::span<const Axis> axes, const Definitions& definitions);
FitData mock_data(const SearchSettings& settings, std::span<const Axis> axes, const Definitions& definitions);

/// The names that a formula may use: the axes, then x if there are data, then y if they are an image.
std::vector<std::string> variables_of(std::span<const Axis> axes, const FitData* data);

/// Evaluates a formula of variables_of() at each datum's x and y.
std::vector<double> model_values(const Formula& model, const Coordinates& coordinates, int dimension,
                                 const FitData& data);

}  // namespace warpglass::minimise
