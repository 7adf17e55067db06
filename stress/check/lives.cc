// From operations to the lives of values.
#include <algorithm>
#include <utility>

#include "stress/check/conditions.h"

namespace warpring::stress {
namespace {

/// Values with the index of their operation, sorted.
template <class Wanted>
std::vector<std::pair<std::uint64_t, std::size_t>> by_value(const history& calls, Wanted wanted) {
  std::vector<std::pair<std::uint64_t, std::size_t>> found;
  for (std::size_t i = 0; i < calls.operations.size(); ++i) {
    if (wanted(calls.operations[i])) found.emplace_back(calls.operations[i].value, i);
  }
  std::ranges::stable_sort(found, {}, [](const auto& entry) { return entry.first; });
  return found;
}

/// An overwrite counts as a pending pop here, which allows it more than it can do.
///
/// A pending pop may have taken any value that nobody else got, and that can only help: it ends the
/// value's stay and, having no end, overtakes nothing. Giving the earliest pop the value that was pushed
/// first leaves every stay inside one that any other pairing would have.
void assign_pending_pops(const history& calls, std::vector<life>& lives) {
  std::vector<std::pair<stamp, std::size_t>> pops;
  for (std::size_t i = 0; i < calls.operations.size(); ++i) {
    if (calls.operations[i].may_drop()) pops.emplace_back(calls.operations[i].start, i);
  }
  std::ranges::sort(pops);
  auto next = pops.begin();
  for (life& value : lives) {
    if (next == pops.end()) return;
    if (value.pop == no_operation) std::tie(value.pop_start, value.pop) = *next++;
  }
}

}  // namespace

std::variant<std::vector<life>, verdict> pair_up(const history& calls) {
  const auto pushes = by_value(
      calls, [](const operation& op) { return op.is(call::push, outcome::ok) || op.is(call::push, outcome::pending); });
  const auto pops = by_value(calls, [](const operation& op) { return op.is(call::pop, outcome::ok); });
  const auto peeks = by_value(calls, [](const operation& op) { return op.is(call::peek, outcome::ok); });
  if (std::ranges::adjacent_find(pushes, {}, [](const auto& entry) { return entry.first; }) != pushes.end()) {
    return verdict{finding::inconclusive, "a value is pushed more than once", {}};
  }

  std::vector<life> lives;
  lives.reserve(pushes.size());
  auto pop = pops.begin();
  for (const auto& [value, index] : pushes) {
    if (pop != pops.end() && pop->first < value) break;
    const operation& push = calls.operations[index];
    life next{push.start, push.end, never, never, index, no_operation};
    for (; pop != pops.end() && pop->first == value; ++pop) {
      if (next.pop != no_operation) return violation("a value is popped twice", {index, next.pop, pop->second});
      next.pop = pop->second;
      next.pop_start = calls.operations[next.pop].start;
      next.pop_end = calls.operations[next.pop].end;
      if (next.pop_end < push.start) return violation("a value is popped before its push began", {next.pop, index});
    }
    // A pending push that nobody saw is best taken not to have happened.
    const bool peeked = std::ranges::binary_search(peeks, value, {}, [](const auto& entry) { return entry.first; });
    if (push.result == outcome::ok || next.pop != no_operation || peeked) lives.push_back(next);
  }
  if (pop != pops.end()) return violation("a value is popped that was never pushed", {pop->second});

  std::ranges::sort(lives, {}, &life::push_end);
  assign_pending_pops(calls, lives);
  return lives;
}

}  // namespace warpring::stress
