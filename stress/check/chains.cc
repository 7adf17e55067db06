// Necessary conditions for `follows`. A chain is a run of operations that each follow the one before.
// A value may not overtake another, whether a chain or the stamps order their pushes and their pops.
#include "stress/check/conditions.h"

namespace warpring::stress {
namespace {

class chain_walk {
 public:
  chain_walk(const history& calls, std::span<const life> lives)
      : ops_{calls.operations}, life_of_(ops_.size()), chain_of_(ops_.size()), last_from_(ops_.size()) {
    for (std::size_t i = 1; i < ops_.size(); ++i) chain_of_[i] = ops_[i].follows ? chain_of_[i - 1] : i;
    for (const life& value : lives) {
      // Which value a pending pop took was a guess that suited the stamps, and it may not suit a chain.
      if (value.pop != no_operation && value.pop_end == never) continue;
      life_of_[value.push] = &value;
      if (value.pop != no_operation) life_of_[value.pop] = &value;
    }
    for (const operation& op : ops_) pops_pending_ = pops_pending_ || op.may_drop();
  }

  failure run() {
    for (std::size_t i = 0; i < ops_.size(); ++i) {
      if (chain_of_[i] == i) popped_last_ = pushed_last_ = nullptr;
      if (life_of_[i] == nullptr) continue;
      if (failure found = ops_[i].kind == call::push ? at_push(*life_of_[i]) : at_pop(*life_of_[i])) return found;
    }
    return std::nullopt;
  }

 private:
  static verdict overtakes(const life& earlier, const life& later) {
    return violation("a value overtakes one that was pushed before it, given each caller's own order",
                     {earlier.push, later.push, later.pop, earlier.pop});
  }

  failure at_push(const life& value) {
    if (popped_last_ != nullptr && value.pop_end < popped_last_->pop_start) return overtakes(*popped_last_, value);
    if (value.pop == no_operation && pops_pending_) return std::nullopt;
    if (popped_last_ == nullptr || value.pop_start > popped_last_->pop_start) popped_last_ = &value;
    return std::nullopt;
  }

  failure at_pop(const life& value) {
    if (pushed_last_ != nullptr && value.push_end < pushed_last_->push_start) return overtakes(value, *pushed_last_);
    if (pushed_last_ == nullptr || value.push_start > pushed_last_->push_start) pushed_last_ = &value;

    const life*& previous = last_from_[chain_of_[value.push]];
    if (previous != nullptr && chain_of_[previous->pop] == chain_of_[value.pop] && value.push < previous->push) {
      return overtakes(value, *previous);
    }
    previous = &value;
    return std::nullopt;
  }

  std::span<const operation> ops_;
  std::vector<const life*> life_of_;
  std::vector<std::size_t> chain_of_;   ///< The index of the chain's first operation.
  std::vector<const life*> last_from_;  ///< For each chain, the last of its values that a walked pop returned.
  bool pops_pending_ = false;

  const life* popped_last_ = nullptr;  ///< Of this chain's pushes so far, the one whose pop starts last.
  const life* pushed_last_ = nullptr;  ///< Of this chain's pops so far, the one whose push starts last.
};

}  // namespace

failure check_chains(const history& calls, std::span<const life> lives) { return chain_walk{calls, lives}.run(); }

}  // namespace warpring::stress
