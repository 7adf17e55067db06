// From a simulated failure to the smallest one like it, and its trace.
#pragma once

#include "stress/executors/sim_runs.h"

namespace warpring::stress {

/// What came of one schedule.
struct sim_result {
  trial judged;
  std::uint64_t steps = 0;
  bool froze = false;  ///< Some block was stopped for ever.
};

/// All that a simulated run depends on, besides its scheduler.
struct sim_case {
  const simulated_variant* variant;
  scenario plan;
  std::map<std::uint32_t, std::uint32_t> freeze_after;

  sim_result run(sim::scheduler& decides, sim::trace* log = nullptr) const;
};

/// The steps and scheduling choices after which `shrink` starts no further try: a few seconds' worth. No clock is
/// asked, so that a scenario's report is always the same.
inline constexpr std::uint64_t most_shrinking_work = 3'000'000;

/// Drops calls and then preemptions for as long as a failure of the same kind remains. `lines` gave `failed`.
trial shrink(sim_case failing, sim::script lines, const sim_result& failed);

}  // namespace warpring::stress
