// The line at the foot of the window: the device, the display path, the kernels' time and rate, and the frame
// rate.
#include "app/ui/panels.h"
#include "app/ui/widgets/numbers.h"
#include "app/ui/widgets/widgets.h"
#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/device/device_list.h"

namespace warpglass {
namespace {

std::string status_text(const Frame& frame) {
  const KernelMeter& meter = frame.app_state.meter;
  const SimulationType& type = *frame.scene().type;
  std::vector<std::string> parts{frame.textures.path() == DisplayPath::interop ? "CUDA–OpenGL interop"
                                                                               : "host copy"};
  if (meter.time().count() > 0 && !type.timing.is_animation() &&
      (!type.times_own_kernels || frame.scene().is_timed())) {
    // A simulation that times its own kernels runs them where the meter sees only the whole wait.
    const std::string start = type.times_own_kernels ? "with waits and checks: " : "measured: kernels ";
    parts.push_back(frame.scene().is_timed() ? start + duration_text(meter.time_per_step().count()) +
                                                   (type.timing.can_jump() ? " a map" : " a step")
                                             : start + duration_text(meter.time().count()) + " in all");
    parts.push_back(formatted("{} {}/s", trimmed(si_text(meter.work_per_second())), type.work_unit));
  }
  if (frame.screen.idle) parts.emplace_back("idle, 0 fps");
  if (frame.screen.frames_per_second > 0)
    parts.push_back(formatted("{:.0f} fps", frame.screen.frames_per_second));
  return joined(parts, "    ·    ");
}

/// A back end with no device is listed too, because choosing it says what is missing.
void draw_device_list(Frame& frame, Area area) {
  const DeviceInfo& current = frame.app_state.device;
  std::vector<DeviceInfo>& devices = frame.ui.devices;
  if (!begin_dropdown(frame, "backend", area, std::string(label_of(current.backend)),
                      "The back end and the device  (B)"))
    return devices.clear();
  if (devices.empty()) devices = all_devices();
  for (const Backend backend : all_backends) {
    const std::string name(name_of(backend));
    int listed = 0;
    for (const DeviceInfo& info : devices) {
      if (info.backend == backend &&
          option(frame, "backend=" + (listed++ == 0 ? name : info.id()),
                 formatted("{}  ·  {}", label_of(backend), info.name), info == current))
        frame.send(command::UseDevice{info.id()});
    }
    if (listed == 0 &&
        option(frame, "backend=" + name, formatted("{}  ·  not available", label_of(backend)), false))
      frame.send(command::UseDevice{name});
  }
  if (std::ranges::any_of(
          devices, [&](const DeviceInfo& each) { return !each.shares_hardware_with(devices.front()); }) &&
      option(frame, "backend=all", "All together  ·  for jobs that can be shared", !current.partners.empty()))
    frame.send(command::UseDevice{"all"});
  ImGui::EndPopup();
}

}  // namespace

void draw_status_line(Frame& frame, Area area) {
  fill_panel(frame, area);
  const UseFont font(frame.fonts.text, text_size::small);
  area.take_top(1);
  Area row = area.inset(12, 3);
  draw_device_list(frame, row.take_left(78));
  row.take_left(10);

  // The figures are renewed only every 0.4 s, since they could not be read if they changed with every frame.
  UiState& ui = frame.ui;
  if (ImGui::GetTime() > ui.status_written_at + 0.4 || frame.screen.frames_per_second == 0) {
    ui.status = status_text(frame);
    ui.status_written_at = ImGui::GetTime();
  }
  const Area figures = row.take_right(ImGui::CalcTextSize(ui.status.c_str()).x);
  fit_text(figures, frame.palette.muted_text, ui.status);
  ImGui::SetCursorScreenPos(figures.low);
  ImGui::Dummy(figures.size());
  tooltip(
      "How fields reach the screen, the kernels' time by the device's own clock, their rate while they run, "
      "and frames a second.",
      frame.textures.interop_failure());

  row.take_right(12);
  if (!frame.app_state.loading) ui.idle_at = ImGui::GetTime();
  if (ImGui::GetTime() > ui.idle_at + 0.3) fit_text(row.take_right(84), frame.palette.accent, "Setting up…");
  std::vector<std::string> names;
  for (const DeviceInfo& member : frame.app_state.device.members()) names.push_back(member.name);
  fit_text(row, frame.palette.muted_text, joined(names, "  +  "));
}

}  // namespace warpglass
