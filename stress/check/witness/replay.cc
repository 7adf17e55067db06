#include "stress/check/witness/replay.h"

#include <algorithm>
#include <deque>

namespace warpring::stress::witness {
namespace {

class sequential_queue {
 public:
  sequential_queue(const history& calls, const places_held& held) : capacity_{calls.capacity}, held_{&held} {}

  /// Returns whether the call can have its result.
  bool apply(const operation& op, stamp at) {
    if (op.kind == call::push) return push(op, at);
    if (op.kind == call::pop) return pop(op);
    closed_ = true;
    return op.kind == call::close;
  }

 private:
  bool push(const operation& op, stamp at) {
    if (closed_) return op.result == outcome::closed;
    const bool is_full = items_.size() == capacity_;
    if (op.found_full()) return is_full || held_->leave_no_room(at);
    items_.push_back(op.value);
    return op.may_take_effect() && !is_full;
  }

  bool pop(const operation& op) {
    if (items_.empty()) return closed_ ? op.result == outcome::closed : op.found_empty();
    const bool fits = op.result == outcome::pending || (op.result == outcome::ok && op.value == items_.front());
    items_.pop_front();
    return fits;
  }

  std::optional<std::uint64_t> capacity_;
  const places_held* held_;
  std::deque<std::uint64_t> items_;
  bool closed_ = false;
};

}  // namespace

places_held::places_held(const history& calls, std::span<const life> lives) : capacity_{calls.capacity.value_or(0)} {
  if (!calls.full_counts_calls || !calls.capacity) return;
  std::vector<stamp> held_until(calls.operations.size());
  std::ranges::transform(calls.operations, held_until.begin(), &operation::end);
  for (const life& value : lives) held_until[value.push] = value.pop_end;
  for (std::size_t i = 0; i < held_until.size(); ++i) {
    if (calls.operations[i].kind != call::push) continue;
    starts_.push_back(calls.operations[i].start);
    ends_.push_back(held_until[i]);
  }
  std::ranges::sort(starts_);
  std::ranges::sort(ends_);
}

bool places_held::leave_no_room(stamp at) const {
  const auto begun = std::ranges::upper_bound(starts_, at) - starts_.begin();
  const auto over = std::ranges::lower_bound(ends_, at) - ends_.begin();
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
