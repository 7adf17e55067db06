// packed_ring: head, size and flags in one word that changes only by CAS. Lock-free.
//
// Reserving in the word and then writing the slot would block, so a push goes the other way round, like the append of
// Michael and Scott (1996). It claims the slot at the tail, item and all, and then moves the tail. A push that loses
// the slot moves the tail all the same, which finishes the winner's call, and tries again. A group claims a run of
// slots side by side: win or lose, they are all filled afterwards, and one CAS moves the tail past them.
//
// Invariant. Every position below the tail has been claimed. A position is claimed only by a push that has seen room
// for it, and room never shrinks. Its slot is not claimed again until the head has passed it.
//
// Linearization. Every call takes effect at an access to the word. A push does when the tail passes its position,
// whoever moves it, and never if the ring closes first. A pop copies the item and then moves the head, which takes
// effect if the head has not moved meanwhile. A call that changes nothing takes effect where it reads the word.
//
// The word orders no items, so it is read and changed with relaxed order: see packed_slots.h.
#pragma once

#include <warpring/core/basic_queue.h>
#include <warpring/queue/basic_packed_ref.h>
#include <warpring/queue/detail/bulk_loops.h>
#include <warpring/queue/detail/packed_slots.h>

namespace warpring {
namespace detail {

template <class T, cuda::thread_scope Scope, class Machine>
class packed_algorithm : packed_state {
 public:
  using value_type = T;
  using machine = Machine;
  using slots_type = packed_slots<T, Scope, Machine>;
  static constexpr cuda::thread_scope scope = Scope;
  static constexpr guarantees traits{.linearizable_fifo = true, .lock_free = true, .exact_full = slots_type::fused};
  static constexpr std::size_t max_capacity = word::max<packed_state::size>;

  WARPRING_HOST_DEVICE static constexpr std::size_t state_bytes(u32 capacity) {
    return hot_bytes<Scope>(1) + slots_type::state_bytes(capacity);
  }
  WARPRING_HOST_DEVICE static constexpr std::size_t storage_bytes(u32 capacity) {
    return hot_bytes<Scope>(1) + slots_type::bytes(capacity);
  }

  packed_algorithm() = default;
  WARPRING_HOST_DEVICE packed_algorithm(std::byte* storage, u32 capacity)
      : packed_algorithm{storage, storage + hot_bytes<Scope>(1), capacity} {}
  WARPRING_HOST_DEVICE packed_algorithm(std::byte* state, std::byte* slots, u32 capacity)
      : state_{state}, slots_{slots}, capacity_{capacity} {}

  [[nodiscard]] WARPRING_HOST_DEVICE std::byte* storage() const { return state_; }
  [[nodiscard]] WARPRING_HOST_DEVICE u32 capacity() const { return capacity_; }
  [[nodiscard]] WARPRING_HOST_DEVICE u32 size() const { return size_of(look()); }

  /// A refused call has only looked.
  template <class Side>
  [[nodiscard]] WARPRING_HOST_DEVICE static bool worth_retrying(Side /*side*/) {
    return true;
  }

  template <class Group>
  WARPRING_HOST_DEVICE status put(const Group& group, const T* item, bool wanted, bool overwrite) const {
    const u32 limit = overwrite ? slots().count() : capacity_;
    const auto refuses = [&](word state) { return is_closed(state) || size_of(state) == limit; };
    if (group.ballot(wanted).total == 0) return status::ok;  // Nobody looks before all members have begun.
    word seen = by_leader(group, [&] { return look(); });
    if (refuses(seen)) return refusal(pushing{}, seen);

    auto parcel = slots().pack(group, item, wanted);
    bool pending = parcel.ready;
    bool entered = false;
    u32 losses = 0;
    for (tally demand = group.ballot(pending); demand.total != 0 && !refuses(seen);) {
      const u32 count = smaller(demand.total, limit - size_of(seen));
      const u64 mine = tail_of(seen) + demand.before;
      const auto passed = [&] { return beyond_tail(look(), mine) < 0; };
      const bool won = pending && demand.before < count && slots().try_claim(mine, parcel, passed);
      pending = pending && !won;
      demand = group.ballot(pending);
      seen = by_leader(group, [&] {
        const word moved = move_tail(seen, tail_of(seen) + count);
        return demand.total == 0 || refuses(moved) ? moved : look_later(losses);
      });
      if (won) entered = beyond_tail(seen, mine) < 0;
    }
    slots().discard(group, parcel);
    return entered ? status::ok : refusal(pushing{}, seen);
  }

  template <class Group>
  WARPRING_HOST_DEVICE status take(const Group& group, T* out, bool wanted) const {
    tally demand = group.ballot(wanted);
    if (demand.total == 0) return status::ok;
    u32 losses = 0;
    for (word seen = by_leader(group, [&] { return look(); }); demand.total != 0; demand = group.ballot(wanted)) {
      if (size_of(seen) == 0) return wanted ? refusal(popping{}, seen) : status::ok;
      const u32 count = smaller(demand.total, size_of(seen));
      const bool reads = wanted && demand.before < count;
      typename slots_type::copy item{};
      const bool whole = group.ballot(reads && !slots().try_read(head_of(seen) + demand.before, item)).total == 0;
      const move tried = by_leader(group, [&] {
        const move made = whole ? move_head(seen, count) : move{seen, false};
        return made.made ? made : move{look_later(losses), false};
      });
      seen = tried.state;
      if (!tried.made || !reads) continue;
      from_bits(item, *out);
      wanted = false;
    }
    return status::ok;
  }

  /// Shows the oldest item to `passes`, and pops it if so. Returns `ok`, `rejected`, `empty` or `closed`.
  template <class Judge>
  WARPRING_HOST_DEVICE status take_if(Judge passes, typename slots_type::copy& item) const {
    for (;;) {
      const word seen = look();
      if (size_of(seen) == 0) return refusal(popping{}, seen);
      if (!slots().try_read(head_of(seen), item)) continue;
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

  template <class Side, class Group, class Item, class Count>
  WARPRING_HOST_DEVICE bulk_result transfer(Side /*side*/, const Group& group, Item* items, Count count) const {
    return one_at_a_time(group, items, count, [&](Item* item, bool wanted) {
      if constexpr (Side::pushes) {
        return put(group, item, wanted, false);
      } else {
        return take(group, item, wanted);
      }
    });
  }

  /// A member that lost its slot would fall behind those that won theirs. So one thread loads.
  template <class Group>
  WARPRING_HOST_DEVICE bulk_result transfer_run(pushing side, const Group& group, const T* items,
                                                std::size_t count) const {
    return by_leader(group, [&] { return transfer(side, solo_group{}, items, count); });
  }

  template <class Group>
  WARPRING_HOST_DEVICE bulk_result transfer_run(popping /*side*/, const Group& group, T* items,
                                                std::size_t count) const {
    return in_rank_order(group, items, count, [&](T* item, bool wanted) { return take(group, item, wanted); });
  }

  /// For tests: sets a new ring so that the head and the laps wrap after so many pops.
  WARPRING_HOST_DEVICE void wrap_after(u64 pops) const {
    state().store(word{}.minus<head>(pops), relaxed);
    for (u32 i = 0; i < slots().count(); ++i) slots().prepare(i - pops);
  }

 private:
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

  [[nodiscard]] WARPRING_HOST_DEVICE atomic_view<word, Scope, Machine> state() const {
    return atomic_view<word, Scope, Machine>{*reinterpret_cast<word*>(state_)};
  }
  [[nodiscard]] WARPRING_HOST_DEVICE word look() const { return state().load(relaxed); }
  [[nodiscard]] WARPRING_HOST_DEVICE word look_later(u32& losses) const {
    Machine::stand_back(losses++);
    return look();
  }
  [[nodiscard]] WARPRING_HOST_DEVICE slots_type slots() const { return {slots_, capacity_}; }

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
