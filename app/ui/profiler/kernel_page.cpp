// The kernel page: what changing the kernel, its block shape or the display path does to the time and to the
// answer.
#include "app/ui/profiler/profiler.h"
#include "app/ui/widgets/parameter_row.h"
#include "compute/base/format.h"
#include "compute/base/text.h"

namespace warpglass {
namespace {

constexpr double row_height = 19;

void write_row(Sketch& sketch, Box& box, const std::string& name, const std::string& value,
               Lettering::Face face = Lettering::Face::plain) {
  if (box.height() < row_height - 2) return;
  Box row = box.take_top(row_height);
  row.right = sketch.write(row, value, {.size = 14, .align = 1}).left - 10;
  sketch.write(row, name, {.ink = Ink::quiet, .size = 14, .face = face});
}

std::pair<std::string, Ink> verdict_on(const KernelComparison& trial) {
  // Kernels fuse and order their arithmetic differently, and a ray may then land in the next pixel.
  constexpr double rounding = 1e-3;
  if (std::isnan(trial.difference)) return {"Too little was run to compare the answers.", Ink::quiet};
  if (trial.difference == 0)
    return {formatted("✓ The same answer, bit for bit, after {}.", trial.extent), Ink::green};
  if (trial.difference < rounding)
    return {formatted("✓ The same answer to {:.0e}, after {}.", trial.difference, trial.extent), Ink::green};
  return {formatted("✗ The answers differ by {:.2g}, after {}.", trial.difference, trial.extent), Ink::error};
}

void draw_trials(Frame& frame, Sketch& sketch, Box& box,
                 const std::shared_ptr<const KernelComparison>& latest) {
  constexpr std::size_t max_trials = 4;
  std::vector<std::shared_ptr<const KernelComparison>>& trials = frame.ui.profiler->trials;
  const auto known =
      std::ranges::find(trials, latest->variant, [](const auto& each) { return each->variant; });
  (known != trials.end() ? *known : trials.emplace_back()) = latest;
  if (trials.size() > max_trials) trials.erase(trials.begin());

  // Each variant is compared with its own run of the plainest kernel, since the state may have changed
  // between them.
  std::vector<std::pair<std::string, double>> speeds{{latest->reference, 1}};
  for (const auto& trial : trials) {
    if (trial->variant != trial->reference)
      speeds.emplace_back(trial->variant, trial->work_per_second / trial->reference_work_per_second);
  }
  const double fastest = std::ranges::max(speeds, {}, [](const auto& each) { return each.second; }).second;
  write_heading(sketch, box, rate_text(frame, latest->work_per_second), "measured");
  for (const auto& [variant, speed] : speeds) {
    Box row = box.take_top(21);
    const bool is_in_use = variant == latest->variant;
    sketch.write(row.take_left(122), variant, {.ink = is_in_use ? Ink::text : Ink::quiet, .size = 14});
    sketch.write(row.take_right(96), formatted("{:.2f}× speed", speed), {.size = 14, .align = 1});
    sketch.fill(row.between(0, speed / fastest).inset(0, 4), {is_in_use ? Ink::accent : Ink::blue});
  }
  const auto [text, ink] = verdict_on(*latest);
  if (latest->variant != latest->reference) sketch.write(box.take_top(22), text, {.ink = ink, .size = 14});
}

void draw_resources(Sketch& sketch, Box& box, const Launch& launch) {
  if (!launch.resources) return;
  const auto [registers, shared_bytes, blocks, max_warps] = *launch.resources;
  const int warps = blocks * ((launch.layout.threads + warp_size - 1) / warp_size);
  write_heading(sketch, box, formatted("A block of {} threads", launch.layout.threads), "measured");
  write_row(sketch, box, "Registers a thread; shared memory",
            formatted("{};  {} bytes", registers, shared_bytes));
  write_row(sketch, box, "Occupancy, modelled by CUDA",
            formatted("{} blocks, {} of {} warps: {}%", blocks, warps, max_warps, 100 * warps / max_warps));
}

void draw_copies(const Frame& frame, Sketch& sketch, Box& box) {
  if (frame.ui.profiler->copies.empty()) return;
  write_heading(sketch, box, "Display path", "measured");
  for (const auto& [path, copy] : frame.ui.profiler->copies) {
    write_row(sketch, box, path == DisplayPath::interop ? "Interop" : "Through the host",
              formatted("{},  {}", duration_text(Seconds(copy.end - copy.start).count()),
                        copy.is_faithful ? "✓ same values" : "✗ other values"));
  }
}

}  // namespace

void draw_kernel_page(Frame& frame, Area area, const Inspection& inspection) {
  const Backend backend = frame.app_state.device.backend;
  std::vector<std::string> keys;
  if (!inspection.kernel_profile.kernel_key.empty()) keys.push_back(inspection.kernel_profile.kernel_key);
  keys.emplace_back("inspect.block");
  if (backend == Backend::cuda) keys.emplace_back("inspect.interop");
  for (const std::string& key : keys) {
    if (frame.screen.panels) draw_control_in(frame, area.take_top(27), key);
  }

  PaneSketch sketch(frame, area, frame.screen.panels ? 1 : 1.22);
  Box box = sketch.room();
  if (inspection.trial) draw_trials(frame, sketch, box, inspection.trial);
  const StepProfile& step_profile = *inspection.step_profile;
  const std::optional<Size> shape = inspect_settings(frame).block_shape();
  if (shape && backend == Backend::cpu) {
    write_remark(sketch, box, "The CPU has no blocks, so their shape changes only the overlay.");
  } else if (shape && step_profile.launch.layout.warp_columns > 0) {
    write_remark(sketch, box, "A tuned kernel keeps its own block shape.");
  }
  draw_resources(sketch, box, step_profile.launch);
  draw_copies(frame, sketch, box);
  if (box.height() < 46) return;
  write_heading(sketch, box,
                frame.scene().type->timing.is_always_timed() ? "The launches of one step"
                                                             : "The first launches of a run",
                "measured");
  for (const auto& [name, launches, time] : step_profile.kernels)
    write_row(sketch, box, launches > 1 ? formatted("{} × {}", name, launches) : name,
              duration_text(time.count()), Lettering::Face::code);
  if (!step_profile.launch.resources && box.height() > 36)
    write_remark(
        sketch, box,
        "Registers, shared memory and occupancy are known only on CUDA. The occupancy lesson models them.");
}

}  // namespace warpglass
