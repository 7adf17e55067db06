#include "stress/run/shrink.h"

#include <algorithm>

namespace warpring::stress {
namespace {

/// Fresh schedules to try on a smaller program, when the old one no longer fails.
constexpr std::uint64_t fresh_schedules = 60;

/// Runs in all, since one that ends in a livelock is long.
constexpr std::uint64_t most_runs = 4'000;

std::string kind_of(const trial& run) { return run.failure.substr(0, run.failure.find_first_of(":(0123456789")); }

class shrinker {
 public:
  shrinker(sim_case failing, sim::script lines) : best_{std::move(failing)}, lines_{std::move(lines)} {
    sim::scripted_scheduler replay{lines_};
    kind_ = kind_of(best_.run(replay));
    if (kind_ == "livelock") runs_left_ /= 20;
  }

  void drop_calls() {
    attempt([](scenario& plan) { plan.wrap_after = 0; });
    attempt([](scenario& plan) {
      for (phase& each : plan.phases) {
        for (step& made : each.steps) made.by = form::thread;
      }
    });
    for (std::size_t index = best_.plan.phases.size(); index-- > 0;) {
      const std::size_t steps = best_.plan.phases[index].steps.size();
      for (std::size_t width = steps; width > 0; width /= 2) {
        for (std::size_t first = 0; first < steps; first += width) drop(index, first, std::min(width, steps - first));
      }
    }
  }

  void drop_preemptions() {
    for (std::size_t width = lines_.size(); width > 0; width /= 2) {
      for (std::size_t first = 0; first < lines_.size();) {
        sim::script fewer = lines_;
        const auto from = std::next(fewer.begin(), static_cast<std::ptrdiff_t>(first));
        fewer.erase(from, std::next(from, static_cast<std::ptrdiff_t>(std::min(width, fewer.size() - first))));
        sim::scripted_scheduler replay{std::move(fewer)};
        if (!fails(best_, replay)) first += width;
      }
    }
  }

  [[nodiscard]] trial report() const {
    sim::scripted_scheduler replay{lines_};
    sim::trace log;
    trial shrunk = best_.run(replay, &log);
    shrunk.trace = "shrunk to " + std::to_string(shrunk.calls.operations.size()) + " operations and " +
                   std::to_string(lines_.size()) + " scheduling choices:\n" + log.text();
    return shrunk;
  }

 private:
  /// If it does, its schedule becomes the one to shrink.
  bool fails(const sim_case& candidate, sim::scheduler& decides) {
    if (runs_left_ == 0) return false;
    --runs_left_;
    sim::recording_scheduler recorder{decides};
    const trial run = candidate.run(recorder);
    if (run.failure.empty() || kind_of(run) != kind_) return false;
    lines_ = std::move(recorder.lines);
    return true;
  }

  template <class Edit>
  void attempt(Edit edit) {
    // Some runs are kept back for the preemptions.
    if (runs_left_ < most_runs / 40) return;
    sim_case candidate = best_;
    edit(candidate.plan);
    candidate.plan.goals = 0;
    sim::scripted_scheduler replay{lines_};
    bool found = fails(candidate, replay);
    for (std::uint64_t seed = 0; !found && seed < fresh_schedules; ++seed) {
      sim::random_scheduler fresh{seed};
      found = fails(candidate, fresh);
    }
    if (found) best_ = std::move(candidate);
  }

  /// The pop of a pair and the last step of a pipeline stay: without them a correct queue could deadlock.
  void drop(std::size_t index, std::size_t first, std::size_t count) {
    const auto droppable = [](const step& made) {
      return made.count != 0 && !made.only_what_was_pushed && made.act != action::producer_done &&
             made.act != action::consumer_done;
    };
    if (std::ranges::none_of(std::span{best_.plan.phases[index].steps}.subspan(first, count), droppable)) return;
    attempt([&](scenario& plan) {
      for (step& made : std::span{plan.phases[index].steps}.subspan(first, count)) {
        if (droppable(made)) made.count = 0;
      }
    });
  }

  sim_case best_;
  sim::script lines_;
  std::string kind_;
  std::uint64_t runs_left_ = most_runs;
};

}  // namespace

trial sim_case::run(sim::scheduler& decides, sim::trace* log) const {
  sim::schedule turns{decides};
  turns.tamper = variant->tamper;
  turns.freeze_after = freeze_after;
  turns.log = log;
  trial result = variant->run(plan, turns);
  result.schedules = {turns.fingerprint};
  if (turns.frozen.contains(0)) result.reached |= at_freeze;
  return result;
}

trial shrink(sim_case failing, sim::script lines) {
  shrinker search{std::move(failing), std::move(lines)};
  search.drop_calls();
  search.drop_preemptions();
  return search.report();
}

}  // namespace warpring::stress
