// The slots of an scq_ring, where an enqueue and a dequeue meet, or miss each other without waiting.
//
// Position p uses slot p mod 2^shift, in cycle p / 2^shift + 1. One dequeue visits a position. An enqueue that has not
// drawn it may try it too, from beyond the tail, but one at most fills it.
//
//     slot   [ item : 32 | cycle : 29 | unsafe | busy | full ]
//
//     cycle    the last cycle in which the slot was filled, or voided
//     full     it holds that cycle's item
//     busy     alone: the item is being written. With `full`: its enqueue may yet revoke it
//     unsafe   a dequeue has given up here, and could not void the slot, since it was occupied (SCQ's IsSafe, negated)
//
// An item of up to 4 bytes is `fused` with the slot's word, and comes with one CAS. A larger one has a cell beside it.
//
// Invariant. If `try_fill` succeeds at p, the dequeue of p gets the item, unless the enqueue revokes it. So a dequeue
// that leaves with nothing must first stop all filling at p. It voids a vacant slot, by moving it on to its own cycle.
// A slot that a slow thread still occupies it marks `unsafe`. An enqueue fills such a slot only after seeing that the
// dequeue of its position has not begun.
//
// Cycles are compared by their difference. One is misread only by, or because of, a thread that stalls inside a call
// while the ring goes round 2^28 times.
#pragma once

#include <warpring/core/detail/handover.h>
#include <warpring/core/detail/planes.h>
#include <warpring/core/machine.h>

namespace warpring::detail {

/// Whether an enqueue may `revoke` its item afterwards.
enum class fill : std::uint8_t { final, revocable };

template <class T, cuda::thread_scope Scope, class Machine, handover Handover = handover::everything>
class scq_slots {
  static constexpr bool fused = sizeof(T) <= sizeof(u32);
  using word_type = std::conditional_t<fused, u64, u32>;

  static constexpr u32 full = 1;
  static constexpr u32 busy = 2;
  static constexpr u32 unsafe = 4;
  static constexpr u32 one_cycle = 8;
  static constexpr word_type kept_when_vacant = ~(full | busy);  // Its 32 bits leave out a fused item.

 public:
  /// Returns false if the position is a hole, or another enqueue's. `dequeue_has_begun()` says whether the position has
  /// been drawn from the head.
  template <class Ask>
  [[nodiscard]] WARPRING_HOST_DEVICE bool try_fill(u64 position, const T& item, fill kind,
                                                   Ask dequeue_has_begun) const {
    const u32 cycle = cycle_of(position);
    const u32 filled = cycle | full | (kind == fill::revocable ? busy : 0);
    const auto slot = word(position);
    if (shift_ > largest_cached_shift) prefetch<Scope>(&plain_word(position + prefetch_distance));
    // Usually the last cycle has left the slot clean. Guessing so saves a load, and a CAS that fails corrects `seen`.
    for (word_type seen = cycle - one_cycle;;) {
      if (!is_fillable(seen, position) || ((seen & unsafe) != 0 && dequeue_has_begun())) return false;
      if constexpr (fused) {
        const u64 whole = u64{to_bits<u32>(item)} << 32 | filled;
        if (slot.compare_exchange_weak(seen, whole, for_item(release), relaxed)) return true;  // (1) Pairs with (4).
      } else if (slot.compare_exchange_weak(seen, cycle | busy, acquire, relaxed)) {           // (2) Pairs with (5).
        cells().write(index(position), item);
        seen = cycle | busy;
        if (slot.compare_exchange_strong(seen, filled, release, relaxed)) return true;  // (3) Pairs with (4).
        vacate(position);  // A dequeue has marked the slot unsafe meanwhile, and may have been this position's.
        return false;
      }
    }
  }

  /// An item that is a dequeue's for good. It occupies its slot until `consume`.
  struct found_item {
    u64 position;
    word_type word;
  };

  /// The dequeue's one visit. It calls `found(item)` and returns true, or makes the position a hole. While the slot
  /// could yet be filled, `stay(polls)` may have it look again first.
  template <class Stay, class Found>
  [[nodiscard]] WARPRING_HOST_DEVICE bool visit(u64 position, Stay stay, Found found) const {
    const u32 cycle = cycle_of(position);
    for (u32 polls = 0;; ++polls) {
      word_type seen = look(position);
      if (holds_item(seen, position)) {
        // Clearing `busy` wins a revocable item from its enqueue.
        if ((seen & busy) != 0 && !word(position).compare_exchange_weak(seen, seen ^ busy, relaxed)) continue;
        found(found_item{position, seen});
        return true;
      }

      // In a later cycle, or vacant in this one, the slot will never be filled for this position.
      const i32 lag = lag_of(seen, position);
      if (lag < 0 || (lag == 0 && (seen & busy) == 0)) return false;
      if (stay(polls)) continue;

      // A void slot keeps its mark, which a later cycle's dequeue may have left. Even where the CAS changes nothing, it
      // proves that `seen` was not stale.
      const bool occupied = (seen & (full | busy)) != 0;
      const word_type barred = occupied ? seen | unsafe : cycle | (seen & unsafe);
      if (word(position).compare_exchange_weak(seen, barred, relaxed)) return false;
    }
  }

  /// Instead of a visit, for the dequeue that waits. It takes the item if that is there for good, and else does
  /// nothing.
  [[nodiscard]] WARPRING_HOST_DEVICE bool try_consume(u64 position, T& out) const {
    const word_type seen = look(position);
    const bool is_there = holds_item(seen, position) && (seen & busy) == 0;
    if (is_there) consume({position, seen}, out);
    return is_there;
  }

  WARPRING_HOST_DEVICE void consume(found_item item, T& out) const {
    if constexpr (fused) {
      from_bits(static_cast<u32>(item.word >> 32), out);
    } else {
      cells().read(index(item.position), out);
    }
    vacate(item.position);
  }

  /// For the enqueue that has filled `position` revocably. Returns false if the dequeue has won the item.
  [[nodiscard]] WARPRING_HOST_DEVICE bool revoke(u64 position) const {
    for (word_type seen = word(position).load(relaxed); holds_item(seen, position) && (seen & busy) != 0;) {
      if (word(position).compare_exchange_weak(seen, seen & kept_when_vacant, relaxed)) return true;
    }
    return false;
  }

  [[nodiscard]] WARPRING_HOST_DEVICE bool looks_fillable(u64 position) const {
    return is_fillable(word(position).load(relaxed), position);
  }

 private:
  // For speed, in a ring whose slots' words do not fit in the L2 cache.
  static constexpr u32 largest_cached_shift = 21;
  static constexpr u32 prefetch_distance = 65'536;

  WARPRING_HOST_DEVICE static constexpr cuda::memory_order for_item(cuda::memory_order order) {
    return fused ? for_other_data<Handover>(order) : order;
  }

  [[nodiscard]] WARPRING_HOST_DEVICE word_type look(u64 position) const {
    return word(position).load(for_item(acquire));  // (4) Pairs with (1) and (3): the item, and all before it.
  }

  /// Nobody needs the result, so the caller does not wait for it.
  WARPRING_HOST_DEVICE void vacate(u64 position) const {
    if constexpr (fused) {
      word(position).fetch_and(kept_when_vacant, relaxed);
    } else {
      word(position).fetch_and(kept_when_vacant, release);  // (5) Pairs with (2): the cell is no longer in use.
    }
  }

  /// As it stands in a slot's word, above the flags. The first is 1, so that a slot of zeros is one cycle behind.
  [[nodiscard]] WARPRING_HOST_DEVICE u32 cycle_of(u64 position) const {
    return (static_cast<u32>(position >> shift_) + 1) * one_cycle;
  }

  /// Positive if the slot is in an earlier cycle than `position`.
  [[nodiscard]] WARPRING_HOST_DEVICE i32 lag_of(word_type seen, u64 position) const {
    return static_cast<i32>(cycle_of(position) - (static_cast<u32>(seen) & ~(one_cycle - 1)));
  }

  [[nodiscard]] WARPRING_HOST_DEVICE bool is_fillable(word_type seen, u64 position) const {
    return lag_of(seen, position) > 0 && (seen & (full | busy)) == 0;
  }

  [[nodiscard]] WARPRING_HOST_DEVICE bool holds_item(word_type seen, u64 position) const {
    return lag_of(seen, position) == 0 && (seen & full) != 0;
  }

  // Memory: the words, and then the cells.

  using cells_type = plane_cells<T, Machine>;

 public:
  static constexpr u32 cycle_bits = 29;

  WARPRING_HOST_DEVICE static constexpr std::size_t word_bytes(u32 shift) {
    return round_up(sizeof(word_type) << shift, 16);
  }

  WARPRING_HOST_DEVICE static constexpr std::size_t bytes(u32 shift) {
    return word_bytes(shift) + (fused ? 0 : cells_type::bytes(shift));
  }

  WARPRING_HOST_DEVICE scq_slots(std::byte* storage, u32 shift) : storage_{storage}, shift_{shift} {}

  /// For tests: leaves the slot as the dequeue one cycle before `position` would, in a ring that is not in use.
  WARPRING_HOST_DEVICE void prepare(u64 position) const {
    word(position).store(cycle_of(position) - one_cycle, relaxed);
  }

 private:
  [[nodiscard]] WARPRING_HOST_DEVICE u32 index(u64 position) const {
    return static_cast<u32>(position) & ((1U << shift_) - 1);
  }

  [[nodiscard]] WARPRING_HOST_DEVICE word_type& plain_word(u64 position) const {
    return reinterpret_cast<word_type*>(storage_)[index(position)];
  }

  [[nodiscard]] WARPRING_HOST_DEVICE auto word(u64 position) const {
    return atomic_at<Machine, Scope>(plain_word(position));
  }

  [[nodiscard]] WARPRING_HOST_DEVICE cells_type cells() const { return {storage_ + word_bytes(shift_), shift_}; }

  std::byte* storage_;
  u32 shift_;
};

}  // namespace warpring::detail
