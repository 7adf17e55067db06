// Which events of an execution happen before which: PTX's base causality order, together with program order.
#pragma once

#include <algorithm>
#include <array>

#include "stress/model/execution.h"

namespace warpring::model {

/// Some of the first events of each lane: so many of each.
struct frontier {
  std::array<std::uint16_t, most_lanes> counts{};

  [[nodiscard]] bool contains(event_id id) const { return id == initial_write || id.place < counts[id.lane]; }

  void include(event_id id) { counts[id.lane] = std::max<std::uint16_t>(counts[id.lane], id.place + 1); }
  void include(const frontier& other) {
    for (std::size_t lane = 0; lane < most_lanes; ++lane) counts[lane] = std::max(counts[lane], other.counts[lane]);
  }

  bool operator==(const frontier&) const = default;
};

/// Calls `visit(write)` for each write that `read` observes: its source, and those that the source carries on as a
/// read-modify-write. Each link must be in scope.
template <class Visit>
void for_each_observed(const execution& run, event_id read, Visit visit) {
  // Read-modify-writes that read each other make a cycle. The axioms reject it, once this has ended.
  for (std::size_t links = 0; links < most_events && run[read].what == kind::read; ++links) {
    const event_id write = run[read].source;
    if (write == initial_write || !run.in_scope(write, read)) return;
    visit(write);
    if (!run[write].updates) return;
    read = previous(write);
  }
}

class causality {
 public:
  explicit causality(const execution& run);

  /// The events that happen before this one. It is among them only in an execution that is not allowed.
  [[nodiscard]] frontier before(event_id id) const;

 private:
  /// An event at which its lane learns of others, and all that the lane knows by then.
  struct lesson {
    event_id at;
    frontier known;
  };

  std::vector<lesson> lessons_;  ///< Lane by lane, in program order.
};

}  // namespace warpring::model
