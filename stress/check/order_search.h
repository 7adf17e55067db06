// A depth-first search for an order of calls that a sequential model allows (Wing and Gong, 1993), which
// remembers the states it has been in (Lowe, 2017).
#pragma once

#include <bit>
#include <span>
#include <string>
#include <unordered_set>
#include <vector>

#include "stress/check/check.h"

namespace warpring::stress {

using op_set = std::uint64_t;

constexpr op_set only(std::size_t index) { return op_set{1} << index; }

/// Of an `operation` this reads only the stamps and `follows`. `Model` is a copyable state with:
///
///   apply(i, done)   performs call i after the calls in `done`, if it can have its result
///   key()            a string that tells it from other states with the same calls done
template <class Model>
class order_search {
 public:
  /// The `observers` change no state. If one fits somewhere, nothing is lost by placing it there.
  order_search(std::span<const operation> ops, op_set observers, std::size_t states)
      : observers_{observers}, budget_{states} {
    for (std::size_t i = 0; i < ops.size(); ++i) {
      op_set before = ops[i].follows && i > 0 ? only(i - 1) : 0;
      for (std::size_t j = 0; j < ops.size(); ++j) before |= ops[j].end < ops[i].start ? only(j) : 0;
      before_.push_back(before);
      if (ops[i].end != never) required_ |= only(i);
    }
  }

  verdict run(const Model& initial) {
    if (extend(0, initial)) return {};
    if (seen_.size() > budget_) {
      return {finding::inconclusive, "the search gave up after " + std::to_string(budget_) + " states", {}};
    }
    verdict result{finding::violation, "no order fits; the longest that does stops before these calls", {}};
    for (std::size_t i = 0; i < before_.size(); ++i) {
      if (ready(i, longest_) && (required_ & only(i)) != 0) result.culprits.push_back(i);
    }
    return result;
  }

 private:
  [[nodiscard]] bool ready(std::size_t i, op_set done) const {
    return (done & only(i)) == 0 && (before_[i] & ~done) == 0;
  }

  /// Whether the order that has led to `state` can be completed. A pending call may be left out.
  bool extend(op_set done, const Model& state) {  // NOLINT(misc-no-recursion): at most `longest_search` deep
    if ((required_ & ~done) == 0) return true;
    if (seen_.size() > budget_) return false;
    if (!seen_.insert(std::string{reinterpret_cast<const char*>(&done), sizeof done} + state.key()).second)
      return false;
    if (std::popcount(done) > std::popcount(longest_)) longest_ = done;

    for (const bool observing : {true, false}) {
      for (std::size_t i = 0; i < before_.size(); ++i) {
        if (((observers_ & only(i)) != 0) != observing || !ready(i, done)) continue;
        Model next = state;
        if (!next.apply(i, done)) continue;
        if (extend(done | only(i), next)) return true;
        if (observing) return false;
      }
    }
    return false;
  }

  op_set observers_;
  std::size_t budget_;
  std::vector<op_set> before_;
  op_set required_ = 0;
  op_set longest_ = 0;
  std::unordered_set<std::string> seen_;
};

}  // namespace warpring::stress
