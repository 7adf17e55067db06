// packed_ring: head, size and flags in one word that changes only by CAS. It is a lock-free, linearizable FIFO queue.
//
//     word   [ head : 38 | the user's flags : 2 | overflowed : 1 | closed : 1 | size : 22 ]        (packed_state.h)
//
// The items are at positions head to tail - 1, where tail = head + size. The positions go round an array of slots
// (packed_slots.h).
//
// The idea. Reserving in the word and then writing the slot would block, so a push goes the other way round, like the
// append of Michael and Scott (1996). It fills the slot at the tail with a CAS, and then moves the tail. A push that
// loses the slot moves the tail all the same, which finishes the winner's call, and tries again. A group tries a run of
// slots side by side: win or lose, they are all filled afterwards, and one CAS moves the tail past them.
//
// Invariant. Every position below the tail has been filled. A position is filled only by a push that has seen that it
// fits, and since the head only advances, it always will. Its slot is not filled again until the head has passed it.
//
// Linearization. Every call takes effect at an access to the word. A push does when the tail passes its position,
// whoever moves it, and never if the ring closes first. A pop copies the item and then moves the head, which takes
// effect if the head has not moved meanwhile. A call that changes nothing takes effect where it reads the word.
//
// `full` is exact for items of up to four bytes. A larger one needs one of `capacity` spare cells while its push is in
// progress. So there `full` counts calls in progress, and stalled pushes can make an empty ring say it.
//
// The word orders no items, so pushes and pops use it with relaxed order: the slots release and acquire. Only `close`
// and the flags release through the word.
//
// For `group`, `wanted`, `ballot` and `by_leader`, see the notation in core/group.h. The bulk, waiting and timed calls
// are derived from this listing, in basic_queue_ref.h.
#pragma once

#include <warpring/core/basic_queue.h>
#include <warpring/queue/basic_packed_ref.h>
#include <warpring/queue/detail/losers_line.h>
#include <warpring/queue/detail/packed_array_calls.h>
#include <warpring/queue/detail/packed_slots.h>

namespace warpring {
namespace detail {

/// `Alone`: it is not one of a bank.
template <class T, cuda::thread_scope Scope, class Machine, bool Alone = true>
class packed_algorithm : packed_state {
 public:
  using slots_type = packed_slots<T, Scope, Machine>;
  static constexpr guarantees traits{.linearizable_fifo = true, .lock_free = true, .exact_full = slots_type::fused};

  template <class Group>
  WARPRING_HOST_DEVICE status try_push(const Group& group, const T* item, bool wanted,
                                       when_full policy = when_full::refuse) const {
    // An overwrite never finds the ring at its limit: moving the tail drops the oldest items.
    const u32 limit = policy == when_full::overwrite ? slot_array().count() : capacity_;
    const auto refuses = [&](word state) { return is_closed(state) || size_of(state) == limit; };
    if (group.ballot(wanted).total == 0) return status::ok;  // Nobody looks before all members have begun.
    word seen = by_leader(group, [&] { return look(); });
    if (refuses(seen)) return refusal(pushing{}, seen);

    // The parcel holds the item, or for a large one the number of a cell with a copy of it. If no cell is free,
    // it is not ready, and the push is told `full`.
    auto parcel = slot_array().pack(group, item, wanted);
    bool pending = parcel.ready;
    bool entered = false;
    line losers = line_of(pushing{});
    u32 filled = 0;  // So many positions from the tail on are known to be filled already.
    for (tally demand = group.ballot(pending); demand.total != 0 && !refuses(seen);) {
      // Fill the slots at the tail.
      const u32 count = smaller(demand.total, limit - size_of(seen) - filled);
      const u64 end = tail_of(seen) + filled + count;
      const u64 mine = tail_of(seen) + filled + demand.before;
      const auto passed = [&] { return beyond_tail(look(), mine) < 0; };
      const bool won = pending && demand.before < count && slot_array().try_fill(mine, parcel, passed);
      pending = pending && !won;
      demand = group.ballot(pending);

      // Whoever has filled them, move the tail past them. Only a close can stop that.
      const view next = by_leader(group, [&] {
        losers.end_turn(end);
        const word moved = move_tail(seen, end);
        return demand.total == 0 || refuses(moved) ? view{moved, 0} : look_in_turn(losers, moved, limit);
      });
      seen = next.state;
      filled = next.filled;
      if (won) entered = beyond_tail(seen, mine) < 0;
    }
    losers.end_turn(tail_of(seen));
    slot_array().discard(group, parcel);
    return entered ? status::ok : refusal(pushing{}, seen);
  }

  template <class Group>
  WARPRING_HOST_DEVICE status try_pop(const Group& group, T* out, bool wanted) const {
    tally demand = group.ballot(wanted);
    if (demand.total == 0) return status::ok;
    line losers = line_of(popping{});
    for (word seen = by_leader(group, [&] { return look(); }); demand.total != 0; demand = group.ballot(wanted)) {
      if (size_of(seen) == 0) {
        losers.end_turn();
        return wanted ? refusal(popping{}, seen) : status::ok;
      }

      // Copy the oldest items.
      const u32 count = smaller(demand.total, size_of(seen));
      const bool reads = wanted && demand.before < count;
      typename slots_type::copy item{};
      const bool whole = group.ballot(reads && !slot_array().try_read(head_of(seen) + demand.before, item)).total == 0;

      // They are this group's if it is the first to move the head.
      const move tried = by_leader(group, [&] {
        losers.end_turn();  // By the time that the next in line has looked, this has moved the head.
        const move made = whole ? move_head(seen, count) : move{seen, false};
        if (whole && !made.made) losers.await_turn();
        return made.made ? made : move{look(), false};
      });
      seen = tried.state;
      if (!tried.made || !reads) continue;
      from_bits(item, *out);
      wanted = false;
    }
    return status::ok;
  }

  /// Shows the oldest item to `passes`, and pops it if so. Returns `ok`, `rejected`, `empty` or `closed`.
  /// Only after the first two is `item`, a T or a copy, sure to be whole.
  template <class Judge, class Item>
  WARPRING_HOST_DEVICE status pop_if(Judge passes, Item& item) const {
    for (;;) {
      const word seen = look();
      if (size_of(seen) == 0) return refusal(popping{}, seen);
      if (!slot_array().try_read(head_of(seen), item)) continue;
      if (!passes()) return status::rejected;
      if (move_head(seen, 1).made) return status::ok;
    }
  }

  [[nodiscard]] WARPRING_HOST_DEVICE ring_snapshot snapshot() const {
    return snapshot_of(state().load(acquire));  // (1) Pairs with (2): a flag shows what its setter wrote.
  }

  WARPRING_HOST_DEVICE ring_snapshot change_flags(u32 set, u32 clear) const {
    return amend([&](word now) { return now.with<flags>((now.get<flags>() | set) & ~u64{clear}); });
  }

  WARPRING_HOST_DEVICE void close() const {
    amend([](word now) { return now.with<closed>(1); });
  }

  [[nodiscard]] WARPRING_HOST_DEVICE u32 size() const { return size_of(look()); }

 private:
  friend packed_calls_at_rest;
  using line = losers_line<Scope, Machine>;

  struct view {
    word state;
    u32 filled;
  };

  /// For a push that has lost. The one before it in line passes on where its run ends, before it has moved the tail
  /// there. So this one fills the next run meanwhile, and either's CAS finishes both.
  [[nodiscard]] WARPRING_HOST_DEVICE view look_in_turn(line& losers, word earlier, u32 limit) const {
    const u64 end = losers.await_turn();
    const auto filled_in = [&](word state) {
      const i64 filled = end == line::nothing ? 0 : beyond_tail(state, end);
      return filled < limit - size_of(state) ? clamp_to(filled, limit) : 0;
    };
    // If an earlier word shows room beyond that run, there still is.
    const word seen = filled_in(earlier) != 0 ? earlier : look();
    return {seen, filled_in(seen)};
  }

  struct move {
    word state;
    bool made;
  };

  /// Returns the word once its tail has reached `end`, or it is closed.
  [[nodiscard]] WARPRING_HOST_DEVICE word move_tail(word seen, u64 end) const {
    while (beyond_tail(seen, end) > 0 && !is_closed(seen)) {
      const word next = with_newest(seen, static_cast<u32>(beyond_tail(seen, end)), capacity_);
      if (state().compare_exchange(seen, next, relaxed)) return next;
    }
    return seen;
  }

  /// Fails only if another call has moved the head since `seen`.
  [[nodiscard]] WARPRING_HOST_DEVICE move move_head(word seen, u32 count) const {
    for (const u64 first = head_of(seen); head_of(seen) == first;) {
      const word next = without_oldest(seen, count);
      if (state().compare_exchange(seen, next, relaxed)) return {next, true};
    }
    return {seen, false};
  }

  template <class Change>
  WARPRING_HOST_DEVICE ring_snapshot amend(Change change) const {
    return snapshot_of(state().update(change, release).before);  // (2) Pairs with (1).
  }

  template <class Side>
  [[nodiscard]] WARPRING_HOST_DEVICE status refusal(Side /*side*/, word seen) const {
    if (!is_closed(seen)) return Side::refusal;
    static_cast<void>(snapshot());  // `closed` shows what the closer wrote.
    return status::closed;
  }

  // Memory, as basic_ref.h asks: the word, each side's line, and the slots. All zeros is an empty ring.

  static constexpr bool has_lines = Alone && !is_for_shared_memory(Scope);
  static constexpr std::size_t header_bytes = hot_bytes<Scope>(has_lines ? 3 : 1);

 public:
  using array_calls = packed_array_calls;
  using calls_at_rest = packed_calls_at_rest;
  using value_type = T;
  using machine = Machine;
  static constexpr cuda::thread_scope scope = Scope;
  static constexpr std::size_t max_capacity = word::max<packed_state::size>;

  WARPRING_HOST_DEVICE static constexpr std::size_t state_bytes(u32 capacity) {
    return header_bytes + slots_type::state_bytes(capacity);
  }
  WARPRING_HOST_DEVICE static constexpr std::size_t storage_bytes(u32 capacity) {
    return header_bytes + slots_type::bytes(capacity);
  }

  packed_algorithm() = default;
  WARPRING_HOST_DEVICE packed_algorithm(std::byte* storage, u32 capacity)
      : packed_algorithm{storage, storage + header_bytes, capacity} {}
  WARPRING_HOST_DEVICE packed_algorithm(std::byte* state, std::byte* slot_bytes, u32 capacity)
      : state_{state}, slots_{slot_bytes}, capacity_{capacity} {}

  [[nodiscard]] WARPRING_HOST_DEVICE std::byte* storage() const { return state_; }
  [[nodiscard]] WARPRING_HOST_DEVICE u32 capacity() const { return capacity_; }

  /// For tests: sets a new ring so that the head and the cycles wrap after so many pops.
  WARPRING_HOST_DEVICE void wrap_after(u64 pops) const {
    state().store(word{}.minus<head>(pops), relaxed);
    for (u32 i = 0; i < slot_array().count(); ++i) slot_array().prepare(i - pops);
  }

 private:
  [[nodiscard]] WARPRING_HOST_DEVICE atomic_view<word, Scope, Machine> state() const {
    return atomic_view<word, Scope, Machine>{*reinterpret_cast<word*>(state_)};
  }
  [[nodiscard]] WARPRING_HOST_DEVICE word look() const { return state().load(relaxed); }

  template <class Side>
  [[nodiscard]] WARPRING_HOST_DEVICE line line_of(Side /*side*/) const {
    return line{has_lines ? &hot_word<Scope>(state_, Side::pushes ? 1 : 2) : nullptr};
  }

  [[nodiscard]] WARPRING_HOST_DEVICE slots_type slot_array() const { return {slots_, capacity_}; }

  std::byte* state_;
  std::byte* slots_;
  u32 capacity_;
};

}  // namespace detail

template <class T, cuda::thread_scope Scope = cuda::thread_scope_device, class Machine = native_machine>
using packed_ring_ref = basic_packed_ref<detail::packed_algorithm<T, Scope, Machine>>;

template <class T, cuda::thread_scope Scope = cuda::thread_scope_device>
using packed_ring = basic_queue<packed_ring_ref<T, Scope>>;

}  // namespace warpring
