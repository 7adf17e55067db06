// A queue's history, reduced to what the search for a witness has to decide.
//
// Time is counted in moments. There are three for each instant at which the most calls are in progress, since no other
// instant allows more: one for a `full`, one for an `empty`, and one for what comes after both.
#pragma once

#include <array>

#include "stress/check/witness/replay.h"

namespace warpring::stress::witness {

using moment = std::uint32_t;
using value_number = std::uint32_t;
inline constexpr value_number no_value = ~0U;

/// Pushes and pops mirror each other, so most things come in twos, by side. A side's refusal is `full` or `empty`.
template <class T>
using by_side = std::array<T, 2>;
inline constexpr by_side<std::size_t> sides{0, 1};
inline constexpr std::size_t pushes = 0;
inline constexpr std::size_t pops = 1;
constexpr std::size_t other(std::size_t side) { return 1 - side; }

/// When a call may take effect.
struct window {
  moment first;
  moment last;
};

/// A value's way through the queue. One that is never popped leaves at the puzzle's `end`, by `no_operation`.
struct passage {
  by_side<window> when;
  by_side<std::size_t> call;
  by_side<value_number> follower{no_value, no_value};  ///< The next value of the same bulk call.
};

struct refusal {
  window when;
  std::size_t call;
  value_number follows;  ///< The last value that its bulk call has moved, if any.
};

struct timed_call {
  moment at;
  std::size_t call;
};

struct puzzle {
  std::int64_t capacity;
  std::vector<stamp> instants;
  moment end;
  std::vector<passage> values;
  by_side<std::vector<refusal>> refusals;  ///< By their last moments.

  /// The calls whose moments need no search: closes, `closed`, and a `full` that calls in progress make true. Those of
  /// one moment are in order, and come after all others.
  std::vector<timed_call> settled;

  static constexpr moment per_instant = 3;

  [[nodiscard]] stamp stamp_of(moment at) const { return instants[at / per_instant]; }

  /// By how many a side's count leads the other's when it is refused.
  [[nodiscard]] std::int64_t lead(std::size_t side) const { return side == pushes ? capacity : 0; }
};

puzzle make_puzzle(const history& calls, std::span<const life> lives, const places_held& held);

}  // namespace warpring::stress::witness
