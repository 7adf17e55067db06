// An owner's load and drain of a packed_ring: a group moves one array, in order.
#pragma once

#include <warpring/core/detail/bulk_calls.h>
#include <warpring/core/detail/pieces.h>
#include <warpring/core/detail/waiting.h>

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

}  // namespace warpring::detail
