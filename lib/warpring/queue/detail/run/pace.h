// How many rounds a worker makes in a row, before it hears from the others again. It follows the function's speed: a
// decision costs more than a short round, but news must never be very old.
#pragma once

#include <warpring/core/machine.h>

namespace warpring::detail {

/// The low bits of the clock, in nanoseconds. They are good for differences.
template <class Machine>
WARPRING_HOST_DEVICE u32 short_clock() {
  return static_cast<u32>(Machine::now());
}

/// In nanoseconds. Beside a call that takes longer, a trip through the queue costs little.
inline constexpr u32 slow_call = 30'000;

struct pace {
  /// For the stint after one that made so many rounds, and `took` so many nanoseconds.
  template <class Machine>
  [[nodiscard]] WARPRING_HOST_DEVICE pace after(u32 made, u32 took) const {
    constexpr u32 most_rounds = tuned<Machine>(128, 2);
    constexpr u32 long_stint = tuned<Machine>(40'000, ~0U);
    return {took > long_stint ? (made + 1) / 2 : smaller(2 * rounds, most_rounds), took > slow_call ? took / made : 0};
  }

  u32 rounds = 1;
  u32 round_time = 0;  ///< In the last stint, or zero if that was short.
};

}  // namespace warpring::detail
