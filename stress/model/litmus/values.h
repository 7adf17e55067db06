// The values of an execution whose reads have their sources.
#pragma once

#include <optional>
#include <span>

#include "stress/model/litmus/paths.h"

namespace warpring::litmus {

/// Gives every access its value, and returns the final state.
///
/// Returns nothing if a branch or a CAS would leave its lane's path. Nor does it if some value depends on itself,
/// through reads, registers and branches: that is PTX's No-Thin-Air axiom.
std::optional<state> evaluate(const test& whole, std::span<const path* const> paths, model::execution& run);

}  // namespace warpring::litmus
