// Slots that pass from push to pop to push, by turns.
//
// There are 2^shift slots. Ticket n uses slot n mod 2^shift in lap n / 2^shift. The push of lap L has
// turn 2L and its pop has turn 2L + 1; each waits for its turn and then passes the next one on.
//
// A turn is 32 bits wide. It could only be mistaken by a ticket 2^30 laps away, and every lap that
// overtakes a stalled call leaves one more thread waiting at that call's slot.
#pragma once

#include <warpring/core/machine.h>
#include <warpring/core/planes.h>
#include <warpring/queue/detail/ticket_counters.h>

namespace warpring::detail {

template <class T, cuda::thread_scope Scope, class Machine>
class turn_slots {
  /// A small item shares its turn's word. The slot then has no plain data to protect, and handing it
  /// back needs no fence. Larger items lie in planes of their own, after the turns.
  static constexpr bool fused = sizeof(T) <= sizeof(u32);
  using word_type = std::conditional_t<fused, u64, u32>;
  using cells_type = plane_cells<T, Machine>;

 public:
  WARPRING_HOST_DEVICE static constexpr std::size_t turn_bytes(u32 shift) {
    return round_up(sizeof(word_type) << shift, 16);
  }

  WARPRING_HOST_DEVICE static constexpr std::size_t bytes(u32 shift) {
    return turn_bytes(shift) + (fused ? 0 : cells_type::bytes(shift));
  }

  WARPRING_HOST_DEVICE turn_slots(std::byte* storage, u32 shift) : storage_{storage}, shift_{shift} {}

  [[nodiscard]] WARPRING_HOST_DEVICE u32 count() const { return 1U << shift_; }

  /// Writes the item, if it is this ticket's turn.
  [[nodiscard]] WARPRING_HOST_DEVICE bool try_use(pushing /*side*/, ticket mine, const T& item) const {
    const u32 turn = push_turn(mine);
    if constexpr (fused) {
      if (static_cast<u32>(word(mine).load(relaxed)) != turn) return false;
      word(mine).store(u64{to_bits<u32>(item)} << 32 | (turn + 1), release);  // (1) Pairs with (2).
    } else {
      if (word(mine).load(acquire) != turn) return false;  // (3) Pairs with (6): the last item has been read.
      cells().write(index(mine), item);
      word(mine).store(turn + 1, release);  // (4) Pairs with (5).
    }
    return true;
  }

  /// Reads the item, if it is this ticket's turn. A sealed ticket keeps the slot: see ticket_counters.h.
  [[nodiscard]] WARPRING_HOST_DEVICE bool try_use(popping /*side*/, ticket mine, T& out) const {
    const u32 turn = push_turn(mine) + 1;
    if constexpr (fused) {
      const u64 seen = word(mine).load(acquire);  // (2) Pairs with (1): what the producer wrote is visible.
      if (static_cast<u32>(seen) != turn) return false;
      from_bits(static_cast<u32>(seen >> 32), out);
      if (!mine.sealed()) word(mine).store(turn + 1, relaxed);
    } else {
      if (word(mine).load(acquire) != turn) return false;  // (5) Pairs with (4): the item is visible too.
      cells().read(index(mine), out);
      if (!mine.sealed()) word(mine).store(turn + 1, release);  // (6) Pairs with (3).
    }
    return true;
  }

  /// Whether the pop with this ticket has handed its slot on.
  [[nodiscard]] WARPRING_HOST_DEVICE bool vacated(ticket popped) const {
    return static_cast<i32>(static_cast<u32>(word(popped).load(relaxed)) - push_turn(popped)) >= 2;
  }

  /// Gives the slot to the push with this ticket, in a ring that is not in use.
  WARPRING_HOST_DEVICE void assign(ticket next) const { word(next).store(push_turn(next), relaxed); }

 private:
  [[nodiscard]] WARPRING_HOST_DEVICE u32 index(ticket of) const {
    return static_cast<u32>(of.number()) & (count() - 1);
  }
  [[nodiscard]] WARPRING_HOST_DEVICE u32 push_turn(ticket of) const {
    return 2 * static_cast<u32>(of.number() >> shift_);
  }

  [[nodiscard]] WARPRING_HOST_DEVICE auto word(ticket of) const {
    return atomic_at<Machine, Scope>(reinterpret_cast<word_type*>(storage_)[index(of)]);
  }

  [[nodiscard]] WARPRING_HOST_DEVICE cells_type cells() const { return {storage_ + turn_bytes(shift_), shift_}; }

  std::byte* storage_;
  u32 shift_;
};

}  // namespace warpring::detail
