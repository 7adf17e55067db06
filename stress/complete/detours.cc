#include "stress/complete/detours.h"

#include <algorithm>

#include "stress/support/random.h"

namespace warpring::complete {

std::uint64_t detour_watch::key(state_hash from, lane_step made) { return stress::mixed(from, made.hash); }

void detour_watch::arrive(lane_step made, std::uint16_t place, state_hash next) {
  // Each short way makes this step too, where it is known to. If the step is idle, each may also leave it out.
  const std::size_t before = short_ways_.size();
  const auto add = [&](state_hash reached) {
    const auto kept = short_ways_.begin() + static_cast<std::ptrdiff_t>(made.is_idle ? 0 : before);
    if (std::find(kept, short_ways_.end(), reached) == short_ways_.end()) short_ways_.push_back(reached);
  };
  for (std::size_t way = 0; way < before; ++way) {
    if (const auto found = known_->find(key(short_ways_[way], made)); found != known_->end()) add(found->second);
  }
  if (made.is_idle) {
    add(state_);
    idle_visits_.push_back({state_, place});
  } else {
    short_ways_.erase(short_ways_.begin(), short_ways_.begin() + static_cast<std::ptrdiff_t>(before));
    idle_visits_.clear();
  }
  state_ = next;
}

std::optional<std::uint16_t> detour_watch::spins_since() const {
  const auto same = std::ranges::find(idle_visits_, state_, &visit::state);
  return same != idle_visits_.end() ? std::optional{same->place} : std::nullopt;
}

bool detour_watch::is_on_a_detour() const {
  return idle_visits_.empty() && std::ranges::count(short_ways_, state_) != 0;
}

}  // namespace warpring::complete
