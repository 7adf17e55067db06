// The slots of ticket_ring and counted_ring, which pass from push to pop to push, by turns.
//
//     slot   [ the item, if it has up to four bytes : 32 | whose turn it is : 32 ]
//
// There are 2^shift slots. Ticket n uses slot n mod 2^shift in cycle n / 2^shift. The push of cycle c has turn 2c and
// its pop has turn 2c + 1. Each waits for its turn, and then passes the next one on.
//
// A turn could only be mistaken by a ticket 2^30 cycles away, and every cycle that overtakes a stalled call leaves one
// more thread waiting at that call's slot.
#pragma once

#include <warpring/core/detail/handover.h>
#include <warpring/core/detail/planes.h>
#include <warpring/core/group.h>
#include <warpring/core/machine.h>
#include <warpring/queue/detail/ticket_counters.h>

namespace warpring::detail {

template <class T, cuda::thread_scope Scope, class Machine, handover Handover>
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

  /// A group's `try_` call. Its leader asks `reserve(n)` for 1 to n consecutive good tickets, or none and a true
  /// refusal. They go to the members in rank order, and the leader asks again for those who got none.
  ///
  /// A good ticket waits at its slot only for the holder of an earlier turn, who is inside a call. A thread joins no
  /// collective while it holds one, so the earliest turn that is held can always go on.
  template <class Side, class Group, class Item, class Reserve>
  WARPRING_HOST_DEVICE status serve(Side side, const Group& group, Item* item, bool wanted, Reserve reserve) const {
    for (;;) {
      const tally demand = group.ballot(wanted);
      if (demand.total == 0) return status::ok;
      const grant granted = by_leader(group, [&] { return reserve(demand.total); });
      if (granted.count == 0) return wanted ? granted.refusal : status::ok;

      const bool served = wanted && demand.before < granted.count;
      wanted = wanted && !served;
      if (served) use(side, granted.first + demand.before, *item);
      if (granted.count == demand.total) {
        group.sync();  // Lanes that parted at their slots leave together.
        return status::ok;
      }
    }
  }

  /// Waits for the ticket's turn, and writes or reads the item.
  template <class Side, class Item>
  WARPRING_HOST_DEVICE void use(Side side, ticket mine, Item& item) const {
    backoff<Machine> wait{"another call to finish with its slot"};
    while (!try_use(side, mine, item)) wait.pause();
  }

  /// Writes the item, if it is this ticket's turn and `allowed`. The caller's loads for that overlap with this one's.
  [[nodiscard]] WARPRING_HOST_DEVICE bool try_use(pushing /*side*/, ticket mine, const T& item,
                                                  bool allowed = true) const {
    const u32 turn = push_turn(mine);
    if constexpr (fused) {
      if (static_cast<u32>(word(mine).load(relaxed)) != turn || !allowed) return false;
      const u64 filled = u64{to_bits<u32>(item)} << 32 | (turn + 1);
      word(mine).store(filled, for_other_data<Handover>(release));  // (1) Pairs with (2).
    } else {
      const u32 seen = word(mine).load(acquire);  // (3) Pairs with (6): the last item has been read.
      if (seen != turn || !allowed) return false;
      cells().write(index(mine), item);
      word(mine).store(turn + 1, release);  // (4) Pairs with (5).
    }
    return true;
  }

  /// Reads the item, if it is this ticket's turn. A sealed ticket keeps the slot: see ticket_counters.h.
  [[nodiscard]] WARPRING_HOST_DEVICE bool try_use(popping /*side*/, ticket mine, T& out) const {
    const u32 turn = push_turn(mine) + 1;
    if constexpr (fused) {
      const u64 seen = word(mine).load(for_other_data<Handover>(acquire));  // (2) Pairs with (1).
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

  /// Whether the push with this ticket has.
  [[nodiscard]] WARPRING_HOST_DEVICE bool filled(ticket pushed) const {
    return static_cast<i32>(static_cast<u32>(word(pushed).load(relaxed)) - push_turn(pushed)) >= 1;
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
