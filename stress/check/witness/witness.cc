// Proves a long bounded history linearizable by finding its order. Failing to find one proves nothing.
//
// The order of the values is guessed first. What remains is how the pushes, the pops and the refusals interleave. A
// refusal is placed as soon as it fits, so the search branches only between the next push, the next pop and a close.
// Each step is checked against the sequential model and against the stamps, so an order that it completes needs no
// second check.
#include <algorithm>
#include <array>
#include <numeric>
#include <queue>
#include <unordered_set>

#include "stress/check/conditions.h"

namespace warpring::stress {
namespace {

/// The values in an order that neither their pushes nor their pops contradict; where they allow several, by time.
std::vector<const life*> guess_order(const history& calls, std::span<const life> lives) {
  const std::vector<operation>& ops = calls.operations;
  const auto sorted_by = [&](stamp life::* key) {
    std::vector<std::uint32_t> order(lives.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::uint32_t i) { return lives[i].*key; });
    return order;
  };
  struct side {
    stamp life::* start;
    stamp life::* end;
    std::vector<std::uint32_t> starting;
    std::vector<std::uint32_t> ending;
    std::size_t started = 0;
    std::size_t ended = 0;
  };
  std::array sides{side{&life::push_start, &life::push_end, sorted_by(&life::push_start), sorted_by(&life::push_end)},
                   side{&life::pop_start, &life::pop_end, sorted_by(&life::pop_start), sorted_by(&life::pop_end)}};

  // A value waits for each side's earlier calls, and for the values before it in its two chains.
  constexpr std::uint32_t none = ~0U;
  constexpr std::uint8_t placed = 0xFF;
  std::vector<std::uint8_t> waits(lives.size(), 2);
  std::vector<std::uint32_t> value_of(ops.size() + 1, none);
  for (std::uint32_t i = 0; i < lives.size(); ++i) {
    value_of[lives[i].push] = i;
    if (lives[i].pop != no_operation) value_of[lives[i].pop] = i;
  }
  const auto successor = [&](std::size_t op) {
    const bool chained =
        op != no_operation && op + 1 < ops.size() && ops[op + 1].follows && ops[op + 1].kind == ops[op].kind;
    return chained ? value_of[op + 1] : none;
  };
  for (const life& value : lives) {
    for (const std::uint32_t next : {successor(value.push), successor(value.pop)}) {
      if (next != none) ++waits[next];
    }
  }

  using entry = std::pair<double, std::uint32_t>;
  std::priority_queue<entry, std::vector<entry>, std::greater<>> ready;
  const auto release = [&](std::uint32_t i) {
    if (i == none || --waits[i] != 0) return;
    double time = 0;
    for (const stamp at : {lives[i].push_start, lives[i].push_end, lives[i].pop_start, lives[i].pop_end}) {
      time += std::min(static_cast<double>(at), 1e15);
    }
    ready.emplace(time, i);
  };
  std::vector<const life*> order;
  while (order.size() < lives.size()) {
    for (side& each : sides) {
      while (waits[each.ending[each.ended]] == placed) ++each.ended;
      const stamp horizon = lives[each.ending[each.ended]].*each.end;
      while (each.started < lives.size() && lives[each.starting[each.started]].*each.start <= horizon) {
        release(each.starting[each.started++]);
      }
    }
    if (ready.empty()) break;
    const std::uint32_t next = ready.top().second;
    ready.pop();
    waits[next] = placed;
    order.push_back(&lives[next]);
    release(successor(lives[next].push));
    release(successor(lives[next].pop));
  }
  return order;
}

class interleaving {
 public:
  interleaving(const history& calls, const std::vector<const life*>& order)
      : ops_{calls.operations}, capacity_{calls.capacity.value_or(ops_.size() + 1)}, done_(ops_.size()) {
    for (const life* value : order) {
      lanes_[pushes].calls.push_back(value->push);
      if (value->pop != no_operation && lanes_[pops].calls.size() + 1 == lanes_[pushes].calls.size()) {
        lanes_[pops].calls.push_back(value->pop);
      }
    }
    for (std::size_t i = 0; i < ops_.size(); ++i) {
      const operation& op = ops_[i];
      if (op.result != outcome::pending) ++required_;
      if (op.kind == call::close) lanes_[closes].calls.push_back(i);
      if (op.found_full() || op.found_empty()) lanes_[op.found_full() ? fulls : empties].calls.push_back(i);
      if (op.result == outcome::closed) lanes_[op.kind == call::push ? closed_pushes : closed_pops].calls.push_back(i);
    }
    for (std::size_t kind = 0; kind < kinds; ++kind) {
      lane& each = lanes_[kind];
      if (kind > pops) std::ranges::stable_sort(each.calls, {}, [&](std::size_t i) { return ops_[i].start; });
      each.deadlines.assign(each.calls.size() + 1, never);
      for (std::size_t at = each.calls.size(); at-- > 0;)
        each.deadlines[at] = std::min(each.deadlines[at + 1], ops_[each.calls[at]].end);
    }
  }

  bool run() {
    std::vector<step> path;
    std::uint8_t tried = 0;
    for (std::size_t retreats = ops_.size() / 4 + 10'000; required_ != 0;) {
      if (const std::optional<step> next = choose(tried)) {
        move(next->kind, true);
        path.push_back(*next);
        tried = dead_ends_.contains(key()) ? all_tried : 0;
        continue;
      }
      if (path.empty() || retreats-- == 0) return false;
      dead_ends_.insert(key());
      move(path.back().kind, false);
      tried = path.back().tried;
      path.pop_back();
    }
    return true;
  }

 private:
  enum kind_of_call : std::uint8_t { pushes, pops, closes, fulls, empties, closed_pushes, closed_pops, kinds };
  static constexpr std::uint8_t all_tried = 0xFF;

  /// Calls of one kind, which take effect in this order.
  struct lane {
    std::vector<std::size_t> calls;
    std::vector<stamp> deadlines;  ///< The earliest end from each call on.
    std::size_t next = 0;
  };

  struct step {
    kind_of_call kind;
    std::uint8_t tried;  ///< The kinds that have been tried at the state before it, as bits.
  };

  [[nodiscard]] stamp deadline(std::size_t kind) const { return lanes_[kind].deadlines[lanes_[kind].next]; }

  [[nodiscard]] bool allowed(kind_of_call kind, stamp horizon) const {
    if (lanes_[kind].next == lanes_[kind].calls.size()) return false;
    const std::size_t index = lanes_[kind].calls[lanes_[kind].next];
    if (ops_[index].start > horizon || (ops_[index].follows && !done_[index - 1])) return false;
    const std::size_t size = lanes_[pushes].next - lanes_[pops].next;
    const bool open = lanes_[closes].next == 0;
    const std::array<bool, kinds> fits{open && size < capacity_,  size != 0,         true,
                                       open && size == capacity_, open && size == 0, !open,
                                       !open && size == 0};
    return fits[kind];
  }

  /// Works toward the call that ends first.
  [[nodiscard]] std::optional<step> choose(std::uint8_t tried) const {
    stamp horizon = never;
    for (std::size_t kind = 0; kind < kinds; ++kind) horizon = std::min(horizon, deadline(kind));
    for (const kind_of_call refusal : {fulls, empties, closed_pushes, closed_pops}) {
      if (tried == 0 && allowed(refusal, horizon)) return step{refusal, all_tried};
    }
    const bool fills = std::min(deadline(pushes), deadline(fulls)) <= std::min({deadline(pops), deadline(empties)});
    for (const kind_of_call kind : {fills ? pushes : pops, fills ? pops : pushes, closes}) {
      const auto bit = static_cast<std::uint8_t>(1 << kind);
      if ((tried & bit) == 0 && allowed(kind, horizon)) return step{kind, static_cast<std::uint8_t>(tried | bit)};
    }
    return std::nullopt;
  }

  void move(kind_of_call kind, bool forward) {
    lane& moved = lanes_[kind];
    const std::size_t index = moved.calls[forward ? moved.next++ : --moved.next];
    done_[index] = forward;
    if (ops_[index].result != outcome::pending) forward ? --required_ : ++required_;
  }

  /// A collision only loses a witness.
  [[nodiscard]] std::uint64_t key() const {
    std::uint64_t hash = 0;
    for (const lane& each : lanes_) hash = (hash + each.next) * 0x9E3779B97F4A7C15;
    return hash;
  }

  std::span<const operation> ops_;
  std::uint64_t capacity_;
  std::array<lane, kinds> lanes_;
  std::vector<bool> done_;
  std::size_t required_ = 0;
  std::unordered_set<std::uint64_t> dead_ends_;
};

}  // namespace

bool has_witness(const history& calls, std::span<const life> lives) {
  const auto beyond = [](const operation& op) { return op.overwrites || op.kind > call::close; };
  if (calls.order != discipline::queue || calls.loose_refusals || std::ranges::any_of(calls.operations, beyond))
    return false;
  return interleaving{calls, guess_order(calls, lives)}.run();
}

}  // namespace warpring::stress
