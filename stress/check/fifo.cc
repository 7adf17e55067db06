// Order and emptiness.
#include <algorithm>

#include "stress/check/conditions.h"

namespace warpring::stress {
namespace {

/// An open interval during all of which some value is surely present, and the life that begins it.
struct occupied {
  stamp after;
  stamp before;
  std::size_t first;
};

/// Stays that only touch are kept apart: at that stamp one value may leave before the other arrives.
std::vector<occupied> merge_stays(std::span<const life> lives) {
  std::vector<occupied> spans;
  for (std::size_t i = 0; i < lives.size(); ++i) {
    const life& value = lives[i];
    if (value.push_end >= value.pop_start) continue;
    if (!spans.empty() && value.push_end < spans.back().before) {
      spans.back().before = std::max(spans.back().before, value.pop_start);
    } else {
      spans.push_back({value.push_end, value.pop_start, i});
    }
  }
  return spans;
}

/// The pushes and pops of the fewest values whose stays cover `refused`.
std::vector<std::size_t> cover(std::span<const life> lives, const operation& refused) {
  std::vector<std::size_t> culprits;
  auto next = lives.begin();
  for (stamp reached = refused.start; reached <= refused.end;) {
    auto best = next;
    for (; next != lives.end() && next->push_end < reached; ++next) {
      if (next->pop_start > best->pop_start) best = next;
    }
    culprits.insert(culprits.end(), {best->push, best->pop});
    reached = best->pop_start;
  }
  return culprits;
}

}  // namespace

failure check_overtaking(std::span<const life> lives) {
  // Of the first i + 1 values to have been pushed, the one whose pop starts last.
  std::vector<std::size_t> slowest(lives.size());
  for (std::size_t i = 1; i < lives.size(); ++i) {
    slowest[i] = lives[i].pop_start > lives[slowest[i - 1]].pop_start ? i : slowest[i - 1];
  }
  for (std::size_t i = 0; i < lives.size(); ++i) {
    const life& later = lives[i];
    if (lives[slowest[i]].pop_start <= later.pop_end) continue;
    const auto before = std::ranges::lower_bound(lives, later.push_start, {}, &life::push_end) - lives.begin();
    if (before == 0) continue;
    const life& earlier = lives[slowest[static_cast<std::size_t>(before - 1)]];
    if (later.pop_end < earlier.pop_start) {
      return violation("a value overtakes one that was pushed before it",
                       {earlier.push, later.push, later.pop, earlier.pop});
    }
  }
  return std::nullopt;
}

failure check_empties(const history& calls, std::span<const life> lives) {
  const std::vector<occupied> spans = merge_stays(lives);
  for (std::size_t i = 0; i < calls.operations.size(); ++i) {
    const operation& op = calls.operations[i];
    if (!op.found_empty()) continue;
    const auto next = std::ranges::lower_bound(spans, op.start, {}, &occupied::after);
    if (next == spans.begin() || std::prev(next)->before <= op.end) continue;
    std::vector<std::size_t> culprits = cover(lives.subspan(std::prev(next)->first), op);
    culprits.insert(culprits.begin(), i);
    return violation("a pop finds the queue empty, but some value is in it throughout", std::move(culprits));
  }
  return std::nullopt;
}

}  // namespace warpring::stress
