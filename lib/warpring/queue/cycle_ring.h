// cycle_ring: the default queue. Lock-free.
//
// The ring itself is in cycle_core.h, and its slots in cycle_slots.h. Holes make tail - head differ from the size, so
// the capacity is kept by counting places (place_counters.h): a push takes one before it puts, and a pop gives one back
// after it takes. A push that finds none left is refused and gives back what it asked for. So `full` counts calls in
// progress, one place for each item, and with none in progress the ring holds exactly `capacity` items.
//
// Closing seals the ring, so that no new put succeeds, and then the count. The second is the instant at which the
// queue closes. Whoever meets one seal sets the other before saying `closed`, and so nobody waits for a closer.
#pragma once

#include <warpring/core/basic_queue.h>
#include <warpring/pool/detail/cycle_core.h>
#include <warpring/queue/detail/bulk_loops.h>
#include <warpring/queue/detail/place_counters.h>

namespace warpring {
namespace detail {

template <class T, cuda::thread_scope Scope, class Machine>
class cycle_algorithm {
  using core = cycle_core<T, Scope, Machine>;
  using places_type = place_counters<Scope, Machine>;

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
  [[nodiscard]] WARPRING_HOST_DEVICE u32 size() const { return places().in_use(); }
  WARPRING_HOST_DEVICE void wrap_after(u64 pushes) const { ring().wrap_after(pushes); }

  /// A refused call has only looked.
  template <class Side>
  [[nodiscard]] WARPRING_HOST_DEVICE static bool worth_retrying(Side /*side*/) {
    return true;
  }

  WARPRING_HOST_DEVICE void close() const {
    farewell().fetch_or(1, release);  // (1) Pairs with (2): `closed` shows what the closer wrote.
    ring().close();
    places().close();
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
      if (got.sealed) give_back(group, 0, true);
      if (got.count == 0) return {done, got.sealed ? status::closed : status::full};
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
  static constexpr std::size_t own_bytes = hot_bytes<Scope>(places_type::words + 1);

  struct entry {
    u64 first_position;  ///< Sealed if the ring is, or the count.
    u32 places;
  };

  template <class Group>
  WARPRING_HOST_DEVICE status step(pushing /*side*/, const Group& group, const T* item, bool wanted) const {
    const tally demand = group.ballot(wanted);
    if (demand.total == 0) return status::ok;
    const auto [first, count] = by_leader(group, [&] {
      const admission got = admit(demand.total);
      return entry{got.count != 0 ? ring().put_positions(got.count) : got.sealed ? core::seal : 0, got.count};
    });
    if (count == 0 && first == 0) return status::full;

    const bool admitted = wanted && demand.before < count;
    const auto put = ring().put(group, {demand.before, count}, first, item, admitted);
    if (put.refusal == status::closed) give_back(group, count - put.served, true);
    if (!admitted) return count == 0 ? status::closed : status::full;
    return put.unserved ? status::closed : status::ok;
  }

  template <class Group>
  WARPRING_HOST_DEVICE status step(popping /*side*/, const Group& group, T* out, bool wanted) const {
    const auto taken = ring().take(group, out, wanted);
    give_back(group, taken.served, taken.refusal == status::closed);
    return taken.unserved ? taken.refusal : status::ok;
  }

  /// A refusal has learnt of other pushes, so the caller's later pops must not load a tail from before those.
  [[nodiscard]] WARPRING_HOST_DEVICE admission admit(u32 wanted) const {
    const admission got = places().take(wanted);
    if (got.count == 0) static_cast<void>(ring().put_positions(0));
    return got;
  }

  /// Returns places, and finishes the close if the group has met a seal.
  template <class Group>
  WARPRING_HOST_DEVICE void give_back(const Group& group, u32 count, bool closed) const {
    if (group.rank() == 0 && count != 0) places().give_back(count);
    if (group.rank() == 0 && closed) {
      ring().close();
      places().close();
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

  [[nodiscard]] WARPRING_HOST_DEVICE places_type places() const { return {storage_, capacity_}; }
  [[nodiscard]] WARPRING_HOST_DEVICE auto farewell() const {
    return atomic_at<Machine, Scope>(hot_word<Scope>(storage_, places_type::words));
  }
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
