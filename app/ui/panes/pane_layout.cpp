// Tries the scene's own layout of panes first, and then plainer ones, until every pane can be read.
#include "app/ui/panes/pane_layout.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace warpglass {
namespace {

constexpr ImVec2 least_diagram{260, 95};

/// The first pane's share of the room, or 0 if all are equal; and whether it lies above the others.
struct Lead {
  float fraction = 0;
  bool is_on_top = false;
};

/// The number of columns that makes the panes' contents largest.
int best_columns(int count, Area area, float content_aspect) {
  const ImVec2 axes_and_bar(130, 30);
  int best = 1;
  float largest = -FLT_MAX;
  for (int columns = 1; columns <= count; ++columns) {
    const int rows = (count + columns - 1) / columns;
    const float width =
        std::min(area.width() / static_cast<float>(columns) - axes_and_bar.x,
                 (area.height() / static_cast<float>(rows) - axes_and_bar.y) * content_aspect);
    if (width > largest) std::tie(best, largest) = std::pair(columns, width);
  }
  return best;
}

void place_in_grid(std::span<PlacedPane> panes, Area area, int columns) {
  const auto count = static_cast<int>(panes.size());
  for (int first = 0; first < count; first += columns) {
    const int rows_left = (count - first + columns - 1) / columns;
    Area row = area.take_top(std::floor(area.height() / static_cast<float>(rows_left)));
    const int end = std::min(first + columns, count);
    for (int i = first; i < end; ++i)
      panes[i].area = row.take_left(std::floor(row.width() / static_cast<float>(end - i)));
  }
}

void place_panes(const Frame& frame, std::span<PlacedPane> panes, Area area, Lead lead) {
  const Snapshot& snapshot = frame.snapshot();
  const bool leads = panes.size() > 1 && lead.fraction > 0;
  if (leads) {
    const float fraction = std::max(lead.fraction, 0.1F);
    panes.front().area = lead.is_on_top ? area.take_top(std::floor(fraction * area.height()))
                                        : area.take_left(std::floor(fraction * area.width()));
    panes = panes.subspan(1);
  }
  const glm::dvec2 sides = Projection::proportions(typical_shape(snapshot));
  const bool doubled = snapshot.comparison && frame.view.compare == CompareView::side;
  const auto count = static_cast<int>(panes.size());
  int columns = best_columns(
      count, area, (doubled ? 2.4F : 1) * std::clamp(static_cast<float>(sides.x / sides.y), 0.4F, 2.2F));
  // Diagrams need width more than height.
  if (!snapshot.diagrams.empty() && (leads || area.width() < 600)) columns = 1;
  if (leads && lead.is_on_top) columns = count;
  place_in_grid(panes, area, columns);
}

bool can_be_read(const Frame& frame, const PlacedPane& pane) {
  // A picture's axes and colour bar take 150 points of its width.
  ImVec2 least = pane.plot.empty() ? ImVec2(230, 110) : ImVec2(170, 70);
  if (pane.plot.empty() && !frame.snapshot().meshes.empty()) least.x = 150;  // A mesh in 3D has no axes.
  if (frame.snapshot().diagram(pane.plot) != nullptr) least = least_diagram;
  if (pane.plot.empty() && !frame.view.labels) least = {20, 20};
  return pane.area.width() >= least.x && pane.area.height() >= least.y;
}

/// An animation is made of diagrams. Where its scene names none, as a bare name does not, it shows the first
/// three. A picture that its present topic lacks gives its room to them.
void adapt_to_diagrams(const Frame& frame, std::vector<PlacedPane>& panes, Lead& lead) {
  constexpr std::size_t usual_diagrams = 3;
  const Snapshot& snapshot = frame.snapshot();
  if (!frame.scene().type->timing.is_animation() || snapshot.diagrams.empty() || !panes.front().plot.empty())
    return;
  const bool lacks_picture = snapshot.absent.contains(frame.scene().pane_settings(0).field);
  if (panes.size() == 1 && (lacks_picture || lead.fraction == 0)) {
    for (const Diagram& diagram :
         std::span(snapshot.diagrams).first(std::min(usual_diagrams, snapshot.diagrams.size())))
      panes.push_back({panes.size(), diagram.quantity.name});
    lead = {0.46F, false};
  }
  if (!lacks_picture) return;
  panes.erase(panes.begin());
  lead = {0.48F, true};
}

}  // namespace

bool compares_diagram(const Frame& frame, const std::string& plot) {
  const Snapshot& snapshot = frame.snapshot();
  return snapshot.comparison && !snapshot.diagrams.empty() &&
         snapshot.diagrams.front().quantity.name == plot && snapshot.comparison->a.diagram(plot) != nullptr;
}

PaneLayout lay_out_panes(const Frame& frame, Area area) {
  PaneLayout layout;
  std::vector<PlacedPane>& panes = layout.panes;
  for (std::size_t index = 0; index < frame.scene().panes.size(); ++index)
    panes.push_back({index, frame.scene().pane_settings(index).plot});
  Lead lead{static_cast<float>(frame.view.lead), frame.view.stack};
  adapt_to_diagrams(frame, panes, lead);
  if (frame.snapshot().comparison) {
    const bool leads_with_pair = lead.fraction > 0 && compares_diagram(frame, panes.front().plot);
    lead = leads_with_pair ? Lead{std::max(lead.fraction, 0.62F), true} : Lead{};
  }
  const auto works = [&](Lead tried) {
    place_panes(frame, panes, area, tried);
    return std::ranges::all_of(panes, [&](const PlacedPane& pane) { return can_be_read(frame, pane); });
  };
  // A picture that leads would rather lose some width to its diagrams than be stacked with them.
  if (!frame.scene().type->timing.is_animation() && !frame.snapshot().diagrams.empty() && !lead.is_on_top)
    lead.fraction = std::min(lead.fraction, std::max(1 - (least_diagram.x + 1) / area.width(), 0.1F));
  // A zoomed pane has the whole room, whatever its place would be.
  while (!works(lead) && frame.ui.zoomed_part.empty() && !works({}) && panes.size() > 1) {
    if (layout.left_out++ == 0) area.take_bottom(text_size::small + 3);
    panes.pop_back();
  }
  return layout;
}

}  // namespace warpglass
