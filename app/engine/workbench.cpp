#include "app/engine/workbench.h"

#include "app/scene/library.h"
#include "app/scene/scene_file.h"

namespace warpglass {

Workbench::Workbench(const Scene& scene, const std::shared_ptr<Device>& device)
    : state_{scene, scene, device->backend()},
      good_(state_),
      exhibit_{.scene = scene, .original = scene, .playing = true},
      runner_(device) {
  submit({state_, true}, true);
  while (refresh().loading) std::this_thread::sleep_for(std::chrono::milliseconds(2));
  if (!exhibit_.snapshot) throw InputError(exhibit_.notice.value_or(Notice{}).text);
}

void Workbench::apply(const Command& command) {
  // The panels still show the old scene, and their keys may mean nothing in the new one.
  if (opening() && !std::holds_alternative<command::Open>(command)) return;
  try {
    std::visit([this](const auto& each) { on(each); }, command);
  } catch (const std::runtime_error& error) {
    const auto* set = std::get_if<command::Set>(&command);
    exhibit_.notice = {.text = error.what(), .edited_key = set != nullptr ? set->values.begin()->first : ""};
  }
  show_state();
}

const Exhibit& Workbench::refresh() {
  Runner::News news = runner_.take_news();
  for (const Runner::Event& event : news.events) std::visit([this](const auto& each) { on(each); }, event);
  if (!news.events.empty()) show_state();
  if (news.snapshot) {
    exhibit_.snapshot = std::move(news.snapshot);
    exhibit_.device_name = news.device_name;
    exhibit_.meter = news.meter;
    exhibit_.at_end = news.at_end;
  }

  constexpr Seconds pause_before_repeat{2};
  const auto now = std::chrono::steady_clock::now();
  if (!exhibit_.at_end || !exhibit_.playing || exhibit_.loading) last_moved_ = now;
  if (now - last_moved_ > pause_before_repeat && exhibit_.scene.view_settings().at_end == AtEnd::repeat)
    submit({state_}, true);
  return exhibit_;
}

void Workbench::on(const command::Set& set) {
  Scene edited = state_.scene;
  for (const auto& [key, value] : set.values) edited.set(key, value);
  const bool computes = edited.sized_for_window(state_.backend).setup != exhibit_.scene.setup;
  state_.scene = std::move(edited);
  const std::string& key = set.values.begin()->first;
  if (exhibit_.notice && (computes || exhibit_.notice->edited_key == key)) exhibit_.notice.reset();
  if (set.values.contains("end_time") || set.values.contains("view.at_end")) past_end_ = false;
  if (!computes) return;
  exhibit_.playing = exhibit_.playing || failed_;
  submit({state_, false, key}, false);
}

void Workbench::on(const command::Open& open) {
  Scene scene = load_scene(open.name);
  if (const auto theme = state_.scene.view.find("theme"); theme != state_.scene.view.end())
    scene.view.insert(*theme);
  exhibit_.notice.reset();
  submit({{scene, scene, state_.backend}, true}, true);
}

void Workbench::on(const command::Save& save) {
  save_scene(exhibit_.scene, save.path);
  exhibit_.notice = {Notice::Kind::information, "Saved " + save.path.string()};
}

void Workbench::on(const command::UseBackend& use) {
  if (use.backend == state_.backend) return;
  state_.backend = use.backend;
  exhibit_.notice.reset();
  submit({state_}, true);
}

void Workbench::on(const command::AddPane& /*add*/) {
  Scene& scene = state_.scene;
  if (scene.panes.size() == Scene::most_panes) return;
  // The same look, with the next field.
  const std::vector<std::string> fields = scene.type->field_names();
  const auto last = std::ranges::find(fields, scene.pane_settings(scene.panes.size() - 1).field);
  scene.panes.push_back(scene.panes.front());
  scene.set(pane_key(scene.panes.size() - 1, "field"),
            last + 1 == fields.end() ? fields.front() : *(last + 1));
}

void Workbench::on(const command::RemovePane& remove) {
  std::vector<Values>& panes = state_.scene.panes;
  if (panes.size() > 1 && remove.index < panes.size())
    panes.erase(panes.begin() + static_cast<std::ptrdiff_t>(remove.index));
}

void Workbench::on(const command::PlayOrPause& /*toggle*/) {
  if (!exhibit_.at_end && !failed_) {
    exhibit_.playing = !exhibit_.playing;
    return;
  }
  exhibit_.playing = true;
  const bool can_go_on = !failed_ && exhibit_.scene.type->timing == Timing::simulation_time;
  if (can_go_on && exhibit_.scene.view_settings().at_end == AtEnd::stop) {
    past_end_ = true;
  } else {
    on(command::Restart{});
  }
}

void Workbench::on(const command::Step& /*step*/) {
  exhibit_.playing = false;
  show_state();
  runner_.step();
}

void Workbench::on(const command::Restart& /*restart*/) {
  past_end_ = false;
  exhibit_.notice.reset();
  submit({state_}, true);
}

void Workbench::on(const command::DismissNotice& /*dismiss*/) { exhibit_.notice.reset(); }

void Workbench::on(const ToolUse& use) { runner_.use(use); }

void Workbench::on(const Runner::Accepted& accepted) {
  const Attempt attempt = attempts_.at(accepted.job);
  attempts_.erase(attempts_.begin(), attempts_.upper_bound(accepted.job));
  good_ = attempt.state;
  failed_ = false;
  if (!attempt.opens) return;
  state_ = attempt.state;
  exhibit_.playing = true;
  past_end_ = false;
}

void Workbench::on(const Runner::Refused& refused) {
  const Attempt attempt = attempts_.at(refused.job);
  attempts_.erase(attempts_.begin(), attempts_.upper_bound(refused.job));
  if (!attempts_.empty()) return;  // A newer job is under way, and has the last word.
  exhibit_.notice = {.text = attempt.state.scene.explain(refused.reason), .edited_key = attempt.edited_key};
  // The view stays as it is: it had no part in the refusal.
  state_.scene.setup = good_.scene.setup;
  state_.scene.cpu_window = good_.scene.cpu_window;
  state_.scene.gpu_window = good_.scene.gpu_window;
  state_.scene.origins = good_.scene.origins;
  state_.backend = good_.backend;
}

void Workbench::on(const Runner::Failed& failed) {
  failed_ = true;
  exhibit_.playing = false;
  exhibit_.notice = {.text = "Stopped: " + failed.reason};
}

bool Workbench::opening() const {
  return std::ranges::any_of(attempts_, [](const auto& entry) { return entry.second.opens; });
}

Pace Workbench::pace_for(const Scene& scene) const {
  const ViewSettings view = scene.view_settings();
  return {.playing = exhibit_.playing,
          .speed = view.flat_out ? unlimited : scene.speed(),
          .end_time = view.at_end == AtEnd::go_on || past_end_ ? unlimited
                                                               : scene.type->whole_run(scene.setup).end_time,
          .fields = scene.shown_fields()};
}

void Workbench::submit(Attempt attempt, bool restart) {
  const Scene sized = attempt.state.scene.sized_for_window(attempt.state.backend);
  runner_.submit({++last_job_, attempt.state.backend, sized.type, sized.setup, restart, pace_for(sized)});
  attempts_.emplace(last_job_, std::move(attempt));
  exhibit_.loading = true;
}

void Workbench::show_state() {
  exhibit_.scene = state_.scene.sized_for_window(state_.backend);
  exhibit_.original = state_.opened.sized_for_window(state_.backend);
  exhibit_.backend = state_.backend;
  exhibit_.loading = !attempts_.empty();
  if (!opening()) runner_.set_pace(pace_for(exhibit_.scene));
}

}  // namespace warpglass
