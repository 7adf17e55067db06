#include "stress/executors/shrink.h"

#include <algorithm>

namespace warpring::stress {
namespace {

/// Fresh schedules to try on a smaller program, when the old one no longer fails.
constexpr std::uint64_t fresh_schedules = 60;

/// A try is charged so much work at least, for setting it up and checking its history.
constexpr std::uint64_t least_work = 750;

/// What dropping calls leaves for dropping preemptions.
constexpr std::uint64_t kept_back = most_shrinking_work / 8;

std::string kind_of(const trial& run) { return run.failure.substr(0, run.failure.find_first_of(":(0123456789")); }

class shrinker {
 public:
  shrinker(sim_case failing, sim::script lines, const sim_result& failed)
      : best_{std::move(failing)}, lines_{std::move(lines)}, kind_{kind_of(failed.judged)}, froze_{failed.froze} {}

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
      for (std::size_t first = 0; first < lines_.size() && has_work_left();) {
        sim::script fewer = copy_of_lines();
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
    trial shrunk = best_.run(replay, &log).judged;
    shrunk.trace = "shrunk to " + std::to_string(shrunk.calls.operations.size()) + " operations and " +
                   std::to_string(lines_.size()) + " scheduling choices:\n" + log.text();
    return shrunk;
  }

 private:
  [[nodiscard]] bool has_work_left(std::uint64_t beyond = 0) const { return work_ + beyond < most_shrinking_work; }

  /// A livelock's script has a line for most of its steps, so copying it counts as work too.
  sim::script copy_of_lines() {
    work_ += lines_.size();
    return lines_;
  }

  /// If it does, its schedule becomes the one to shrink.
  bool fails(const sim_case& candidate, sim::scheduler& decides) {
    sim::recording_scheduler recorder{decides};
    const sim_result run = candidate.run(recorder);
    work_ += std::max(run.steps, least_work);
    if (run.judged.failure.empty() || kind_of(run.judged) != kind_) return false;
    if (run.froze && !froze_) return false;  // It may be stuck only because of the stopped block.
    lines_ = std::move(recorder.lines);
    return true;
  }

  template <class Edit>
  void attempt(Edit edit) {
    if (!has_work_left(kept_back)) return;
    sim_case candidate = best_;
    edit(candidate.plan);
    candidate.plan.goals = 0;
    sim::scripted_scheduler replay{copy_of_lines()};
    bool found = fails(candidate, replay);
    for (std::uint64_t seed = 0; !found && seed < fresh_schedules && has_work_left(kept_back); ++seed) {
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
  bool froze_;
  std::uint64_t work_ = 0;
};

}  // namespace

sim_result sim_case::run(sim::scheduler& decides, sim::trace* log) const {
  sim::schedule turns{decides};
  turns.tamper = variant->tamper;
  turns.freeze_after = freeze_after;
  turns.log = log;
  trial result = variant->run(plan, turns);
  result.schedules = {turns.fingerprint};
  if (turns.frozen.contains(0)) result.reached |= at_freeze;
  return {std::move(result), turns.steps, !turns.frozen.empty()};
}

trial shrink(sim_case failing, sim::script lines, const sim_result& failed) {
  shrinker search{std::move(failing), std::move(lines), failed};
  search.drop_calls();
  search.drop_preemptions();
  return search.report();
}

}  // namespace warpring::stress
