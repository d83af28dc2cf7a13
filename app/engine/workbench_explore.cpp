// The workbench's commands for comparing, sweeping and going back.
#include "app/engine/workbench.h"

namespace warpglass {

void Workbench::keep_a(Scene& edited, const Values& changes) const {
  if (!exhibit_.stated.compares()) return;
  for (const auto& [key, value] : changes) {
    const std::optional<Value> before = exhibit_.stated.get(key);
    // Both run to the same end.
    if (before && is_setup_key(key) && key != "end_time") edited.setup.pinned.try_emplace(key, *before);
  }
}

void Workbench::on(const command::Compare& compare) {
  if (compare.on == exhibit_.stated.compares()) return;
  Values values{{"compare.on", compare.on}, {"compare.backend_a", "same"}, {"compare.backend_b", "same"}};
  for (const auto& [key, value] : exhibit_.stated.setup.pinned)
    values[pinned_prefix + key] = exhibit_.stated.get(key).value_or(value);
  on(command::Set{values});
  // A map or a search cannot be copied part way, and A would otherwise have to catch up unseen.
  if (compare.on && exhibit_.stated.type->timing != Timing::simulation_time) submit({state_}, true);
}

void Workbench::on(const command::ShowSweep& show) {
  state_.scene.set("view.sweep", show.shown);
  if (!show.shown) return;
  show_timeline(std::nullopt);
  for (const std::string& key : setup_keys(exhibit_.stated)) {
    const std::optional<std::string> axis = usual_axis(exhibit_.stated, key);
    if (axis && state_.scene.varied.empty()) state_.scene.set("sweep.vary", *axis);
  }
}

void Workbench::on(const command::OpenTile& open) {
  if (!exhibit_.sweep || open.run >= exhibit_.sweep->plan.runs()) return;
  on(command::Set{exhibit_.sweep->plan.values_of(open.run), true});
  state_.scene.set("view.sweep", false);
  playing_ = true;
  on(command::Restart{});
}

void Workbench::show_sweep() {
  sweeping_ = !preview_ && !exhibit_.stated.varied.empty() && exhibit_.stated.view_settings().sweep;
  try {
    if (sweeping_ && !opening() && (!sweep_ || !sweep_->is_of(exhibit_.stated, good_.device)))
      sweep_ = std::make_shared<SweepRun>(exhibit_.stated, good_.device);
  } catch (const InputError& error) {
    exhibit_.notice = {.text = error.what(), .edited_key = "sweep.vary"};
    sweeping_ = false;
    state_.scene.set("view.sweep", false);
  }
  runner_.sweep(sweeping_ ? sweep_ : nullptr);
}

void Workbench::on(const command::Rewind& rewind) {
  if (preview_ || sweeping_) return;
  playing_ = false;
  show_state();
  runner_.rewind(rewind.position);
}

/// The sliders go back with the run.
void Workbench::on(const Runner::Rewound& rewound) {
  if (!attempts_.empty()) return;
  if (std::exchange(failed_, false)) exhibit_.notice.reset();
  exhibit_.failed_at.reset();
  for (const auto& [key, value] : setup_changes(*good_.scene.type, good_.sized().setup, rewound.setup)) {
    good_.scene.set(key, value);
    state_.scene.set(key, value);
  }
  good_.scene.setup.pinned = state_.scene.setup.pinned = rewound.setup.pinned;
}

void Workbench::on(const command::Undo& undo) {
  std::optional<State> state = undo.redoes ? edits_.redo(state_) : edits_.undo(state_);
  if (!state) return;
  state->device = state_.device;
  exhibit_.notice.reset();
  if (state->opening != state_.opening) return submit({.state = *state, .opens = true, .undoes = true}, true);
  const bool computes = state->sized().setup != exhibit_.stated.setup;
  // A was lost when the comparison ended, and only a fresh start can bring it back.
  const bool restarts = state->scene.compares() && !state_.scene.compares();
  state_ = *state;
  if (preview_) preview_.emplace(preview_->seconds(), preview_->playing());
  playing_ = playing_ || (computes && failed_);
  if (computes) submit({state_}, restarts);
}

}  // namespace warpglass
