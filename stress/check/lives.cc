// From operations to the lives of values.
#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "stress/check/conditions.h"

namespace warpring::stress {
namespace {

/// Stable, and linear in the entries for each byte in which their keys differ.
template <class Entry, class Key>
void radix_sort(std::vector<Entry>& entries, Key key) {
  if (entries.size() < 256) {
    std::ranges::stable_sort(entries, {}, key);
    return;
  }
  if (std::ranges::is_sorted(entries, {}, key)) return;
  std::uint64_t differing = 0;
  for (const Entry& entry : entries) differing |= key(entry) ^ key(entries.front());
  std::vector<Entry> moved(entries.size());
  for (unsigned shift = 0; shift < 64; shift += 8) {
    if ((differing >> shift & 0xFF) == 0) continue;
    std::array<std::size_t, 256> places{};
    for (const Entry& entry : entries) ++places[key(entry) >> shift & 0xFF];
    std::exclusive_scan(places.begin(), places.end(), places.begin(), std::size_t{0});
    for (const Entry& entry : entries) moved[places[key(entry) >> shift & 0xFF]++] = entry;
    entries.swap(moved);
  }
}

/// Values with the index of their operation, sorted.
template <class Wanted>
std::vector<std::pair<std::uint64_t, std::size_t>> by_value(const history& calls, Wanted wanted) {
  std::vector<std::pair<std::uint64_t, std::size_t>> found;
  for (std::size_t i = 0; i < calls.operations.size(); ++i) {
    if (wanted(calls.operations[i])) found.emplace_back(calls.operations[i].value, i);
  }
  radix_sort(found, [](const auto& entry) { return entry.first; });
  return found;
}

/// Where values repeat, each must at least be pushed as often as it is popped.
verdict judge_repeats(const auto& pushes, const auto& pops) {
  const auto value_of = [](const auto& entry) { return entry.first; };
  for (auto pop = pops.begin(); pop != pops.end();) {
    const auto same_pops = std::ranges::equal_range(pops, pop->first, {}, value_of);
    const auto same_pushes = std::ranges::equal_range(pushes, pop->first, {}, value_of);
    if (same_pops.size() > same_pushes.size()) {
      std::vector<std::size_t> culprits;
      for (const auto& entry : same_pushes) culprits.push_back(entry.second);
      for (const auto& entry : same_pops) culprits.push_back(entry.second);
      return violation("a value is popped more often than it is pushed", std::move(culprits));
    }
    pop = same_pops.end();
  }
  return {finding::inconclusive, "a value is pushed more than once", {}};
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
    return judge_repeats(pushes, pops);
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
