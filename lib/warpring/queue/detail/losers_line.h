// Paces the calls that have lost a race at a packed_ring: they try again one after another.
//
// Of all that try at once, one wins. A random pause thins the crowd out, but leaves the ring idle in between. Here a
// loser takes a number, and waits until the one before it has had its turn.
//
//     numbers   [ how many have been taken : 64 ]
//     turn      [ whose turn it is : 26 | what the last one passed on : 38 ]
//
// Nobody needs a turn to succeed, and a waiter who sees nothing move goes ahead. So the ring stays lock-free.
#pragma once

#include <warpring/core/machine.h>

#include <cuda/std/bit>

namespace warpring::detail {

/// What a group's leader keeps through one call. With no `words`, there is no line, and a loser pauses at random.
template <cuda::thread_scope Scope, class Machine>
class losers_line {
 public:
  static constexpr u64 nothing = ~u64{0};

  WARPRING_HOST_DEVICE explicit losers_line(u64* words) : words_{words} {}

  /// Returns what the call before has passed on, if it did so while this one waited.
  WARPRING_HOST_DEVICE u64 await_turn() {
    if (words_ == nullptr) {
      Machine::stand_back(number_);
      number_ += tuned<Machine>(1, 0);  // The simulator knows a spin by its coming back to the same state.
      return nothing;
    }
    number_ = static_cast<u32>(numbers().fetch_add(1, relaxed));
    has_turn_ = true;
    const u64 first = turn().load(relaxed);
    u64 seen = first;
    for (u32 idle_polls = 0; calls_ahead(seen) > 0 && idle_polls < patience;) {
      if (const auto ahead = static_cast<u32>(calls_ahead(seen)); ahead > 2) {
        Machine::stand_back(static_cast<u32>(cuda::std::bit_width(ahead)) - 2);
      }
      const u64 next = turn().load(relaxed);
      idle_polls = next == seen ? idle_polls + 1 : 0;
      seen = next;
    }
    return seen != first ? seen & message_mask : nothing;
  }

  /// It does nothing unless this call has had a turn.
  WARPRING_HOST_DEVICE void end_turn(u64 message = 0) {
    if (has_turn_) turn().store(u64{number_ + 1} << message_bits | (message & message_mask), relaxed);
    has_turn_ = false;
  }

 private:
  static constexpr u32 message_bits = 38;
  static constexpr u64 message_mask = (u64{1} << message_bits) - 1;
  static constexpr u32 patience = tuned<Machine>(32, 1);

  [[nodiscard]] WARPRING_HOST_DEVICE i64 calls_ahead(u64 seen) const {
    return static_cast<i64>((u64{number_} << message_bits) - (seen & ~message_mask)) >> message_bits;
  }

  [[nodiscard]] WARPRING_HOST_DEVICE auto numbers() const { return atomic_at<Machine, Scope>(words_[0]); }
  [[nodiscard]] WARPRING_HOST_DEVICE auto turn() const { return atomic_at<Machine, Scope>(words_[1]); }

  u64* words_;
  u32 number_ = 0;  ///< With no line, the losses in a row.
  bool has_turn_ = false;
};

}  // namespace warpring::detail
