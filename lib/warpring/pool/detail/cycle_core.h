// A lock-free FIFO ring with no notion of full: the core of index_pool and of cycle_ring. Its user must see to it
// that items, and puts and takes that are handling one, never number more than `capacity`.
//
// Puts take positions from `tail`, and takes from `head`, by fetch-add. A put that loses its position, to a
// consumer that gave up on it or to a slow thread in its slot, leaves a hole and tries another.
//
// Invariant. The queue is the items at positions head to tail - 1. A put takes effect when the tail passes the
// position it fills, and a take once it has that position and the put has taken effect. The head may run past the
// tail, until a put fails and brings the tail up; an item that is taken out there comes and goes in one instant.
// `empty` takes effect at a read-modify-write that finds tail <= head.
//
// No livelock. A consumer that sees a position taken may give up on it, every time. So after some attempts a put
// fills a slot beyond the tail first, and only then moves the tail past it. While no put succeeds, the fetch-adds on
// the tail therefore run out. Consumers then find the ring empty and take no more positions, and the put gets through.
// That is slow, and position_bids.h makes it rare.
//
// The top bit of the tail closes the ring, and that of the head marks it drained. Positions have 63 bits and must
// not run out, which at 10^11 a second would take three years.
#pragma once

#include <warpring/core/status.h>
#include <warpring/pool/detail/cycle_slots.h>
#include <warpring/pool/detail/position_bids.h>

#include <cuda/std/bit>

namespace warpring::detail {

template <class T, cuda::thread_scope Scope, class Machine>
class cycle_core {
  using slots_type = cycle_slots<T, Scope, Machine>;

 public:
  static constexpr std::size_t max_capacity = std::size_t{1} << 30;
  static constexpr u64 seal = u64{1} << 63;

  WARPRING_HOST_DEVICE static constexpr std::size_t state_bytes(u32 capacity) {
    return hot_bytes<Scope>(hot_words) + slots_type::word_bytes(shift_for(capacity));
  }

  WARPRING_HOST_DEVICE static constexpr std::size_t bytes(u32 capacity) {
    return hot_bytes<Scope>(hot_words) + slots_type::bytes(shift_for(capacity));
  }

  /// 2^shift slots: at least twice the capacity, so that most are vacant; and enough that cycles pass slowly.
  WARPRING_HOST_DEVICE static constexpr u32 shift_for(u32 capacity) {
    constexpr u32 least = tuned<Machine>(Scope == cuda::thread_scope_block ? 5 : 10, 1);
    return larger(static_cast<u32>(cuda::std::bit_width(capacity - 1)) + 1, least);
  }

  WARPRING_HOST_DEVICE cycle_core(std::byte* storage, u32 shift) : storage_{storage}, shift_{shift} {}

  /// What a group's put or take came to.
  struct outcome {
    bool unserved;   ///< This member wanted, and was refused.
    u32 served;      ///< In the whole group.
    status refusal;  ///< Why any member was refused; `ok` if none was.
  };

  /// The first of `count` positions, for a group's leader to pass to `put`.
  [[nodiscard]] WARPRING_HOST_DEVICE u64 put_positions(u32 count, bool catch_up = false) const {
    if (catch_up) tail().fetch_max(number(head().load(relaxed)), relaxed);
    return tail().fetch_add(count, relaxed);
  }

  /// `demand` counts the members that want to put. They are refused only if the ring is closed.
  template <class Group>
  WARPRING_HOST_DEVICE outcome put(const Group& group, tally demand, u64 first, const T* item, bool wanted) const {
    const u32 asked = demand.total;
    for (u32 attempt = 1; !sealed(first); ++attempt) {
      const bool last = attempt > fetch_add_attempts;
      wanted = wanted && !(last ? put_beyond_tail(*item) : try_fill(first + demand.before, *item, false));
      demand = group.ballot(wanted);
      if (demand.total == 0) return {false, asked, status::ok};
      if (last) break;
      if (attempt < fetch_add_attempts) first = by_leader(group, [&] { return put_positions(demand.total, true); });
    }
    return {wanted, asked - demand.total, status::closed};
  }

  /// One position for each member, at most. Returns `ok`, `empty` or `closed`; or `skipped` to a member that got
  /// no item and may try again, with `again` set. Items go to the members in rank order.
  template <class Group>
  WARPRING_HOST_DEVICE status take_once(const Group& group, tally demand, T* out, bool wanted, bool again) const {
    const positions got = by_leader(group, [&] { return take_positions(demand.total, again); });
    if (got.count == 0) return got.refusal;
    if (!wanted || demand.before >= got.count) return status::skipped;

    // A producer that has this position is usually about to fill it, and a hole costs both sides a retry.
    const u64 mine = got.first + demand.before;
    const auto stay = [&](u32 polls) {
      if (polls >= patience || (polls == eager_polls && number(tail().load(relaxed)) <= mine)) return false;
      Machine::pause(polls);
      return true;
    };
    return slots().visit(mine, *out, stay) ? status::ok : status::skipped;
  }

  template <class Group>
  WARPRING_HOST_DEVICE outcome take(const Group& group, T* out, bool wanted) const {
    tally demand = group.ballot(wanted);
    const u32 asked = demand.total;
    for (bool again = false; demand.total != 0; again = true) {
      const status result = take_once(group, demand, out, wanted, again);
      if (result == status::empty || result == status::closed) return {wanted, asked - demand.total, result};
      wanted = wanted && result != status::ok;
      demand = group.ballot(wanted);
    }
    return {false, asked, status::ok};
  }

  /// Puts the first of `count` items, at most one for each member, and returns how many it has dealt with. They
  /// stay in order unless another thread's call is in progress. `refused` is set for a member whose item met `closed`.
  template <class Group>
  WARPRING_HOST_DEVICE u32 put_run(const Group& group, const T* items, u32 count, bool& refused) const {
    const u64 first = by_leader(group, [&] { return put_positions(count, true); });
    const u64 mine = first + group.rank();
    const bool fillable = !sealed(first) && group.rank() < count && slots().looks_fillable(mine);
    const tally places = group.ballot(fillable);
    const bool left_over =
        fillable ? !try_fill(mine, items[places.before], false) : places.total == 0 && group.rank() == 0;
    refused = left_over && !put_beyond_tail(items[places.before]);
    return places.total == 0 ? 1 : places.total;
  }

  WARPRING_HOST_DEVICE void close() const { tail().fetch_or(seal, relaxed); }

  /// For tests: sets a new ring so that the slots' cycle wraps after so many positions.
  WARPRING_HOST_DEVICE void wrap_after(u64 count) const {
    const u64 first = (((u64{1} << slots_type::cycle_bits) - 1) << shift_) - count;
    tail().store(first, relaxed);
    head().store(first, relaxed);
    for (u64 i = 0; i < u64{1} << shift_; ++i) slots().prepare(first + i);
  }

 private:
  static constexpr u32 hot_words = 4;
  static constexpr u64 stocked = 1;
  static constexpr u32 fetch_add_attempts = tuned<Machine>(32, 2);
  static constexpr u32 patience = tuned<Machine>(64, 1);
  static constexpr u32 eager_polls = tuned<Machine>(4, 0);
  static constexpr i64 plenty = tuned<Machine>(2048, 3);

  WARPRING_HOST_DEVICE static bool sealed(u64 counter) { return (counter & seal) != 0; }
  WARPRING_HOST_DEVICE static u64 number(u64 counter) { return counter & ~seal; }

  [[nodiscard]] WARPRING_HOST_DEVICE auto tail() const {
    return atomic_at<Machine, Scope>(hot_word<Scope>(storage_, 0));
  }
  [[nodiscard]] WARPRING_HOST_DEVICE auto head() const {
    return atomic_at<Machine, Scope>(hot_word<Scope>(storage_, 1));
  }

  /// `stocked` while the ring was last seen so: takes then skip the look at both counters, which slows the fetch-adds
  /// on them. Or a value of the head, with the seal, at which `empty` has been confirmed. A later take that loads that
  /// head, and no greater tail, comes after nothing that has gone further, and so need not confirm it again. Any number
  /// may be polling a ring that has been empty, so takes bid for their positions while such a head stands here.
  [[nodiscard]] WARPRING_HOST_DEVICE auto notice() const {
    return atomic_at<Machine, Scope>(hot_word<Scope>(storage_, 2));
  }

  [[nodiscard]] WARPRING_HOST_DEVICE auto bids() const {
    return position_bids<Scope, Machine>{hot_word<Scope>(storage_, 3)};
  }

  [[nodiscard]] WARPRING_HOST_DEVICE slots_type slots() const {
    return {storage_ + hot_bytes<Scope>(hot_words), shift_};
  }

  [[nodiscard]] WARPRING_HOST_DEVICE bool try_fill(u64 position, const T& item, bool revocable) const {
    return slots().try_fill(position, item, revocable, [&] { return number(head().fetch_add(0, relaxed)) > position; });
  }

  [[nodiscard]] WARPRING_HOST_DEVICE bool put_beyond_tail(const T& item) const {
    for (u64 position = 0;; ++position) {
      const u64 end = tail().fetch_add(0, relaxed);
      if (sealed(end)) return false;
      position = larger(position, larger(end, number(head().load(relaxed))));
      if (!try_fill(position, item, true)) continue;
      // If the ring has closed meanwhile, no consumer need ever come this far. But one may have.
      return !sealed(tail().fetch_max(position + 1, relaxed)) || !slots().take_back(position);
    }
  }

  struct positions {
    u64 first;
    u32 count;
    status refusal;  ///< If `count` is 0; `skipped` after a lost bid.
  };

  [[nodiscard]] WARPRING_HOST_DEVICE positions take_positions(u32 wanted, bool again) const {
    const u64 posted = notice().load(relaxed);
    if (again || posted != stocked) {
      // A stale head is too low and a stale tail too, so only `empty` needs the tail's latest value.
      const u64 start = number(head().load(relaxed));
      u64 end = tail().load(relaxed);
      if (const u64 seen = end; number(seen) <= start && posted != (start | seal)) {
        end = tail().fetch_add(0, relaxed);
        if (end == seen && !sealed(end)) notice().store(start | seal, relaxed);
      }
      const auto stock = static_cast<i64>(number(end) - start);
      if (stock <= 0 && !sealed(end)) return {0, 0, status::empty};
      if ((posted == stocked) != (stock >= plenty)) notice().store(posted == stocked ? 0 : stocked, relaxed);
      if (stock <= 0) {
        // No take that starts after this may find an item that was put beyond the tail.
        head().fetch_or(seal, relaxed);
        return {0, 0, status::closed};
      }
      wanted = clamp_to(stock, wanted);
      if (sealed(posted) && stock < plenty) {
        wanted = bids().share(start, static_cast<u32>(stock), wanted, again, [&] { return head().load(relaxed); });
        if (wanted == 0) return {0, 0, status::skipped};
      }
    }
    const u64 first = head().fetch_add(wanted, relaxed);
    return sealed(first) ? positions{0, 0, status::closed} : positions{first, wanted, status::ok};
  }

  std::byte* storage_;
  u32 shift_;
};

}  // namespace warpring::detail
