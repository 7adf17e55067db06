// Every execution of a litmus test, by brute force: each path of each lane, order of writes, and source of each read.
#pragma once

#include <functional>

#include "stress/model/litmus/test.h"

namespace warpring::litmus {

/// Returns whether to go on.
using visitor = std::function<bool(const model::execution&, const state& final)>;

/// Shows `visit` each execution that the model allows, and in which every lane ends. Throws `unsupported` if it may
/// have missed some final state before `visit` has had enough, because of a loop or of the test's size.
void for_each_execution(const test& whole, const visitor& visit);

/// Whether the test's final condition, with its quantifier, is true.
bool holds(const test& whole);

}  // namespace warpring::litmus
