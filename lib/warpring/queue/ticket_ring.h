// ticket_ring: the fastest waiting push and pop. Blocking.
//
// A call takes a ticket and waits for that ticket's turn at a slot, as in the queues of Gottlieb,
// Lubachevsky and Rudolph (1983) and of Scogland and Feng (2015). A waiting call takes its ticket with a
// fetch-add, whatever the state of the ring. A `try_` or timed call must be sure that it can finish, so
// it takes one with a CAS, which is slow under contention.
//
// Invariant. The ring holds tail - head items, held to 0..capacity. Tickets beyond that are waiters.
//
// Linearization. Push n takes effect as soon as both it and pop n - capacity have their tickets, and
// pop n as soon as both it and push n have theirs. So a pop on a full ring lets the first waiting push
// in at that instant, though the push learns of it later. `full` and `empty` take effect at the
// read-modify-write that confirms them. For `close`, see ticket_counters.h.
#pragma once

#include <warpring/core/basic_queue.h>
#include <warpring/queue/detail/turn_ring.h>

namespace warpring {
namespace detail {

template <class T, cuda::thread_scope Scope, class Machine>
class ticket_algorithm : public turn_ring<ticket_algorithm<T, Scope, Machine>, T, Scope, Machine, 0> {
 public:
  using turn_ring<ticket_algorithm, T, Scope, Machine, 0>::turn_ring;

  static constexpr guarantees traits{.linearizable_fifo = true, .lock_free = false, .exact_full = true};

  // `try_` and timed calls.

  template <class Side>
  [[nodiscard]] WARPRING_HOST_DEVICE grant reserve(Side side, u32 wanted) const {
    const auto counters = this->counters();
    ticket next = counters.peek(side);
    outlook ahead = counters.confirm(side, next);
    for (; ahead.available > 0; ahead = counters.confirm(side, next)) {
      const u32 count = clamp_to(ahead.available, wanted);
      if (counters.counter(side).compare_exchange_weak(next.word, (next + count).word, relaxed)) {
        return grant::of(next, count);
      }
    }
    return grant::refused(ahead.refusal);
  }

  // Waiting calls: join the line, then poll until the ticket is redeemed or turned away. No poll waits
  // for a slot, so lanes that hold tickets can poll in step without holding each other up.

  template <class Side, class Group>
  [[nodiscard]] WARPRING_HOST_DEVICE ticket join_line(Side side, const Group& group, bool wanted) const {
    const tally demand = group.ballot(wanted);
    if (demand.total == 0) return {};
    return by_leader(group, [&] { return this->counters().take(side, demand.total); }) + demand.before;
  }

  [[nodiscard]] WARPRING_HOST_DEVICE bool redeem(pushing side, ticket mine, const T& item) const {
    // With more slots than capacity, a free slot is not yet room: pop n - capacity makes that.
    const auto slots = this->slots();
    const bool room =
        slots.count() == this->capacity() || slots.vacated(ticket::numbered(mine.number() - this->capacity()));
    return room && !mine.sealed() && slots.try_use(side, mine, item);
  }

  [[nodiscard]] WARPRING_HOST_DEVICE bool redeem(popping side, ticket mine, T& out) const {
    // Past the cut, tickets run on for ever and would come round to the turn of a slot that was kept.
    if (mine.sealed() && mine - this->counters().await_cut() >= 0) return false;
    return this->slots().try_use(side, mine, out);
  }

  [[nodiscard]] WARPRING_HOST_DEVICE bool turned_away(ticket mine) const {
    const ticket cut = this->counters().read_cut();
    return cut.sealed() && mine - cut >= 0;
  }
};

}  // namespace detail

template <class T, cuda::thread_scope Scope = cuda::thread_scope_device, class Machine = native_machine>
using ticket_ring_ref = basic_queue_ref<detail::ticket_algorithm<T, Scope, Machine>>;

template <class T, cuda::thread_scope Scope = cuda::thread_scope_device>
using ticket_ring = basic_queue<ticket_ring_ref<T, Scope>>;

}  // namespace warpring
