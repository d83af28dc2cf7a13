// The parameters of an incompressible flow, and the grid and units that follow from them.
#pragma once

#include "compute/formula/formula.h"
#include "compute/numerics/layout.h"

namespace warpglass::navier_stokes {

/// In the order of the BOUNDARY_ numbers that the kernels use.
enum class Side : std::uint8_t { wall, open, periodic, fixed, slip };
enum class Advection : std::uint8_t { automatic, central, upwind };
enum class PressureSolver : std::uint8_t { multigrid, conjugate_gradients, jacobi };

struct FlowSettings {
  double viscosity = 0.01;
  FormulaText u{"0"};
  FormulaText v{"0"};
  double lid = 0;
  Point force;
  Rows jets;
  double stir_speed = 0;

  FormulaText obstacle{"0"};
  FileName obstacle_picture;
  Interval picture_x;
  Interval picture_y;
  Rows walls;
  double body_size = 0;
  double body_speed = 1;

  FormulaText dye{"0"};
  FormulaText hue{"200"};
  int dye_refinement = 2;
  double fade_time = 0;

  Size cells{256, 256};
  Interval x{0, 1};
  Interval y{0, 1};
  int arrows = 0;
  double end_time = 1;
  Side left = Side::wall;
  Side right = Side::wall;
  Side bottom = Side::wall;
  Side top = Side::wall;

  Advection scheme = Advection::automatic;
  double cfl = 0.8;
  PressureSolver solver = PressureSolver::multigrid;
  double tolerance = 1e-5;
  int max_iterations = 500;
  int race_sweeps = 0;

  FormulaText exact;
  Rows table_u;
  Rows table_v;
};

const ParameterTable<FlowSettings>& flow_parameters();

/// A row of `jets`, in the scene's units.
struct Jet {
  Point at;
  double radius = 0;
  double speed = 0;
  double angle_degrees = 0;
  double hue_degrees = 0;
  double swing_degrees = 0;
  double period = 1;
};
/// Throws InputError.
std::vector<Jet> jets_of(const FlowSettings& settings, const Definitions& definitions);

/// A formula of x and y, in which t is 0. Throws InputError.
class PlaneFormula {
 public:
  PlaneFormula(const std::string& key, const FormulaText& text, const Definitions& definitions,
               Rectangle extent);

  [[nodiscard]] double at(Point point) const { return formula_(std::array{point.x, point.y, 0.0}); }
  /// The values at every pair of `xs` and `ys`, row by row.
  [[nodiscard]] std::vector<double> on(std::span<const double> xs, std::span<const double> ys) const;
  [[nodiscard]] bool is_uniform() const { return !formula_.depends_on(0) && !formula_.depends_on(1); }
  [[nodiscard]] bool depends_on_time() const { return formula_.depends_on(2); }
  /// Whether the two have the same operations and numbers, whatever their constants are called.
  [[nodiscard]] bool is_same_as(const PlaneFormula& other) const;

 private:
  Formula formula_;
};

/// The positions of `parts` + 1 points that divide a side evenly. The two at its ends are a hair inside, so
/// that a formula need have no value beyond it.
std::vector<double> points_along(Interval side, int parts);

/// The device works in units of a cell's shorter side and of a typical speed, so that floats always suffice.
struct FlowGrid {
  /// Throws InputError.
  explicit FlowGrid(const FlowSettings& settings);

  [[nodiscard]] double time_unit() const { return length_unit / speed_unit; }
  /// The launch size that covers every face.
  [[nodiscard]] Size faces() const { return {grid.columns + 1, grid.rows + 1}; }
  [[nodiscard]] int longest_side() const { return std::max(faces().x, faces().y); }

  Domain domain;
  double length_unit;
  double speed_unit = 1;
  Grid grid;
  Boundaries sides;
};

}  // namespace warpglass::navier_stokes
