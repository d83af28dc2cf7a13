// A product whose three matrices are all on the device: by one kernel, or by each rung of the ladder in turn.
// Partners hold all three too, and take bands of rows.
#include "compute/base/format.h"
#include "compute/base/interruption.h"
#include "compute/core/batch_sizer.h"
#include "compute/core/sharing/work_queue.h"
#include "compute/device/launch.h"
#include "compute/simulations/matrix/ladder.h"
#include "compute/simulations/matrix/outputs.h"
#include "compute/simulations/matrix/tensor_cores.h"

namespace warpglass::matrix {
namespace {

/// The recorded ladder that the settings ask for. It is empty if this device's own is to be shown.
std::vector<RecordedRung> recorded_ladder(const Device& device, const MatrixSettings& settings) {
  if (settings.method != MatrixMethod::ladder || !wants_recording(settings.timings, device.processor()))
    return {};
  std::vector<RecordedRung> ladder =
      with_error_key("results", [&] { return Recordings::load(settings.results.path)->ladder; });
  if (ladder.empty() && settings.timings == InspectSettings::Timings::recorded)
    throw InputError("results",
                     "it has no matrix ladder. Write one with: warpglass bench machine --json > FILE");
  return ladder;
}

/// A, B and C on one device. A band is MATRIX_BLOCK rows of C.
class Matrices {
 public:
  /// The picture of C has every `stride`th row and column, and that many `pixels`.
  Matrices(Device& device, const Factors& factors, int stride, Size pixels)
      : padded_(Factors::padded_size(factors.size())),
        stride_(stride),
        pixels_(pixels),
        a_(uploaded(device, factors.rows_of_a(0, padded_.x))),
        b_(uploaded(device, factors.panel_of_b(0))),
        c_(device, static_cast<std::size_t>(padded_.x) * padded_.z) {}

  [[nodiscard]] Device& device() const { return c_.device(); }
  [[nodiscard]] int bands() const { return padded_.x / MATRIX_BLOCK; }

  void clear() {
    c_.zero();
    device().finish();
  }

  Seconds multiply(const Multiplier& multiplier, Piece bands) {
    return device().time([&] {
      multiplier.multiply({static_cast<int>(bands.first) * MATRIX_BLOCK, padded_.y, padded_.z},
                          static_cast<int>(bands.size()) * MATRIX_BLOCK, a_, b_, c_);
    });
  }

  /// Where a band's first pixel is in the picture.
  [[nodiscard]] std::size_t pixel_of(std::int64_t band) const {
    return static_cast<std::size_t>(row_of(band)) * pixels_.x;
  }
  [[nodiscard]] std::vector<float> pixels_of(Piece bands) const {
    const Size size{pixels_.x, row_of(bands.end) - row_of(bands.first)};
    // The buffer is always of one size, so that the device's pool can give the same one again.
    Buffer<float> sampled(device(), pixels_.count());
    launch<sample_matrix>(device(), size, padded_.z, stride_, row_of(bands.first), size.x, c_, sampled);
    return sampled.download(0, size.count());
  }

 private:
  /// A partner may find that the job is over before it has the matrices.
  static Buffer<float> uploaded(Device& device, std::span<const float> entries) {
    constexpr std::size_t part = 1 << 24;
    Buffer<float> buffer(device, entries.size());
    for (std::size_t first = 0; first < entries.size(); first += part, throw_if_cancelled())
      buffer.upload(entries.subspan(first, std::min(part, entries.size() - first)), first);
    return buffer;
  }
  [[nodiscard]] int row_of(std::int64_t band) const {
    return std::min(pixels_.y, (static_cast<int>(band) * MATRIX_BLOCK + stride_ - 1) / stride_);
  }

  Size3 padded_;
  int stride_;
  Size pixels_;
  Buffer<float> a_;
  Buffer<float> b_;
  Buffer<float> c_;
};

double bytes_of_factors(Size3 padded) { return 4.0 * padded.y * (padded.x + padded.z); }

std::function<PartnerWork(Device&)> partner_factory(const std::shared_ptr<const Factors>& factors,
                                                    MatrixKernel kernel, const MatrixOutputs& outputs) {
  return [factors, kernel, stride = outputs.stride(), pixels = outputs.size_of_c()](Device& device) {
    const Size3 padded = Factors::padded_size(factors->size());
    device.require_memory(bytes_of_factors(padded) + 4.0 * padded.x * padded.z, 0);
    return [own = std::make_shared<Matrices>(device, *factors, stride, pixels),
            multiplier = multiplier_for_partner(device, kernel),
            batches = BatchSizer()](Piece bands, Kernels /*kernels*/) mutable {
      for (std::int64_t first = bands.first; first < bands.end; throw_if_cancelled()) {
        batches.run(Seconds(0.05), bands.end - first, [&](std::int64_t count) {
          own->multiply(multiplier, {first, first + count});
          first += count;
        });
      }
      return std::any(own->pixels_of(bands));
    };
  };
}

class WholeProduct final : public Simulation {
 public:
  WholeProduct(Device& device, const MatrixSettings& settings, const std::shared_ptr<const Factors>& factors)
      : size_(settings.size),
        is_ladder_(settings.method == MatrixMethod::ladder),
        recorded_(recorded_ladder(device, settings)),
        outputs_(device, settings, factors),
        matrices_(device, *factors, outputs_.stride(), outputs_.size_of_c()),
        state_{WorkQueue(device, {matrices_.bands(),
                                  is_ladder_ ? std::nullopt : std::optional<SharingSettings>(settings)})} {
    if (!is_ladder_) rungs_.push_back(chosen_multiplier(device, settings));
    // The tensor kernel would round very large entries to infinity.
    const MatrixKernel top =
        is_ladder_ && factors->largest_entry() > max_half ? MatrixKernel::cublas : MatrixKernel::tensor;
    for (int rung = 0; is_ladder_ && rung <= static_cast<int>(top); ++rung) {
      if (const std::optional<Multiplier> found = Multiplier::find(device, static_cast<MatrixKernel>(rung)))
        rungs_.push_back(*found);
    }
    if (state_.queue.is_shared()) prepare_partner_ = partner_factory(factors, settings.kernel, outputs_);
    clear();
  }

  void advance(const Goal& goal) override {
    if (goal.reached_by(progress())) return;
    if (state_.queue.finished()) {
      state_.queue = WorkQueue(matrices_.device(), {matrices_.bands()});
      ++state_.rung;
      clear();
    }
    if (is_ladder_ && state_.rates.size() == state_.rung)
      state_.rates.push_back(rate_of(rungs_[state_.rung]));
    state_.queue.advance(
        std::min(goal.position, 1.0) * static_cast<double>(rungs_.size()) - static_cast<double>(state_.rung),
        goal.budget, Kernels::tuned,
        {[this](Piece bands) { state_.time += multiply(bands); }, prepare_partner_,
         [this](Piece bands, const std::any& pixels) {
           state_.from_partners[bands.first] =
               std::make_shared<const std::vector<float>>(std::any_cast<const std::vector<float>&>(pixels));
         }});
    if (is_ladder_ && state_.queue.finished()) state_.errors.push_back(outputs_.error_of(pixels()));
  }

  [[nodiscard]] Progress progress() const override {
    const double products = static_cast<double>(state_.rung) + state_.queue.fraction_done();
    const double position = products / static_cast<double>(rungs_.size());
    return {
        .position = position, .work = products * 2 * size_.x * size_.y * size_.z, .complete = position == 1};
  }

  void update(const Setup& /*setup*/) override {}

  Snapshot snapshot(std::span<const std::string> /*fields*/) override {
    Snapshot snapshot = outputs_.snapshot(progress(), pixels(), progress().work,
                                          state_.queue.is_shared() ? state_.queue.time() : state_.time);
    state_.queue.add_to(snapshot);
    snapshot.fields.front().legend.caption =
        formatted("By the {} kernel", name_of(rungs_[state_.rung].kernel()));
    if (!is_ladder_) return snapshot;
    snapshot.scalars.front().value = state_.rates.empty() ? NAN : std::round(state_.rates.back());
    const std::vector<RecordedRung> rungs = recorded_.empty() ? measured_rungs() : recorded_;
    snapshot.tables.push_back(ladder_table(ladder_title(), rungs));
    snapshot.tables.back().row_in_view = recorded_.empty() ? state_.rung : 0;
    snapshot.diagrams.push_back(ladder_chart(ladder_title(), rungs));
    return snapshot;
  }

  // A row of C depends on nothing that changes, so a checkpoint need only say which of the first device's
  // are done.
  [[nodiscard]] Checkpoint save() const override { return {state_, sizeof state_}; }
  void restore(const Checkpoint& checkpoint) override {
    const auto& saved = std::any_cast<const State&>(checkpoint.state);
    if (saved.rung != state_.rung) {
      state_.queue = WorkQueue(saved.queue);  // Another kernel's speed says nothing of this one's.
      clear();
    }
    state_ = saved;
    for (const Scheduler::Record& record : state_.queue.done()) {
      for (std::int64_t band = record.piece.first; record.member == 0 && band < record.piece.end; ++band) {
        if (!is_in_c_[band]) multiply({band, band + 1});
      }
    }
  }

 private:
  struct State {
    WorkQueue queue;  ///< Its units are this rung's bands.
    std::map<std::int64_t, std::shared_ptr<const std::vector<float>>>
        from_partners;  ///< Pixels, by first band.
    std::size_t rung = 0;
    Seconds time{0};
    std::vector<double> rates;
    std::vector<double> errors;
  };

  [[nodiscard]] std::vector<RecordedRung> measured_rungs() const {
    std::vector<RecordedRung> rungs;
    rungs.reserve(rungs_.size());
    for (std::size_t rung = 0; rung < rungs_.size(); ++rung)
      rungs.push_back({.kernel = name_of(rungs_[rung].kernel()),
                       .flop_per_second = rung < state_.rates.size() ? state_.rates[rung] : NAN,
                       .error = rung < state_.errors.size() ? state_.errors[rung] : NAN});
    return rungs;
  }

  [[nodiscard]] std::string ladder_title() const {
    if (!recorded_.empty())
      return formatted("Recorded on {}, at {}", recorded_.front().device, recorded_.front().size);
    return matrices_.device().processor() == Processor::cpu ? "Measured on the CPU"
                                                            : "Measured on " + matrices_.device().name();
  }

  /// C is cleared between rungs, or one that wrote nothing would pass for right.
  void clear() {
    matrices_.clear();
    is_in_c_.assign(matrices_.bands(), false);
  }

  Seconds multiply(Piece bands) {
    std::fill(is_in_c_.begin() + bands.first, is_in_c_.begin() + bands.end, true);
    return matrices_.multiply(rungs_[state_.rung], bands);
  }

  /// A paced window asks for one band at a time, which would not fill a GPU. So each rung is timed apart, on
  /// as many bands as it can do quickly.
  double rate_of(const Multiplier& multiplier) {
    constexpr Seconds time_limit{0.04};
    // It is timed twice, since the first launch of a shape may compile or load a kernel.
    const auto warm_time = [&](int count) {
      const Seconds first = matrices_.multiply(multiplier, {0, count});
      return std::min(first, matrices_.multiply(multiplier, {0, count}));
    };
    int count = 1;
    Seconds time = warm_time(count);
    while (count < matrices_.bands() && time < time_limit) {
      count = std::min(4 * count, matrices_.bands());
      time = warm_time(count);
    }
    clear();
    return 2.0 * size_.x * size_.y * size_.z * count / matrices_.bands() / time.count();
  }

  [[nodiscard]] std::vector<float> pixels() const {
    std::vector<float> values(outputs_.size_of_c().count(), NAN);
    const auto put = [&](std::int64_t band, const std::vector<float>& part) {
      std::ranges::copy(part, values.begin() + static_cast<std::ptrdiff_t>(matrices_.pixel_of(band)));
    };
    for (const Scheduler::Record& record : state_.queue.done()) {
      if (record.member == 0) put(record.piece.first, matrices_.pixels_of(record.piece));
    }
    for (const auto& [band, part] : state_.from_partners) put(band, *part);
    return values;
  }

  Size3 size_;
  bool is_ladder_;
  std::vector<RecordedRung> recorded_;
  MatrixOutputs outputs_;
  Matrices matrices_;
  std::vector<bool> is_in_c_;
  std::vector<Multiplier> rungs_;
  std::function<PartnerWork(Device&)> prepare_partner_;
  State state_;
};

}  // namespace

std::unique_ptr<Simulation> make_whole_product(Device& device, const MatrixSettings& settings,
                                               const Definitions& definitions) {
  const Size3 padded = Factors::padded_size(settings.size);
  const double factors = bytes_of_factors(padded);
  const double pictures =
      24 * std::pow(std::min(settings.pixels, std::max({padded.x, padded.y, padded.z})), 2);
  with_error_key("size", [&] {
    device.require_memory(factors + 4.0 * padded.x * padded.z + pictures, factors + pictures);
  });
  return std::make_unique<WholeProduct>(
      device, settings, std::make_shared<const Factors>(settings, definitions, padded, padded.z));
}

}  // namespace warpglass::matrix
