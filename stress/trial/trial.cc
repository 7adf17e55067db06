#include "stress/trial/trial.h"

#include <algorithm>
#include <array>

namespace warpring::stress {
namespace {

constexpr std::array flaw_names{
    "",
    "popped a torn item",
    "popped an item, but did not see what its producer wrote before the push",
    "got a status or a count that its call cannot return",
    "had its output overwritten beyond what it popped",
    "saw a size above the capacity",
    "was told closed, but did not see what the closer wrote before closing",
};

call kind_of(const step& made, const record& entry) {
  if (made.act == action::push) return call::push;
  if (made.act != action::pop) return call::close;
  if (made.how == manner::inspect) return call::inspect;
  return made.how == manner::peek || entry.extra != 0 ? call::peek : call::pop;
}

class recorder {
 public:
  recorder(const scenario& plan, arena& queue) : plan_{&plan}, queue_{&queue} {
    result_.summary = plan.summary;
    result_.stamped = plan.stamped;
    result_.calls.capacity = plan.capacity;
    result_.calls.full_counts_calls = !plan.traits.exact_full;
    if (!plan.traits.linearizable_fifo && !plan.traits.keeps_order) {
      result_.calls.order = discipline::bag;
      result_.calls.loose_refusals = true;
    }
    result_.calls.operations.reserve(plan.records());
  }

  /// Returns whether the run can go on.
  bool run(const phase& next) {
    const phase_log log = queue_->run(next);
    for (std::uint32_t thread = 0; thread < next.threads(); ++thread) transcribe(next, log, thread);
    ++phases_;

    if (const std::uint32_t seen = log.flaw_seen; seen != 0) {
      result_.failure = "thread " + std::to_string(seen >> 8) + ' ' + flaw_names.at(seen & 0xFF);
    }
    if (!log.breakdown.empty()) result_.failure = log.breakdown;
    if (!log.breakdown.empty() || log.flaw_seen != 0) return false;
    result_.reached |= queue_->reached();

    // Calls are still in progress when the simulator has stopped their lanes. After a wrong size the run goes
    // on, because the history may tell more.
    if (pending_ || !plan_->has_size || !result_.failure.empty()) return true;
    const auto size = static_cast<std::int64_t>(queue_->size());
    if (size > pushed_ - popped_ || size < pushed_ - popped_ - most_dropped_) {
      result_.failure = "size() is " + std::to_string(size) + " after " + std::to_string(pushed_) + " pushes and " +
                        std::to_string(popped_) + " pops";
    }
    return true;
  }

  [[nodiscard]] std::uint32_t items_left() const {
    return static_cast<std::uint32_t>(
        std::clamp<std::int64_t>(pushed_ - popped_, 0, most_dropped_ != 0 ? plan_->capacity : pushed_));
  }

  trial finish() {
    if (plan_->wrap_after != 0 && popped_ + most_dropped_ >= plan_->wrap_after) result_.reached |= at_wrap;
    judge(result_, plan_->search_states);
    if (result_.failure.empty() && (plan_->goals & ~result_.reached) != 0) {
      result_.failure =
          "the run was meant to reach " + name_boundaries(plan_->goals & ~result_.reached) + ", and did not";
    }
    return std::move(result_);
  }

 private:
  /// Without stamps, all that is known of time is the phase and each thread's own order.
  void transcribe(const phase& ran, const phase_log& log, std::uint32_t thread) {
    bool has_called = false;
    for (std::uint32_t round = 0; round < ran.rounds(); ++round) {
      const step& made = ran.at(round, thread);
      for (std::uint32_t i = 0; i < made.count; ++i) {
        const record& entry = log.records[made.first_record - ran.first_record + i];
        if (entry.state == 0) break;
        operation op{.kind = kind_of(made, entry), .result = static_cast<outcome>(entry.state - 1), .thread = thread};
        op.follows = plan_->stamped ? i > 0 : has_called;
        op.value = op.kind == call::push ? made.first_record + i : entry.value;
        op.overwrites = made.how == manner::overwrite;
        if (op.kind == call::inspect)
          op.value |= std::uint64_t{entry.extra + plan_->wrap_after} << 32 | made.flag_changes;
        op.start = plan_->stamped ? entry.start : phases_;
        if (op.result != outcome::pending) op.end = plan_->stamped ? entry.end : phases_;
        has_called = true;
        add(op);
      }
    }
  }

  void add(const operation& op) {
    // A channel's refusals may lag behind the other side's calls, and are true only once those have ended.
    const bool lags =
        plan_->traits.keeps_order && (op.found_empty() || op.found_full()) && phases_ < plan_->phases.size();
    if (!lags) result_.calls.operations.push_back(op);
    if (!lags) result_.calls.operations.back().follows = op.follows && !chain_broken_;
    chain_broken_ = lags && (chain_broken_ || !op.follows);
    count(result_, op);
    pending_ = pending_ || op.result == outcome::pending;
    if (op.result == outcome::pending) return;
    if (op.is(call::push, outcome::ok)) ++pushed_;
    if (op.is(call::pop, outcome::ok)) ++popped_;
    if (op.may_drop()) ++most_dropped_;
  }

  const scenario* plan_;
  arena* queue_;
  trial result_;
  std::uint32_t phases_ = 0;
  bool pending_ = false;
  bool chain_broken_ = false;  ///< The first call of this chain has been left out, and all since.
  std::int64_t pushed_ = 0;
  std::int64_t popped_ = 0;
  std::int64_t most_dropped_ = 0;
};

}  // namespace

std::string name_boundaries(unsigned boundaries) {
  constexpr std::array names{"full", "empty", "wrap", "closed", "timeout", "frozen", "blocked", "helped"};
  std::string list;
  for (std::size_t bit = 0; bit < names.size(); ++bit) {
    if ((boundaries >> bit & 1) != 0) list += (list.empty() ? "" : " ") + std::string{names.at(bit)};
  }
  return list.empty() ? "none" : list;
}

void count(trial& run, const operation& op) {
  run.reached |= (op.found_full() ? at_full : 0U) | (op.found_empty() ? at_empty : 0U) |
                 (op.result == outcome::closed ? at_close : 0U) | (op.result == outcome::timeout ? at_timeout : 0U);
  if (op.kind == call::close || op.result == outcome::pending) return;
  ++(op.result == outcome::ok ? run.successful : run.refused);
}

void add_totals(trial& total, const trial& one) {
  total.summary = one.summary;
  total.stamped = one.stamped;
  total.successful += one.successful;
  total.refused += one.refused;
  total.reached |= one.reached;
  total.schedules.insert(total.schedules.end(), one.schedules.begin(), one.schedules.end());
  if (one.judged.found != finding::linearizable) total.judged = one.judged;
}

void add_failure(trial& total, trial failed) {
  total.failure = std::move(failed.failure);
  total.trace = std::move(failed.trace);
  total.calls = std::move(failed.calls);
  total.judged = std::move(failed.judged);
}

void judge(trial& run, std::size_t search_states) {
  run.judged = check(run.calls, run.stamped || run.calls.operations.size() <= longest_search ? search_states : 0);
  if (run.judged.found != finding::violation) return;
  run.failure = describe(run.judged, run.calls) + (run.failure.empty() ? "" : "\n  ") + run.failure;
}

trial run_trial(const scenario& plan, arena& queue) {
  recorder run{plan, queue};
  if (std::ranges::all_of(plan.phases, [&](const phase& next) { return run.run(next); })) {
    dice random{plan.drain_seed};
    phase drain = draw_drain(random, plan.drainers, run.items_left());
    drain.number_records(plan.records());
    run.run(drain);
  }
  return run.finish();
}

}  // namespace warpring::stress
