// The exhaustive check. It shares nothing with the fast check, which is tested against it.
#include <algorithm>
#include <limits>
#include <string>

#include "stress/check/order_search.h"

namespace warpring::stress {
namespace {

/// The sequential specification.
class container {
 public:
  explicit container(const history& calls) : calls_{&calls} {}

  bool apply(std::size_t i, op_set done) {
    const operation& op = calls_->operations[i];
    const bool took_effect = op.result == outcome::ok || op.result == outcome::pending;
    if (calls_->full_counts_calls) now_ = std::max(now_, op.start);
    if (op.kind == call::close) {
      closed_ = true;
    } else if (op.kind == call::push) {
      if (closed_) return op.result == outcome::closed && in_time(done);
      if (op.found_full()) return wait_until_full(i, done) && in_time(done);
      if (!took_effect || items_.size() == calls_->capacity) return false;
      items_.push_back(name_of(op.value));
    } else if (items_.empty()) {
      if (closed_ ? op.result != outcome::closed : !op.found_empty()) return false;
    } else if (!took_effect || !remove(op)) {
      return false;
    }
    return in_time(done);
  }

  [[nodiscard]] std::string key() const {
    return calls_->full_counts_calls ? items_ + ' ' + std::to_string(now_) : items_;
  }

 private:
  /// A value is named by the index of the first operation that has it.
  [[nodiscard]] char name_of(std::uint64_t value) const {
    return static_cast<char>(std::ranges::find(calls_->operations, value, &operation::value) -
                             calls_->operations.begin());
  }

  bool remove(const operation& pop) {
    const std::size_t at = calls_->order == discipline::stack ? items_.size() - 1 : 0;
    if (pop.result == outcome::ok && items_[at] != name_of(pop.value)) return false;
    items_.erase(at, 1);
    return true;
  }

  /// Where calls in progress count, it matters when each call takes effect, and the earliest time is the best.
  bool wait_until_full(std::size_t refused, op_set done) {
    if (!calls_->full_counts_calls) return items_.size() == calls_->capacity;
    stamp earliest = held_at(now_, refused, done) >= calls_->capacity ? now_ : never;
    for (const operation& op : calls_->operations) {
      if (op.start > now_ && op.start < earliest && held_at(op.start, refused, done) >= calls_->capacity)
        earliest = op.start;
    }
    now_ = earliest;
    return earliest != never;
  }

  [[nodiscard]] std::size_t held_at(stamp time, std::size_t refused, op_set done) const {
    std::size_t places = items_.size();
    for (std::size_t i = 0; i < calls_->operations.size(); ++i) {
      const operation& op = calls_->operations[i];
      const bool took_effect = (done & only(i)) != 0 && (op.result == outcome::ok || op.result == outcome::pending);
      const bool holds = op.kind == call::push ? !took_effect : op.kind == call::pop && took_effect;
      if (holds && i != refused && op.start <= time && time <= op.end) ++places;
    }
    return places;
  }

  [[nodiscard]] bool in_time(op_set done) const {
    for (std::size_t i = 0; calls_->full_counts_calls && i < calls_->operations.size(); ++i) {
      if ((done & only(i)) == 0 && calls_->operations[i].end < now_) return false;
    }
    return true;
  }

  const history* calls_;
  std::string items_;  ///< Oldest first.
  bool closed_ = false;
  stamp now_ = std::numeric_limits<stamp>::min();
};

}  // namespace

verdict check_by_search(const history& calls, std::size_t states) {
  if (calls.operations.size() > longest_search) {
    return {finding::inconclusive, "the search takes at most " + std::to_string(longest_search) + " operations", {}};
  }
  if (!calls.capacity && std::ranges::any_of(calls.operations, &operation::found_full)) {
    return {finding::inconclusive, "full cannot be judged without the capacity", {}};
  }
  if (calls.order == discipline::bag) return {finding::inconclusive, "the search knows queues and stacks", {}};
  op_set refusals = 0;
  for (std::size_t i = 0; i < calls.operations.size() && !calls.full_counts_calls; ++i) {
    const outcome result = calls.operations[i].result;
    if (result != outcome::ok && result != outcome::pending) refusals |= only(i);
  }
  return order_search<container>{calls.operations, refusals, states}.run(container{calls});
}

}  // namespace warpring::stress
