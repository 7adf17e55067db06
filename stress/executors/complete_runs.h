// The simulator's `complete` runs: every execution of one small scenario.
#pragma once

#include "stress/executors/sim_runs.h"

namespace warpring::stress {

/// For a variant that has `small` scenarios.
trial run_complete(const simulated_variant& variant, std::uint64_t number, const run_options& options);

/// The number of the first whose summary begins so. Throws if there is none.
std::uint64_t find_small_scenario(const simulated_variant& variant, std::string_view summary);

}  // namespace warpring::stress
