// Slots for a ring in which nobody waits for anybody, after Nikolaev's SCQ (2019).
//
// Position p uses slot p mod 2^shift, in cycle p / 2^shift + 1. A slot's word holds the last cycle that was used
// or given up there, and three flags. Any number of producers may try for a position, and one consumer visits it.
//
// Invariant. If `try_fill` succeeds at p, the consumer of p gets the item, unless the producer takes it back.
// So a consumer that leaves with nothing must first stop all filling at p. It moves a vacant slot on to its own
// cycle. It cannot do that to a slot which a slow thread still occupies, so it flags that one `passed`. A producer
// uses a `passed` slot only after seeing that its own consumer has not yet set out.
//
// The cycle has 29 bits, and is compared by difference. It is misread only by, or because of, a thread that stalls
// inside a call while the ring goes round 2^28 times.
#pragma once

#include <warpring/core/machine.h>
#include <warpring/core/planes.h>

namespace warpring::detail {

template <class T, cuda::thread_scope Scope, class Machine>
class cycle_slots {
  /// A small item shares the slot's word, and comes with one CAS. A larger one has a cell of its own, and the slot
  /// is `busy` while the cell is written. An item whose slot is both full and busy may yet be taken back.
  static constexpr bool fused = sizeof(T) <= sizeof(u32);
  using word_type = std::conditional_t<fused, u64, u32>;
  using cells_type = plane_cells<T, Machine>;

  static constexpr u32 full = 1;
  static constexpr u32 busy = 2;
  static constexpr u32 passed = 4;
  static constexpr u32 one_cycle = 8;
  static constexpr word_type kept_when_vacant = ~(full | busy);  // Its 32 bits leave out a fused item.

 public:
  static constexpr u32 cycle_bits = 29;

  WARPRING_HOST_DEVICE static constexpr std::size_t word_bytes(u32 shift) {
    return round_up(sizeof(word_type) << shift, 16);
  }

  WARPRING_HOST_DEVICE static constexpr std::size_t bytes(u32 shift) {
    return word_bytes(shift) + (fused ? 0 : cells_type::bytes(shift));
  }

  WARPRING_HOST_DEVICE cycle_slots(std::byte* storage, u32 shift) : storage_{storage}, shift_{shift} {}

  [[nodiscard]] WARPRING_HOST_DEVICE bool looks_fillable(u64 position) const {
    return fillable(word(position).load(relaxed), position);
  }

  /// `consumer_is_out()` says whether the consumer of `position` has its ticket, by the latest value of the head.
  template <class Ask>
  [[nodiscard]] WARPRING_HOST_DEVICE bool try_fill(u64 position, const T& item, bool revocable,
                                                   Ask consumer_is_out) const {
    const u32 cycle = cycle_of(position);
    const u32 filled = cycle | full | (revocable ? busy : 0);
    const auto slot = word(position);
    // Usually the last cycle's consumer has left the slot clean, and guessing so saves a load.
    for (word_type seen = cycle - one_cycle;;) {
      if (!fillable(seen, position) || ((seen & passed) != 0 && consumer_is_out())) return false;
      if constexpr (fused) {
        const u64 with_item = u64{to_bits<u32>(item)} << 32 | filled;
        if (slot.compare_exchange_weak(seen, with_item, release, relaxed)) return true;  // (1) Pairs with (4).
      } else if (slot.compare_exchange_weak(seen, cycle | busy, acquire, relaxed)) {     // (2) Pairs with (5).
        cells().write(index(position), item);
        seen = cycle | busy;
        if (slot.compare_exchange_strong(seen, filled, release, relaxed)) return true;  // (3) Pairs with (4).
        vacate(position);
        return false;
      }
    }
  }

  /// The consumer's one visit. While the slot could yet be filled, `stay(polls)` says whether to look again.
  template <class Stay>
  [[nodiscard]] WARPRING_HOST_DEVICE bool visit(u64 position, T& out, Stay stay) const {
    const u32 cycle = cycle_of(position);
    for (u32 polls = 0;; ++polls) {
      word_type seen = word(position).load(acquire);  // (4) Pairs with (1) and (3): the item, and all before it.
      if (holds_item(seen, position)) {
        if ((seen & busy) != 0 && !word(position).compare_exchange_weak(seen, seen ^ busy, relaxed)) continue;
        if constexpr (fused) {
          from_bits(static_cast<u32>(seen >> 32), out);
        } else {
          cells().read(index(position), out);
        }
        vacate(position);
        return true;
      }
      const i32 lag = lag_of(seen, position);
      if (lag < 0 || (lag == 0 && (seen & busy) == 0)) return false;
      if (stay(polls)) continue;

      // Even where this changes nothing, it proves that `seen` was not stale.
      const word_type barred = (seen & (full | busy)) != 0 ? seen | passed : cycle | (seen & passed);
      if (word(position).compare_exchange_weak(seen, barred, relaxed)) return false;
    }
  }

  /// For the producer that filled `position` revocably. Returns false if the consumer has got the item.
  [[nodiscard]] WARPRING_HOST_DEVICE bool take_back(u64 position) const {
    for (word_type seen = word(position).load(relaxed); holds_item(seen, position) && (seen & busy) != 0;) {
      if (word(position).compare_exchange_weak(seen, seen & kept_when_vacant, relaxed)) return true;
    }
    return false;
  }

  /// Leaves the slot as the consumer one cycle before `position` would, in a ring that is not in use.
  WARPRING_HOST_DEVICE void prepare(u64 position) const {
    word(position).store(cycle_of(position) - one_cycle, relaxed);
  }

 private:
  /// Nobody needs the result, so the caller does not wait for it.
  WARPRING_HOST_DEVICE void vacate(u64 position) const {
    if constexpr (fused) {
      word(position).fetch_and(kept_when_vacant, relaxed);
    } else {
      word(position).fetch_and(kept_when_vacant, release);  // (5) Pairs with (2): the cell is no longer in use.
    }
  }

  [[nodiscard]] WARPRING_HOST_DEVICE u32 cycle_of(u64 position) const {
    return (static_cast<u32>(position >> shift_) + 1) * one_cycle;
  }

  /// Positive if the slot is in an earlier cycle than `position`.
  [[nodiscard]] WARPRING_HOST_DEVICE i32 lag_of(word_type seen, u64 position) const {
    return static_cast<i32>(cycle_of(position) - (static_cast<u32>(seen) & ~(one_cycle - 1)));
  }

  [[nodiscard]] WARPRING_HOST_DEVICE bool fillable(word_type seen, u64 position) const {
    return lag_of(seen, position) > 0 && (seen & (full | busy)) == 0;
  }

  [[nodiscard]] WARPRING_HOST_DEVICE bool holds_item(word_type seen, u64 position) const {
    return lag_of(seen, position) == 0 && (seen & full) != 0;
  }

  [[nodiscard]] WARPRING_HOST_DEVICE u32 index(u64 position) const {
    return static_cast<u32>(position) & ((1U << shift_) - 1);
  }

  [[nodiscard]] WARPRING_HOST_DEVICE auto word(u64 position) const {
    return atomic_at<Machine, Scope>(reinterpret_cast<word_type*>(storage_)[index(position)]);
  }

  [[nodiscard]] WARPRING_HOST_DEVICE cells_type cells() const { return {storage_ + word_bytes(shift_), shift_}; }

  std::byte* storage_;
  u32 shift_;
};

}  // namespace warpring::detail
