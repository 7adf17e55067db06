// What a collective computes, once every member of the group has come.
#pragma once

#include <warpring/core/group.h>

#include "stress/sim/trace.h"

namespace warpring::sim {

/// A lane's part in the collective that it waits in.
struct member {
  verb waits_in = verb::sync;
  site where;
  lane_set members;
  std::uint32_t amount = 0;
  std::span<std::byte> value;
  tally sum{};
};

/// Whether what a member did before it happens before what any does after it.
inline bool orders_memory(verb collective) { return collective != verb::shuffle && collective != verb::converge; }

/// Sets each member's sum and value. `by_lane` is null for the lanes outside the group, and `last` came last. Returns
/// the failure, if they are not all in the same kind of collective.
std::string complete(std::span<member* const> by_lane, lane_id last, trace* log);

}  // namespace warpring::sim
