#pragma once

#include <optional>

#include "compute/formula/formula.h"
#include "compute/simulations/minimise/axes.h"

namespace warpglass::minimise {

/// What a model is fitted to: the rows of a table, or the pixels of an image that have a value.
struct Data {
  static constexpr std::size_t max_points = 1 << 20;

  struct Frame {
    Size size;
    Size first;  ///< The x and y of its first pixel.
  };

  std::vector<double> x;
  std::vector<double> y;  ///< Zero in a table.
  std::vector<double> value;
  std::vector<double> weight;  ///< 1/σ; or if there are no errors, 1/unit.
  double unit = 1;
  bool has_errors = true;
  std::optional<Frame> image;
  std::optional<Coordinates> planted;  ///< The coordinates from which mock data were made.
  std::vector<InputReport> inputs;

  [[nodiscard]] std::size_t size() const { return x.size(); }
  [[nodiscard]] double chi_squared(std::span<const double> model) const;
  void add(Point place, double measured, double sigma);
};

/// The scene's data; or if it has none, mock data. Throws InputError.
Data read_data(const SearchSettings& settings, std::span<const Axis> axes, const Definitions& definitions);
Data mock_data(const SearchSettings& settings, std::span<const Axis> axes, const Definitions& definitions);

/// The axes' names; and with data, then x, and y in an image.
std::vector<std::string> variables_of(std::span<const Axis> axes, const Data* data);

/// A formula of those variables at each datum's x and y.
std::vector<double> model_values(const Formula& model, const Coordinates& coordinates, int dimension,
                                 const Data& data);

}  // namespace warpglass::minimise
