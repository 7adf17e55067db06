// The simulator's `complete` runs: every execution of one small scenario.
#pragma once

#include "stress/executors/sim_runs.h"

namespace warpring::stress {

/// For a variant that has `small` scenarios.
trial run_complete(const simulated_variant& variant, std::uint64_t number, const run_options& options);

}  // namespace warpring::stress
