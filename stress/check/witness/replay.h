// Checks a witness. A verdict rests on this alone, and not on how the witness was found.
#pragma once

#include "stress/check/conditions.h"

namespace warpring::stress::witness {

/// Where `full` counts calls in progress: the places that are held in whatever order the calls take effect. A value
/// holds one from the start of its push until that and its pop have both ended, and so does any other push while it
/// lasts. When an overwrite drops a value depends on the order, so only its push is counted.
class places_held {
 public:
  places_held(const history& calls, std::span<const life> lives);

  /// Whether a push that is in progress at that time may say `full`. One that `overwrites` makes its own room, and only
  /// other pushes in progress can keep it out.
  [[nodiscard]] bool leave_no_room(stamp at, bool overwrites) const;

 private:
  std::uint64_t capacity_;
  std::vector<stamp> starts_;
  std::vector<stamp> ends_;
  std::vector<stamp> ends_of_pushes_;
};

struct effect {
  std::size_t call;
  stamp at;
};

/// Whether the calls can take effect like this, one after another. Only pending ones may be left out.
bool replays(const history& calls, const places_held& held, std::span<const effect> order);

}  // namespace warpring::stress::witness
