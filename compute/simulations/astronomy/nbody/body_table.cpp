// Reads a user's own bodies from a table, and converts them to units in which G is 1.

#include "compute/base/error.h"
#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/io/table/table.h"
#include "compute/simulations/astronomy/nbody/particles.h"

namespace warpglass::nbody {
namespace {

TableRequest request_for(const BodySettings& settings) {
  TableRequest request{
      .columns = {{{"mass", "m"}, {Dimension::mass}}}, .max_rows = 1 << 24, .bytes_per_row = 400};
  for (const std::string axis : {"x", "y", "z"})
    request.columns.push_back(
        {{axis, "pos_" + axis, "pos" + axis, "position_" + axis, axis + "_pos", "r" + axis},
         {Dimension::length}});
  for (const auto& [axis, letter] : {std::pair<std::string, std::string>("x", "u"), {"y", "v"}, {"z", "w"}})
    request.columns.push_back({{"v" + axis, "v_" + axis, letter, "vel_" + axis, "vel" + axis,
                                "velocity_" + axis, axis + "_vel", axis + "dot"},
                               {Dimension::speed}});
  for (WantedColumn& column : request.columns) column.unit_is_optional = true;
  return request.chosen_by("body_columns", settings.body_columns);
}

/// Whether the three columns from `first` on have units.
bool have_units(const NumberTable& table, std::size_t first) {
  const auto given = std::ranges::count_if(std::span(table.columns).subspan(first, 3),
                                           [](const ParsedColumn& each) { return !each.unit_text.empty(); });
  if (given == 1 || given == 2)
    throw InputError(
        formatted("{}: only some of its {} have a unit; give the others theirs with body_columns", table.file,
                  first == 1 ? "positions" : "velocities"));
  return given > 0;
}

/// Masses and lengths keep the file's units. With G = 1, those fix the unit of speed, which this returns in
/// m/s.
double unit_of_speed(NumberTable& table) {
  const bool has_length = have_units(table, 1);
  if (!have_units(table, 4)) {
    table.report.text += " Its velocities are taken to be in units in which G is 1.";
    return 1;
  }
  if (!has_length || table.columns[0].unit_text.empty())
    throw InputError(
        table.file +
        ": its velocities have a unit, so its masses and positions need theirs; give them with body_columns");
  constexpr double sun_times_g = 1.32712440018e20;
  const double metres = table.columns[1].unit.factor;
  const double speed = std::sqrt(sun_times_g * table.columns[0].unit.factor / metres);
  table.report.text +=
      formatted(" With G = 1, the unit of speed is then {:.6g} km/s, and that of time {:.6g} days.",
                speed / 1e3, metres / speed / 86'400);
  return speed;
}

}  // namespace

Population read_bodies(const BodySettings& settings, const Definitions& definitions) {
  NumberTable table = read_rows(settings.bodies, request_for(settings), definitions);
  const double speed = unit_of_speed(table);
  Population population;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const auto vector_at = [&](std::size_t first, double unit) {
      return Vector3{table.at(row, first) / unit, table.at(row, first + 1) / unit,
                     table.at(row, first + 2) / unit};
    };
    const Particle& body =
        population.particles.emplace_back(table.at(row, 0) / table.columns[0].unit.factor,
                                          vector_at(1, table.columns[1].unit.factor), vector_at(4, speed));
    if (body.mass < 0)
      throw InputError(
          formatted("{}: a mass cannot be negative, but is {}", table.location_of(row), body.mass));
    // So large a number must be the mass of a planet or a star in kilograms or grams.
    if (body.mass > 1e25 && !table.file.empty() && table.columns[0].unit_text.empty())
      throw InputError(table.location_of(row) +
                       ": G is 1 here, but this mass seems to be in physical units. Give those, as in "
                       "body_columns = \"(kg), (m), (m), (m), (m/s), (m/s), (m/s)\"");
    if (body.mass > 1e60 || std::max(length_of(body.position), length_of(body.velocity)) > 1e30)
      throw InputError(table.location_of(row) +
                       ": a mass may be at most 1e60, and a position or a velocity 1e30");
  }
  if (table.rows() > 0 && centre_of_mass(population.particles).mass == 0)
    throw InputError("no body has any mass");
  table.report_to(population.inputs, "bodies");
  return population;
}

}  // namespace warpglass::nbody
