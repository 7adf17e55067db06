// What makes a push to a cycle_ring fast: a cached value of `freed`, in a word of its own.
//
// `freed` only grows, so any old value of it is enough to admit a push, which then need not touch the pops' word. Where
// the queue is full or closed, the cache is emptied. Pushes then look before they claim, as they always do without
// hints. Only a push that got all it asked for fills the cache again.
//
// A second word lets polls of a full queue only load. It has a fingerprint of all the queue's counters, from a time
// when `full` was confirmed. No counter has the same value twice. So a push that loads those values comes after nothing
// that has gone further, and its `full` can take effect where the first did.
#pragma once

#include <warpring/core/detail/hints.h>
#include <warpring/core/machine.h>

namespace warpring::detail {

template <cuda::thread_scope Scope, class Machine, hints Hints>
class place_hints {
 public:
  /// What `cached_freed` returns if the cache is empty.
  static constexpr u64 nothing = ~u64{0};

  WARPRING_HOST_DEVICE place_hints(u64& cache, u64& full_at) : cache_{&cache}, full_at_{&full_at} {}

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

  [[nodiscard]] WARPRING_HOST_DEVICE bool was_confirmed_full_at(u64 fingerprint) const {
    return are_on && full_at().load(relaxed) == fingerprint;
  }

  WARPRING_HOST_DEVICE void note_full_at(u64 fingerprint) const {
    if (are_on) full_at().store(fingerprint, relaxed);
  }

 private:
  static constexpr bool are_on = Hints == hints::on;

  [[nodiscard]] WARPRING_HOST_DEVICE auto cache() const { return atomic_at<Machine, Scope>(*cache_); }
  [[nodiscard]] WARPRING_HOST_DEVICE auto full_at() const { return atomic_at<Machine, Scope>(*full_at_); }

  u64* cache_;
  u64* full_at_;
};

}  // namespace warpring::detail
