// Backing off, deadlines, and the one loop behind every call that waits for room or for an item.
#pragma once

#include <warpring/core/machine.h>
#include <warpring/core/status.h>
#include <warpring/core/time_limit.h>

namespace warpring::detail {

template <class Machine>
class backoff {
 public:
  WARPRING_HOST_DEVICE void pause() {
    Machine::pause(polls_);
    if (polls_ != ~0U) ++polls_;
  }

 private:
  u32 polls_ = 0;
};

struct no_deadline {
  [[nodiscard]] WARPRING_HOST_DEVICE static bool passed() { return false; }
};

template <class Machine>
class deadline {
 public:
  WARPRING_HOST_DEVICE explicit deadline(time_limit limit) : end_{Machine::now() + limit.nanoseconds()} {}
  [[nodiscard]] WARPRING_HOST_DEVICE bool passed() const { return Machine::now() >= end_; }

 private:
  i64 end_;
};

/// Whether a member that has been served waits for the rest of its group.
enum class company : std::uint8_t {
  chosen,      ///< The caller named the group, which returns together.
  accidental,  ///< The lanes only happened to converge, and one may hold what another waits for.
};

/// Calls `attempt(pending, again)` until it gives each member that `wanted` something other than the side's refusal.
///
/// The group polls in step, and every member calls `attempt` in each round. Lanes that met by accident
/// do so too, because a warp that splits here would make its later calls in pieces; but they part
/// once a served lane has stayed for `linger_polls` rounds.
template <class Machine, class Side, class Group, class Deadline, class Attempt>
WARPRING_HOST_DEVICE status keep_trying(const Group& group, company kind, bool wanted, const Deadline& limit,
                                        Attempt attempt) {
  constexpr u32 linger_polls = tuned<Machine>(64, 2);
  backoff<Machine> wait;
  u32 lingered = 0;
  status result = wanted ? Side::refusal : status::skipped;
  for (bool again = false;; again = true) {
    const status outcome = attempt(result == Side::refusal, again);
    if (result == Side::refusal) result = outcome;
    if (result == Side::refusal && limit.passed()) result = status::timeout;
    const bool pending = result == Side::refusal;

    if (lingered < linger_polls) {
      const u32 unserved = group.ballot(pending).total;
      if (unserved == 0) return result;
      if (kind == company::accidental && unserved < group.size()) ++lingered;
    } else if (!pending) {
      return result;
    }
    wait.pause();
  }
}

}  // namespace warpring::detail
