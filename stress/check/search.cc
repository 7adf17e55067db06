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
    if (calls_->full_counts_calls) now_ = std::max(now_, op.start);
    bool fits = true;
    switch (op.kind) {
      case call::close: flags_ |= inspection::closed; break;
      case call::push: fits = push(i, done); break;
      case call::pop:
      case call::peek: fits = pop_or_peek(op); break;
      case call::inspect: fits = inspect(op); break;
    }
    return fits && in_time(done);
  }

  [[nodiscard]] std::string key() const {
    return static_cast<char>(flags_) + (calls_->full_counts_calls ? items_ + ' ' + std::to_string(now_) : items_);
  }

 private:
  /// A value is named by the index of the first operation that has it.
  [[nodiscard]] char name_of(std::uint64_t value) const {
    return static_cast<char>(std::ranges::find(calls_->operations, value, &operation::value) -
                             calls_->operations.begin());
  }

  [[nodiscard]] bool closed() const { return (flags_ & inspection::closed) != 0; }

  bool push(std::size_t i, op_set done) {
    const operation& op = calls_->operations[i];
    if (closed()) return op.result == outcome::closed;
    if (op.found_full()) return wait_until_full(i, done);
    if (!op.may_take_effect()) return false;
    if (items_.size() == calls_->capacity) {
      if (!op.overwrites) return false;
      remove(0);
      flags_ |= inspection::overflowed;
    }
    items_.push_back(name_of(op.value));
    return true;
  }

  bool pop_or_peek(const operation& op) {
    if (items_.empty()) return closed() ? op.result == outcome::closed : op.found_empty();
    const std::size_t at = next_to_leave(op);
    if (!op.may_take_effect() || at == std::string::npos ||
        (op.result == outcome::ok && items_[at] != name_of(op.value)))
      return false;
    if (op.kind == call::pop) remove(at);
    return true;
  }

  [[nodiscard]] std::size_t next_to_leave(const operation& pop) const {
    if (calls_->order == discipline::bag) return items_.find(name_of(pop.value));
    return calls_->order == discipline::stack ? items_.size() - 1 : 0;
  }

  void remove(std::size_t at) {
    items_.erase(at, 1);
    ++removed_;
  }

  bool inspect(const operation& op) {
    const inspection seen = op.inspected();
    const bool fits = seen.head == removed_ && seen.size == items_.size() && seen.flags == flags_;
    flags_ = (flags_ | seen.set) & ~unsigned{seen.clear};
    return fits || op.result == outcome::pending;
  }

  /// Where calls in progress count, it matters when each call takes effect, and the earliest time is the best.
  bool wait_until_full(std::size_t refused, op_set done) {
    if (!calls_->full_counts_calls) return items_.size() == calls_->capacity && !calls_->operations[refused].overwrites;
    stamp earliest = held_at(now_, refused, done) >= calls_->capacity ? now_ : never;
    for (const operation& op : calls_->operations) {
      if (op.start > now_ && op.start < earliest && held_at(op.start, refused, done) >= calls_->capacity)
        earliest = op.start;
    }
    now_ = earliest;
    return earliest != never;
  }

  /// An overwrite makes its own room, and only other pushes in progress can keep it out.
  [[nodiscard]] std::size_t held_at(stamp time, std::size_t refused, op_set done) const {
    const bool overwrites = calls_->operations[refused].overwrites;
    std::size_t places = overwrites ? 0 : items_.size();
    for (std::size_t i = 0; i < calls_->operations.size(); ++i) {
      const operation& op = calls_->operations[i];
      if (i == refused || time < op.start || op.end < time) continue;
      const bool took_effect = (done & only(i)) != 0 && op.may_take_effect();
      if (op.kind == call::push) {
        if (overwrites || !took_effect || items_.find(name_of(op.value)) == std::string::npos) ++places;
      } else if (op.kind == call::pop && took_effect && !overwrites) {
        ++places;
      }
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
  std::uint32_t removed_ = 0;
  unsigned flags_ = 0;  ///< As in an `inspection`.
  stamp now_ = std::numeric_limits<stamp>::min();
};

}  // namespace

verdict check_by_search(const history& calls, std::size_t states) {
  if (calls.operations.size() > longest_search) {
    return {finding::inconclusive, "the search takes at most " + std::to_string(longest_search) + " operations", {}};
  }
  const auto needs_capacity = [](const operation& op) { return op.found_full() || op.overwrites; };
  if (!calls.capacity && std::ranges::any_of(calls.operations, needs_capacity)) {
    return {finding::inconclusive, "full and overwrite cannot be judged without the capacity", {}};
  }
  if (calls.loose_refusals || (calls.order == discipline::bag && count_pending(calls) != 0)) {
    return {finding::inconclusive, "the search knows no loose refusals, and no bag with calls in progress", {}};
  }
  op_set observers = 0;
  for (std::size_t i = 0; i < calls.operations.size() && !calls.full_counts_calls; ++i) {
    const operation& op = calls.operations[i];
    if (!op.may_take_effect() || op.is(call::peek, outcome::ok)) observers |= only(i);
  }
  return order_search<container>{calls.operations, observers, states}.run(container{calls});
}

}  // namespace warpring::stress
