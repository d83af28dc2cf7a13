// The workbench's commands for comparing, sweeping and going back.
#include "app/engine/session/session.h"

namespace warpglass {

void Session::keep_a(Scene& edited, const Values& changes) const {
  if (!app_state_.stated.compares()) return;
  for (const auto& [key, value] : changes) {
    const std::optional<Value> before = app_state_.stated.get(key);
    // Both run to the same end.
    if (before && is_setup_key(key) && key != "end_time") edited.setup.pinned.try_emplace(key, *before);
  }
}

void Session::on(const command::Compare& compare) {
  if (compare.on == app_state_.stated.compares()) return;
  Values values{{"compare.on", compare.on}, {"compare.backend_a", "same"}, {"compare.backend_b", "same"}};
  for (const auto& [key, value] : app_state_.stated.setup.pinned)
    values[pinned_prefix + key] = app_state_.stated.get(key).value_or(value);
  on(command::Set{values});
  // A map or a search cannot be copied part way, and A would otherwise have to catch up unseen.
  if (compare.on && app_state_.stated.type->timing != Timing::simulation_time) submit({state_}, true);
}

void Session::on(const command::ShowSweep& show) {
  state_.scene.set("view.sweep", show.shown);
  if (!show.shown) return;
  show_timeline(std::nullopt);
  for (const std::string& key : setup_keys(app_state_.stated)) {
    const std::optional<std::string> axis = usual_axis(app_state_.stated, key);
    if (axis && state_.scene.varied.empty()) state_.scene.set("sweep.vary", *axis);
  }
}

void Session::on(const command::OpenTile& open) {
  if (!app_state_.sweep || open.run >= app_state_.sweep->plan.runs()) return;
  on(command::Set{app_state_.sweep->plan.values_of(open.run), true});
  state_.scene.set("view.sweep", false);
  playing_ = true;
  on(command::Restart{});
}

void Session::show_sweep() {
  sweeping_ = !preview_ && !app_state_.stated.varied.empty() && app_state_.stated.view_settings().sweep;
  try {
    if (sweeping_ && !opening() && (!sweep_ || !sweep_->is_of(app_state_.stated, good_.device)))
      sweep_ = std::make_shared<SweepRun>(app_state_.stated, good_.device);
  } catch (const InputError& error) {
    app_state_.notice = {.text = error.what(), .edited_key = "sweep.vary"};
    sweeping_ = false;
    state_.scene.set("view.sweep", false);
  }
  runner_.sweep(sweeping_ ? sweep_ : nullptr);
}

void Session::on(const command::Rewind& rewind) {
  if (preview_ || sweeping_) return;
  playing_ = false;
  show_state();
  runner_.rewind(rewind.position);
}

/// The sliders go back with the run.
void Session::on(const Runner::Rewound& rewound) {
  if (!attempts_.empty()) return;
  if (std::exchange(failed_, false)) app_state_.notice.reset();
  app_state_.failed_at.reset();
  for (const auto& [key, value] : setup_changes(*good_.scene.type, good_.sized().setup, rewound.setup)) {
    good_.scene.set(key, value);
    state_.scene.set(key, value);
  }
  good_.scene.setup.pinned = state_.scene.setup.pinned = rewound.setup.pinned;
}

void Session::on(const command::Undo& undo) {
  std::optional<State> state = undo.redoes ? edits_.redo(state_) : edits_.undo(state_);
  if (!state) return;
  state->device = state_.device;
  app_state_.notice.reset();
  if (state->opening != state_.opening) return submit({.state = *state, .opens = true, .undoes = true}, true);
  const bool computes = state->sized().setup != app_state_.stated.setup;
  // A was lost when the comparison ended, and only a fresh start can bring it back.
  const bool restarts = state->scene.compares() && !state_.scene.compares();
  state_ = *state;
  if (preview_) preview_.emplace(preview_->seconds(), preview_->playing());
  playing_ = playing_ || (computes && failed_);
  if (computes) submit({state_}, restarts);
}

}  // namespace warpglass
