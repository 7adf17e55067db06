#include "stress/check/witness/replay.h"

#include <algorithm>
#include <deque>

#include "stress/check/sorting.h"

namespace warpring::stress::witness {
namespace {

class sequential_queue {
 public:
  sequential_queue(const history& calls, const places_held& held) : capacity_{calls.capacity}, held_{&held} {}

  /// Returns whether the call can have its result.
  bool apply(const operation& op, stamp at) {
    if (op.kind == call::push) return push(op, at);
    if (op.kind == call::pop || op.kind == call::peek) return pop_or_peek(op);
    if (op.kind == call::inspect) return inspect(op.inspected());
    flags_ |= inspection::closed;
    return true;
  }

 private:
  [[nodiscard]] bool closed() const { return (flags_ & inspection::closed) != 0; }

  bool push(const operation& op, stamp at) {
    if (closed()) return op.result == outcome::closed;
    const bool is_full = items_.size() == capacity_;
    if (op.found_full()) return (is_full && !op.overwrites) || held_->leave_no_room(at, op.overwrites);
    items_.push_back(op.value);
    if (is_full) {
      remove_oldest();
      flags_ |= inspection::overflowed;
    }
    return op.may_take_effect() && (!is_full || op.overwrites);
  }

  bool pop_or_peek(const operation& op) {
    if (items_.empty()) return closed() ? op.result == outcome::closed : op.found_empty();
    const bool fits = op.result == outcome::pending || (op.result == outcome::ok && op.value == items_.front());
    if (op.kind == call::pop) remove_oldest();
    return fits;
  }

  bool inspect(inspection seen) {
    const bool fits = seen.head == removed_ && seen.size == items_.size() && seen.flags == flags_;
    flags_ = seen.flags_after();
    return fits;
  }

  void remove_oldest() {
    items_.pop_front();
    ++removed_;
  }

  std::optional<std::uint64_t> capacity_;
  const places_held* held_;
  std::deque<std::uint64_t> items_;
  std::uint32_t removed_ = 0;
  unsigned flags_ = 0;  ///< As in an `inspection`.
};

}  // namespace

places_held::places_held(const history& calls, std::span<const life> lives) : capacity_{calls.capacity.value_or(0)} {
  if (!calls.full_counts_calls || !calls.capacity || std::ranges::none_of(calls.operations, &operation::found_full))
    return;
  std::vector<stamp> held_until(calls.operations.size());
  std::ranges::transform(calls.operations, held_until.begin(), &operation::end);
  const bool any_overwrites = std::ranges::any_of(calls.operations, &operation::overwrites);
  for (const life& value : lives) {
    if (value.pop_end != never || !any_overwrites) held_until[value.push] = std::max(value.push_end, value.pop_end);
  }
  for (std::size_t i = 0; i < held_until.size(); ++i) {
    if (calls.operations[i].kind != call::push) continue;
    starts_.push_back(calls.operations[i].start);
    ends_.push_back(held_until[i]);
    if (any_overwrites) ends_of_pushes_.push_back(calls.operations[i].end);
  }
  radix_sort(starts_);
  radix_sort(ends_);
  radix_sort(ends_of_pushes_);
}

bool places_held::leave_no_room(stamp at, bool overwrites) const {
  const std::vector<stamp>& ends = overwrites ? ends_of_pushes_ : ends_;
  const auto begun = std::ranges::upper_bound(starts_, at) - starts_.begin();
  const auto over = std::ranges::lower_bound(ends, at) - ends.begin();
  return static_cast<std::uint64_t>(begun - over) > capacity_;  // One of them is the refused push's own.
}

bool replays(const history& calls, const places_held& held, std::span<const effect> order) {
  const std::vector<operation>& ops = calls.operations;
  sequential_queue queue{calls, held};
  std::vector<bool> done(ops.size());
  stamp now = std::numeric_limits<stamp>::min();
  for (const auto [index, at] : order) {
    const operation& op = ops[index];
    const bool in_time = now <= at && op.start <= at && at <= op.end;
    const bool in_turn = !done[index] && (!op.follows || index == 0 || done[index - 1]);
    if (!in_time || !in_turn || !queue.apply(op, at)) return false;
    now = at;
    done[index] = true;
  }
  for (std::size_t i = 0; i < ops.size(); ++i) {
    if (!done[i] && ops[i].result != outcome::pending) return false;
  }
  return true;
}

}  // namespace warpring::stress::witness
