#include "stress/executors/sim_runs.h"

#include <algorithm>

#include "stress/executors/complete_runs.h"
#include "stress/executors/shrink.h"
#include "stress/executors/starve_runs.h"

namespace warpring::stress {
namespace {

constexpr std::uint32_t preemption_bound = 2;

/// Runs block 0 first, for as long as it can run.
class victim_first final : public sim::scheduler {
 public:
  std::uint32_t answer(const sim::question& asked) override {
    if (asked.about != sim::topic::next_lane || asked.gave_way) return 0;
    return static_cast<std::uint32_t>(std::ranges::min_element(asked.lanes) - asked.lanes.begin());
  }
};

/// Many schedules of one scenario, as one trial.
class exploration {
 public:
  exploration(const simulated_variant& variant, scenario plan, const run_options& options)
      : current{&variant, std::move(plan), {}}, options_{options} {}

  /// Returns the boundaries that this schedule reached. If `may_block`, getting stuck behind a stopped block is one.
  unsigned run(sim::scheduler& decides, bool may_block = false) {
    sim::recording_scheduler recorder{decides};
    sim_result ran = current.run(recorder);
    trial& one = ran.judged;
    const bool stuck = one.failure.starts_with("deadlock") || one.failure.starts_with("livelock");
    if (may_block && ran.froze && stuck && one.judged.found != finding::violation) {
      one.failure.clear();
      one.reached |= at_block;
    }

    add_totals(total_, one);
    if (!one.failure.empty()) {
      add_failure(total_, options_.shrinks ? shrink(current, std::move(recorder.lines), ran) : std::move(one));
      return 0;
    }
    return one.reached;
  }

  /// Ask only if a schedule is still to be run. If the deadline has passed, the trial is marked as cut short.
  [[nodiscard]] bool may_go_on() {
    if (!total_.failure.empty()) return false;
    total_.cut_short = std::chrono::steady_clock::now() >= options_.deadline;
    return !total_.cut_short;
  }

  trial result() { return std::move(total_); }

  sim_case current;

 private:
  run_options options_;
  trial total_;
};

trial run_random(const simulated_variant& variant, std::uint64_t number, const run_options& options) {
  exploration runs{variant, variant.draw(number, extent::small), options};
  sim::random_scheduler decides{number};
  runs.run(decides);
  return runs.result();
}

trial run_pct(const simulated_variant& variant, std::uint64_t number, const run_options& options) {
  constexpr std::uint32_t steps_per_call = 10;
  exploration runs{variant, variant.draw(number, extent::small), options};
  sim::pct_scheduler decides{number, steps_per_call * std::max(runs.current.plan.records(), 6U)};
  runs.run(decides);
  return runs.result();
}

trial run_exhaustive(const simulated_variant& variant, std::uint64_t number, const run_options& options) {
  exploration runs{variant, variant.draw(number, extent::tiny), options};
  sim::exhaustive_scheduler decides{preemption_bound};
  do {
    runs.run(decides);
  } while (decides.advance() && runs.may_go_on());
  return runs.result();
}

/// Stops block 0 after each of its steps in turn: once with that block running first, and once under a random
/// schedule in which a third block, if there is one, stops as well.
trial run_freeze(const simulated_variant& variant, std::uint64_t number, const run_options& options) {
  exploration runs{variant, variant.draw(number, extent::freeze), options};
  const bool may_block = !variant.traits.lock_free;
  const auto sweep = [&](auto make_scheduler) {
    const auto freezes = [&] {
      auto decides = make_scheduler();
      return (runs.run(decides, may_block) & at_freeze) != 0;
    };
    // Block 0 first runs freely. If it never finished, the sweep would otherwise take a run for each step of a
    // livelock.
    runs.current.freeze_after.erase(0);
    freezes();
    for (std::uint32_t steps = 1; runs.may_go_on(); ++steps) {
      runs.current.freeze_after[0] = steps;
      if (!freezes()) break;
    }
  };
  sweep([] { return victim_first{}; });
  runs.current.freeze_after[2] = dice{number}.between(1, 24);
  if (runs.may_go_on()) sweep([&] { return sim::random_scheduler{number}; });

  trial result = runs.result();
  if (result.failure.empty() && !result.cut_short && may_block && (result.reached & at_block) == 0) {
    result.failure = "the variant is declared blocking, but stopping a push at each of its steps blocked nobody";
  }
  return result;
}

struct run_kind {
  std::string_view scheduler;
  trial (*run)(const simulated_variant&, std::uint64_t, const run_options&);
};

constexpr std::array run_kinds{run_kind{"random", run_random},         run_kind{"pct", run_pct},
                               run_kind{"exhaustive", run_exhaustive}, run_kind{"freeze", run_freeze},
                               run_kind{"starve", run_starve},         run_kind{"complete", run_complete}};

bool applies(const run_kind& kind, const simulated_variant& variant) {
  if (kind.run == run_freeze) return variant.freezes;
  if (kind.run == run_starve) return !variant.bare_queues.empty();
  return kind.run != run_complete || variant.small.has_value();
}

}  // namespace

subject sim_subject(const simulated_variant& variant, const std::string& scheduler) {
  const auto* const kind = std::ranges::find(run_kinds, scheduler, &run_kind::scheduler);
  if (kind == run_kinds.end()) throw std::invalid_argument{"there is no scheduler " + scheduler};
  const auto run = [variant, kind](std::uint64_t number, const run_options& options) {
    return kind->run(variant, number, options);
  };
  subject made{variant.name, "sim", scheduler, variant.traits, [] { return std::nullopt; }, run};
  if (kind->run == run_complete) made.scenarios = small_scenarios_of(variant).count;
  return made;
}

std::vector<simulated_variant>& simulated_variants() {
  static std::vector<simulated_variant> all;
  return all;
}

bool enrol(const simulated_variant& variant) {
  simulated_variants().push_back(variant);
  for (const run_kind& kind : run_kinds) {
    if (applies(kind, variant)) enrol(sim_subject(variant, std::string{kind.scheduler}));
  }
  return true;
}

}  // namespace warpring::stress
