#include "stress/model/litmus/executions.h"

#include <utility>

#include "stress/model/axioms.h"
#include "stress/model/litmus/condition.h"
#include "stress/model/litmus/values.h"

namespace warpring::litmus {
namespace {

using model::event_id;
using model::kind;

/// About a minute's worth.
constexpr std::uint64_t most_trials = 30'000'000;

/// The graphs of one set of paths. It places one access after another, and backs off where the axioms refuse.
class completions {
 public:
  completions(const test& whole, std::span<const path* const> paths, std::uint64_t& trials) : trials_{&trials} {
    for (std::size_t lane = 0; lane < paths.size(); ++lane) {
      run_.lanes.push_back({whole.lanes[lane].device, whole.lanes[lane].block, paths[lane]->events});
    }
    if (run_.size() > model::most_events) throw unsupported{"an execution has too many accesses"};
    run_.for_each([&](event_id id, const model::event& each) {
      if (each.what != kind::fence) accesses_.push_back({id, each});
    });
    std::ranges::stable_sort(
        accesses_, {}, [](const access& each) { return std::pair{each.made.word, each.made.what != kind::write}; });
    for (const access& each : accesses_) run_[each.id] = {};
  }

  /// Calls `found(execution)` for each, until that returns false. Returns whether it never did.
  template <class Found>
  bool for_each(Found found) {
    for (std::size_t placed = 0;;) {
      if (placed < accesses_.size() && place_anew(placed)) {
        ++placed;
        continue;
      }
      if (placed == accesses_.size() && model::is_allowed(run_) && !found(run_)) return false;
      if (placed == 0) return true;
      remove(accesses_[--placed]);
    }
  }

 private:
  struct access {
    event_id id;
    model::event made;
    std::uint16_t tried = 0;  ///< Ranks: for a write its own, and for a read its source's.
  };

  /// Moves an access on to its next place that the axioms allow so far. After the last, it starts afresh.
  bool place_anew(std::size_t index) {
    access& next = accesses_[index];
    const std::vector<event_id> writes = writes_of(next.made.word);
    while (next.tried < writes.size()) {
      if (++*trials_ > most_trials) throw unsupported{"it has too many executions"};
      place(next, writes, next.tried++);
      if (model::is_allowed_at(run_, model::causality{run_}, next.made.word)) return true;
      remove(next);
    }
    next.tried = 0;
    return false;
  }

  /// By rank, beginning with the initial write.
  [[nodiscard]] std::vector<event_id> writes_of(model::word_id word) const {
    std::vector<event_id> writes{model::initial_write};
    run_.for_each([&](event_id id, const model::event& each) {
      if (each.writes(word)) writes.push_back(id);
    });
    std::ranges::sort(writes, {}, [&](event_id id) { return run_.rank_of(id); });
    return writes;
  }

  /// A read sees the write of this rank, and a write goes just after it.
  void place(const access& next, std::span<const event_id> writes, std::uint16_t rank) {
    model::event& placed = run_[next.id] = next.made;
    if (placed.what == kind::read) {
      placed.source = writes[rank];
      return;
    }
    for (const event_id later : writes.subspan(rank + 1)) ++run_[later].rank;
    placed.rank = rank + 1;
  }

  void remove(const access& last) {
    const model::event gone = std::exchange(run_[last.id], {});
    if (gone.what != kind::write) return;
    const std::vector<event_id> writes = writes_of(gone.word);
    for (const event_id later : std::span{writes}.subspan(gone.rank)) --run_[later].rank;
  }

  model::execution run_;
  std::vector<access> accesses_;
  std::uint64_t* trials_;
};

/// A round of a loop that changes nothing can be left out, so a path that is cut after one hides no final state.
bool last_round_is_idle(const path& cut, const model::lane& made) {
  for (std::size_t place = cut.last_round_event; place < made.events.size(); ++place) {
    const model::event& each = made.events[place];
    const bool rewrites = each.updates && each.value == made.events[place - 1].value;
    if (each.what == kind::write && !each.is_fence() && !rewrites) return false;
  }
  return !carries_a_register(cut);
}

/// Moves on to the next choice of a path for each lane, or returns false after the last.
bool next_paths(const std::vector<std::vector<path>>& all, std::vector<const path*>& chosen) {
  for (std::size_t lane = 0; lane < all.size(); ++lane) {
    if (chosen[lane]++ != &all[lane].back()) return true;
    chosen[lane] = all[lane].data();
  }
  return false;
}

}  // namespace

void for_each_execution(const test& whole, const visitor& visit) {
  std::vector<std::vector<path>> all;
  std::vector<const path*> chosen;
  all.reserve(whole.lanes.size());
  chosen.reserve(whole.lanes.size());
  for (const program& lane : whole.lanes) chosen.push_back(all.emplace_back(paths_through(lane)).data());

  bool missed_some = false;
  std::uint64_t trials = 0;
  const auto found = [&](model::execution& run) {
    const std::optional<state> final = evaluate(whole, chosen, run);
    if (!final) return true;
    if (std::ranges::none_of(chosen, &path::cut)) return visit(run, *final);
    for (std::size_t lane = 0; lane < chosen.size(); ++lane) {
      missed_some = missed_some || (chosen[lane]->cut && !last_round_is_idle(*chosen[lane], run.lanes[lane]));
    }
    return true;
  };
  do {
    if (!completions{whole, chosen, trials}.for_each(found)) return;
  } while (next_paths(all, chosen));
  if (missed_some)
    throw unsupported{"a loop still changes something after " + std::to_string(most_repeats) + " repeats"};
}

bool holds(const test& whole) {
  const bool sought = whole.claim != quantifier::forall;
  bool witnessed = false;
  for_each_execution(whole, [&](const model::execution& /*run*/, const state& final) {
    witnessed = satisfies(final, whole.condition) == sought;
    return !witnessed;
  });
  return witnessed == (whole.claim == quantifier::exists);
}

}  // namespace warpring::litmus
