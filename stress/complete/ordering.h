// Whether an execution is free of load buffering.
#pragma once

#include "stress/model/execution.h"

namespace warpring::complete {

/// Whether the events can be made one after another, each after its source and in its lane's order.
///
/// A read that `is_latest` must also come before the read-modify-write that follows its source, which would have read
/// from it. That is all that sets it apart from a load.
bool can_be_ordered(const model::execution& graph);

}  // namespace warpring::complete
