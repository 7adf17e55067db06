#include "stress/check/witness/puzzle.h"

#include <algorithm>

namespace warpring::stress::witness {
namespace {

/// Each end that is the first after some start.
std::vector<stamp> busiest_instants(std::span<const operation> ops) {
  std::vector<stamp> starts(ops.size());
  std::vector<stamp> ends(ops.size());
  std::ranges::transform(ops, starts.begin(), &operation::start);
  std::ranges::transform(ops, ends.begin(), &operation::end);
  std::ranges::sort(starts);
  std::ranges::sort(ends);

  std::vector<stamp> instants;
  auto next = starts.begin();
  for (const stamp end : ends) {
    if (next != starts.end() && *next <= end) instants.push_back(end);
    while (next != starts.end() && *next <= end) ++next;
  }
  return instants;
}

class puzzle_maker {
 public:
  puzzle_maker(const history& calls, std::span<const life> lives) : ops_{calls.operations} {
    made_.capacity =
        static_cast<std::int64_t>(std::min<std::uint64_t>(calls.capacity.value_or(~0ULL), lives.size() + 1));
    made_.instants = busiest_instants(ops_);
    made_.end = static_cast<moment>(made_.instants.size()) * puzzle::per_instant;
    for (const operation& op : ops_) {
      const auto first = std::ranges::lower_bound(made_.instants, op.start) - made_.instants.begin();
      const auto beyond = std::ranges::upper_bound(made_.instants, op.end) - made_.instants.begin();
      windows_.push_back(
          {static_cast<moment>(first) * puzzle::per_instant, static_cast<moment>(beyond) * puzzle::per_instant - 1});
    }
  }

  puzzle make(std::span<const life> lives, const places_held& held) {
    const std::vector<timed_call> closing = settle_closing();
    settle_fulls(held);
    made_.settled.insert(made_.settled.end(), closing.begin(), closing.end());
    std::ranges::stable_sort(made_.settled, {}, &timed_call::at);
    for (std::size_t i = ops_.size(); i-- > 1;) {
      if (ops_[i].follows) end_by(i - 1, windows_[i].last);
    }
    add_refusals(add_values(lives));
    return std::move(made_);
  }

 private:
  /// A window that this leaves empty has no witness, which the replay will show.
  void end_by(std::size_t call, moment last) {
    windows_[call].last = std::clamp(last, windows_[call].first, windows_[call].last);
  }

  /// The later the queue closes, and the later it is found drained, the more is left open to the other calls.
  std::vector<timed_call> settle_closing() {
    moment closes = made_.end;
    moment drains = made_.end;
    for (std::size_t i = 0; i < ops_.size(); ++i) {
      const bool shows_closed = ops_[i].result == outcome::closed || ops_[i].is(call::close, outcome::ok);
      if (shows_closed) closes = std::min(closes, windows_[i].last);
      if (ops_[i].is(call::pop, outcome::closed)) drains = std::min(drains, windows_[i].last);
    }

    std::vector<timed_call> closing;
    for (std::size_t i = 0; i < ops_.size() && closes != made_.end; ++i) {
      if (ops_[i].kind == call::close) closing.push_back({std::max(closes, windows_[i].first), i});
    }
    for (std::size_t i = 0; i < ops_.size(); ++i) {
      if (ops_[i].result == outcome::closed) {
        closing.push_back({windows_[i].last, i});
      } else if (ops_[i].kind != call::close) {
        end_by(i, ops_[i].kind == call::pop && ops_[i].may_take_effect() ? drains : closes);
      }
    }
    return closing;
  }

  /// Each at the last moment that will do, since it may follow pushes of its own.
  void settle_fulls(const places_held& held) {
    std::vector<moment> crowded;
    for (moment at = puzzle::per_instant - 1; at < made_.end; at += puzzle::per_instant) {
      if (held.leave_no_room(made_.stamp_of(at))) crowded.push_back(at);
    }
    for (std::size_t i = 0; i < ops_.size(); ++i) {
      if (!ops_[i].found_full()) continue;
      const auto beyond = std::ranges::upper_bound(crowded, windows_[i].last);
      if (beyond == crowded.begin() || beyond[-1] < windows_[i].first) continue;
      end_by(i, beyond[-1]);
      made_.settled.push_back({beyond[-1], i});
    }
  }

  /// Returns the value that each call moves.
  std::vector<value_number> add_values(std::span<const life> lives) {
    std::vector<value_number> value_of(ops_.size(), no_value);
    for (const life& value : lives) {
      const bool leaves = value.pop != no_operation;
      value_of[value.push] = static_cast<value_number>(made_.values.size());
      if (leaves) value_of[value.pop] = value_of[value.push];
      made_.values.push_back({{windows_[value.push], leaves ? windows_[value.pop] : window{made_.end, made_.end}},
                              {value.push, value.pop}});
    }
    for (std::size_t i = 0; i < ops_.size(); ++i) {
      const value_number earlier = value_before(i, value_of);
      if (earlier != no_value) made_.values[earlier].follower.at(side_of(i)) = value_of[i];
    }
    return value_of;
  }

  void add_refusals(const std::vector<value_number>& value_of) {
    std::vector<bool> is_settled(ops_.size());
    for (const timed_call& each : made_.settled) is_settled[each.call] = true;
    for (std::size_t i = 0; i < ops_.size(); ++i) {
      if (is_settled[i] || !(ops_[i].found_full() || ops_[i].found_empty())) continue;
      made_.refusals.at(side_of(i)).push_back({windows_[i], i, value_before(i, value_of)});
    }
    for (std::vector<refusal>& side : made_.refusals) {
      std::ranges::stable_sort(side, {}, [](const refusal& each) { return each.when.last; });
    }
  }

  [[nodiscard]] std::size_t side_of(std::size_t call) const { return ops_[call].kind == call::push ? pushes : pops; }

  [[nodiscard]] value_number value_before(std::size_t call, const std::vector<value_number>& value_of) const {
    return call > 0 && ops_[call].follows && ops_[call - 1].kind == ops_[call].kind ? value_of[call - 1] : no_value;
  }

  std::span<const operation> ops_;
  std::vector<window> windows_;
  puzzle made_{};
};

}  // namespace

puzzle make_puzzle(const history& calls, std::span<const life> lives, const places_held& held) {
  return puzzle_maker{calls, lives}.make(lives, held);
}

}  // namespace warpring::stress::witness
