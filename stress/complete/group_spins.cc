#include "stress/complete/group_spins.h"

namespace warpring::complete {

std::optional<model::frontier> group_spins::meet(const sim::lane_set& members, state_hash state,
                                                 const model::frontier& made) {
  // To meet others is progress, for any other group of the same lane.
  std::erase_if(meetings_,
                [&](const meeting& each) { return each.members != members && (each.members & members).any(); });
  const auto same = std::ranges::find(meetings_, state, &meeting::state);
  if (same != meetings_.end()) return same->made;
  meetings_.push_back({members, state, made});
  return std::nullopt;
}

void group_spins::note_progress(sim::lane_id lane) {
  std::erase_if(meetings_, [&](const meeting& each) { return each.members[lane]; });
}

}  // namespace warpring::complete
