// The two ticket counters of a ring, and how they are closed.
//
// `tail` counts the tickets given to pushes and `head` those given to pops, modulo 2^63. The low bit
// of each word is its seal.
//
// Reading them. Both only grow, so a load is a sound lower bound however stale it is. That is enough
// to admit a call. To refuse one takes an upper bound on the other side's counter, and only a
// read-modify-write is sure to see the latest value. Each such write depends on the loads before it,
// so relaxed order is enough, and the counters act as if updated in one sequence.
//
// A refusal is confirmed only once for each value of the side's counter, and then posted. A later call
// that loads that value, and finds no more tickets, may take effect where the first did, or where the
// other counter reached what it has loaded: nothing that it comes after has gone further. So polling an
// idle ring only loads.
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

#include <warpring/core/machine.h>
#include <warpring/core/waiting.h>

namespace warpring::detail {

/// A counter's word: a number, and whether the counter was sealed.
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

/// How many more tickets a side may take, and what to tell it if that is not positive.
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

  [[nodiscard]] WARPRING_HOST_DEVICE auto word(u32 index) const {
    return atomic_at<Machine, Scope>(hot_word<Scope>(storage_, index));
  }

  /// The tail for pushes, and the head for pops.
  template <class Side>
  [[nodiscard]] WARPRING_HOST_DEVICE auto counter(Side /*side*/) const {
    return word(Side::pushes ? 0 : 1);
  }

  /// What the side knows without asking. Sealed, it is a ticket at which the side has truly been refused.
  /// Otherwise it is a lower bound of the other side's counter.
  template <class Side>
  [[nodiscard]] WARPRING_HOST_DEVICE auto notice(Side /*side*/) const {
    return word(Side::pushes ? 3 : 4);
  }

  /// A lower bound of the side's next ticket.
  template <class Side>
  [[nodiscard]] WARPRING_HOST_DEVICE ticket peek(Side side) const {
    return ticket{counter(side).load(relaxed)};
  }

  /// Takes `count` tickets, and returns the first.
  template <class Side>
  [[nodiscard]] WARPRING_HOST_DEVICE ticket take(Side side, u32 count) const {
    return ticket{counter(side).fetch_add(ticket::numbered(count).word, relaxed)};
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
    const bool confirmed = (notice(side).load(relaxed) ^ next.word) == 1;
    ticket opposite = peek(typename Side::opposite{});
    if (!confirmed && refuses(side, next, opposite)) {
      const auto seen = static_cast<u32>(opposite.word);
      opposite = take(typename Side::opposite{}, 0);
      const bool at_rest = static_cast<u32>(opposite.word) == seen;  // Only then is posting worth it.
      if (at_rest && refuses(side, next, opposite)) notice(side).store(next.word + 1, relaxed);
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
    for (backoff<Machine> wait;; wait.pause()) {
      if (const ticket cut = read_cut(); cut.sealed()) return cut;
    }
  }

 private:
  static constexpr u32 cut_index = 2;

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
