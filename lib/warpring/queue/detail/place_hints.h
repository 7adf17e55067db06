// What makes a push to a cycle_ring fast: a cached value of `freed`, in a word of its own.
//
// `freed` only grows, so any old value of it is enough to admit a push, which then need not touch the pops' word. Where
// the queue is full or closed, the cache is emptied. Pushes then look before they claim, as they always do without
// hints. Only a push that got all it asked for fills the cache again.
#pragma once

#include <warpring/core/detail/hints.h>
#include <warpring/core/machine.h>

namespace warpring::detail {

template <cuda::thread_scope Scope, class Machine, hints Hints>
class place_hints {
 public:
  /// What `cached_freed` returns if the cache is empty.
  static constexpr u64 nothing = ~u64{0};

  WARPRING_HOST_DEVICE explicit place_hints(u64& cache) : cache_{&cache} {}

  [[nodiscard]] WARPRING_HOST_DEVICE u64 cached_freed() const { return are_on ? cache().load(relaxed) : nothing; }

  /// Now and then one push reads `freed` afresh, before the cached value runs out for thousands at once.
  [[nodiscard]] WARPRING_HOST_DEVICE static bool is_time_to_refresh(u64 claimed_before, u32 count) {
    constexpr u32 interval = tuned<Machine>(65'536, 4);
    return are_on && claimed_before % interval + count >= interval;
  }

  /// A value is worth caching if it leaves `room` for many pushes.
  WARPRING_HOST_DEVICE void offer(u64 freed, i64 room, u32 capacity) const {
    if (are_on && room > capacity / 8) cache().store(freed, relaxed);
  }

  WARPRING_HOST_DEVICE void forget() const {
    if (are_on) cache().store(nothing, relaxed);
  }

 private:
  static constexpr bool are_on = Hints == hints::on;

  [[nodiscard]] WARPRING_HOST_DEVICE auto cache() const { return atomic_at<Machine, Scope>(*cache_); }

  u64* cache_;
};

}  // namespace warpring::detail
