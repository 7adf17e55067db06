// The simulator's `starve` runs: an adversary works against one victim, whose calls must stay within their bound.
#pragma once

#include "stress/executors/sim_runs.h"

namespace warpring::stress {

/// For a variant that has `bare_queues`.
trial run_starve(const simulated_variant& variant, std::uint64_t number, const run_options& options);

/// The same with two lanes only. The bound is then low, and a victim that starves soon reaches it.
subject starve_in_duels(const simulated_variant& variant);

}  // namespace warpring::stress
