// The order of a stack, after Lee and Mathur's fastlin (2024).
//
// A value is surely in the stack strictly between its push's end and its pop's start. It can be at the bottom if its
// push and its pop each hold an instant at which no other value is surely in. The history is linearizable exactly if it
// is so without that value. So values are taken off the bottom, until none is left or none can be.
#include <algorithm>
#include <bit>
#include <numeric>

#include "stress/check/conditions.h"

namespace warpring::stress {
namespace {

/// Numbers, to ranges of which amounts are added, and of which those up to a limit are taken out.
class min_tree {
 public:
  explicit min_tree(const std::vector<int>& numbers) : leaves_{std::bit_ceil(numbers.size() + 1)}, excess_(leaves_) {
    excess_.resize(2 * leaves_, taken);
    std::ranges::copy(numbers, excess_.begin() + static_cast<std::ptrdiff_t>(leaves_));
    for (std::size_t node = leaves_; node-- > 1;) lift(node);
  }

  /// To those before `end`.
  void add(std::size_t end, int amount) {
    for (std::size_t node = leaves_ + end; node > 1; lift(node /= 2)) {
      if (node % 2 == 1) excess_[node - 1] += amount;
    }
  }

  /// Takes out each number before `end` that is at most `limit`, and calls `visit(index)`.
  template <class Visit>
  void take(std::size_t end, int limit, Visit visit) {
    descend(1, 0, leaves_, end, limit, visit);
  }

 private:
  static constexpr int taken = 1 << 29;

  /// A node holds how far its least number lies above its parent's.
  void lift(std::size_t node) {
    const int least = std::min(excess_[2 * node], excess_[2 * node + 1]);
    excess_[2 * node] -= least;
    excess_[2 * node + 1] -= least;
    excess_[node] += least;
  }

  template <class Visit>
  // NOLINTNEXTLINE(misc-no-recursion): as deep as the tree
  void descend(std::size_t node, std::size_t first, std::size_t width, std::size_t end, int limit, Visit& visit) {
    if (first >= end || excess_[node] > limit) return;
    if (width == 1) {
      excess_[node] += taken;
      return visit(first);
    }
    limit -= excess_[node];
    descend(2 * node, first, width / 2, end, limit, visit);
    descend(2 * node + 1, first + width / 2, width / 2, end, limit, visit);
    lift(node);
  }

  std::size_t leaves_;
  std::vector<int> excess_;
};

/// The values that cannot be taken off the bottom. Only the ends of stays need be tried as instants.
std::vector<const life*> stuck_values(std::span<const life> lives) {
  std::vector<const life*> staying;
  std::vector<stamp> instants;
  for (const life& value : lives) {
    if (value.push_end >= value.pop_start) continue;
    staying.push_back(&value);
    instants.insert(instants.end(), {value.push_end, value.pop_start});
  }
  std::ranges::sort(instants);
  instants.erase(std::ranges::unique(instants).begin(), instants.end());
  const auto from = [&](stamp at) {
    return static_cast<std::size_t>(std::ranges::lower_bound(instants, at) - instants.begin());
  };
  const auto after = [&](stamp at) {
    return static_cast<std::size_t>(std::ranges::upper_bound(instants, at) - instants.begin());
  };

  struct span_of_call {
    std::size_t first;
    std::size_t end;
    std::size_t value;
  };
  std::vector<span_of_call> spans;
  std::vector<std::pair<std::size_t, std::size_t>> stays;
  std::vector<int> depths(instants.size() + 1);
  for (std::size_t i = 0; i < staying.size(); ++i) {
    stays.emplace_back(after(staying[i]->push_end), from(staying[i]->pop_start));
    spans.push_back({from(staying[i]->push_start), stays[i].first, i});
    spans.push_back({stays[i].second, after(staying[i]->pop_end), i});
    ++depths[stays[i].first];
    --depths[stays[i].second];
  }
  std::partial_sum(depths.begin(), depths.end(), depths.begin());
  std::ranges::sort(spans, {}, &span_of_call::first);
  std::vector<int> negated_ends(spans.size());
  std::ranges::transform(spans, negated_ends.begin(),
                         [](const span_of_call& each) { return -static_cast<int>(each.end); });

  min_tree depth{depths};
  min_tree waiting{negated_ends};
  std::vector<std::uint8_t> freed_calls(staying.size());
  std::vector<std::size_t> bottoms;
  const auto free_instant = [&](std::size_t instant) {
    const auto begun = std::ranges::upper_bound(spans, instant, {}, &span_of_call::first) - spans.begin();
    waiting.take(static_cast<std::size_t>(begun), -static_cast<int>(instant) - 1, [&](std::size_t at) {
      if (++freed_calls[spans[at].value] == 2) bottoms.push_back(spans[at].value);
    });
  };
  for (depth.take(instants.size(), 0, free_instant); !bottoms.empty(); depth.take(instants.size(), 0, free_instant)) {
    const auto [first, end] = stays[bottoms.back()];
    bottoms.pop_back();
    depth.add(first, 1);
    depth.add(end, -1);
  }

  std::vector<const life*> stuck;
  for (std::size_t i = 0; i < staying.size(); ++i) {
    if (freed_calls[i] != 2) stuck.push_back(staying[i]);
  }
  return stuck;
}

/// Which value each pending pop took is searched for. A pop that may have taken a value can only help it, so the
/// earliest free one stands in for all of them in a test that is necessary, and none in a test that is sufficient.
class pending_pop_search {
 public:
  pending_pop_search(const history& calls, std::span<const life> lives)
      : calls_{&calls}, lives_{lives.begin(), lives.end()} {
    for (const operation& op : calls.operations) {
      if (op.may_drop()) pops_.push_back(op.start);
    }
    std::ranges::sort(pops_);
    for (std::size_t i = lives_.size(); i-- > 0;) {
      if (lives_[i].pop_end == never) left_.push_back(i);
    }
  }

  finding run() {
    const bool found = settle();
    return found ? finding::linearizable : work_ > budget ? finding::inconclusive : finding::violation;
  }

 private:
  static constexpr std::size_t budget = 20'000'000;

  /// With the values that are left popped from `start` on, but for one that is never popped.
  bool fits(stamp start, std::size_t staying = no_operation) {
    work_ += lives_.size() + 50;
    for (const std::size_t value : left_) lives_[value].pop_start = value == staying ? never : start;
    return !check_empties(*calls_, lives_) && stuck_values(lives_).empty();
  }

  bool settle() {  // NOLINT(misc-no-recursion): one level for each pending pop, within the budget
    if (work_ > budget) return false;
    if (fits(never)) return true;
    if (pops_.empty() || left_.empty() || !fits(pops_.front())) return false;

    // A value that must go tries each pop, the latest first. Otherwise the earliest pop tries each value.
    for (std::size_t at = 0; at < left_.size() && work_ <= budget; ++at) {
      if (fits(pops_.front(), left_[at])) continue;
      for (std::size_t pop = pops_.size(); pop-- > 0;) {
        if (try_pair(at, pop)) return true;
      }
      return false;
    }
    for (std::size_t at = 0; at < left_.size(); ++at) {
      if (try_pair(at, 0)) return true;
    }
    return false;
  }

  bool try_pair(std::size_t at, std::size_t pop) {  // NOLINT(misc-no-recursion)
    if (work_ > budget) return false;
    const std::size_t value = left_[at];
    const stamp start = lives_[value].pop_start = pops_[pop];
    left_.erase(left_.begin() + static_cast<std::ptrdiff_t>(at));
    pops_.erase(pops_.begin() + static_cast<std::ptrdiff_t>(pop));
    const bool found = settle();
    left_.insert(left_.begin() + static_cast<std::ptrdiff_t>(at), value);
    pops_.insert(pops_.begin() + static_cast<std::ptrdiff_t>(pop), start);
    return found;
  }

  const history* calls_;
  std::vector<life> lives_;
  std::vector<stamp> pops_;
  std::vector<std::size_t> left_;  ///< Values that no pop has, the newest first.
  std::size_t work_ = 0;
};

}  // namespace

failure check_lifo(const history& calls, std::span<const life> lives) {
  const finding found = pending_pop_search{calls, lives}.run();
  if (found == finding::linearizable) return std::nullopt;
  if (found == finding::inconclusive)
    return verdict{found, "the search for what the pending pops took ran out of its budget", {}};
  verdict result = violation("in every order of these calls, some pop does not find its result on top", {});
  result.culprits.resize(calls.operations.size());
  std::iota(result.culprits.begin(), result.culprits.end(), 0);
  return result;
}

}  // namespace warpring::stress
