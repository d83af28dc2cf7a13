// LinkModel: what one client's acknowledgements tell of its link, and so when the next frame may leave.
#pragma once

#include <deque>

#include "app/shell/platform.h"

namespace warpglass::web {

/// A deadline, where nothing means never.
using Deadline = std::optional<TimePoint>;

inline Deadline earliest(Deadline a, Deadline b) { return !a || (b && *b < *a) ? b : a; }

/// The link is taken for a fixed delay and one bottleneck, which may be the network or the browser's decoder.
/// A frame leaves only when the bottleneck will be free for it. Several can be on their way, but none waits.
class LinkModel {
 public:
  /// A probe is an empty frame, whose round trip is the delay alone.
  enum class Content : std::uint8_t { probe, motion, sharpening };

  struct Delivery {
    Content content;
    double bytes;
    Seconds time_on_link;  ///< Without the link's delay, and without the browser's own work.
  };

  void note_sent(Content content, std::size_t bytes, TimePoint now);
  /// The client has drawn its oldest frame, `time_in_page` after that arrived. Nothing if there was none.
  std::optional<Delivery> note_acknowledged(TimePoint now, Seconds time_in_page);

  /// Nothing while it must wait for an acknowledgement.
  [[nodiscard]] Deadline ready_at(TimePoint now) const;
  /// Whether a probe should go ahead of the next frame.
  [[nodiscard]] bool wants_probe(TimePoint now) const;
  [[nodiscard]] double bytes_per_second() const { return recent_bytes_ / recent_time_.count(); }

 private:
  struct Message {
    Content content;
    double bytes;
    TimePoint sent_at;
  };

  std::deque<Message> in_flight_;
  TimePoint acknowledged_at_;
  TimePoint arrived_at_;  ///< When the last acknowledgement would have come from a page that takes no time.
  TimePoint probed_at_;
  Seconds round_trip_{0};
  // Sums that fade. They start as a slow link with little weight.
  double recent_bytes_ = 1000;
  Seconds recent_time_{0.002};
};

}  // namespace warpglass::web
