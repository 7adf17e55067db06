// counted_ring: fast `try_` calls with exact answers. Blocking.
//
// A count admits the call, then a fetch-add gives it a ticket, and `full` and `empty` are confirmed on
// the ticket counters: the Broker Queue of Kerbl, Kenzel, Mueller, Schmalstieg and Steinberger (2018).
// Here each side has a count of its own, its claims, so pushes and pops do not share a hot word, and a
// failed claim on one side can never admit a call on the other.
//
// Invariant. A side's claims are its tickets, plus the calls admitted that have no ticket yet, plus the
// failed claims that are still to be returned. A call is admitted only while all the claims before its
// own fit under the other side's counter. So until the ring is closed, 0 <= tail - head <= capacity at
// every instant, and that is the number of items.
//
// Linearization. A push or pop takes effect when it takes its ticket. `full` and `empty` take effect at
// the read-modify-write that confirms them. For `close`, see ticket_counters.h.
//
// A failed claim proves nothing. With capacity 1, push A is admitted and stalls before its ticket. Push B
// finds the claims used up, yet a pop would find the ring empty, so B may not say `full`. It waits for A.
#pragma once

#include <warpring/core/basic_queue.h>
#include <warpring/queue/detail/turn_ring.h>

namespace warpring {
namespace detail {

template <class T, cuda::thread_scope Scope, class Machine>
class counted_algorithm : public turn_ring<counted_algorithm<T, Scope, Machine>, T, Scope, Machine, 4> {
 public:
  using turn_ring<counted_algorithm, T, Scope, Machine, 4>::turn_ring;

  static constexpr guarantees traits{.linearizable_fifo = true, .lock_free = false, .exact_full = true};

  template <class Side>
  [[nodiscard]] WARPRING_HOST_DEVICE grant reserve(Side side, u32 wanted) const {
    const ticket posted{notice(typename Side::opposite{}).load(relaxed)};
    const ticket claimed = claim(side, wanted);
    if (this->counters().gap(side, claimed, posted) < wanted) {
      const grant admitted = admit_near_the_end(side, claimed, wanted);
      if (admitted.count == 0) return admitted;
      wanted = admitted.count;
    }

    const ticket first = this->counters().take(side, wanted);
    if (first.sealed()) {
      if constexpr (Side::pushes) {
        this->counters().await_cut();
        return grant::refused(status::closed);
      }
    } else if (first.number() % notice_interval + wanted >= notice_interval) {
      notice(side).store((first + wanted).word, relaxed);
    }
    return grant::of(first, wanted);
  }

 private:
  static constexpr u32 notice_interval = tuned<Machine>(8192, 2);

  /// Settles a claim that the notice does not cover, against the counter itself. Grants no ticket yet.
  template <class Side>
  [[nodiscard]] WARPRING_HOST_DEVICE grant admit_near_the_end(Side side, ticket claimed, u32 wanted) const {
    const auto counters = this->counters();
    for (backoff<Machine> wait;; claimed = claim(side, wanted)) {
      const u32 admitted = clamp_to(counters.estimate(side, claimed).available, wanted);
      if (admitted < wanted) claims(side).fetch_sub(ticket::numbered(wanted - admitted).word, relaxed);
      if (admitted > 0) return grant::of({}, admitted);

      // Claim again only when that can succeed. Failed claims then die down, and cannot keep a ring
      // with room looking full for ever.
      do {
        const outlook ahead = counters.confirm(side, counters.peek(side));
        if (ahead.available <= 0) return grant::refused(ahead.refusal);
        wait.pause();
      } while (counters.estimate(side, ticket{claims(side).load(relaxed)}).available <= 0);
    }
  }

  template <class Side>
  [[nodiscard]] WARPRING_HOST_DEVICE ticket claim(Side side, u32 count) const {
    return ticket{claims(side).fetch_add(ticket::numbered(count).word, relaxed)};
  }

  template <class Side>
  [[nodiscard]] WARPRING_HOST_DEVICE auto claims(Side /*side*/) const {
    return this->own_word(Side::pushes ? 0 : 1);
  }

  /// A lower bound of the side's counter, posted now and then for the other side to admit calls by.
  /// Loads of the counter itself would slow its fetch-adds to less than half.
  template <class Side>
  [[nodiscard]] WARPRING_HOST_DEVICE auto notice(Side /*side*/) const {
    return this->own_word(Side::pushes ? 2 : 3);
  }
};

}  // namespace detail

template <class T, cuda::thread_scope Scope = cuda::thread_scope_device, class Machine = native_machine>
using counted_ring_ref = basic_queue_ref<detail::counted_algorithm<T, Scope, Machine>>;

template <class T, cuda::thread_scope Scope = cuda::thread_scope_device>
using counted_ring = basic_queue<counted_ring_ref<T, Scope>>;

}  // namespace warpring
