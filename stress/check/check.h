// Is a history linearizable, as calls on a bounded queue or stack that can be closed?
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "stress/history/history.h"

namespace warpring::stress {

/// `linearizable` and `violation` are both proven. Anything less is `inconclusive`.
enum class finding : std::uint8_t { linearizable, violation, inconclusive };

struct verdict {
  finding found = finding::linearizable;
  std::string reason;
  std::vector<std::size_t> culprits;  ///< Indices of operations that show a violation.
};

/// O(n log n), but for the pending pops of a stack. Exact for distinct values with `empty` and pending calls. For the
/// capacity, `full`, `closed`, `timeout` and `follows` it checks necessary conditions, and is inconclusive if they
/// hold.
verdict check_fast(const history& calls);

/// The same, and then a bounded search for an order that proves a queue's history linearizable.
verdict check_with_witness(const history& calls);

inline constexpr std::size_t longest_search = 64;
inline constexpr std::size_t default_search_states = 100'000;

/// Tries every order against the sequential model. Exact for all calls and for repeated values, but
/// inconclusive past `longest_search` operations or `states` visited states.
verdict check_by_search(const history& calls, std::size_t states = default_search_states);

/// The fast check. If that leaves the question open, the search for a short history, and else a witness.
/// With 0 `states` it seeks neither.
verdict check(const history& calls, std::size_t states = default_search_states);

std::size_t count_pending(const history& calls);

/// The verdict on one line, with its culprits indented below it.
std::string describe(const verdict& result, const history& calls);

}  // namespace warpring::stress
