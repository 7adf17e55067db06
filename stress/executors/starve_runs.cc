#include "stress/executors/starve_runs.h"

#include <algorithm>
#include <deque>
#include <stdexcept>

#include "stress/scenario/letters.h"
#include "stress/scenario/small_programs.h"
#include "stress/support/table.h"

namespace warpring::stress {
namespace {

constexpr sim::lane_id victim = 0;

struct progress {
  std::uint64_t calls = 0;
  std::uint64_t steps = 0;
};

/// After each step of the victim, it runs the others. Chance would soon let the victim through, so it answers the same
/// step, by its source line, with the same moves every time. Moves that defeat a loop once then do so for ever.
class adversary final : public sim::scheduler {
 public:
  adversary(std::uint64_t seed, std::span<const progress> lanes) : seed_{seed}, lanes_{lanes} {}

  void plan_after(const sim::site& where) {
    const bool minds_the_line = dice{seed_}.one_in(2);
    dice random{seed_ + (minds_the_line ? where.line() : 0)};
    for (std::uint32_t count = random.between(minds_the_line ? 0 : 1, 4); count > 0; --count) {
      const auto lane = random.between(1, static_cast<std::uint32_t>(lanes_.size()) - 1);
      moves_.push_back({lane, random.between(0, 3), random.one_in(2) ? 0 : random.between(1, 24)});
    }
  }

  /// No load is stale, since no memory model bounds for how long one may be.
  std::uint32_t answer(const sim::question& asked) override {
    if (asked.about != sim::topic::next_lane) return 0;
    while (!moves_.empty() && is_made(moves_.front())) {
      moves_.pop_front();
      begun_.reset();
    }
    const auto chosen = std::ranges::find(asked.lanes, moves_.empty() ? victim : moves_.front().lane);
    return chosen == asked.lanes.end() ? 0 : static_cast<std::uint32_t>(chosen - asked.lanes.begin());
  }

  void give_up() { moves_.clear(); }

 private:
  /// The lane finishes so many calls, and then makes so many further steps.
  struct move {
    sim::lane_id lane;
    std::uint32_t calls;
    std::uint32_t steps;
  };

  bool is_made(move& next) {
    constexpr std::uint64_t longest_move = 1000;  // The lane may be waiting for another.
    const progress now = lanes_[next.lane];
    if (!begun_) begun_ = now;
    if (next.calls != 0 && now.calls - begun_->calls >= next.calls) {
      next.calls = 0;
      begun_ = now;
    }
    return now.steps - begun_->steps >= (next.calls != 0 ? longest_move : next.steps);
  }

  std::uint64_t seed_;
  std::span<const progress> lanes_;
  std::deque<move> moves_;
  std::optional<progress> begun_;
};

/// The victim makes its calls once, and the others repeat theirs until it is done.
small_program draw_calls(dice& random, std::size_t lane_count) {
  small_program lanes(lane_count);
  for (std::uint32_t i = 0; i < 8; ++i) lanes[victim] += random.pick({'+', '-'});
  for (std::size_t lane = 1; lane < lanes.size(); ++lane)
    lanes[lane] = random.pick({"+-", "+-", "-+", "+", "-", "++--"});
  return lanes;
}

class contest {
 public:
  contest(const simulated_variant& variant, std::size_t lane_count, dice random)
      : variant_{&variant},
        calls_{draw_calls(random, lane_count)},
        queue_{variant.bare_queues.at(random.below(variant.bare_queues.size()))(random.between(1, 3))},
        lanes_(calls_.size()),
        decides_{random.next(), lanes_},
        turns_{decides_} {
    if (queue_.traits.step_bound == nullptr)
      throw std::invalid_argument{"a wait-free queue must declare its step_bound"};
    bound_ = queue_.traits.step_bound(lanes_.size(), queue_.capacity);
    result_.summary = spell_out(calls_, name_of_call) + "; " + queue_.summary;
  }

  trial run() {
    turns_.step_limit = ~std::uint64_t{0};
    turns_.tamper = [&](sim::access& made) { watch(made); };
    const std::string breakdown =
        sim::launch(turns_, static_cast<std::uint32_t>(lanes_.size()), 1, [&](sim::lane_id lane) { make_calls(lane); });
    if (result_.failure.empty()) result_.failure = breakdown;
    result_.reached |= queue_.reached();
    result_.schedules = {turns_.fingerprint};
    return std::move(result_);
  }

 private:
  [[nodiscard]] bool is_over() const { return lanes_[victim].calls == calls_[victim].size(); }

  [[nodiscard]] char next_call(sim::lane_id lane) const {
    return calls_[lane][lanes_[lane].calls % calls_[lane].size()];
  }

  void make_calls(sim::lane_id lane) {
    for (; !is_over(); ++lanes_[lane].calls) {
      if (lane == victim) lanes_[victim].steps = 0;
      const bool is_push = pushes(next_call(lane));
      const bool went = queue_.call(is_push);
      ++(went ? result_.successful : result_.refused);
      if (!went) result_.reached |= is_push ? at_full : at_empty;
    }
    if (lane != victim) return;
    constexpr std::uint64_t steps_to_finish = 100'000;
    decides_.give_up();
    turns_.step_limit = 2 * steps_ + steps_to_finish;
  }

  void watch(sim::access& made) {
    if (variant_->tamper) variant_->tamper(made);
    const sim::lane_id lane = sim::world::current()->lane();
    ++steps_;
    const std::uint64_t steps = ++lanes_[lane].steps;
    if (lane != victim) return;
    decides_.plan_after(made.where);
    result_.longest_call = std::max(result_.longest_call, steps);
    if (static_cast<double>(steps) <= bound_) return;
    result_.failure = std::string{"starvation: lane 0's "} + name_of_call(next_call(victim)) + " is still at " +
                      sim::to_string(made.where) + " after its bound of " + with_commas(steps - 1) + " steps";
    turns_.step_limit = 0;
  }

  const simulated_variant* variant_;
  small_program calls_;
  bare_queue queue_;
  std::vector<progress> lanes_;  ///< The victim's steps are those of its current call.
  adversary decides_;
  sim::schedule turns_;
  double bound_;
  std::uint64_t steps_ = 0;
  trial result_;
};

}  // namespace

trial run_starve(const simulated_variant& variant, std::uint64_t number, const run_options& /*options*/) {
  return contest{variant, 2 + number % 3, dice{number}}.run();
}

subject starve_in_duels(const simulated_variant& variant) {
  subject duels = sim_subject(variant, "starve");
  duels.run = [variant](std::uint64_t number, const run_options& /*options*/) {
    return contest{variant, 2, dice{number}}.run();
  };
  return duels;
}

}  // namespace warpring::stress
