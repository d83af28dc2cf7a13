// The pages about speed: the roofline, occupancy on a chosen card, and the kernel beside its earlier
// versions.
#include <cmath>

#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/kernel_lab/pages/pages.h"

namespace warpglass::kernel_lab {
namespace {

void draw_card_choice(Sketch& sketch, Box& box, const LabView& view) {
  Box row = box.take_top(row_height);
  box.take_top(8);
  const Card& chosen = card_of(view.settings, view.gpu);
  for (const Card& card : cards())
    draw_chip(sketch, row, std::string(card.label), formatted("card={}", card.name),
              {{"card", std::string(card.name)}}, &card == &chosen);
}

std::optional<Resources> resources_of(const LabView& view) {
  const auto& output = view.evaluation->for_card;
  return output ? resources_in(output->log, view.trace().launch.kernel) : std::nullopt;
}

/// A label, a bar and a figure in a row.
void draw_bar(Sketch& sketch, Box row, double label_width, const std::string& label, double fraction, Ink ink,
              const std::string& figure) {
  sketch.write(row.take_left(label_width).inset(2, 0), label, {.size = 14});
  row.take_right(std::min(230.0, row.width() / 2));
  const Box bar = row.between(0, std::clamp(fraction, 0.004, 1.0)).inset(0, 0.16 * row.height());
  sketch.fill(bar, {ink});
  sketch.write({bar.right + 8, row.top, row.right + 230, row.bottom}, figure, {.size = 14});
}

void draw_roof(Sketch& sketch, Box plot, const Card& card, double intensity, std::optional<double> measured) {
  // Both axes are logarithmic: operations a byte across, and operations a second upwards.
  const Interval across{-2, 3};
  const Interval up{9, 14.5};
  const Box numbers = plot.take_left(44);
  const Box foot = plot.take_bottom(18);
  const auto point_at = [&](double x, double y) {
    return plot.at(std::clamp(across.fraction_of(std::log10(x)), 0.0, 1.0),
                   1 - std::clamp(up.fraction_of(std::log10(y)), 0.0, 1.0));
  };
  sketch.fill(plot, {Ink::plate});
  for (int power = -1; power <= 2; ++power) {
    const double x = point_at(std::pow(10, power), 1).x;
    sketch.line({x, plot.top}, {x, plot.bottom}, {Ink::line}, 1);
    sketch.write({x - 50, foot.top, x + 50, foot.bottom},
                 formatted("{:g}{}", std::pow(10, power), power == 2 ? " FLOP/byte" : ""),
                 {.ink = Ink::quiet, .size = 13, .align = 0.5});
  }
  for (int power = 10; power <= 14; power += plot.height() > 110 ? 1 : 2) {
    const double y = point_at(1, std::pow(10, power)).y;
    sketch.line({plot.left, y}, {plot.right, y}, {Ink::line}, 1);
    sketch.write({numbers.left, y - 8, numbers.right - 5, y + 8},
                 formatted("{:g} {}", std::pow(10, power % 3), power < 12 ? "G" : "T"),
                 {.ink = Ink::quiet, .size = 13, .align = 1});
  }
  sketch.write(Box(plot).inset(6, 2).take_top(16), "FLOP/s", {.ink = Ink::quiet, .size = 13});
  const Point ridge = point_at(card.flops_per_second / card.bytes_per_second, card.flops_per_second);
  sketch.line(point_at(0.01, 0.01 * card.bytes_per_second), ridge, {Ink::blue}, 2.5);
  sketch.line(ridge, {plot.right, ridge.y}, {Ink::blue}, 2.5);
  if (intensity <= 0) return;
  const Point bound =
      point_at(intensity, std::min(card.flops_per_second, std::max(intensity, 0.01) * card.bytes_per_second));
  sketch.line({bound.x, plot.bottom}, bound, {Ink::accent, 0.6}, 1.5);
  sketch.dot(bound, measured ? 3.5 : 6, {Ink::accent});
  if (measured) sketch.dot(point_at(intensity, *measured), 6, {Ink::green});
}

}  // namespace

std::optional<lessons::Occupancy> occupancy_of(const LabView& view) {
  const std::optional<Resources> resources = resources_of(view);
  if (!resources) return std::nullopt;
  const Launch& launch = view.trace().launch;
  return lessons::Occupancy(card_of(view.settings, view.gpu).sm(),
                            {static_cast<int>(launch.block.count()), resources->registers,
                             resources->shared_bytes + static_cast<int>(launch.shared_bytes)});
}

void draw_roofline(Sketch& sketch, Box box, const LabView& view) {
  const Card& card = card_of(view.settings, view.gpu);
  const Counts total = view.evaluation->total();
  const double intensity = total.flops / std::max(total.bytes(), 1.0);
  const bool is_own_card = view.gpu && view.gpu->name.find(card.label) != std::string::npos;
  const std::optional<double> measured =
      view.seconds ? std::optional(total.flops / *view.seconds) : std::nullopt;
  const bool is_wide = box.width() > 1.5 * box.height();
  draw_roof(sketch,
            is_wide ? box.take_left(std::min(0.42 * box.width(), 3 * box.height()))
                    : box.take_top(0.55 * box.height()),
            card, intensity, measured);
  is_wide ? box.take_left(20) : box.take_top(8);
  draw_card_choice(sketch, box, view);
  const double memory_seconds = total.bytes() / card.bytes_per_second;
  const double arithmetic_seconds = total.flops / card.flops_per_second;
  write_paragraph(
      sketch, box,
      total.flops == 0
          ? formatted("It asks for {}B in sectors, and does no arithmetic on floats.", si_text(total.bytes()))
          : formatted("It asks for {}B in sectors, and does {}FLOP: {:.3g} FLOP a byte.",
                      si_text(total.bytes()), si_text(total.flops), intensity));
  write_paragraph(sketch, box,
                  formatted("At the {}'s published peaks, {} is the limit, and that takes {}. A cache can "
                            "serve what is asked for twice.",
                            card.label, memory_seconds > arithmetic_seconds ? "memory" : "arithmetic",
                            duration_text(std::max(memory_seconds, arithmetic_seconds))),
                  Ink::accent);
  if (view.seconds && view.gpu) {
    write_paragraph(sketch, box,
                    formatted("Measured on {}: {}, which is {}B/s and {}FLOP/s.",
                              is_own_card ? "it" : "the " + view.gpu->name, duration_text(*view.seconds),
                              si_text(total.bytes() / *view.seconds), si_text(total.flops / *view.seconds)),
                    Ink::green);
  }
}

void draw_occupancy(Sketch& sketch, Box box, const LabView& view) {
  draw_card_choice(sketch, box, view);
  const std::optional<Resources> resources = resources_of(view);
  const std::optional<lessons::Occupancy> occupancy = occupancy_of(view);
  if (!resources || !occupancy)
    return write_paragraph(
        sketch, box,
        view.is_working ? "Compiling for this card…" : "The code does not compile for this card.",
        Ink::quiet);
  const bool is_wide = box.width() > 620;
  Box text = is_wide ? box.take_left(0.36 * box.width()) : box.take_top(std::min(90.0, box.height() / 2));
  if (is_wide) box.take_left(16);
  sketch.write(text.take_top(24), formatted("Occupancy {:.0f}%", 100 * occupancy->fraction),
               {.size = 19, .face = Lettering::Face::strong});
  write_paragraph(sketch, text,
                  formatted("An SM holds {}, which is {} of its {} warps. A thread has {} registers.",
                            count_text(occupancy->blocks, "block"), occupancy->warps,
                            card_of(view.settings, view.gpu).sm().warps, resources->registers));
  write_paragraph(sketch, text,
                  resources->stack_bytes == 0 ? "Nothing spills to local memory."
                                              : formatted("It has {} bytes of local memory, and spills {}.",
                                                          resources->stack_bytes, resources->spill_bytes),
                  resources->stack_bytes == 0 ? Ink::green : Ink::error);
  box.bottom = std::min(box.bottom, box.top + 4 * 32);
  for (std::size_t i = 0; i < occupancy->resources.size(); ++i) {
    const auto& [name, capacity, taken, allows] = occupancy->resources.at(i);
    const double used = 1.0 * taken * occupancy->blocks;
    Box row = box.row(static_cast<double>(i), 4);
    sketch.write(row.take_left(92), std::string(name), {.size = 14});
    const bool limits = allows == occupancy->blocks;
    sketch.write(row.take_right(std::min(210.0, row.width() / 2)).inset(8, 0),
                 formatted("{} of {}{}", count_text(used), count_text(capacity), limits ? ", the limit" : ""),
                 {.ink = limits ? Ink::accent : Ink::text, .size = 14});
    row = row.inset(0, 0.18 * row.height());
    sketch.fill(row, {Ink::control, 0.6});
    for (int block = 0; block < occupancy->blocks && taken > 0; ++block)
      sketch.fill(row.between(1.0 * block * taken / capacity, (block + 1.0) * taken / capacity).inset(0.5, 0),
                  {limits ? Ink::accent : Ink::blue});
  }
}

void draw_timings(Sketch& sketch, Box box, const LabView& view) {
  const bool is_timed = view.gpu.has_value();
  sketch.write(box.take_top(20),
               is_timed
                   ? formatted("Each version's time on the {}", view.gpu->name)
                   : "Each version's sectors and bank conflicts. With an NVIDIA GPU, these bars are times.",
               quiet_text);
  const auto size_of = [&](const Version& each) {
    return is_timed ? each.seconds.value_or(0) : each.counts.bytes() / 32 + each.counts.bank_conflicts;
  };
  std::vector<Version> shown = view.versions;
  const auto room = static_cast<std::size_t>(std::max(box.height() / 18, 2.0));
  if (shown.size() > room)
    shown.erase(shown.begin() + 1, shown.end() - static_cast<std::ptrdiff_t>(room - 1));
  if (shown.empty()) return;
  const double largest = std::max(size_of(std::ranges::max(shown, {}, size_of)), 1e-12);
  const double height = std::min(28.0, box.height() / static_cast<double>(shown.size()));
  for (const Version& each : shown) {
    std::string figure = count_text(each.counts.bytes() / 32, "sector") + ", " +
                         count_text(each.counts.bank_conflicts, "conflict");
    if (is_timed) figure = each.seconds ? duration_text(*each.seconds) : "not timed";
    if (const auto first = shown.front().seconds; each.seconds && first && &each != &shown.front())
      figure += formatted(", {:.2f}× the first's speed", *first / *each.seconds);
    const bool is_wrong = each.is_correct == false;
    constexpr std::size_t max_letters = 48;
    const std::string change =
        printable(each.change.substr(0, max_letters)) + (each.change.size() > max_letters ? "…" : "");
    draw_bar(sketch, box.take_top(height), std::min(330.0, 0.4 * box.width()),
             formatted("{}.  {}", each.number, change), size_of(each) / largest,
             is_wrong ? Ink::error : (each.is_present ? Ink::accent : Ink::blue),
             figure + (is_wrong ? ", wrong" : ""));
  }
}

}  // namespace warpglass::kernel_lab
