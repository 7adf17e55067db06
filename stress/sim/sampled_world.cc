#include "stress/sim/sampled_world.h"

#include <algorithm>
#include <utility>

namespace warpring::sim {
namespace {

/// Fairness: a lane gives way after so many steps in a row, and stays for its warp for so many.
constexpr std::uint32_t longest_streak = 200;
constexpr std::uint64_t longest_gathering = 400;

/// Deadlock: every lane has polled so many times, and nothing was written.
constexpr std::uint32_t most_idle_rounds = 24;

/// Livelock: so many steps for each lane, far beyond what any correct run of these sizes takes.
constexpr std::uint64_t most_steps_per_lane = 20'000;

constexpr std::int64_t nanoseconds_per_step = 100;

}  // namespace

sampled_world::sampled_world(schedule& run, const kernel& launched, scheduler& decides)
    : world{run, launched},
      decides_{&decides},
      lanes_(launched.lanes()),
      block_steps_(launched.blocks),
      memory_{launched.lanes(), launched.block_lanes,
              [this](topic about, std::uint32_t answers) { return ask({about, answers, {}}); }},
      fibers_{launched.lanes(), [this, &launched](lane_id lane) {
                launched.body(lane);
                lanes_[lane].state = mode::finished;
                idle_rounds_ = 0;
                reschedule();
              }} {}

std::string sampled_world::run() {
  for (std::uint32_t block = 0; block < block_steps_.size(); ++block) freeze_if_due(block);
  over_ = !choose_next(false);
  while (!over_) fibers_.resume(running_);
  schedule_->steps += steps_;
  return failure_;
}

// Scheduling.

std::uint32_t sampled_world::ask(question asked) {
  asked.name = {schedule_->launches, running_, lanes_[running_].questions++};
  return asked.answers > 1 ? decides_->answer(asked) : 0;
}

void sampled_world::reschedule(bool gave_way) {
  const lane_id self = running_;
  over_ = !choose_next(gave_way || streak_ >= longest_streak);
  streak_ = running_ == self ? streak_ + 1 : 0;
  if (over_ || running_ != self) fibers_.suspend();
}

/// Returns false when the launch is over.
bool sampled_world::choose_next(bool gave_way) {
  if (steps_ > schedule_->step_limit.value_or(most_steps_per_lane * lanes_.size())) {
    failure_ = why_stuck("livelock");
    return false;
  }
  release_gatherers();
  list_candidates();
  if (candidates_.empty() && ++idle_rounds_ <= most_idle_rounds) {
    // A poll may count its own rounds, or watch the time.
    nanoseconds_ += 10 * nanoseconds_per_step;
    wake(lane_set{}.set());
    list_candidates();
  }
  if (candidates_.empty()) {
    const auto gone = [](const lane_state& lane) { return lane.state == mode::finished || lane.state == mode::frozen; };
    if (!std::ranges::all_of(lanes_, gone)) failure_ = why_stuck("deadlock");
    return false;
  }

  // The plain choice is the running lane, else one that it waits for, else the next in turn.
  const lane_state& self = lanes_[running_];
  if (gave_way && candidates_.front() == running_) std::ranges::rotate(candidates_, candidates_.begin() + 1);
  if (self.state == mode::collective) {
    const auto member = std::ranges::find_if(candidates_, [&](lane_id lane) { return self.members[lane]; });
    if (member != candidates_.end()) std::iter_swap(candidates_.begin(), member);
  }
  const bool free = self.state == mode::finished || (steps_ == 0 && self.questions == 0);
  running_ = candidates_[ask(
      {topic::next_lane, static_cast<std::uint32_t>(candidates_.size()), {}, candidates_, gave_way, free})];
  return true;
}

void sampled_world::list_candidates() {
  candidates_.clear();
  for (std::size_t offset = 0, lane = running_; offset < lanes_.size(); ++offset, ++lane) {
    if (lane == lanes_.size()) lane = 0;
    if (lanes_[lane].state == mode::ready) candidates_.push_back(static_cast<lane_id>(lane));
  }
}

/// In a warp where no other lane is on its way, or after too long, one gathering lane goes ahead.
void sampled_world::release_gatherers() {
  for (std::size_t block = 0; block < lanes_.size(); block += block_lanes_) {
    for (std::size_t first = 0; first < block_lanes_; first += lanes_per_warp) {
      const auto warp =
          std::span{lanes_}.subspan(block + first, std::min<std::size_t>(lanes_per_warp, block_lanes_ - first));
      const auto gatherer = std::ranges::find(warp, mode::gathering, &lane_state::state);
      if (gatherer == warp.end()) continue;
      const bool others_coming = std::ranges::find(warp, mode::ready, &lane_state::state) != warp.end();
      if (!others_coming || steps_ - gatherer->gathering_since > longest_gathering) gatherer->state = mode::ready;
    }
  }
}

void sampled_world::wake(const lane_set& lanes) {
  for (lane_id lane = 0; lane < lanes_.size(); ++lane) {
    if (lanes_[lane].state == mode::asleep && lanes[lane]) lanes_[lane].state = mode::ready;
  }
}

void sampled_world::pause() {
  lane_state& self = lanes_[running_];
  const std::uint64_t news = writes_ - self.own_writes;
  if (news == self.news_at_pause && self.state == mode::ready && !schedule_->step_limit) self.state = mode::asleep;
  self.news_at_pause = news;
  ++steps_;
  reschedule(true);
}

void sampled_world::count_step(const site& where, std::uint64_t value) {
  lanes_[running_].where = where;
  ++steps_;
  nanoseconds_ += nanoseconds_per_step;
  schedule_->fingerprint =
      stress::dice{schedule_->fingerprint ^ (std::uint64_t{running_} << 32 | where.line())}.next() + value;
  ++block_steps_[running_ / block_lanes_];
}

void sampled_world::freeze_if_due(std::uint32_t block) {
  const auto due = schedule_->freeze_after.find(block);
  if (schedule_->launches != 0 || due == schedule_->freeze_after.end() || block_steps_[block] < due->second) return;
  for (lane_state& lane : std::span{lanes_}.subspan(std::size_t{block} * block_lanes_, block_lanes_))
    lane.state = mode::frozen;
  schedule_->frozen.insert(block);
  if (schedule_->log != nullptr) schedule_->log->remark("block " + std::to_string(block) + " stops for ever");
}

// The steps.

reply sampled_world::atomic(access made) {
  reschedule();
  if (schedule_->tamper) schedule_->tamper(made);
  abandon_if(wild_access(made));
  const reply got = memory_.atomic(running_, made);
  count_step(made.where, got.value);
  if (schedule_->log != nullptr) schedule_->log->add(running_, made, got);
  abandon_if_racing(made, got.wrote);

  lane_state& self = lanes_[running_];
  if (got.stale) self.news_at_pause = ~std::uint64_t{0};
  if (got.changed) {
    ++writes_;
    ++self.own_writes;
    idle_rounds_ = 0;
    wake(lane_set{}.set());
  }
  freeze_if_due(running_ / block_lanes_);
  if (self.state == mode::frozen) reschedule();
  return got;
}

void sampled_world::plain(access made, std::span<const std::byte> value) {
  abandon_if(wild_access(made));
  log_plain(made, value);
  memory_.plain(running_, made);
  abandon_if_racing(made, made.what == verb::write);
}

lane_set sampled_world::converge(std::uintptr_t key, site where) {
  const lane_set warp = span_around(lanes_per_warp);
  if (warp.count() == 1) return warp;

  lane_state& self = lanes_[running_];
  self.members.reset();
  if (ask({topic::gather, 2, {}}) == 1) {
    self.state = mode::gathering;
    self.key = key;
    self.gathering_since = steps_;
  }
  reschedule();
  if (self.members.any()) return self.members;

  self.members.set(running_);
  for (lane_id lane = 0; lane < lanes_.size(); ++lane) {
    const bool joins = warp[lane] && lanes_[lane].state == mode::gathering && lanes_[lane].key == key;
    if (joins && ask({topic::leave_behind, 2, {}}) == 0) self.members.set(lane);
  }
  for (lane_id lane = 0; lane < lanes_.size(); ++lane) {
    if (!self.members[lane]) continue;
    lanes_[lane].members = self.members;
    lanes_[lane].state = mode::ready;
  }
  count_step(where, self.members.count());
  if (schedule_->log != nullptr && self.members.count() > 1) {
    schedule_->log->add(running_, where, "converges: lanes " + to_string(self.members));
  }
  return self.members;
}

tally sampled_world::collective(verb what, const lane_set& members, std::uint32_t amount, std::span<std::byte> value,
                                site where) {
  // Alone, a lane's collective touches nothing that another could see.
  if (members.count() == 1) return {0, amount};

  lane_state& self = lanes_[running_];
  self.state = mode::collective;
  self.waits_in = what;
  self.members = members;
  self.amount = amount;
  self.value = value;
  count_step(where, amount);

  bool all_here = true;
  for (lane_id lane = 0; lane < lanes_.size(); ++lane) {
    all_here =
        all_here && (!members[lane] || (lanes_[lane].state == mode::collective && lanes_[lane].members == members));
  }
  if (all_here) {
    complete_collective(members);
  } else {
    wake(members);
  }
  freeze_if_due(running_ / block_lanes_);
  reschedule();
  return self.sum;
}

void sampled_world::complete_collective(const lane_set& members) {
  std::array<member*, most_lanes> all{};
  for (lane_id lane = 0; lane < lanes_.size(); ++lane) {
    if (!members[lane]) continue;
    all[lane] = &lanes_[lane];
    lanes_[lane].state = mode::ready;
  }
  abandon_if(complete(std::span{all}.first(lanes_.size()), running_, schedule_->log));
  if (orders_memory(lanes_[running_].waits_in)) memory_.barrier(members);
}

// Failures.

void sampled_world::abandon_if_racing(const access& made, bool wrote) {
  if (const auto earlier = memory_.find_race(running_, made, wrote)) {
    abandon_if(describe_race({running_, made.what, made.where}, *earlier));
  }
}

/// The running lane's stack is never unwound, so it must own nothing.
void sampled_world::abandon_if(std::string&& failure) {
  if (failure.empty()) return;
  failure_.swap(failure);
  over_ = true;
  fibers_.suspend();
}

std::string sampled_world::why_stuck(const char* kind) const {
  std::map<std::string, lane_set> places;
  for (lane_id lane = 0; lane < lanes_.size(); ++lane) {
    const lane_state& state = lanes_[lane];
    if (state.state == mode::finished || state.state == mode::frozen) continue;
    std::string place = "at " + to_string(state.where);
    if (state.state == mode::collective) {
      lane_set absent;
      for (lane_id other = 0; other < lanes_.size(); ++other) {
        absent[other] =
            state.members[other] && (lanes_[other].state != mode::collective || lanes_[other].members != state.members);
      }
      place.insert(0, std::string{"in the "} + to_string(state.waits_in) + ' ');
      place += ", which lanes " + to_string(absent) + " never reach";
    }
    places[place].set(lane);
  }
  std::string text = kind;
  const char* separator = ": ";
  for (const auto& [place, lanes] : places)
    text += std::exchange(separator, "; ") + ("lanes " + to_string(lanes)) + " are " + place;
  return text;
}

}  // namespace warpring::sim
