// The ways through one lane's instructions, before any value is known.
#pragma once

#include "stress/model/litmus/test.h"

namespace warpring::litmus {

/// A lane jumps back at most so often. A path that would do so again is cut.
inline constexpr std::size_t most_repeats = 2;

struct step {
  const instruction* made;
  bool taken;  ///< The branch is taken, or the CAS succeeds.
};

struct path {
  std::vector<step> steps;
  std::vector<model::event> events;  ///< With no sources, ranks or values yet.
  bool cut = false;

  /// If it is cut: the first of the steps, and of the events, of the round of its loop with which it ends.
  std::size_t last_round_step = 0;
  std::size_t last_round_event = 0;
};

/// They point into `lane`.
std::vector<path> paths_through(const program& lane);

/// Whether the last round of a path that is cut uses a register and then changes it, as a count does.
bool carries_a_register(const path& cut);

}  // namespace warpring::litmus
