// How a counted_ring reserves for calls that wait. Both ways give what its `reserve` does, but fare better in a crowd.
#pragma once

#include <warpring/queue/detail/ticket_counters.h>

namespace warpring::detail {

template <class Ring>
struct counted_waiters {
  /// For a call with no time limit. Waiters that all poll the other side's counter slow its fetch-adds by more than
  /// half. So this one keeps its claim for a while, and polls the slot that the claim's number has: if the other side
  /// has been there, its counter is past that number, and the claim stands.
  template <class Side>
  WARPRING_HOST_DEVICE static grant reserve(const Ring& ring, waiter<Side, false> /*side*/, u32 asked) {
    const bool stands = ring.capacity() >= least_capacity() && claim_patiently(ring, Side{}, asked);
    const grant admitted = stands ? grant::of({}, asked) : ring.admit(Side{}, asked);
    return admitted.count == 0 ? admitted : ring.draw(Side{}, admitted.count);
  }

  /// For a timed call, which may give up only after a true refusal. While others keep the ring moving, a caller on its
  /// own might never confirm one, and never win a claim either. So it lines up.
  template <class Side>
  WARPRING_HOST_DEVICE static grant reserve(const Ring& ring, waiter<Side, true> /*side*/, u32 asked) {
    const Side side;
    grant got = grant::of({}, 0);
    if (ring.crowd(side).looks_empty()) got = ring.look_and_claim(side, asked, ring.counters().read_hint(side));
    if (got.count != 0) return ring.draw(side, got.count);
    while (got.count == 0 && got.refusal == status::ok) got = ring.reserve_in_crowd(side, asked);
    return got;
  }

  /// For the leader of that line. It claims and draws like any call, but `extends` its tickets by a CAS.
  template <class Side>
  WARPRING_HOST_DEVICE static grant try_take(const Ring& ring, Side side, ticket next, i64 available, u32 wanted,
                                             bool extends) {
    const u32 admitted = ring.claim_if_hopeful(side, wanted, next + static_cast<u64>(available));
    if (admitted == 0) return grant::of({}, 0);
    if (!extends) return ring.draw(side, admitted);
    if (ring.counters().try_draw(side, next, admitted)) return grant::of(next, admitted);
    ring.give_back(side, admitted);
    return grant::of({}, 0);
  }

 private:
  /// On a smaller ring, most of a crowd would wait in vain, and be in the way.
  WARPRING_HOST_DEVICE static constexpr u32 least_capacity() { return tuned<typename Ring::machine>(65'536, 2); }

  /// Returns whether all of the claim stands. If not, it has been given back.
  template <class Side>
  WARPRING_HOST_DEVICE static bool claim_patiently(const Ring& ring, Side side, u32 asked) {
    using machine = typename Ring::machine;
    constexpr u32 patience = tuned<machine>(64, 1);
    constexpr u32 polls_without_sleep = 16;

    const ticket hint = ring.counters().read_hint(side);
    const ticket last = ticket{ring.claims(side).fetch_add(ticket::numbered(asked).word, relaxed)} + (asked - 1);
    if (!hint.sealed() && ring.counters().limit(side, hint) - last > 0) return true;
    for (u32 polls = 0; polls < patience; ++polls) {
      const bool has_been_there = Side::pushes
                                      ? ring.slot_array().vacated(ticket::numbered(last.number() - ring.capacity()))
                                      : ring.slot_array().filled(last);
      if (has_been_there) return true;
      machine::pause(polls_without_sleep + polls);
    }
    ring.give_back(side, asked);
    return false;
  }
};

}  // namespace warpring::detail
