// A stack for each lane.
#pragma once

#include <functional>
#include <memory>

#include "stress/sim/access.h"

namespace warpring::sim {

/// Lanes that have not finished are abandoned, not unwound: like device code, they own nothing.
class fibers {
 public:
  fibers(lane_id count, std::function<void(lane_id)> body);
  fibers(const fibers&) = delete;
  fibers& operator=(const fibers&) = delete;
  ~fibers();

  /// Runs a lane until it suspends. Its body must end by suspending, and never be resumed again.
  void resume(lane_id lane);

  /// From the running lane, back to the caller of `resume`.
  void suspend();

 private:
  struct state;
  std::unique_ptr<state> state_;
};

}  // namespace warpring::sim
