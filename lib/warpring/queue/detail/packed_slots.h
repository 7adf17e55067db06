// The slots of a packed_ring. Each position is filled once, by a CAS that brings the item along.
//
//     slot   [ the item, or the number of its cell : 32 | the cycle in which it was filled : 32 ]
//
// Position p uses slot p mod 2^shift, in cycle p / 2^shift. Nobody clears a slot: a reader copies the item, and the
// cycle tells whether the copy is the one it wanted. An item of up to four bytes is `fused` into the slot's word. A
// stalled call mistakes a slot only if exactly a multiple of 2^32 cycles has passed, or of 2^38 positions.
//
// A larger item lies in a cell, which the slot's word names. Each slot always owns one cell, and there are `capacity`
// spare ones on a free list. A push writes a spare, trades it for the slot's cell with the CAS, and puts that one on
// the list. A slow reader may thus copy a cell that is being written anew. As in a sequence lock, the cell's words are
// atomic, and the reader looks at the slot again afterwards.
#pragma once

#include <warpring/core/detail/pieces.h>
#include <warpring/pool/free_list.h>
#include <warpring/queue/detail/packed_state.h>

#include <cuda/std/bit>

namespace warpring::detail {

template <class T, cuda::thread_scope Scope, class Machine>
class packed_slots {
  using spare_list = index_stack<Scope, Machine>;
  using piece = std::conditional_t<sizeof(T) % sizeof(u64) == 0, u64, u32>;
  static constexpr std::size_t pieces = (sizeof(T) + sizeof(piece) - 1) / sizeof(piece);

 public:
  static constexpr bool fused = sizeof(T) <= sizeof(u32);

  struct copy {
    piece words[pieces];
  };

  /// What a push brings to its slot.
  struct parcel {
    bool ready;
    u32 content;  ///< The item, or its cell. Once it has filled a slot, that slot's old cell.
    u32 spare;    ///< The entry of the free list that named the cell.
  };

  WARPRING_HOST_DEVICE static constexpr std::size_t state_bytes(u32 capacity) {
    return word_bytes(capacity) + (fused ? 0 : spare_list::bytes(capacity) + round_up(capacity * sizeof(u32), 16));
  }

  WARPRING_HOST_DEVICE static constexpr std::size_t bytes(u32 capacity) {
    const std::size_t cells = (std::size_t{1} << shift_for(capacity)) + capacity;
    return state_bytes(capacity) + (fused ? 0 : round_up(cells * sizeof(copy), 16));
  }

  WARPRING_HOST_DEVICE packed_slots(std::byte* storage, u32 capacity) : storage_{storage}, capacity_{capacity} {}

  /// More than the capacity, so that an overwrite can fill its slot while the oldest item is still there.
  [[nodiscard]] WARPRING_HOST_DEVICE u32 count() const { return 1U << shift_for(capacity_); }

  /// The parcel is not ready if other pushes hold all the spare cells.
  template <class Group>
  [[nodiscard]] WARPRING_HOST_DEVICE parcel pack(const Group& group, const T* item, bool wanted) const {
    parcel packed{wanted, 0, 0};
    if constexpr (fused) {
      if (wanted) packed.content = to_bits<u32>(*item);
    } else {
      if (!spares().allocate(group, packed.spare, wanted)) return {};
      packed.content = Machine::read(spare_cell(packed.spare)) ^ (count() + packed.spare);
      Machine::fence(release, Scope);  // (1) Pairs with (2): who sees these words sees that the cell has left its slot.
      write_cell(packed.content, *item);
    }
    Machine::fence(release, Scope);  // (3) Pairs with (4) and (5). One fence serves all attempts to fill.
    return packed;
  }

  /// Puts the parcel's cell on the free list, whichever cell it is by now.
  template <class Group>
  WARPRING_HOST_DEVICE void discard(const Group& group, const parcel& used) const {
    if constexpr (!fused) {
      if (used.ready) Machine::write(spare_cell(used.spare), used.content ^ (count() + used.spare));
      spares().free(group, used.spare, used.ready);
    }
  }

  /// Returns false if another push has filled the position. The head must have passed the slot's last item.
  ///
  /// The slot may show a cycle that is neither the position's nor the one before. Then either the load is stale, or the
  /// ring has long gone by. `passed()` asks the tail which.
  template <class Passed>
  [[nodiscard]] WARPRING_HOST_DEVICE bool try_fill(u64 position, parcel& mine, Passed passed) const {
    const auto slot = word(position);
    const u64 filled = word_for(mine.content, position);
    for (u64 seen = slot.load(relaxed); static_cast<u32>(seen) != cycle_of(position);) {
      if (static_cast<u32>(seen) != cycle_of(position - count())) {
        if (passed()) return false;
        seen = slot.load(relaxed);
        continue;
      }
      if (!slot.compare_exchange_weak(seen, filled, Machine::after_fence(), relaxed)) continue;
      mine.content = content_of(seen, position);
      if constexpr (!fused) Machine::fence(acquire, Scope);  // (5) Pairs with (3): the cell's old words come first.
      return true;
    }
    return false;
  }

  /// Returns whether `out` is the whole item at this position. It is not once the slot has moved on, and `out` may
  /// then hold anything. `Item` is T or `copy`.
  template <class Item>
  [[nodiscard]] WARPRING_HOST_DEVICE bool try_read(u64 position, Item& out) const {
    const u64 seen = word(position).load(acquire);  // (4) Pairs with (3).
    if (static_cast<u32>(seen) != cycle_of(position)) return false;
    if constexpr (fused) {
      from_bits(content_of(seen, position), out);
      return true;
    } else {
      gather<piece>(out, [&](u32 i) { return cell_word(content_of(seen, position), i).load(relaxed); });
      Machine::fence(acquire, Scope);  // (2) Pairs with (1).
      return word(position).load(relaxed) == seen;
    }
  }

  /// With no call in progress nobody reads the slot's own cell, so the item goes straight there.
  WARPRING_HOST_DEVICE void fill_at_rest(u64 position, const T& item) const {
    u32 content = 0;
    if constexpr (fused) {
      content = to_bits<u32>(item);
    } else {
      content = content_of(word(position).load(relaxed), position);
      write_cell(content, item);
    }
    word(position).store(word_for(content, position), relaxed);
  }

  /// Leaves the slot as it would be one cycle before `position`, in a new ring.
  WARPRING_HOST_DEVICE void prepare(u64 position) const { word(position).store(cycle_of(position - count()), relaxed); }

 private:
  WARPRING_HOST_DEVICE static constexpr u32 shift_for(u32 capacity) {
    return static_cast<u32>(cuda::std::bit_width(capacity));
  }

  WARPRING_HOST_DEVICE static constexpr std::size_t word_bytes(u32 capacity) {
    return sizeof(u64) << shift_for(capacity);
  }

  /// As a slot stores it: counted from 1, so that a new slot is one behind, and scaled so that it wraps when the
  /// position does, or sooner.
  [[nodiscard]] WARPRING_HOST_DEVICE u32 cycle_of(u64 position) const {
    constexpr u32 spare_bits = packed_state::head::bits - 32;
    return static_cast<u32>(((position | (count() - 1)) + 1) >> smaller(shift_for(capacity_), spare_bits));
  }

  [[nodiscard]] WARPRING_HOST_DEVICE u32 index(u64 position) const {
    return static_cast<u32>(position) & (count() - 1);
  }

  // Cells are stored as differences from those of a new ring, which is then all zeros.

  [[nodiscard]] WARPRING_HOST_DEVICE u32 own_cell(u64 position) const { return fused ? 0 : index(position); }
  [[nodiscard]] WARPRING_HOST_DEVICE u32 content_of(u64 seen, u64 position) const {
    return static_cast<u32>(seen >> 32) ^ own_cell(position);
  }

  [[nodiscard]] WARPRING_HOST_DEVICE u64 word_for(u32 content, u64 position) const {
    return u64{content ^ own_cell(position)} << 32 | cycle_of(position);
  }

  WARPRING_HOST_DEVICE void write_cell(u32 cell, const T& item) const {
    scatter<piece>(item, [&](u32 i, piece part) { cell_word(cell, i).store(part, relaxed); });
  }

  [[nodiscard]] WARPRING_HOST_DEVICE auto word(u64 position) const {
    return atomic_at<Machine, Scope>(reinterpret_cast<u64*>(storage_)[index(position)]);
  }

  [[nodiscard]] WARPRING_HOST_DEVICE spare_list spares() const { return {storage_ + word_bytes(capacity_), capacity_}; }

  [[nodiscard]] WARPRING_HOST_DEVICE u32& spare_cell(u32 spare) const {
    return reinterpret_cast<u32*>(storage_ + word_bytes(capacity_) + spare_list::bytes(capacity_))[spare];
  }

  [[nodiscard]] WARPRING_HOST_DEVICE auto cell_word(u32 cell, std::size_t i) const {
    return atomic_at<Machine, Scope>(reinterpret_cast<copy*>(storage_ + state_bytes(capacity_))[cell].words[i]);
  }

  std::byte* storage_;
  u32 capacity_;
};

}  // namespace warpring::detail
