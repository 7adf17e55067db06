// The two ticket counters of ticket_ring and counted_ring, and how they are closed.
//
//     tail   [ tickets drawn by pushes, modulo 2^63 : 63 | seal : 1 ]
//     head   [ tickets drawn by pops, modulo 2^63   : 63 | seal : 1 ]
//     cut    [ the first ticket whose push fails    : 63 | 1 once a closer has written it : 1 ]
//
// Push and pop mirror each other, so the code is written once, for a `side`: `pushing` or `popping`. A push's own
// counter is the tail and its opposite one the head, and for a pop it is the other way round. A side's tickets are good
// up to a limit: head + capacity for pushes, and tail for pops.
//
// Reading them. Both only grow, so a load is a sound lower bound however stale it is. That is enough to admit a call.
// To refuse one takes an upper bound on the opposite counter, and only a read-modify-write is sure to see the latest
// value. It releases, and every draw acquires. So if it misses a draw, the loads before it miss all that follows that
// draw. With relaxed order, a thread's pop could be missed and its next push counted, and the ring would look full.
//
// Closing. The first closer seals the tail, at T, then the head, at H, which is the instant at which
// the queue closes. The pushes that have taken effect by then are those below
//
//     cut = min(T, H + capacity),
//
// which the closer publishes. Whoever meets a seal waits for the cut before saying `closed`. A push
// with a ticket from the cut on never succeeds: from T on it has seen the seal, and from H + capacity
// on it needs a pop with a sealed ticket to hand its slot on, which such a pop never does.
#pragma once

#include <warpring/core/detail/waiting.h>
#include <warpring/core/machine.h>

namespace warpring::detail {

/// A number and a flag. In the head and the tail, the flag is the seal. The cut and the hints use it to say what they
/// hold.
struct ticket {
  u64 word;

  WARPRING_HOST_DEVICE static constexpr ticket numbered(u64 number) { return ticket{number << 1}; }
  [[nodiscard]] WARPRING_HOST_DEVICE constexpr u64 number() const { return word >> 1; }
  [[nodiscard]] WARPRING_HOST_DEVICE constexpr bool sealed() const { return (static_cast<u32>(word) & 1) != 0; }
  WARPRING_HOST_DEVICE constexpr ticket operator+(u64 count) const { return ticket{word + (count << 1)}; }

  /// How far this lies ahead of `other`. Right across the wrap, for tickets less than 2^62 apart.
  WARPRING_HOST_DEVICE constexpr i64 operator-(ticket other) const {
    return static_cast<i64>((number() - other.number()) << 1) >> 1;
  }
};

/// `count` consecutive tickets, and what to tell whoever gets none of them.
struct grant {
  ticket first;
  u32 count;
  status refusal;

  WARPRING_HOST_DEVICE static grant of(ticket first, u32 count) { return {first, count, status::ok}; }
  WARPRING_HOST_DEVICE static grant refused(status why) { return {{}, 0, why}; }
};

/// How many more tickets a side may draw, and what to tell it if that is not positive.
struct outlook {
  i64 available;
  status refusal;
};

template <cuda::thread_scope Scope, class Machine>
class ticket_counters {
 public:
  /// The hot words that this class uses. A variant's own follow them.
  static constexpr u32 words = 5;

  WARPRING_HOST_DEVICE ticket_counters(std::byte* storage, u32 capacity) : storage_{storage}, capacity_{capacity} {}

  [[nodiscard]] WARPRING_HOST_DEVICE auto word(u32 index) const { return hot_atomic<Machine, Scope>(storage_, index); }

  /// The tail for pushes, and the head for pops.
  template <class Side>
  [[nodiscard]] WARPRING_HOST_DEVICE auto counter(Side /*side*/) const {
    return word(Side::pushes ? 0 : 1);
  }

  /// A lower bound of the side's next ticket.
  template <class Side>
  [[nodiscard]] WARPRING_HOST_DEVICE ticket peek(Side side) const {
    return ticket{counter(side).load(relaxed)};
  }

  /// Draws `count` tickets, and returns the first.
  template <class Side>
  [[nodiscard]] WARPRING_HOST_DEVICE ticket draw(Side side, u32 count) const {
    return ticket{counter(side).fetch_add(ticket::numbered(count).word, acquire)};  // (4) Pairs with (3).
  }

  /// A CAS draws the `count` tickets from `next` on, or sets `next` to the counter's value.
  template <class Side>
  [[nodiscard]] WARPRING_HOST_DEVICE bool try_draw(Side side, ticket& next, u32 count) const {
    const ticket after = next + count;
    return counter(side).compare_exchange_weak(next.word, after.word, acquire, relaxed);  // (5) Pairs with (3).
  }

  /// The side's first ticket that is not yet good, in an open ring whose other counter is `opposite`.
  template <class Side>
  [[nodiscard]] WARPRING_HOST_DEVICE ticket limit(Side /*side*/, ticket opposite) const {
    return opposite + (Side::pushes ? capacity_ : 0);
  }

  /// Whether the ring is open, and has no ticket for the side from `next` on.
  template <class Side>
  [[nodiscard]] WARPRING_HOST_DEVICE bool refuses(Side side, ticket next, ticket opposite) const {
    return !either_sealed(next, opposite) && limit(side, opposite) - next <= 0;
  }

  /// At least this many tickets from `next` on are good. If none is, the refusal is true, provided that the side's
  /// counter has reached `next`.
  template <class Side>
  [[nodiscard]] WARPRING_HOST_DEVICE outlook confirm(Side side, ticket next) const {
    return confirm(side, next, read_hint(side));
  }

  /// For a caller that has read its side's `hint` already.
  template <class Side>
  [[nodiscard]] WARPRING_HOST_DEVICE outlook confirm(Side side, ticket next, ticket hint) const {
    const bool confirmed = tells_of_refusal_at(hint, next);
    ticket opposite = peek(typename Side::opposite{});
    if (!confirmed && refuses(side, next, opposite)) {
      const auto loaded = static_cast<u32>(opposite.word);
      opposite = latest_opposite(side);
      const bool at_rest = static_cast<u32>(opposite.word) == loaded;  // Only then is a note worth its store.
      if (at_rest && refuses(side, next, opposite)) note_refusal_at(side, next);
    }
    return compare(side, next, opposite);
  }

  [[nodiscard]] WARPRING_HOST_DEVICE u32 size() const {
    const ticket head = peek(popping{});
    return clamp_to(compare(popping{}, head, peek(pushing{})).available, capacity_);
  }

  /// For tests, on a new ring.
  WARPRING_HOST_DEVICE void start_at(ticket first) const {
    for (u32 i = 0; i < words; ++i) word(i).store(i == cut_index ? 0 : first.word, relaxed);
  }

  WARPRING_HOST_DEVICE void close() const {
    const ticket tail{counter(pushing{}).fetch_or(1, relaxed)};
    if (tail.sealed()) {
      await_cut();
      return;
    }
    const ticket room_ends = ticket{counter(popping{}).fetch_or(1, relaxed)} + capacity_;
    const ticket cut = tail - room_ends < 0 ? tail : room_ends;
    cut_word().store(cut.word | 1, release);  // (1) Pairs with (2): `closed` shows what the closer wrote.
  }

  /// The cut is sealed once it is fixed, and zero until then.
  [[nodiscard]] WARPRING_HOST_DEVICE ticket read_cut() const {
    return ticket{cut_word().load(acquire)};  // (2) Pairs with (1).
  }

  /// For a caller who has met a seal, so that the closer is inside its call.
  WARPRING_HOST_DEVICE ticket await_cut() const {
    for (backoff<Machine> wait{"a close to finish"};; wait.pause()) {
      if (const ticket cut = read_cut(); cut.sealed()) return cut;
    }
  }

  // Hints. Each side has one word for them, which holds the last that was stored, of either kind:
  //
  //     [ a ticket at which the side has truly been refused : 63 | 1 ]
  //     [ an earlier value of the opposite counter          : 63 | 0 ]

  template <class Side>
  [[nodiscard]] WARPRING_HOST_DEVICE ticket read_hint(Side side) const {
    return ticket{hint_word(side).load(relaxed)};
  }

  /// Lets the opposite side know that this side's counter has reached `next`.
  template <class Side>
  WARPRING_HOST_DEVICE void cache_for_opposite(Side /*side*/, ticket next) const {
    hint_word(typename Side::opposite{}).store(next.word, relaxed);
  }

 private:
  /// So that polling an idle ring only loads. Suppose that a call loads the ticket at which an earlier one was refused,
  /// and an opposite counter that still refuses it. Then no call that happens before it has moved either counter
  /// further, or the loads would show that. So its refusal can take effect at an instant when they had those values.
  WARPRING_HOST_DEVICE static bool tells_of_refusal_at(ticket hint, ticket next) {
    return (hint.word ^ next.word) == 1;
  }

  template <class Side>
  WARPRING_HOST_DEVICE void note_refusal_at(Side side, ticket next) const {
    hint_word(side).store(next.word + 1, relaxed);
  }

  template <class Side>
  [[nodiscard]] WARPRING_HOST_DEVICE auto hint_word(Side /*side*/) const {
    return word(Side::pushes ? 3 : 4);
  }

  static constexpr u32 cut_index = 2;

  template <class Side>
  [[nodiscard]] WARPRING_HOST_DEVICE ticket latest_opposite(Side /*side*/) const {
    return ticket{counter(typename Side::opposite{}).fetch_add(0, release)};  // (3) Pairs with (4) and (5).
  }

  [[nodiscard]] WARPRING_HOST_DEVICE auto cut_word() const { return word(cut_index); }

  WARPRING_HOST_DEVICE static bool either_sealed(ticket a, ticket b) { return ticket{a.word | b.word}.sealed(); }

  template <class Side>
  [[nodiscard]] WARPRING_HOST_DEVICE outlook compare(Side side, ticket next, ticket opposite) const {
    if (either_sealed(next, opposite)) {
      const ticket cut = await_cut();
      return {Side::pushes ? 0 : cut - next, status::closed};
    }
    return {limit(side, opposite) - next, Side::refusal};
  }

  std::byte* storage_;
  u32 capacity_;
};

}  // namespace warpring::detail
