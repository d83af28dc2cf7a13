// The exact solution of the Riemann problem for an ideal gas, which shock tubes are plotted against.
#pragma once

namespace warpglass::euler {

struct GasState {
  double density = 1;
  double velocity = 0;
  double pressure = 1;
  bool operator==(const GasState&) const = default;
};

/// The exact flow after two uniform gases meet at x = 0, t = 0. A shock or a rarefaction runs into
/// each, and between them lies a "star" region of one pressure and one velocity, or else a vacuum.
class RiemannProblem {
 public:
  RiemannProblem(GasState left, GasState right, double gamma);

  /// The solution depends only on x/t.
  [[nodiscard]] GasState at(double x_over_t) const;

 private:
  [[nodiscard]] double velocity_jump(const GasState& side, double pressure) const;
  [[nodiscard]] GasState left_half(const GasState& side, double x_over_t) const;

  GasState left_;
  GasState right_;
  double gamma_;
  double star_pressure_ = 0;
};

}  // namespace warpglass::euler
