// The exhaustive check: a depth-first search over orders (Wing and Gong, 1993) that remembers the states
// it has been in (Lowe, 2017). It shares nothing with the fast check, which is tested against it.
#include <algorithm>
#include <bitset>
#include <string>
#include <unordered_set>

#include "stress/check/check.h"

namespace warpring::stress {
namespace {

using op_set = std::uint64_t;

constexpr op_set only(std::size_t index) { return op_set{1} << index; }

/// The sequential specification.
struct model {
  std::string items;  ///< Oldest first. A value is named by the index of the first operation that has it.
  bool closed = false;

  /// Performs `op`, if it can have its result in this state.
  bool apply(const operation& op, char value, std::uint64_t capacity) {
    const bool took_effect = op.result == outcome::ok || op.result == outcome::pending;
    switch (op.kind) {
      case call::close: closed = true; return true;
      case call::push:
        if (closed) return op.result == outcome::closed;
        if (items.size() == capacity) return op.found_full();
        items.push_back(value);
        return took_effect;
      case call::pop:
        if (items.empty()) return closed ? op.result == outcome::closed : op.found_empty();
        if (op.result == outcome::ok && items.front() != value) return false;
        items.erase(0, 1);
        return took_effect;
    }
    return false;
  }
};

class search {
 public:
  search(const history& calls, std::size_t states)
      : ops_{calls.operations}, capacity_{calls.capacity.value_or(~std::uint64_t{0})}, budget_{states} {
    for (std::size_t i = 0; i < ops_.size(); ++i) {
      op_set before = ops_[i].follows && i > 0 ? only(i - 1) : 0;
      for (std::size_t j = 0; j < ops_.size(); ++j) before |= ops_[j].end < ops_[i].start ? only(j) : 0;
      before_.push_back(before);
      values_.push_back(static_cast<char>(std::ranges::find(ops_, ops_[i].value, &operation::value) - ops_.begin()));
      if (ops_[i].result != outcome::pending) required_ |= only(i);
      if (ops_[i].result != outcome::ok && ops_[i].result != outcome::pending) refusals_ |= only(i);
    }
  }

  verdict run() {
    if (extend(0, {})) return {};
    if (seen_.size() > budget_) {
      return {finding::inconclusive, "the search gave up after " + std::to_string(budget_) + " states", {}};
    }
    verdict result{finding::violation, "no order fits a queue; the longest that does stops before these calls", {}};
    for (std::size_t i = 0; i < ops_.size(); ++i) {
      if (ready(i, longest_) && (required_ & only(i)) != 0) result.culprits.push_back(i);
    }
    return result;
  }

 private:
  [[nodiscard]] bool ready(std::size_t i, op_set done) const {
    return (done & only(i)) == 0 && (before_[i] & ~done) == 0;
  }

  /// Whether the order that has led to `state` can be completed. A pending call may be left out.
  bool extend(op_set done, const model& state) {  // NOLINT(misc-no-recursion): at most `longest_search` deep
    if ((required_ & ~done) == 0) return true;
    if (seen_.size() > budget_) return false;
    if (!seen_.insert(std::string{reinterpret_cast<const char*>(&done), sizeof done} + state.items).second)
      return false;
    if (std::bitset<longest_search>{done}.count() > std::bitset<longest_search>{longest_}.count()) longest_ = done;

    // A refusal changes nothing, so if one fits here, nothing is lost by placing it here.
    for (const op_set candidates : {refusals_, ~refusals_}) {
      for (std::size_t i = 0; i < ops_.size(); ++i) {
        if ((candidates & only(i)) == 0 || !ready(i, done)) continue;
        model next = state;
        if (!next.apply(ops_[i], values_[i], capacity_)) continue;
        if (extend(done | only(i), next)) return true;
        if (candidates == refusals_) return false;
      }
    }
    return false;
  }

  std::vector<operation> ops_;
  std::uint64_t capacity_;
  std::size_t budget_;
  std::vector<op_set> before_;
  std::string values_;
  op_set required_ = 0;
  op_set refusals_ = 0;
  op_set longest_ = 0;
  std::unordered_set<std::string> seen_;
};

}  // namespace

verdict check_by_search(const history& calls, std::size_t states) {
  if (calls.operations.size() > longest_search) {
    return {finding::inconclusive, "the search takes at most " + std::to_string(longest_search) + " operations", {}};
  }
  if (!calls.capacity && std::ranges::any_of(calls.operations, &operation::found_full)) {
    return {finding::inconclusive, "full cannot be judged without the capacity", {}};
  }
  return search{calls, states}.run();
}

}  // namespace warpring::stress
