// cycle_ring: the default queue. It is a lock-free, linearizable FIFO queue, after Nikolaev's SCQ (2019).
//
// The idea. The items pass through a ring in which nobody waits for anybody: scq_ring.h, with its slots in scq_slots.h.
// That ring skips positions, so it cannot tell how many items it holds, and it must never be overfilled. This file adds
// the capacity, as a number of places. A push claims a place and then enqueues. A pop dequeues and then frees a place.
//
//     claimed   [ times that a claim was taken back : 16 | places that pushes have claimed and kept : 48 ]
//     freed     [ seal: the queue is closed : 1 | places that have been freed : 63 ]
//     closing   [ 1 once a closer has begun ]
//
// Invariant. claimed - freed is the items in the queue, and a place for each item of a call in progress. A push goes on
// only if its claim leaves that within the capacity. So `full` counts calls in progress, and with none in progress the
// queue holds exactly `capacity` items.
//
// Linearization. A push, a pop and `empty` take effect in the ring. `full` reads `claimed` and then the latest
// `freed`, and takes effect at the first read. `close` seals the ring and then `freed`, and takes effect at the
// second. Whoever meets either seal finishes the close before saying `closed`, so nobody waits for a closer.
//
// For `group`, `wanted`, `ballot`, `latest` and the like, see the notation in core/group.h.
//
// A call on `hint()` is only for speed (place_hints.h): read the cache as always empty, and the rest as doing nothing.
// The other calls are derived from this listing, in basic_queue_ref.h; the pop that waits, in waiting_pops.h.
#pragma once

#include <warpring/core/basic_queue.h>
#include <warpring/detail/scq/scq_ring.h>
#include <warpring/queue/detail/cycle_array_calls.h>
#include <warpring/queue/detail/cycle_calls_at_rest.h>
#include <warpring/queue/detail/place_hints.h>
#include <warpring/queue/detail/waiting_pops.h>

namespace warpring {
namespace detail {

template <class T, cuda::thread_scope Scope, class Machine, hints Hints = hints::on,
          class Ring = scq_ring<T, Scope, Machine, Hints>>
class cycle_algorithm {
  using ring_type = Ring;
  using hints_type = place_hints<Scope, Machine, Hints>;

 public:
  static constexpr guarantees traits{.linearizable_fifo = true, .lock_free = true, .exact_full = false};

  template <class Group>
  WARPRING_HOST_DEVICE status try_push(const Group& group, const T* item, bool wanted) const {
    const tally demand = group.ballot(wanted);
    if (demand.total == 0) return status::ok;
    const auto [first, places] = by_leader(group, [&] { return enter(demand.total); });
    if (places == 0 && !is_sealed(first)) return status::full;

    // If there are too few places, they go to the members of lowest rank.
    const bool admitted = wanted && demand.before < places;
    const auto enqueued = ring().enqueue(group, {demand.before, places}, first, item, admitted);
    if (enqueued.refusal == status::closed) leave(group, places - enqueued.served, status::closed);
    if (!admitted) return places == 0 ? status::closed : status::full;
    return enqueued.unserved ? status::closed : status::ok;
  }

  template <class Group>
  WARPRING_HOST_DEVICE status try_pop(const Group& group, T* out, bool wanted) const {
    const auto dequeued = ring().dequeue(group, out, wanted);
    leave(group, dequeued.served, dequeued.refusal);
    return dequeued.unserved ? dequeued.refusal : status::ok;
  }

  WARPRING_HOST_DEVICE void close() const {
    closing().fetch_or(1, release);  // (1) Pairs with (2): `closed` shows what the closer wrote.
    seal();
  }

  [[nodiscard]] WARPRING_HOST_DEVICE u32 size() const {
    return capacity_ - clamp_to(room(claimed().load(relaxed), without_seal(freed().load(relaxed))), capacity_);
  }

  /// For a push that waits.
  [[nodiscard]] WARPRING_HOST_DEVICE bool worth_retrying(pushing /*side*/) const {
    const u64 known_freed = freed().load(relaxed);
    return room(claimed().load(relaxed), known_freed) > 0 || is_sealed(known_freed);
  }

 private:
  template <class Queue>
  friend class waiting_pops;

  // The way in.

  struct entry {
    u64 first;  ///< Of `places` consecutive positions. With no places, it is `seal_bit` if closed, and 0 if full.
    u32 places;
  };

  [[nodiscard]] WARPRING_HOST_DEVICE entry enter(u32 asked) const {
    const admission got = admit(asked);
    const u64 no_position = got.closed ? seal_bit : 0;
    return {got.places != 0 ? ring().draw_from_tail(got.places) : no_position, got.places};
  }

  struct admission {
    u32 places;
    bool closed;  ///< If so, there are no places.
  };

  /// Claims up to `asked` places. It may admit a push to a closed queue, which the ring then refuses.
  [[nodiscard]] WARPRING_HOST_DEVICE admission admit(u32 asked) const {
    const u64 cached = hint().cached_freed();
    u64 known_freed = cached;

    // Look before claiming. Otherwise claims that are about to be taken back could overlap for ever, and keep a queue
    // that has room looking full. A push with a cached value skips this, but its refusal empties the cache.
    if (cached == hints_type::nothing) {
      const outlook ahead = look(asked);
      known_freed = ahead.freed;
      asked = ahead.places;
      if (asked == 0 || is_sealed(known_freed)) return {0, is_sealed(known_freed)};
    }

    // Claim. `freed` only grows, so an old value is enough to admit a push, but only the latest can refuse one.
    const u64 before = claimed().fetch_add(asked, relaxed);
    if (room(before, known_freed) < asked || hint().is_time_to_refresh(before, asked)) known_freed = confirm_freed();
    const u32 places = is_sealed(known_freed) ? 0 : clamp_to(room(before, known_freed), asked);

    // Take back what did not fit.
    if (places < asked) {
      const u32 excess = asked - places;
      const u64 after = claimed().fetch_sub(excess - one_take_back, relaxed) - excess;
      if (room(after, known_freed) <= 0) hint().forget();
      if (places == 0) update_view_of_tail();
    } else if (known_freed != cached) {
      hint().offer(known_freed, room(before + asked, known_freed), capacity_);
    }
    return {places, is_sealed(known_freed)};
  }

  struct outlook {
    u64 freed;
    u32 places;
  };

  /// How many of the `asked` places there seem to be. If that is fewer, it is true. Loads may be stale, and so it takes
  /// read-modify-writes to be sure.
  [[nodiscard]] WARPRING_HOST_DEVICE outlook look(u32 asked) const {
    u64 known_claimed = claimed().load(relaxed);
    u64 known_freed = freed().load(relaxed);
    if (room(known_claimed, known_freed) >= asked) return {known_freed, asked};

    const u64 loaded = fingerprint(known_claimed, known_freed);
    if (room(known_claimed, known_freed) <= 0 && hint().was_confirmed_full_at(loaded)) return {known_freed, 0};

    known_claimed = latest(claimed());
    known_freed = confirm_freed();
    const u32 places = clamp_to(room(known_claimed, known_freed), asked);
    if (places == 0) {
      update_view_of_tail();
      if (fingerprint(known_claimed, known_freed) == loaded) hint().note_full_at(loaded);
    }
    return {known_freed, places};
  }

  /// Modulo 2^48.
  [[nodiscard]] WARPRING_HOST_DEVICE i64 room(u64 claimed, u64 freed) const {
    return static_cast<i64>((freed + capacity_ - claimed) << 16) >> 16;
  }

  /// Counting those keeps `claimed` from having the same value twice, which only a hint needs.
  static constexpr u64 one_take_back = u64{1} << 48;

  /// The two seals cancel in it, so `admit` looks at that of `freed` itself.
  [[nodiscard]] WARPRING_HOST_DEVICE u64 fingerprint(u64 claimed, u64 freed) const {
    return mixed_into(mixed_into(ring().fingerprint(), freed), claimed);
  }

  /// Only hints need this, since they let a pop say `empty` from loads alone. `full` tells the caller of other pushes,
  /// which its next pop must not miss.
  WARPRING_HOST_DEVICE void update_view_of_tail() const { static_cast<void>(ring().draw_from_tail(0)); }

  /// The latest `freed`, for a push that has read `claimed`. Were the two reads free to change places, or a pop's free
  /// and its thread's next claim, one place could be counted twice: as not yet freed, and as claimed again.
  [[nodiscard]] WARPRING_HOST_DEVICE u64 confirm_freed() const {
    return freed().fetch_add(0, release);  // (3) Pairs with (4).
  }

  // The way out.

  /// Frees the group's `places`: those of the items that it has popped, or has failed to push to a closed ring.
  template <class Group>
  WARPRING_HOST_DEVICE void leave(const Group& group, u32 places, status refusal) const {
    if (group.rank() == 0 && places != 0) freed().fetch_add(places, acquire);  // (4) Pairs with (3).
    if (group.rank() == 0 && refusal == status::closed) finish_close();
    group.sync();
  }

  /// For a caller that has met a seal. The closer set `closing` before that, so the loop waits for no thread to move:
  /// only for a write that has been made to arrive.
  WARPRING_HOST_DEVICE void finish_close() const {
    seal();
    while (closing().load(acquire) == 0) {  // (2) Pairs with (1).
    }
  }

  WARPRING_HOST_DEVICE void seal() const {
    ring().close();
    freed().fetch_or(seal_bit, relaxed);
    hint().forget();
  }

  // Memory: the three words above, the hints' words, and the ring. All zeros is an empty queue.

 public:
  using value_type = T;
  using machine = Machine;
  using array_calls = cycle_array_calls;
  using calls_at_rest = cycle_calls_at_rest;
  static constexpr cuda::thread_scope scope = Scope;
  static constexpr std::size_t max_capacity = ring_type::max_capacity;

  WARPRING_HOST_DEVICE static constexpr std::size_t state_bytes(u32 capacity) {
    return header_bytes + ring_type::state_bytes(capacity);
  }
  WARPRING_HOST_DEVICE static constexpr std::size_t storage_bytes(u32 capacity) {
    return header_bytes + ring_type::bytes(capacity);
  }

  cycle_algorithm() = default;
  WARPRING_HOST_DEVICE cycle_algorithm(std::byte* storage, u32 capacity)
      : storage_{storage}, capacity_{capacity}, shift_{ring_type::shift_for(capacity)} {}

  [[nodiscard]] WARPRING_HOST_DEVICE std::byte* storage() const { return storage_; }
  [[nodiscard]] WARPRING_HOST_DEVICE u32 capacity() const { return capacity_; }
  WARPRING_HOST_DEVICE void wrap_after(u64 pushes) const { ring().wrap_after(pushes); }

 protected:
  [[nodiscard]] WARPRING_HOST_DEVICE ring_type ring() const { return {storage_ + header_bytes, shift_}; }

 private:
  friend array_calls;
  friend calls_at_rest;

  /// The hints' second word lies beside `closing`. The further that the hot words spread, the more often two of them
  /// share a slice of the L2 cache.
  static constexpr std::size_t header_bytes = larger(hot_bytes<Scope>(4), hot_bytes<Scope>(3) + 2 * sizeof(u64));

  [[nodiscard]] WARPRING_HOST_DEVICE auto claimed() const { return hot_atomic<Machine, Scope>(storage_, 0); }
  [[nodiscard]] WARPRING_HOST_DEVICE auto freed() const { return hot_atomic<Machine, Scope>(storage_, 1); }
  [[nodiscard]] WARPRING_HOST_DEVICE auto closing() const { return hot_atomic<Machine, Scope>(storage_, 3); }
  [[nodiscard]] WARPRING_HOST_DEVICE hints_type hint() const {
    return {hot_word<Scope>(storage_, 2), (&hot_word<Scope>(storage_, 3))[1]};
  }

  std::byte* storage_;
  u32 capacity_;
  u32 shift_;
};

template <class T, cuda::thread_scope Scope, class Machine>
struct item_only_cycle_algorithm
    : cycle_algorithm<T, Scope, Machine, hints::on,
                      scq_ring<T, Scope, Machine, hints::on, scq_slots<T, Scope, Machine, handover::item_only>>> {
  static constexpr guarantees traits{.linearizable_fifo = true, .lock_free = true, .hands_over_item_only = true};
  using item_only_cycle_algorithm::cycle_algorithm::cycle_algorithm;
};

}  // namespace detail

template <class T, cuda::thread_scope Scope = cuda::thread_scope_device, class Machine = native_machine>
using cycle_ring_ref = basic_queue_ref<detail::waiting_pops<detail::cycle_algorithm<T, Scope, Machine>>>;

template <class T, cuda::thread_scope Scope = cuda::thread_scope_device>
using cycle_ring = basic_queue<cycle_ring_ref<T, Scope>>;

/// It hands over only the item's own bytes, which spares an item of up to four of them its fences.
template <class T, cuda::thread_scope Scope = cuda::thread_scope_device, class Machine = native_machine>
using cycle_ring_item_only_ref =
    basic_queue_ref<detail::waiting_pops<detail::item_only_cycle_algorithm<T, Scope, Machine>>>;

template <class T, cuda::thread_scope Scope = cuda::thread_scope_device>
using cycle_ring_item_only = basic_queue<cycle_ring_item_only_ref<T, Scope>>;

/// The default queue.
template <class T, cuda::thread_scope Scope = cuda::thread_scope_device>
using queue = cycle_ring<T, Scope>;

template <class T, cuda::thread_scope Scope = cuda::thread_scope_device>
using queue_ref = cycle_ring_ref<T, Scope>;

}  // namespace warpring
