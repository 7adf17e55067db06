// An owner's load and drain of a packed_ring: a group moves one array in order, or many do while it is at rest.
#pragma once

#include <warpring/core/detail/calls_at_rest.h>
#include <warpring/core/detail/pieces.h>
#include <warpring/core/detail/waiting.h>
#include <warpring/queue/detail/packed_state.h>

namespace warpring::detail {

struct packed_array_calls {
  /// A member that lost its slot would fall behind those that won theirs. So one thread loads.
  template <class Algorithm, class Group, class T>
  WARPRING_HOST_DEVICE static bulk_result transfer(const Algorithm& ring, pushing side, const Group& group,
                                                   const T* items, std::size_t count) {
    return leaders_array_calls::transfer(ring, side, group, items, count);
  }

  /// A pop copies its item before it knows that it has won it. The array itself is the only room for a bulky copy, so
  /// one thread drains, and an attempt that loses to another pop may leave bytes in the first element not counted.
  template <class Algorithm, class Group, class T>
  WARPRING_HOST_DEVICE static bulk_result transfer(const Algorithm& ring, popping /*side*/, const Group& group, T* out,
                                                   std::size_t count) {
    if constexpr (is_bulky<T>) {
      const auto pop = [&](T* item, bool /*wanted*/) { return ring.pop_if([] { return true; }, *item); };
      return by_leader(group, [&] { return one_at_a_time(solo_group{}, out, count, pop); });
    } else {
      return in_rank_order(group, out, count, [&](T* item, bool wanted) { return ring.try_pop(group, item, wanted); });
    }
  }
};

struct packed_calls_at_rest : packed_state {
  template <class Algorithm, class Side>
  WARPRING_HOST_DEVICE static run_at_rest plan(const Algorithm& ring, Side /*side*/, u32 count) {
    const word seen = ring.look();
    if (!Side::pushes) return {head_of(seen), smaller(count, size_of(seen))};
    return {tail_of(seen), is_closed(seen) ? 0 : smaller(count, ring.capacity() - size_of(seen))};
  }

  template <class Algorithm, class T>
  WARPRING_HOST_DEVICE static void move(const Algorithm& ring, pushing /*side*/, u64 position, const T& item) {
    ring.slot_array().fill_at_rest(position, item);
  }

  template <class Algorithm, class T>
  WARPRING_HOST_DEVICE static void move(const Algorithm& ring, popping /*side*/, u64 position, T& out) {
    static_cast<void>(ring.slot_array().try_read(position, out));
  }

  template <class Algorithm, class Side>
  WARPRING_HOST_DEVICE static void commit(const Algorithm& ring, Side /*side*/, run_at_rest run) {
    const word seen = ring.look();
    ring.state().store(Side::pushes ? with_newest(seen, run.count, ring.capacity()) : without_oldest(seen, run.count),
                       relaxed);
  }
};

}  // namespace warpring::detail
