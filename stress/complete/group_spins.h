// Notices a group that polls in step, and changes nothing. It is detours.h's spin, for lanes whose collectives are no
// idle steps by themselves.
#pragma once

#include "stress/complete/detours.h"
#include "stress/model/causality.h"
#include "stress/sim/access.h"

namespace warpring::complete {

class group_spins {
 public:
  /// For a group whose members have all come to a collective, in the joint `state`. `made` counts each lane's events so
  /// far. If they were in this state before, with no progress since, returns what it was then.
  std::optional<model::frontier> meet(const sim::lane_set& members, state_hash state, const model::frontier& made);

  /// The lane has changed something, so its rounds so far cannot be left out.
  void note_progress(sim::lane_id lane);

 private:
  struct meeting {
    sim::lane_set members;
    state_hash state;
    model::frontier made;
  };

  std::vector<meeting> meetings_;
};

}  // namespace warpring::complete
