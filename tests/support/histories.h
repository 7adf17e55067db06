// Histories for the tests of the checker and of the format.
#pragma once

#include <random>
#include <string>

#include "stress/history/history.h"

namespace warpring::testing {

/// Reads operations in the text format, with `;` for a newline and no header.
stress::history parse(const std::string& lines, std::optional<std::uint64_t> capacity = std::nullopt);

struct history_shape {
  std::size_t operations;
  bool everything;  ///< Also a capacity, close, timeouts and `follows`; otherwise only push, pop and `empty`.
  stress::discipline order = stress::discipline::queue;
  bool full_counts_calls = false;
  bool packed = false;  ///< Also peeks, overwrites and inspections.
};

/// A sequential run whose calls are then stretched to overlap. Some are left pending.
stress::history linearizable_history(std::mt19937_64& random, history_shape shape);

/// Makes one small change, which may or may not be a violation. Pushed values stay distinct.
void disturb(std::mt19937_64& random, history_shape shape, stress::history& calls);

}  // namespace warpring::testing
