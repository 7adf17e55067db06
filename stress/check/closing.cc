// Necessary conditions for `close`: one instant separates the open queue from the closed one.
#include <algorithm>

#include "stress/check/conditions.h"

namespace warpring::stress {
namespace {

/// The operation with the least key so far.
struct earliest {
  stamp at = never;
  std::size_t index = no_operation;

  void offer(stamp key, std::size_t candidate) {
    if (key < at) *this = {key, candidate};
  }
};

}  // namespace

failure check_closing(const history& calls, std::span<const life> lives) {
  earliest may_be_closed;
  earliest surely_closed;
  earliest surely_drained;
  for (std::size_t i = 0; i < calls.operations.size(); ++i) {
    const operation& op = calls.operations[i];
    if (op.kind == call::close) may_be_closed.offer(op.start, i);
    if (op.kind == call::close || op.result == outcome::closed) surely_closed.offer(op.end, i);
    if (op.kind != call::push && op.result == outcome::closed) surely_drained.offer(op.end, i);
  }
  if (surely_closed.at == never) return std::nullopt;

  if (surely_closed.at < may_be_closed.at) {
    return violation("a call returns closed before any close began", {surely_closed.index, may_be_closed.index});
  }
  for (std::size_t i = 0; i < calls.operations.size(); ++i) {
    const operation& op = calls.operations[i];
    if ((op.found_full() || op.found_empty()) && surely_closed.at < op.start) {
      return violation("a call on a closed queue is refused as if it were open", {surely_closed.index, i});
    }
  }
  for (const life& value : lives) {
    if (surely_closed.at < value.push_start) {
      return violation("a push is accepted after the queue has closed", {surely_closed.index, value.push});
    }
    if (surely_drained.at < value.pop_start) {
      return violation("a pop returns closed before the queue is drained",
                       {value.push, surely_drained.index, value.pop});
    }
  }
  return std::nullopt;
}

}  // namespace warpring::stress
