// An owner's load and drain of a cycle_ring: a group moves one array, in order.
//
// The group's single calls would not keep the order. A member whose position is a hole draws again, and so falls behind
// the others. Here the members first find out where the holes are, and share out the items afterwards.
#pragma once

#include <warpring/detail/scq/scq_ring.h>

namespace warpring::detail {

struct cycle_array_calls {
  /// A pop can void a position after a member has found it fillable. That member's item then goes in late.
  static constexpr bool loads_in_order_beside_pops = false;

  template <class Algorithm, class Group, class T>
  WARPRING_HOST_DEVICE static bulk_result transfer(const Algorithm& queue, pushing /*side*/, const Group& group,
                                                   const T* items, std::size_t count) {
    for (std::size_t done = 0; done < count;) {
      const auto wanted = static_cast<u32>(smaller<std::size_t>(count - done, group.size()));
      const auto got = by_leader(group, [&] { return queue.admit(wanted); });
      if (got.closed) queue.leave(group, 0, status::closed);
      if (got.places == 0) return {done, got.closed ? status::closed : status::full};
      for (u32 left = got.places; left > 0;) {
        const progress made = enqueue_some(queue.ring(), group, items + done, left);
        done += made.moved;
        left -= made.moved;
        if (made.refusal == status::ok) continue;
        queue.leave(group, left, status::closed);
        return {done, status::closed};
      }
    }
    return {count, status::ok};
  }

  template <class Algorithm, class Group, class T>
  WARPRING_HOST_DEVICE static bulk_result transfer(const Algorithm& queue, popping /*side*/, const Group& group, T* out,
                                                   std::size_t count) {
    for (std::size_t done = 0; done < count;) {
      const auto wanted = static_cast<u32>(smaller<std::size_t>(count - done, group.size()));
      const progress made = dequeue_some(queue.ring(), group, out + done, wanted);
      queue.leave(group, made.moved, made.refusal);
      if (made.refusal != status::ok) return {done, made.refusal};
      done += made.moved;
    }
    return {count, status::ok};
  }

 private:
  struct progress {
    u32 moved;
    status refusal;
  };

  /// Draws `count` positions, and fills those that are fillable with the first items. If none is, the first item goes
  /// beyond the tail.
  template <class Ring, class Group, class T>
  WARPRING_HOST_DEVICE static progress enqueue_some(const Ring& ring, const Group& group, const T* items, u32 count) {
    const u64 first = by_leader(group, [&] { return ring.catch_up_and_draw(count); });
    const u64 position = first + group.rank();
    const bool fillable = !is_sealed(first) && group.rank() < count && ring.slot_array().looks_fillable(position);
    const tally fillers = group.ballot(fillable);
    const T* const item = items + fillers.before;
    const bool left_over =
        fillable ? !ring.try_fill(position, *item, fill::final) : fillers.total == 0 && group.rank() == 0;
    const u32 refused = group.ballot(left_over && !ring.enqueue_beyond_tail(*item)).total;
    return {larger(fillers.total, 1U) - refused, refused == 0 ? status::ok : status::closed};
  }

  /// Visits up to `count` positions, and puts the items that are there side by side.
  template <class Ring, class Group, class T>
  WARPRING_HOST_DEVICE static progress dequeue_some(const Ring& ring, const Group& group, T* out, u32 count) {
    typename Ring::found_item own{};
    const status result = ring.dequeue_once(group, {group.rank(), count}, true, true, [&](auto item) { own = item; });
    const tally finders = group.ballot(result == status::ok);
    if (result == status::ok) ring.slot_array().consume(own, out[finders.before]);
    group.sync();
    return {finders.total, result == status::skipped ? status::ok : result};
  }
};

}  // namespace warpring::detail
