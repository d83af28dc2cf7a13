// Each output is made only when it is asked for. Its coordinates are those of the whole picture's pixels.
#include "compute/simulations/imaging/register/outputs.h"

#include "compute/base/format.h"
#include "compute/simulations/imaging/register/output_kernels.h"
#include "compute/simulations/imaging/register/register.h"

namespace warpglass::registration {
namespace {

using SharedFloats = std::shared_ptr<const Buffer<float>>;

Legend picture_legend(std::string caption = "") {
  return {.caption = std::move(caption), .axes = {"column", "row"}, .is_y_down = true};
}

Rectangle extent_of(Size size, int level = 0) {
  return {{-0.5, std::ldexp(size.x, level) - 0.5}, {-0.5, std::ldexp(size.y, level) - 0.5}};
}

/// Reads a picture through a map on the host, at the depth and with the channels of its file.
PixelArray resampled(const PixelArray& source, Size size, std::span<const float> map_x,
                     std::span<const float> map_y) {
  PixelArray result{size, source.channels, source.bits,
                    std::vector<std::uint16_t>(size.count() * source.channels), source.icc_profile};
  const auto channels = static_cast<std::size_t>(source.channels);
  const auto colours = static_cast<std::size_t>(source.colour_channels());
  cpu::parallel_for(size.count(), 4096, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      if (!is_on_picture(shape_of(source.size), {map_x[i], map_y[i]}, 0.5F)) continue;
      const PixelQuad q = quad_round(shape_of(source.size), {map_x[i], map_y[i]});
      std::array<double, 3> sums{};
      double opacity = 0;
      for (const auto& [pixel, share] : {std::pair(q.top_left, (1 - q.across) * (1 - q.down)),
                                         {q.top_right, q.across * (1 - q.down)},
                                         {q.bottom_left, (1 - q.across) * q.down},
                                         {q.bottom_right, q.across * q.down}}) {
        const std::uint16_t* samples = &source.samples[pixel * channels];
        const double weight = share * (source.has_opacity() ? samples[colours] : 1.0);
        for (std::size_t c = 0; c < colours; ++c) sums.at(c) += weight * samples[c];
        opacity += weight;
      }
      for (std::size_t c = 0; c < colours && opacity > 0; ++c)
        result.samples[i * channels + c] = std::lround(sums.at(c) / opacity);
      if (source.has_opacity()) result.samples[i * channels + colours] = std::lround(opacity);
    }
  });
  return result;
}

class PictureMaker {
 public:
  PictureMaker(Snapshot& snapshot, std::span<const std::string> names, Matcher& matcher,
               const Transform& transform)
      : snapshot_(&snapshot), names_(names), matcher_(&matcher), transform_(&transform) {}

  /// The two maps of one direction, and the picture that is read through them.
  void add_maps(bool is_inverse) {
    const auto [x_name, y_name, picture_name] =
        is_inverse ? std::array{"inverse_x", "inverse_y", "inverse"} : std::array{"map_x", "map_y", "result"};
    if (!wants(x_name) && !wants(y_name) && !wants(picture_name)) return;
    const Size size = (is_inverse ? pictures().moving : pictures().fixed).size();
    const Pyramid& other = is_inverse ? pictures().fixed : pictures().moving;
    const auto x = std::make_shared<Buffer<float>>(device(), size.count());
    const auto y = std::make_shared<Buffer<float>>(device(), size.count());
    if (is_inverse) {
      launch<map_pixels_backwards>(device(), size, size.x, transform_->affine.inverse().in_floats(),
                                   transform_->from_level(0), displacement(), *x, *y);
    } else {
      launch<map_pixels_forwards>(device(), size, size.x, transform_->from_level(0), displacement(), *x, *y);
    }
    if (wants(x_name)) add_field(x_name, size, 0, x, extent_of(other.size()).x);
    if (wants(y_name)) add_field(y_name, size, 0, y, extent_of(other.size()).y);
    if (!wants(picture_name)) return;
    launch<resample_colours>(device(), size, size.x, *x, *y, shape_of(other.size()), other.colours,
                             add_image(picture_name, size, 0,
                                       is_inverse ? "The fixed picture, laid on the moving one"
                                                  : "The moving picture, laid on the fixed one"));
    snapshot_->images.back().original = [source = other.source, size, x, y] {
      return resampled(*source, size, x->download(0, size.count(), Queue::display),
                       y->download(0, size.count(), Queue::display));
    };
  }

  /// The views that are for the eye alone, which need no more pixels than a screen has.
  void add_views() {
    if (!wants("chequerboard") && !wants("difference") && !wants("grid")) return;
    const int level = pictures().fixed.level_within(4.2e6);
    matcher_->compare(level, *transform_);
    const auto& [size, fixed] = matcher_->fixed();
    const int side = std::max(size.x, size.y);
    if (wants("chequerboard")) {
      launch<draw_picture_chequerboard>(
          device(), size, size.x, ceil_div(side, 8), fixed, matcher_->warped(),
          add_image("chequerboard", size, level, "Fixed in amber, moving in blue"));
    }
    if (wants("grid")) {
      constexpr double lines = 20;
      const Size moving = pictures().moving.size();
      const double per_pixel = lines / std::max(moving.x, moving.y);
      const PictureWarp warp = transform_->from_level(
          level, Affine{.xx = per_pixel, .yy = per_pixel}.taking(centre_of(moving), {}));
      const double half_line = std::max(0.8, side / 450.0) * std::ldexp(per_pixel, level) *
                               std::sqrt(transform_->affine.determinant());
      launch<draw_deformed_grid>(
          device(), size, size.x, warp, displacement(), static_cast<float>(half_line), matcher_->warped(),
          add_image("grid", size, level, "A square grid, ruled on the moving picture"));
    }
    if (!wants("difference")) return;
    const auto residuals = std::make_shared<Buffer<float>>(device(), size.count());
    device().copy(residuals->data(), matcher_->residuals().data(), residuals->bytes());
    Field& field = add_field("difference", size, level, residuals, {-0.5, 0.5});
    field.legend.caption = matcher_->metric() == Metric::squares ? "Fixed less moving, at one exposure"
                                                                 : "How much brighter each pixel should be";
  }

  void add_jacobian() {
    if (!wants("jacobian")) return;
    const Size size = pictures().fixed.size();
    const auto values = std::make_shared<Buffer<float>>(device(), size.count());
    launch<find_warp_jacobian>(device(), size, size.x, transform_->from_level(0), displacement(), *values);
    const Interval range = device().range(*values, nullptr);
    const double reach = std::max({range.high - 1, 1 - range.low, 0.1});
    add_field("jacobian", size, 0, values, {1 - reach, 1 + reach});
  }

 private:
  [[nodiscard]] bool wants(const char* name) const { return std::ranges::count(names_, name) > 0; }
  [[nodiscard]] Device& device() const { return matcher_->device(); }
  [[nodiscard]] const PicturePair& pictures() const { return matcher_->pictures(); }
  [[nodiscard]] const Buffer<float>& displacement() const { return *transform_->displacement; }

  Field& add_field(const char* name, Size size, int level, SharedFloats values, Interval range) {
    return snapshot_->fields.emplace_back(Field{.info = &simulation_type().field(name),
                                                .size = size,
                                                .extent = extent_of(size, level),
                                                .values = std::move(values),
                                                .range = range,
                                                .legend = picture_legend()});
  }
  /// Returns its pixels, to be filled.
  Buffer<std::uint32_t>& add_image(const char* name, Size size, int level, std::string caption) {
    const auto pixels = std::make_shared<Buffer<std::uint32_t>>(device(), size.count());
    snapshot_->images.push_back({&simulation_type().field(name), size, pixels, extent_of(size, level),
                                 picture_legend(std::move(caption))});
    return *pixels;
  }

  Snapshot* snapshot_;
  std::span<const std::string> names_;
  Matcher* matcher_;
  const Transform* transform_;
};

double least_jacobian(Device& device, const Transform& transform) {
  if (transform.cells.count() == 0) return transform.affine.determinant();
  Buffer<float> values(device, transform.cells.count());
  launch<find_warp_jacobian>(
      device, transform.cells, transform.cells.x,
      transform.from_level(transform.cell_level, Affine::from_level(transform.cell_level).inverse()),
      *transform.displacement, values);
  return device.range(values, nullptr).low;
}

double mean_landmark_error(std::span<const Landmark> landmarks, const Transform& transform) {
  const std::vector<float> displacement = transform.displacement->download();
  const PictureWarp warp = transform.from_level(0);
  double sum = 0;
  for (const auto& [fixed, moving] : landmarks) {
    const PixelPoint found =
        apply_warp(warp, displacement.data(), {static_cast<float>(fixed.x), static_cast<float>(fixed.y)});
    sum += std::hypot(found.x - moving.x, found.y - moving.y);
  }
  return sum / static_cast<double>(landmarks.size());
}

std::string advice_for(const RegistrationSettings& settings) {
  std::string advice = settings.search ? "Try a start by hand" : "Try the search, or a nearer start";
  if (settings.metric == Metric::squares) advice += "; or mutual information, if the contrasts differ";
  if (settings.method == Method::rigid) advice += "; or an affine fit, if the scales differ";
  return advice + ".";
}

}  // namespace

const std::vector<OutputInfo>& output_infos() {
  static const std::vector<OutputInfo> infos{
      {{"chequerboard", "Chequerboard"}},
      {{"difference", "Difference"}, FieldScale::diverging, "glow"},
      {{"grid", "Deformed grid"}},
      {{"result", "Result"}},
      {{"inverse", "Inverse"}},
      {.quantity = {"landscape", "Cost"}, .colour_map = "magma", .is_landscape = true},
      {{"jacobian", "Jacobian"}, FieldScale::linear, "balance"},
      {{"map_x", "Column in moving", "px"}},
      {{"map_y", "Row in moving", "px"}},
      {{"inverse_x", "Column in fixed", "px"}},
      {{"inverse_y", "Row in fixed", "px"}}};
  return infos;
}

void add_pictures(Snapshot& snapshot, std::span<const std::string> names, Matcher& matcher,
                  const Transform& transform) {
  PictureMaker maker(snapshot, names, matcher, transform);
  maker.add_views();
  maker.add_maps(false);
  maker.add_maps(true);
  maker.add_jacobian();
}

void add_landscape(Snapshot& snapshot, Matcher& matcher, LandscapeAxes axes, std::span<const Affine> path) {
  constexpr Size cells{72, 72};
  const PicturePair& pictures = matcher.pictures();
  const bool has_angle = axes == LandscapeAxes::shift_and_angle;
  const Affine& now = path.back();
  const auto place_of = [&](const Affine& affine) {
    return Point{pictures.shift_of(affine).x, has_angle ? affine.degrees() : pictures.shift_of(affine).y};
  };
  const Size large = (pictures.is_moving_smaller() ? pictures.fixed : pictures.moving).size();
  const auto span = [](double usual, double at) {
    const double reach = usual * std::ceil(std::abs(at) / usual + 0.05);
    return Interval{-reach, reach};
  };
  const Rectangle extent{span(0.3 * large.x, place_of(now).x),
                         has_angle ? span(90, std::min(std::abs(place_of(now).y), 170.0))
                                   : span(0.3 * large.y, place_of(now).y)};
  std::vector<Affine> transforms;
  for (int row = 0; row < cells.y; ++row) {
    for (int column = 0; column < cells.x; ++column) {
      const Point at = extent.at({(column + 0.5) / cells.x, (row + 0.5) / cells.y});
      transforms.push_back(has_angle ? pictures.with_shift(now * Affine::rotation(at.y - now.degrees()),
                                                           {at.x, pictures.shift_of(now).y})
                                     : pictures.with_shift(now, at));
    }
  }
  std::vector<float> costs;
  for (const Match& match : matcher.compare_all(pictures.coarsest_level(), 1000, transforms, cells.x))
    costs.push_back(match.overlap > 0.1 ? static_cast<float>(match.cost) : NAN);
  const auto values = std::make_shared<const Buffer<float>>(matcher.device(), costs);
  const OutputInfo& info = simulation_type().field("landscape");
  snapshot.fields.push_back(
      {.info = &info,
       .size = cells,
       .extent = extent,
       .values = values,
       .range = matcher.device().range(*values, nullptr),
       .legend = {.meaning = matcher.metric() == Metric::squares ? "Squared difference"
                                                                 : "− mutual information (bits)",
                  .axes = {"shift in x (px)", has_angle ? "angle (°)" : "shift in y (px)"},
                  .aspect = 1}});
  std::vector<Shapes::Stroke>& strokes = snapshot.own_shapes[&info].strokes;
  for (std::size_t i = 1; i < path.size(); ++i) {
    const Shapes::Stroke stroke{place_of(path[i - 1]), place_of(path[i])};
    if (!stroke.is_dot() && std::abs(stroke.to.y - stroke.from.y) < extent.y.width() / 2)
      strokes.push_back(stroke);
  }
  strokes.push_back({place_of(now), place_of(now), Shapes::Tone::accent});
}

void add_figures(Snapshot& snapshot, Matcher& matcher, const Transform& transform,
                 const RegistrationSettings& settings, bool is_beaten) {
  const PicturePair& pictures = matcher.pictures();
  const auto [agreement, overlap] = matcher.check(transform);
  const double jacobian = least_jacobian(matcher.device(), transform);
  const Affine& a = transform.affine;
  const Affine b = a.inverse();
  if (!pictures.landmarks.empty())
    snapshot.scalars.push_back(
        {{"planted_error", "Planted error", "px"}, mean_landmark_error(pictures.landmarks, transform)});
  snapshot.scalars.insert(
      snapshot.scalars.end(),
      {{{"edge_agreement", "Edges agree"}, agreement},
       {{"angle", "Angle", "°"}, a.degrees()},
       {{"shift", "Shift", "px"}, Value::pair(pictures.shift_of(a).x, pictures.shift_of(a).y)},
       {{"least_jacobian", "Least Jacobian"}, jacobian},
       {{"overlap", "Overlap"}, overlap}});
  snapshot.tables.push_back({.quantity = {"matrix", "The affine matrix and its inverse"},
                             .columns = {{{"x", "x"}, {a.xx, a.yx, b.xx, b.yx}},
                                         {{"y", "y"}, {a.xy, a.yy, b.xy, b.yy}},
                                         {{"constant", "constant"}, {a.x0, a.y0, b.x0, b.y0}}},
                             .row_names = {"map_x", "map_y", "inverse_x", "inverse_y"}});
  // Pictures of two contrasts share fewer edges, even when they are in line.
  const Interval doubtful = settings.metric == Metric::squares ? Interval{0.4, 0.65} : Interval{0.25, 0.35};
  const bool has_failed =
      snapshot.progress.complete && (overlap < 0.05 || agreement < doubtful.low || is_beaten);
  snapshot.scalars.push_back({{"failed", "Failed"}, has_failed ? 1 : 0});
  if (has_failed) {
    snapshot.notes.push_back(formatted("The fit has failed: the pictures {}. {}",
                                       overlap < 0.05 ? "hardly overlap" : "are not in line",
                                       advice_for(settings)));
  } else if (snapshot.progress.complete && agreement < doubtful.high) {
    snapshot.notes.push_back("The fit may have failed: the pictures are only partly in line. " +
                             advice_for(settings));
  } else if (snapshot.progress.complete && jacobian <= 0) {
    snapshot.notes.emplace_back(
        "The picture is folded over itself in places, where the inverse is wrong. Raise the smoothness.");
  }
}

}  // namespace warpglass::registration
