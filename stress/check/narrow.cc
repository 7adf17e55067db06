// Cuts a violation down to a few calls that show it by themselves.
//
// Unless it has a `full`, a linearizable history stays so without all the calls on one value; and any does without a
// refusal. So a part that is still a violation proves the whole to be one. Pending pops always stay, since any of them
// might excuse it.
#include <algorithm>
#include <map>

#include "stress/check/conditions.h"

namespace warpring::stress {

bool narrow(const history& calls, verdict& found, const std::function<finding(const history&)>& decide) {
  const std::vector<operation>& ops = calls.operations;
  const auto entangled = [](const operation& op) { return op.follows || op.overwrites || op.kind == call::inspect; };
  if (calls.full_counts_calls || std::ranges::any_of(ops, entangled)) return false;
  const bool keeps_values = std::ranges::any_of(ops, &operation::found_full);

  std::vector<std::size_t> fixed;
  std::vector<std::vector<std::size_t>> parts;
  std::map<std::uint64_t, std::size_t> part_of;
  for (std::size_t i = 0; i < ops.size(); ++i) {
    const bool unknown = ops[i].kind == call::close || (ops[i].kind != call::push && ops[i].result == outcome::pending);
    if (unknown || (keeps_values && ops[i].may_take_effect())) {
      fixed.push_back(i);
      continue;
    }
    const std::size_t part =
        ops[i].may_take_effect() ? part_of.emplace(ops[i].value, parts.size()).first->second : parts.size();
    if (part == parts.size()) parts.emplace_back();
    parts[part].push_back(i);
  }

  history rest = calls;
  const auto all_but = [&](std::size_t first, std::size_t end) {
    std::vector<std::size_t> kept = fixed;
    for (std::size_t part = 0; part < parts.size(); ++part) {
      if (part < first || part >= end) kept.insert(kept.end(), parts[part].begin(), parts[part].end());
    }
    return kept;
  };
  std::size_t budget = 8 * ops.size() + 200'000;
  for (std::size_t length = parts.size(); !parts.empty();) {
    length = (length + 1) / 2;
    for (std::size_t first = 0; first < parts.size() && budget > parts.size();) {
      const std::size_t end = std::min(first + length, parts.size());
      rest.operations.clear();
      for (const std::size_t i : all_but(first, end)) rest.operations.push_back(ops[i]);
      budget -= std::min(budget, rest.operations.size() + 1'000);
      if (decide(rest) != finding::violation) {
        first = end;
      } else {
        parts.erase(parts.begin() + static_cast<std::ptrdiff_t>(first),
                    parts.begin() + static_cast<std::ptrdiff_t>(end));
      }
    }
    if (length <= 1) break;
  }
  found.culprits = all_but(0, 0);
  std::ranges::sort(found.culprits, {}, [&](std::size_t i) { return std::pair{ops[i].start, i}; });
  return true;
}

}  // namespace warpring::stress
