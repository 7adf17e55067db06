// The producers' side of mpsc_ring and of the channels. Nobody else ever makes a read-modify-write on it, so the other
// side, and whoever closes, may sit across a bus that has none.
//
// `claims` counts the items admitted so far, plus the claims that are about to be given back. A push claims places,
// sees that the gate is still open, and only then takes tickets from `tail`. A `Sole` producer's claims are its
// tickets.
//
// Closing is Dekker's handshake. A push writes its claim, fences, and reads `closing`. Whoever has seen `closing`
// fences, and reads the claims. So either the push gives its claim back, or that reader counts it and waits for it.
#pragma once

#include <warpring/core/detail/bulk_calls.h>
#include <warpring/core/detail/payload.h>
#include <warpring/core/detail/waiting.h>

namespace warpring::detail {

/// The words are shared at `Scope`, and the items at `ItemScope`.
template <bool Sole, cuda::thread_scope Scope, cuda::thread_scope ItemScope, class Machine>
class gate {
 public:
  /// The hot words that it uses. Its user's own follow them.
  enum word_name : std::uint8_t { claims_word, tail_word, closing_word, words };

  WARPRING_HOST_DEVICE gate(std::byte* storage, u32 capacity) : storage_{storage}, capacity_{capacity} {}

  [[nodiscard]] WARPRING_HOST_DEVICE auto word(u32 index) const {
    return atomic_at<Machine, Scope>(hot_word<Scope>(storage_, index));
  }
  [[nodiscard]] WARPRING_HOST_DEVICE auto claims() const { return word(claims_word); }
  [[nodiscard]] WARPRING_HOST_DEVICE auto tail() const { return word(tail_word); }
  [[nodiscard]] WARPRING_HOST_DEVICE bool looks_closed() const { return word(closing_word).load(relaxed) != 0; }

  /// A group's pushes. `freed(fresh)` acquires a count of the items that have left; it must be true if `fresh`, for
  /// a `full` to be.
  template <class Group, class Slots, class T, class Count, class Freed>
  WARPRING_HOST_DEVICE bulk_result push(const Group& group, const Slots& slot_array, const T* items, Count count,
                                        Freed freed) const {
    return in_batches(group, count, [&](tally demand, std::size_t done, u32 wanted) -> bulk_result {
      entry got = by_leader(group, [&] { return claim(demand.total, freed); });
      if (got.count != 0) {
        Machine::fence(seq_cst, ItemScope);  // (1) Pairs with (2), and releases to (1) in stamped_slots.h.
        got = by_leader(group, [&] { return enter(got, freed); });
      }
      const u32 share = clamp_to(i64{got.count} - demand.before, wanted);
      slot_array.write_run(got.first + demand.before, items + done, share);
      return {share, got.count != 0 ? status::ok : got.refusal};  // Who got too few asks again.
    });
  }

  WARPRING_HOST_DEVICE void close() const { word(closing_word).store(1, release); }  // (3) Pairs with (4).

  [[nodiscard]] WARPRING_HOST_DEVICE bool is_closed() const {
    return looks_closed() && word(closing_word).load(acquire) != 0;  // (4) Pairs with (3): what the closer wrote.
  }

  struct extent {
    u64 end;  ///< No item lies beyond this; if `closed`, none ever will. It falls again if a claim is given back.
    bool closed;
  };

  [[nodiscard]] WARPRING_HOST_DEVICE extent survey() const {
    const bool closed = is_closed();
    Machine::fence(seq_cst, Scope);  // (2) Pairs with (1).
    return {claims().load(relaxed), closed};
  }

  /// The items, and the claims, beyond the consumers' `head`.
  template <class Head>
  [[nodiscard]] WARPRING_HOST_DEVICE u32 size(Head head) const {
    return clamp_to(static_cast<i64>(claims().load(relaxed) - head.load(relaxed)), capacity_);
  }

  /// For tests: sets a new gate, its slots and the consumers' counts so that the stamps wrap after so many pushes.
  template <class Slots, class... Heads>
  WARPRING_HOST_DEVICE void wrap_after(u64 pushes, const Slots& slot_array, Heads... heads) const {
    const u64 first = slot_array.wrap_after(pushes);
    claims().store(first, relaxed);
    tail().store(first, relaxed);
    (heads.store(first, relaxed), ...);
  }

  // The steps of a push, for a producer that closes in another way.

  struct entry {
    u64 first;
    u64 room_ends;
    u32 count;
    status refusal;  ///< If `count` is 0.
  };

  /// It looks before it adds, so that refused claims die down and cannot keep a ring with room looking full.
  template <class Freed>
  [[nodiscard]] WARPRING_HOST_DEVICE entry claim(u32 wanted, Freed freed) const {
    u64 first = claims().load(relaxed);
    const bool closing = looks_closed();
    u64 room_ends = freed(false) + capacity_;
    if (closing && is_closed()) return {0, 0, 0, status::closed};
    const auto room = [&] { return clamp_to(static_cast<i64>(room_ends - first), wanted); };
    const auto confirmed_room = [&] {
      if (room() < wanted) room_ends = freed(true) + capacity_;
      return room();
    };

    if (!Sole && room() == 0) first = latest(claims());
    u32 count = confirmed_room();
    if (Sole && count != 0) claims().store(first + count, relaxed);
    if (!Sole && count != 0) {
      first = claims().fetch_add(wanted, relaxed);
      count = confirmed_room();
      if (count < wanted) claims().fetch_sub(wanted - count, relaxed);
    }
    return {first, room_ends, count, status::full};
  }

  /// For a push that has its tickets. A later claim may have taken an earlier ticket, but then its producer saw the
  /// room that this one needs.
  template <class Freed>
  WARPRING_HOST_DEVICE void await_room(entry got, Freed freed) const {
    while (got.first + got.count > got.room_ends) got.room_ends = freed(false) + capacity_;
  }

 private:
  template <class Freed>
  [[nodiscard]] WARPRING_HOST_DEVICE entry enter(entry got, Freed freed) const {
    if (is_closed()) {
      if (Sole) claims().store(got.first, relaxed);
      if (!Sole) claims().fetch_sub(got.count, relaxed);
      return {0, 0, 0, status::closed};
    }
    if (Sole) return got;
    got.first = tail().fetch_add(got.count, relaxed);
    await_room(got, freed);
    return got;
  }

  std::byte* storage_;
  u32 capacity_;
};

}  // namespace warpring::detail
