// Draws the job in its owners' colours, above a timeline with a lane for each device.
#include "compute/core/sharing/report.h"

#include <cmath>

#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/data/sketch.h"

namespace warpglass {
namespace {

using Record = Scheduler::Record;

/// A member's id, with a number if the same device is in the group twice.
std::string name_of_lane(const Scheduler& job, std::size_t member) {
  const DeviceInfo& own = job.members()[member].device;
  const auto earlier = std::ranges::count(job.members().first(member), own, &Scheduler::Member::device);
  return earlier > 0 ? formatted("{} ({})", own.id(), earlier + 1) : own.id();
}

Ink ink_of(std::size_t member) { return hue(static_cast<int>(member)); }

class SharingDiagram {
 public:
  SharingDiagram(Scheduler job, Seconds time, int columns)
      : job_(std::move(job)), time_(std::max(time, Seconds(1e-6))), columns_(columns) {}

  void operator()(Sketch& sketch) const {
    Box room = sketch.room().inset(12, 6);
    draw_heading(sketch, room.take_top(30));
    const auto lanes = static_cast<double>(job_.members().size());
    const double lane_height = std::min(76.0, (0.72 * room.height() - 22) / lanes);
    const double spare = room.height() - lanes * lane_height - 22;
    const bool has_grid = columns_ > 0 && job_.plan().units <= 4096 && spare > 110;
    Box map = room.take_top(has_grid ? spare : std::min(spare, 70.0)).inset(0, 4);
    if (map.height() > 44)
      sketch.write(map.take_top(20), devices_plot.label, {.ink = Ink::quiet, .is_optional = true});
    has_grid ? draw_grid(sketch, map) : draw_strip(sketch, map);
    for (std::size_t member = 0; member < job_.members().size(); ++member)
      draw_lane(sketch, room.take_top(lane_height), member);
    const Box axis = room.take_top(22);
    sketch.write(axis.between(0, 0.3), "0", {.ink = Ink::quiet, .is_optional = true});
    sketch.write(axis.between(0.3, 0.7), "time", {.ink = Ink::quiet, .align = 0.5, .is_optional = true});
    sketch.write(axis.between(0.7, 1), duration_text(time_.count()),
                 {.ink = Ink::quiet, .align = 1, .is_optional = true});
  }

 private:
  /// Leaves a gap between neighbours, where there is room for one.
  static Box parted(Box box) { return box.width() > 4 ? box.inset(0.75, 0) : box; }

  /// How long the job would take if each device worked all the time, at the speed that it has shown.
  [[nodiscard]] Seconds balanced_time() const {
    std::vector<Seconds> busy(job_.members().size());
    for (const Record& record : job_.records())
      busy[record.member] += record.is_wasted ? Seconds(0) : record.end - record.start;
    double units_per_second = 0;
    for (std::size_t member = 0; member < busy.size(); ++member) {
      if (busy[member] > Seconds(0))
        units_per_second += static_cast<double>(job_.members()[member].units_done) / busy[member].count();
    }
    return Seconds(static_cast<double>(job_.plan().units) / units_per_second);
  }

  void draw_heading(Sketch& sketch, Box row) const {
    const bool is_done = job_.units_done() == job_.plan().units;
    const bool is_manual = job_.plan().sharing.value_or(SharingSettings()).balance == Balance::manual;
    if (row.width() > 520)
      sketch.button(row.take_right(150).inset(0, 1), is_manual ? "Try a queue" : "Try a fixed split",
                    {{"balance", is_manual ? "queue" : "manual"}});
    const std::string time = duration_text(time_.count());
    sketch.write(row,
                 is_done && is_manual ? formatted("A fixed split: {}; balanced, {}", time,
                                                  duration_text(balanced_time().count()))
                                      : formatted("{}: {} {}", is_manual ? "A fixed split" : "One queue",
                                                  time, is_done ? "in all" : "so far"),
                 {.size = 18, .face = Lettering::Face::strong});
  }

  void draw_strip(Sketch& sketch, Box box) const {
    sketch.fill(box, {Ink::plate});
    const auto units = static_cast<double>(job_.plan().units);
    for (const auto& [member, piece, start, end, is_wasted] : job_.records()) {
      if (!is_wasted)
        sketch.fill(parted(box.between(static_cast<double>(piece.first) / units,
                                       static_cast<double>(piece.end) / units)),
                    {ink_of(member)});
    }
  }

  void draw_grid(Sketch& sketch, Box box) const {
    const std::int64_t rows = (job_.plan().units + columns_ - 1) / columns_;
    const double side = std::min(box.width() / columns_, box.height() / static_cast<double>(rows));
    box =
        box.inset((box.width() - side * columns_) / 2, (box.height() - side * static_cast<double>(rows)) / 2);
    std::vector<Ink> inks(job_.plan().units, Ink::plate);
    for (const auto& [member, piece, start, end, is_wasted] : job_.records()) {
      if (!is_wasted) std::fill(inks.begin() + piece.first, inks.begin() + piece.end, ink_of(member));
    }
    for (std::int64_t unit = 0; unit < job_.plan().units; ++unit) {
      const std::int64_t from_top = rows - 1 - unit / columns_;
      const double gap = side > 5 ? 1 : 0;
      sketch.fill(box.column(static_cast<double>(unit % columns_), columns_)
                      .row(static_cast<double>(from_top), static_cast<double>(rows))
                      .inset(gap, gap),
                  {inks[unit]});
    }
  }

  void draw_lane(Sketch& sketch, Box lane, std::size_t member) const {
    const Scheduler::Member& own = job_.members()[member];
    Box label = lane.take_top(std::min(24.0, lane.height() / 2));
    lane = lane.inset(0, std::min(4.0, lane.height() / 8));
    sketch.fill(lane, {Ink::plate});
    Seconds busy{0};
    const auto draw_span = [&](Seconds start, Seconds end, Paint paint) {
      sketch.fill(parted(lane.between(start / time_, std::min(end / time_, 1.0))), paint);
    };
    for (const Record& record : job_.records()) {
      if (record.member != member) continue;
      draw_span(record.start, record.end, record.is_wasted ? Paint{Ink::quiet, 0.5} : Paint{ink_of(member)});
      busy += record.end - record.start;
    }
    if (own.running && own.running->start < time_) {
      draw_span(own.running->start, time_, {ink_of(member), 0.45});
      busy += time_ - own.running->start;
    }
    const std::string figures = formatted(
        "{:.0f}% of the job, {}",
        100 * static_cast<double>(own.units_done) / static_cast<double>(job_.plan().units),
        own.has_failed ? "failed" : formatted("idle {:.0f}%", 100 * std::max(1 - busy / time_, 0.0)));
    const Lettering right{.align = 1};
    sketch.write(label.take_right(std::min(sketch.width_of(figures, right) + 8, 0.62 * label.width())),
                 figures, right);
    const double slowdown = member == 0 ? job_.plan().sharing.value_or(SharingSettings()).slowdown : 1;
    const Lettering name{.ink = ink_of(member), .face = Lettering::Face::strong};
    label.left =
        sketch
            .write(label,
                   name_of_lane(job_, member) + (slowdown > 1 ? formatted(", slowed {:.3g}×", slowdown) : ""),
                   name)
            .right +
        10;
    const bool is_divided = own.device.backend == Backend::cpu &&
                            std::ranges::count(job_.members(), own.device, &Scheduler::Member::device) > 1;
    const std::string hardware = is_divided ? "a part of its threads" : own.device.name;
    if (const Lettering quiet{.ink = Ink::quiet}; sketch.width_of(hardware, quiet) < label.width())
      sketch.write(label, hardware, quiet);
  }

  Scheduler job_;
  Seconds time_;
  int columns_;
};

}  // namespace

void report_sharing(Snapshot& snapshot, const Scheduler& job, Seconds time, int columns) {
  Table pieces{pieces_plot,
               {{{"start", "start", "ms"}},
                {{"end", "end", "ms"}},
                {{"first", "first unit"}},
                {{"units", "units"}},
                {{"wasted", "wasted"}}},
               Table::Plot::spans};
  for (std::size_t member = 0; member < job.members().size(); ++member) {
    const Scheduler::Member& own = job.members()[member];
    const auto done = static_cast<double>(job.units_done());
    snapshot.devices.push_back({own.device, done > 0 ? static_cast<double>(own.units_done) / done : 0});
    if (!own.excuse.empty())
      snapshot.notes.push_back(
          own.has_failed
              ? formatted("{} failed, so the other devices do its pieces: {}", own.device.id(), own.excuse)
              : formatted("{} takes no more pieces, since {}.", own.device.id(), own.excuse));
    for (const Record& record : job.records()) {
      if (record.member != member) continue;
      pieces.row_names.push_back(name_of_lane(job, member));
      const std::array row{1e3 * record.start.count(), 1e3 * record.end.count(),
                           static_cast<double>(record.piece.first), static_cast<double>(record.piece.size()),
                           record.is_wasted ? 1.0 : 0.0};
      for (std::size_t i = 0; i < row.size(); ++i) pieces.columns[i].values.push_back(row.at(i));
    }
  }
  snapshot.tables.insert(snapshot.tables.begin(), std::move(pieces));
  snapshot.diagrams.push_back({devices_plot, SharingDiagram(job, time, columns)});
}

}  // namespace warpglass
