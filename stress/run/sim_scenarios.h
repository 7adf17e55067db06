// Scenarios that are small enough to simulate.
#pragma once

#include "stress/run/scenario.h"

namespace warpring::stress {

/// Mostly a few lanes, and now and then a whole warp and more.
scenario draw_sim_scenario(std::uint64_t number, const std::vector<flavour>& flavours);

/// Two or three lanes, with one or two calls each.
scenario draw_tiny_scenario(std::uint64_t number, const std::vector<flavour>& flavours);

/// Two or three blocks that make `try_` calls, of which block 0 begins with a push. Then one thread moves
/// items through every slot, which shows whether the queue still works.
scenario draw_freeze_scenario(std::uint64_t number, const std::vector<flavour>& flavours);

}  // namespace warpring::stress
