// The loops that make an algorithm's bulk calls out of its single steps.
#pragma once

#include <warpring/core/group.h>
#include <warpring/core/status.h>

#include <type_traits>

namespace warpring::detail {

/// An algorithm's `transfer`, from `step(item, wanted)`, which is the group's single `try_` call. The `item` of a
/// member that does not want one is a pointer that must not be followed.
template <class Group, class Item, class Count, class Step>
WARPRING_HOST_DEVICE bulk_result one_at_a_time(const Group& group, Item* items, Count count, Step step) {
  constexpr bool single = std::is_same_v<Count, bool>;
  for (bulk_result result{0, status::ok};;) {
    const bool wanted = result.status == status::ok && result.count < std::size_t{count};
    if (!single && group.ballot(wanted).total == 0) return result;
    const status outcome = step(items + result.count, wanted);
    if (wanted) result = {result.count + (outcome == status::ok ? 1 : 0), outcome};
    if (single) return result;
  }
}

/// An algorithm's `transfer`, from `step(demand, done, wanted)`, in which each member moves up to `wanted` of its
/// items.
template <class Group, class Count, class Step>
WARPRING_HOST_DEVICE bulk_result in_batches(const Group& group, Count count, Step step) {
  constexpr bool single = std::is_same_v<Count, bool>;
  constexpr std::size_t largest = std::size_t{1} << 21;  // So that the sum over a block fits in 32 bits.
  for (bulk_result result{0, status::ok};;) {
    const auto wanted = static_cast<u32>(result.status == status::ok ? smaller(count - result.count, largest) : 0);
    const tally demand = single ? group.ballot(wanted != 0) : group.scan(wanted);
    if (demand.total == 0) return result;
    const bulk_result batch = step(demand, result.count, wanted);
    if (wanted != 0) result = {result.count + batch.count, batch.status};
  }
}

/// An algorithm's `transfer_run`, from a `step` that serves the members in rank order.
template <class Group, class Item, class Step>
WARPRING_HOST_DEVICE bulk_result in_rank_order(const Group& group, Item* items, std::size_t count, Step step) {
  for (std::size_t done = 0; done < count;) {
    const bool wanted = done + group.rank() < count;
    const status result = step(items + (wanted ? done + group.rank() : 0), wanted);
    const u32 served = group.ballot(wanted && result == status::ok).total;
    if (served == 0) return {done, group.broadcast(result)};
    done += served;
  }
  return {count, status::ok};
}

}  // namespace warpring::detail
