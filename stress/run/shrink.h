// From a simulated failure to the smallest one like it, and its trace.
#pragma once

#include "stress/run/sim_runs.h"

namespace warpring::stress {

/// All that a simulated run depends on, besides its scheduler.
struct sim_case {
  const simulated_variant* variant;
  scenario plan;
  std::map<std::uint32_t, std::uint32_t> freeze_after;

  trial run(sim::scheduler& decides, sim::trace* log = nullptr) const;
};

/// Drops calls and then preemptions for as long as a failure of the same kind remains. `lines` must fail.
trial shrink(sim_case failing, sim::script lines);

}  // namespace warpring::stress
