#include "stress/blocks/counter_suite.h"

#include <algorithm>
#include <unordered_map>

namespace warpring::stress {
namespace {

using note = counter_suite::call_note;

/// One counter's calls. Each that went through is an edge from the value it saw to the value it left.
class ledger {
 public:
  ledger(std::uint64_t first, std::uint64_t last, std::uint64_t mask) : first_{first}, last_{last}, mask_{mask} {}

  void add(const note& call) {
    sum_ += call.change;
    edges_[call.before].push_back((call.before + call.change) & mask_);
    ++count_;
  }

  [[nodiscard]] bool adds_up() const { return ((first_ + sum_) & mask_) == last_; }
  [[nodiscard]] bool ever_held(std::uint64_t value) const { return value == last_ || edges_.contains(value); }

  /// Hierholzer's algorithm: a serial order is a walk from the first value that uses every edge once.
  [[nodiscard]] bool has_serial_order() const {
    std::unordered_map<std::uint64_t, std::int64_t> surplus{{first_, -1}};
    ++surplus[last_];
    for (const auto& [from, targets] : edges_) {
      surplus[from] += std::ssize(targets);
      for (const std::uint64_t to : targets) --surplus[to];
    }
    if (std::ranges::any_of(surplus, [](const auto& entry) { return entry.second != 0; })) return false;

    auto unused = edges_;
    std::size_t walked = 0;
    for (std::vector path{first_}; !path.empty();) {
      std::vector<std::uint64_t>& onward = unused[path.back()];
      if (onward.empty()) {
        path.pop_back();
        continue;
      }
      path.push_back(onward.back());
      onward.pop_back();
      ++walked;
    }
    return walked == count_;
  }

 private:
  std::uint64_t first_;
  std::uint64_t last_;
  std::uint64_t mask_;
  std::uint64_t sum_ = 0;
  std::size_t count_ = 0;
  std::unordered_map<std::uint64_t, std::vector<std::uint64_t>> edges_;
};

std::uint64_t mask_of(std::size_t counter) { return counter < 6 ? ~std::uint32_t{0} : ~std::uint64_t{0}; }
std::size_t use_of(std::size_t counter) { return counter % 6 / 2; }

std::uint64_t value_of(const counter_suite::counters& all, std::size_t counter) {
  return counter < 6 ? static_cast<std::uint32_t>(all.narrow[counter]) : all.wide[counter - 6];
}

std::string check_lane_order(const bench& setup, const std::vector<note>& notes) {
  for (std::uint32_t round = 0; round < setup.rounds; ++round) {
    const note* previous = nullptr;
    for (std::uint32_t thread = 0; thread < setup.threads(); ++thread) {
      const note& call = notes[thread * setup.rounds + round];
      if (!call.after_previous) previous = nullptr;
      if (call.change == 0 && call.before != 0) return "a lane that took no part got a value";
      if (call.change == 0 || use_of(call.counter) != counter_suite::fetched) continue;
      if (previous != nullptr && call.before != ((previous->before + previous->change) & mask_of(call.counter))) {
        return "a group's values are not in lane order";
      }
      previous = &call;
    }
  }
  return {};
}

std::string check_bounds(const std::vector<note>& notes, const std::vector<ledger>& ledgers, std::uint64_t limit) {
  for (const note& call : notes) {
    if (call.change == 0 || use_of(call.counter) != counter_suite::bounded) continue;
    const bool fits = ((call.before + call.change) & mask_of(call.counter)) <= limit;
    if (!call.refused && !fits) return "a bounded call is granted past its bound";
    if (call.refused && (fits || !ledgers[call.counter].ever_held(call.before)))
      return "a bounded call is refused without cause";
  }
  return {};
}

}  // namespace

trial counter_suite::run(std::uint64_t number, extent size, const launcher& launch) {
  dice random{dice{number}.next()};
  bench setup = draw_bench(random, size);
  setup.capacity = random.pick({2U, 5U, 40U});

  // The unbounded counters start beside their wraps.
  const counters first{{0x7FFF'FFFF, -1, 0x7FFF'FFFF, 0, 0, 2}, {~0ULL, 0xFFFF'FFFF, ~0ULL, 0, 0, 2}, {}};
  counters last = first;
  trial result;
  result.summary = describe(setup);
  const std::vector<note> notes = launch_for_notes<note>(launch, setup, as_writable_bytes(std::span{&last, 1}), result);
  if (!result.failure.empty()) return result;

  constexpr std::size_t counter_count = 12;
  std::vector<ledger> ledgers;
  ledgers.reserve(counter_count);
  for (std::size_t i = 0; i < counter_count; ++i)
    ledgers.emplace_back(value_of(first, i), value_of(last, i), mask_of(i));
  for (const note& call : notes) {
    if (call.change == 0) continue;
    ++(call.refused ? result.refused : result.successful);
    if (!call.refused) ledgers[call.counter].add(call);
  }
  if (result.refused != 0) result.reached |= at_full;

  result.failure = check_lane_order(setup, notes);
  if (result.failure.empty()) result.failure = check_bounds(notes, ledgers, setup.capacity);
  for (std::size_t i = 0; i < ledgers.size(); ++i) {
    if (!ledgers[i].adds_up()) result.failure = "a counter is not the sum of its changes";
    if (use_of(i) != silent && !ledgers[i].has_serial_order())
      result.failure = "no serial order gives a counter's results";
  }
  const std::uint32_t updates = std::min(setup.threads(), 64U);
  if (last.packed != tallies{}.plus<ups>(updates).minus<downs>(updates))
    result.failure = "an update of a packed_word was lost";
  return result;
}

}  // namespace warpring::stress
