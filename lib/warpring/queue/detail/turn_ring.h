// What the blocking rings share: counters and slots in one piece of storage, and the way a group
// turns one reservation into pushes or pops. A variant only decides who gets a ticket:
//
//     grant reserve(side, wanted)    1 to `wanted` consecutive tickets, or none and a true refusal
//
// A granted ticket waits at its slot only for the holder of an earlier turn, who is inside a call.
// A thread uses its granted tickets in rising order and joins no collective while it holds one, so the
// earliest turn that is held can always go on.
#pragma once

#include <warpring/queue/detail/ticket_counters.h>
#include <warpring/queue/detail/turn_slots.h>

#include <cuda/std/bit>

namespace warpring::detail {

struct grant {
  ticket first;
  u32 count;
  status refusal;

  WARPRING_HOST_DEVICE static grant of(ticket first, u32 count) { return {first, count, status::ok}; }
  WARPRING_HOST_DEVICE static grant refused(status why) { return {{}, 0, why}; }
};

/// `OwnWords` is the number of further hot words that the variant keeps. They count tickets too.
template <class Variant, class T, cuda::thread_scope Scope, class Machine, u32 OwnWords>
class turn_ring {
  using counters_type = ticket_counters<Scope, Machine>;
  using slots_type = turn_slots<T, Scope, Machine>;

 public:
  using value_type = T;
  using machine = Machine;
  static constexpr cuda::thread_scope scope = Scope;
  static constexpr std::size_t max_capacity = std::size_t{1} << 30;

  WARPRING_HOST_DEVICE static constexpr std::size_t state_bytes(u32 capacity) {
    return header_bytes + slots_type::turn_bytes(shift_for(capacity));
  }

  WARPRING_HOST_DEVICE static constexpr std::size_t storage_bytes(u32 capacity) {
    return header_bytes + slots_type::bytes(shift_for(capacity));
  }

  turn_ring() = default;
  WARPRING_HOST_DEVICE turn_ring(std::byte* storage, u32 capacity)
      : storage_{storage}, capacity_{capacity}, shift_{shift_for(capacity)} {}

  [[nodiscard]] WARPRING_HOST_DEVICE std::byte* storage() const { return storage_; }
  [[nodiscard]] WARPRING_HOST_DEVICE u32 capacity() const { return capacity_; }
  [[nodiscard]] WARPRING_HOST_DEVICE u32 size() const { return counters().size(); }
  WARPRING_HOST_DEVICE void close() const { counters().close(); }

  template <class Side>
  [[nodiscard]] WARPRING_HOST_DEVICE bool worth_retrying(Side side) const {
    return !counters().refuses(side, counters().peek(side), counters().peek(typename Side::opposite{}));
  }

  /// Serves the members in rank order, and reserves again for those whom a grant did not reach.
  template <class Side, class Group, class Item, class Count>
  WARPRING_HOST_DEVICE bulk_result transfer(Side side, const Group& group, Item* items, Count count) const {
    constexpr bool single = std::is_same_v<Count, bool>;
    using amount = std::conditional_t<single, u32, std::size_t>;
    for (amount done = 0;;) {
      const auto wanted = static_cast<u32>(smaller<amount>(amount{count} - done, largest_request));
      const tally demand = single ? group.ballot(wanted != 0) : group.scan(wanted);
      if (demand.total == 0) return {done, status::ok};

      const grant granted = reserve_for(side, group, demand.total);
      if (granted.count == 0) return {done, wanted == 0 ? status::ok : granted.refusal};

      if (demand.before < granted.count && wanted != 0) {
        const u32 share = single ? 1 : smaller(granted.count - demand.before, wanted);
        for (u32 i = 0; i < share; ++i) use(side, granted.first + (demand.before + i), items[single ? 0 : done + i]);
        done += share;
      }
      if (single && granted.count == demand.total) {
        group.sync();  // Lanes that parted at their slots leave together.
        return {done, status::ok};
      }
    }
  }

  template <class Side, class Group, class Item>
  WARPRING_HOST_DEVICE bulk_result transfer_run(Side side, const Group& group, Item* items, std::size_t count) const {
    for (std::size_t done = 0; done < count;) {
      const grant granted = reserve_for(side, group, static_cast<u32>(smaller<std::size_t>(count - done, capacity_)));
      if (granted.count == 0) return {done, granted.refusal};
      for (u32 i = group.rank(); i < granted.count; i += group.size()) use(side, granted.first + i, items[done + i]);
      done += granted.count;
      group.sync();
    }
    return {count, status::ok};
  }

  /// For tests: sets a new ring so that every counter and turn wraps after `pushes` pushes.
  WARPRING_HOST_DEVICE void wrap_after(u64 pushes) const {
    const ticket first = ticket::numbered(0 - pushes);
    counters().start_at(first);
    for (u32 i = 0; i != OwnWords; ++i) own_word(i).store(first.word, relaxed);
    for (u32 i = 0; i < slots().count(); ++i) slots().assign(first + i);
  }

  [[nodiscard]] WARPRING_HOST_DEVICE counters_type counters() const { return {storage_, capacity_}; }
  [[nodiscard]] WARPRING_HOST_DEVICE slots_type slots() const { return {storage_ + header_bytes, shift_}; }
  [[nodiscard]] WARPRING_HOST_DEVICE auto own_word(u32 i) const { return counters().word(counters_type::words + i); }

 private:
  static constexpr std::size_t header_bytes = hot_bytes<Scope>(counters_type::words + OwnWords);

  /// The most that one member asks for at once, so that the sum over a block fits in 32 bits.
  static constexpr u32 largest_request = 1U << 21;

  WARPRING_HOST_DEVICE static constexpr u32 shift_for(u32 capacity) {
    return static_cast<u32>(cuda::std::bit_width(capacity - 1));
  }

  template <class Side, class Group>
  [[nodiscard]] WARPRING_HOST_DEVICE grant reserve_for(Side side, const Group& group, u32 wanted) const {
    return by_leader(group, [&] { return static_cast<const Variant&>(*this).reserve(side, wanted); });
  }

  template <class Side, class Item>
  WARPRING_HOST_DEVICE void use(Side side, ticket mine, Item& item) const {
    for (backoff<Machine> wait; !slots().try_use(side, mine, item);) wait.pause();
  }

  std::byte* storage_;
  u32 capacity_;
  u32 shift_;
};

}  // namespace warpring::detail
