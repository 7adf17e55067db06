// Shares out a few positions among many dequeues.
//
// Thousands that poll an empty ring all see the same item arrive. If each then drew a position, the head would run far
// past the tail, and void every position that enqueues try next. So they bid first, on a count that follows the
// head. Unlike a position, a bid beyond the tail can be taken back.
//
// This is a hint: no item's fate rests on it. A stalled bidder leaves the count too high, so a loser that sees
// nothing move goes ahead after a bounded wait. That also evens the count out.
#pragma once

#include <warpring/core/machine.h>

namespace warpring::detail {

template <cuda::thread_scope Scope, class Machine>
class position_bids {
 public:
  WARPRING_HOST_DEVICE explicit position_bids(u64& count) : count_{&count} {}

  /// How many of the `wanted` positions to draw, for a caller that has seen a small `stock` of them from `head` on.
  /// After 0, it looks at the ring and comes `again`.
  template <class LoadHead>
  [[nodiscard]] WARPRING_HOST_DEVICE u32 share(u64 head, u32 stock, u32 wanted, bool again, LoadHead load_head) const {
    // Who comes again looks before it adds, so that losing bids die down.
    const u64 seen = again ? count().load(relaxed) : 0;
    if (seen < head) count().fetch_max(head, relaxed);  // Positions may have been drawn without a bid.

    // From here on the count differs from the head by at most one for each thread in a call. With fewer than 2^30 of
    // those, its low half will do, which saves registers. A view that is 2^31 positions old misreads it, but only once.
    const auto unbid = [&](u64 bids) { return static_cast<i32>(head + stock - bids); };
    if (seen < head + stock) {
      const i32 left = unbid(count().fetch_add(wanted, relaxed));
      const u32 won = smaller(static_cast<u32>(larger(left, 0)), wanted);
      if (won < wanted) count().fetch_sub(wanted - won, relaxed);
      if (won != 0) return won;
    }
    WARPRING_NO_UNROLL
    for (u32 polls = 0; polls < patience; ++polls) {
      if (static_cast<u32>(load_head() - head) != 0 || unbid(count().load(relaxed)) > 0) return 0;
      Machine::pause(polls);
    }
    return wanted;
  }

 private:
  static constexpr u32 patience = tuned<Machine>(64, 1);

  [[nodiscard]] WARPRING_HOST_DEVICE auto count() const { return atomic_at<Machine, Scope>(*count_); }

  u64* count_;
};

}  // namespace warpring::detail
