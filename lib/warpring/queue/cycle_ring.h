// cycle_ring: the default queue. Lock-free.
//
// The ring itself is in cycle_core.h, and its slots in cycle_slots.h. Holes make tail - head differ from the size, so
// the capacity is kept here, by counting places: a push takes one before it puts, and a pop gives one back after it
// takes. A push that finds none left is refused and gives back what it asked for. So `full` counts calls in progress,
// one place for each item, and with none in progress the ring holds exactly `capacity` items.
//
// Refused pushes could overlap for ever and keep the count up. So the first refusal sets `crowded`, and while that is
// set, a push looks at the count before adding to it. The excess then drains, and whoever adds first gets the place.
//
// Closing seals the ring, so that no new put succeeds, and then the count. The second is the instant at which the
// queue closes. Whoever meets one seal sets the other before saying `closed`, and so nobody waits for a closer.
#pragma once

#include <warpring/core/basic_queue.h>
#include <warpring/pool/detail/cycle_core.h>
#include <warpring/queue/detail/bulk_loops.h>

namespace warpring {
namespace detail {

template <class T, cuda::thread_scope Scope, class Machine>
class cycle_algorithm {
  using core = cycle_core<T, Scope, Machine>;

 public:
  using value_type = T;
  using machine = Machine;
  static constexpr cuda::thread_scope scope = Scope;
  static constexpr guarantees traits{.linearizable_fifo = true, .lock_free = true, .exact_full = false};
  static constexpr std::size_t max_capacity = core::max_capacity;

  WARPRING_HOST_DEVICE static constexpr std::size_t state_bytes(u32 capacity) {
    return own_bytes + core::state_bytes(capacity);
  }
  WARPRING_HOST_DEVICE static constexpr std::size_t storage_bytes(u32 capacity) {
    return own_bytes + core::bytes(capacity);
  }

  cycle_algorithm() = default;
  WARPRING_HOST_DEVICE cycle_algorithm(std::byte* storage, u32 capacity)
      : storage_{storage}, capacity_{capacity}, shift_{core::shift_for(capacity)} {}

  [[nodiscard]] WARPRING_HOST_DEVICE std::byte* storage() const { return storage_; }
  [[nodiscard]] WARPRING_HOST_DEVICE u32 capacity() const { return capacity_; }
  [[nodiscard]] WARPRING_HOST_DEVICE u32 size() const {
    return capacity_ - room_in(places().load(relaxed) & ~seal, capacity_);
  }
  WARPRING_HOST_DEVICE void wrap_after(u64 pushes) const { ring().wrap_after(pushes); }

  /// A refused call has only looked.
  template <class Side>
  [[nodiscard]] WARPRING_HOST_DEVICE static bool worth_retrying(Side /*side*/) {
    return true;
  }

  WARPRING_HOST_DEVICE void close() const {
    farewell().fetch_or(1, release);  // (1) Pairs with (2): `closed` shows what the closer wrote.
    ring().close();
    places().fetch_or(seal, relaxed);
  }

  template <class Side, class Group, class Item, class Count>
  WARPRING_HOST_DEVICE bulk_result transfer(Side side, const Group& group, Item* items, Count count) const {
    return one_at_a_time(group, items, count, [&](Item* item, bool wanted) { return step(side, group, item, wanted); });
  }

  /// Keeps the order only if no pop overlaps it: see `put_run`.
  template <class Group>
  WARPRING_HOST_DEVICE bulk_result transfer_run(pushing /*side*/, const Group& group, const T* items,
                                                std::size_t count) const {
    for (std::size_t done = 0; done < count;) {
      const auto wanted = static_cast<u32>(smaller<std::size_t>(count - done, group.size()));
      const admission got = by_leader(group, [&] { return admit(wanted); });
      if (got.count == 0) return {done, got.refusal};
      for (u32 left = got.count; left > 0;) {
        bool refused = false;
        const u32 handled = ring().put_run(group, items + done, left, refused);
        const u32 entered = handled - group.ballot(refused).total;
        done += entered;
        left -= entered;
        if (entered == handled) continue;
        give_back(group, left, true);
        return {done, status::closed};
      }
    }
    return {count, status::ok};
  }

  /// Each member takes into bytes of its own, since only the group as a whole knows where the holes were.
  template <class Group>
  WARPRING_HOST_DEVICE bulk_result transfer_run(popping /*side*/, const Group& group, T* items,
                                                std::size_t count) const {
    for (std::size_t done = 0; done < count;) {
      const tally demand{group.rank(), static_cast<u32>(smaller<std::size_t>(count - done, group.size()))};
      alignas(T) alignas(cell<sizeof(T)>) cell<sizeof(T)> own{};
      const status result = ring().take_once(group, demand, reinterpret_cast<T*>(&own), true, true);
      const tally taken = group.ballot(result == status::ok);
      if (result == status::ok) from_bits(own, items[done + taken.before]);
      give_back(group, taken.total, result == status::closed);
      if (result == status::empty || result == status::closed) return {done, result};
      done += taken.total;
    }
    return {count, status::ok};
  }

 private:
  static constexpr std::size_t own_bytes = hot_bytes<Scope>(3);
  static constexpr u64 seal = u64{1} << 63;

  struct admission {
    u32 count;
    status refusal;  ///< For those beyond `count`.
  };

  struct entry {
    u64 first_position;
    admission places;
  };

  template <class Group>
  WARPRING_HOST_DEVICE status step(pushing /*side*/, const Group& group, const T* item, bool wanted) const {
    const tally demand = group.ballot(wanted);
    if (demand.total == 0) return status::ok;
    const auto [first, got] = by_leader(group, [&] {
      const admission places = admit(demand.total);
      return entry{places.count != 0 ? ring().put_positions(places.count) : 0, places};
    });
    if (got.count == 0) return got.refusal;

    const bool admitted = wanted && demand.before < got.count;
    const auto put = ring().put(group, {demand.before, got.count}, first, item, admitted);
    if (put.served != got.count) give_back(group, got.count - put.served, true);
    if (!admitted) return got.refusal;
    return put.unserved ? status::closed : status::ok;
  }

  template <class Group>
  WARPRING_HOST_DEVICE status step(popping /*side*/, const Group& group, T* out, bool wanted) const {
    const auto taken = ring().take(group, out, wanted);
    give_back(group, taken.served, taken.refusal == status::closed);
    return taken.unserved ? taken.refusal : status::ok;
  }

  [[nodiscard]] WARPRING_HOST_DEVICE admission admit(u32 wanted) const {
    const bool was_crowded = crowded().load(relaxed) != 0;
    u64 held = was_crowded ? places().fetch_add(0, relaxed) : 0;  // A load could be stale, and `full` untrue.
    u32 admitted = room_in(held, wanted);
    if (const u32 asked = admitted; asked > 0) {
      held = places().fetch_add(asked, relaxed);
      admitted = room_in(held, asked);
      if (admitted < asked) places().fetch_sub(asked - admitted, relaxed);
      if (was_crowded ? admitted == asked && held + asked <= capacity_ / 2 : admitted < asked) {
        crowded().store(was_crowded ? 0 : 1, relaxed);
      }
    }
    if (held < seal) return {admitted, status::full};
    ring().close();
    hear_farewell();
    return {0, status::closed};
  }

  /// Returns places, and finishes the close if the group has met the ring's seal.
  template <class Group>
  WARPRING_HOST_DEVICE void give_back(const Group& group, u32 count, bool closed) const {
    if (group.rank() == 0 && count != 0) places().fetch_sub(count, relaxed);
    if (group.rank() == 0 && closed) {
      places().fetch_or(seal, relaxed);
      hear_farewell();
    }
    group.sync();
  }

  /// For a caller that has met a seal. The closer's write came before that, so this waits for no thread to move:
  /// only for a write that has been made to arrive.
  WARPRING_HOST_DEVICE void hear_farewell() const {
    while (farewell().load(acquire) == 0) {  // (2) Pairs with (1).
    }
  }

  [[nodiscard]] WARPRING_HOST_DEVICE u32 room_in(u64 held, u32 wanted) const {
    return held < capacity_ ? smaller(capacity_ - static_cast<u32>(held), wanted) : 0;
  }

  [[nodiscard]] WARPRING_HOST_DEVICE auto own_word(u32 index) const {
    return atomic_at<Machine, Scope>(hot_word<Scope>(storage_, index));
  }
  [[nodiscard]] WARPRING_HOST_DEVICE auto places() const { return own_word(0); }
  [[nodiscard]] WARPRING_HOST_DEVICE auto crowded() const { return own_word(1); }
  [[nodiscard]] WARPRING_HOST_DEVICE auto farewell() const { return own_word(2); }
  [[nodiscard]] WARPRING_HOST_DEVICE core ring() const { return {storage_ + own_bytes, shift_}; }

  std::byte* storage_;
  u32 capacity_;
  u32 shift_;
};

}  // namespace detail

template <class T, cuda::thread_scope Scope = cuda::thread_scope_device, class Machine = native_machine>
using cycle_ring_ref = basic_queue_ref<detail::cycle_algorithm<T, Scope, Machine>>;

template <class T, cuda::thread_scope Scope = cuda::thread_scope_device>
using cycle_ring = basic_queue<cycle_ring_ref<T, Scope>>;

/// The default queue.
template <class T, cuda::thread_scope Scope = cuda::thread_scope_device>
using queue = cycle_ring<T, Scope>;

template <class T, cuda::thread_scope Scope = cuda::thread_scope_device>
using queue_ref = cycle_ring_ref<T, Scope>;

}  // namespace warpring
