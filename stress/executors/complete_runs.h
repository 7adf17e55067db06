// The simulator's `complete` runs: every execution of one small scenario.
#pragma once

#include "stress/executors/sim_runs.h"

namespace warpring::stress {

/// Throws if the variant has none.
const small_scenarios& small_scenarios_of(const simulated_variant& variant);

/// For a variant that has `small` scenarios.
trial run_complete(const simulated_variant& variant, std::uint64_t number, const run_options& options);

/// The number of the first whose summary begins so. Throws if there is none.
std::uint64_t find_small_scenario(const simulated_variant& variant, std::string_view summary);

}  // namespace warpring::stress
