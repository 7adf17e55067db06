// The data races of an execution.
#pragma once

#include <string>

#include "stress/model/causality.h"
#include "stress/sim/access.h"

namespace warpring::complete {

/// An access to memory, as a lane has made it.
struct touch {
  sim::author who;
  const void* address;
  std::size_t bytes;
  bool writes;

  /// Of an atomic access, its last event. A plain access is no event, and has the place of its lane's next one.
  model::event_id at;
};

/// Describes two that overlap, of which one writes, that nothing orders, and that are not atomic together; or returns
/// nothing. `touches` are in an order that agrees with happens-before.
std::string first_race(const model::execution& graph, std::span<const touch> touches);

}  // namespace warpring::complete
