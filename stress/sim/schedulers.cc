#include "stress/sim/schedulers.h"

#include <algorithm>

namespace warpring::sim {

random_scheduler::random_scheduler(std::uint64_t seed)
    : random{seed},
      preempt_{random.pick({1.0, 0.5, 0.2, 0.05})},
      stale_{random.pick({0.0, 0.1, 0.5})},
      gather_{random.pick({0.0, 0.5, 0.9, 1.0})} {}

std::uint32_t random_scheduler::answer(const question& asked) {
  switch (asked.about) {
    case topic::next_lane: return asked.free || random.chance(preempt_) ? random.below(asked.answers) : 0;
    case topic::staleness: return random.chance(stale_) ? random.between(1, asked.answers - 1) : 0;
    case topic::weak_failure: return random.chance(stale_ / 4) ? 1 : 0;
    case topic::gather: return random.chance(gather_) ? 1 : 0;
    case topic::leave_behind: return random.chance((1 - gather_) / 2) ? 1 : 0;
  }
  return 0;
}

pct_scheduler::pct_scheduler(std::uint64_t seed, std::uint32_t expected_steps) : random_scheduler{seed} {
  for (lane_id lane = 0; lane < most_lanes; ++lane) priorities_.push_back(1 + random.below(1U << 30));
  for (std::uint32_t points = random.between(1, 4); points > 0; --points) {
    change_points_.push_back(random.below(expected_steps));
  }
}

std::uint32_t pct_scheduler::answer(const question& asked) {
  if (asked.about != topic::next_lane) return random_scheduler::answer(asked);
  if (std::ranges::count(change_points_, steps_++) > 0 || asked.gave_way)
    priorities_[std::get<1>(asked.name)] = --lowest_;
  const auto best = std::ranges::max_element(asked.lanes, {}, [&](lane_id lane) { return priorities_[lane]; });
  return static_cast<std::uint32_t>(best - asked.lanes.begin());
}

std::uint32_t exhaustive_scheduler::answer(const question& asked) {
  if (depth_ == path_.size()) path_.push_back({0, asked.free || spent_ < bound_ ? asked.answers : 1});
  const std::uint32_t taken = path_[depth_++].taken;
  if (taken != 0 && !asked.free) ++spent_;
  return taken;
}

bool exhaustive_scheduler::advance() {
  depth_ = 0;
  spent_ = 0;
  while (!path_.empty() && ++path_.back().taken == path_.back().answers) path_.pop_back();
  return !path_.empty();
}

std::uint32_t scripted_scheduler::answer(const question& asked) {
  const auto line = lines_.find(asked.name);
  if (line == lines_.end() || line->second.first != asked.about) return 0;
  std::uint32_t chosen = line->second.second;
  if (asked.about == topic::next_lane) {
    chosen = static_cast<std::uint32_t>(std::ranges::find(asked.lanes, chosen) - asked.lanes.begin());
  }
  return chosen < asked.answers ? chosen : 0;
}

std::uint32_t recording_scheduler::answer(const question& asked) {
  const std::uint32_t chosen = inner_->answer(asked);
  if (chosen != 0) lines[asked.name] = {asked.about, asked.about == topic::next_lane ? asked.lanes[chosen] : chosen};
  return chosen;
}

}  // namespace warpring::sim
