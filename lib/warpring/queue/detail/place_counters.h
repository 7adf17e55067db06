// The capacity of a cycle_ring, kept without waiting for anybody.
//
// `taken` counts the places that pushes have asked for, less those they were refused, and `freed` those that have
// been given back. The difference is the items, and the calls in progress. Pushes and pops thus share no hot word.
//
// `freed` only grows, so any old value of it is enough to admit a push, and `notice` holds one. A refusal reads `taken`
// and then `freed`, each by a read-modify-write, and takes effect at the first.
//
// Refused pushes could overlap for ever and keep `taken` up. So a refusal that leaves no room posts `crowded`, and
// while that stands, a push looks before it adds. The excess then drains, and whoever adds first gets the place. Only a
// push that got all it asked for takes the sign down. The seal posts it too, which keeps pushes away from a closed
// ring.
//
// Every change of a count has its result used, so that hardware completes it before whatever the thread does next.
#pragma once

#include <warpring/core/machine.h>

namespace warpring::detail {

struct admission {
  u32 count;
  bool sealed;  ///< If so, the count is 0.
};

template <cuda::thread_scope Scope, class Machine>
class place_counters {
 public:
  /// The hot words that this class uses.
  static constexpr u32 words = 3;

  WARPRING_HOST_DEVICE place_counters(std::byte* storage, u32 capacity) : storage_{storage}, capacity_{capacity} {}

  /// It may admit a push after the seal, but never refuses one then without saying so.
  [[nodiscard]] WARPRING_HOST_DEVICE admission take(u32 wanted) const {
    const u64 posted = notice().load(relaxed);
    u64 known = posted;
    if (posted == crowded) {
      const u64 before = taken().fetch_add(0, relaxed);
      known = freed().fetch_add(before / seal, relaxed);  // Zero, but not known to be until `before` has come.
      if (known >= seal) return {0, true};
      wanted = clamp_to(room(before, known), wanted);
      if (wanted == 0) return {0, false};
    }

    const u64 before = taken().fetch_add(wanted, relaxed);
    if (room(before, known) < wanted || renews_notice(before, wanted)) known = freed().fetch_add(0, relaxed);
    const u32 admitted = known >= seal ? 0 : clamp_to(room(before, known), wanted);
    if (admitted < wanted) {
      const u32 excess = wanted - admitted;
      if (room(taken().fetch_sub(excess, relaxed) - excess, known) <= 0) notice().store(crowded, relaxed);
    } else if (known != posted && room(before + wanted, known) > capacity_ / 8) {
      notice().store(known, relaxed);
    }
    return {admitted, known >= seal};
  }

  WARPRING_HOST_DEVICE void give_back(u32 count) const {
    if (freed().fetch_add(count, relaxed) >= seal) notice().store(crowded, relaxed);
  }

  WARPRING_HOST_DEVICE void close() const {
    freed().fetch_or(seal, relaxed);
    notice().store(crowded, relaxed);
  }

  [[nodiscard]] WARPRING_HOST_DEVICE u32 in_use() const {
    return capacity_ - clamp_to(room(taken().load(relaxed), freed().load(relaxed) & ~seal), capacity_);
  }

 private:
  static constexpr u64 seal = u64{1} << 63;
  static constexpr u64 crowded = ~u64{0};

  [[nodiscard]] WARPRING_HOST_DEVICE i64 room(u64 taken, u64 freed) const {
    return static_cast<i64>(freed + capacity_ - taken);
  }

  /// Now and then one push does, before the notice runs out for thousands at once.
  WARPRING_HOST_DEVICE static bool renews_notice(u64 before, u32 count) {
    constexpr u32 interval = tuned<Machine>(65'536, 4);
    return before % interval + count >= interval;
  }

  [[nodiscard]] WARPRING_HOST_DEVICE auto word(u32 index) const {
    return atomic_at<Machine, Scope>(hot_word<Scope>(storage_, index));
  }
  [[nodiscard]] WARPRING_HOST_DEVICE auto taken() const { return word(0); }
  [[nodiscard]] WARPRING_HOST_DEVICE auto freed() const { return word(1); }
  [[nodiscard]] WARPRING_HOST_DEVICE auto notice() const { return word(2); }

  std::byte* storage_;
  u32 capacity_;
};

}  // namespace warpring::detail
