// Scenarios that are small enough to simulate.
#pragma once

#include "stress/scenario/scenario.h"

namespace warpring::stress {

scenario draw_sim_scenario(std::uint64_t number, extent size, const std::vector<flavour>& flavours);

}  // namespace warpring::stress
