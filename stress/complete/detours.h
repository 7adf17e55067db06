// Notices when a lane has come a long way round.
//
// A lane remembers only what is in its registers and on its stack. Suppose that it could have come to the very same
// state by making the same steps, less some that change nothing: a stale load and the retry that it caused, for
// example. Then leaving those out gives an execution that goes on in the same way. That one is explored too, so this
// lane need not go on. A spin is the plainest case, in which the shorter way is to have stood still.
//
// The shorter ways are known from the runs so far. Until one is, more executions are explored, and none fewer.
#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

namespace warpring::complete {

/// A hash of all that decides what a lane does next.
using state_hash = std::uint64_t;

struct lane_step {
  std::uint64_t hash;  ///< Of what was asked for, and what came back. Its place in the source does not count.
  bool is_idle;        ///< It changed nothing that another lane or the judge could see.
};

/// From a hash of a state and a step, to the state after it. It lasts through all the runs of a launch.
using transitions = std::unordered_map<std::uint64_t, state_hash>;

/// One lane in one run.
class detour_watch {
 public:
  detour_watch() = default;
  detour_watch(transitions& known, state_hash first) : known_{&known}, state_{first} {}

  /// The lane has made a step, whose first event has this `place`. `look()` hashes its state, and is called only if
  /// the step is new.
  template <class Look>
  void advance(lane_step made, std::uint16_t place, Look look) {
    const auto [next, is_new] = known_->try_emplace(key(state_, made));
    if (is_new) next->second = look();
    arrive(made, place, next->second);
  }

  [[nodiscard]] state_hash state() const { return state_; }

  /// Where the round began, if idle steps alone have brought it back to this state.
  [[nodiscard]] std::optional<std::uint16_t> spins_since() const;

  /// Whether a shorter way is known. It never says so in the middle of idle steps, where that could hide an endless
  /// spin.
  [[nodiscard]] bool is_on_a_detour() const;

 private:
  struct visit {
    state_hash state;
    std::uint16_t place;
  };

  static std::uint64_t key(state_hash from, lane_step made);
  void arrive(lane_step made, std::uint16_t place, state_hash next);

  transitions* known_ = nullptr;
  state_hash state_ = 0;
  std::vector<visit> idle_visits_;      ///< The states that it has left since its last step that was not idle.
  std::vector<state_hash> short_ways_;  ///< Where it would be by now, had it left out some idle steps.
};

}  // namespace warpring::complete
