// What users can opt into beside the variants themselves: a funnel, and handing over only the item.
#pragma once

#include <warpring/warpring.h>

namespace warpring::stress {

/// A funnel for each block, after the ring's own bytes. `Blocks` has `most`, and the caller's `own()` number.
template <class Machine, class Blocks>
struct lines_by_block {
  using lines = detail::funnel_lines<Machine>;
  static constexpr std::size_t bytes = Blocks::most * lines::bytes;

  template <class Side>
  [[nodiscard]] WARPRING_HOST_DEVICE auto line(Side side, bool waiting) const {
    return lines{storage + Blocks::own() * lines::bytes}.line(side, waiting);
  }

  std::byte* storage;
};

template <class Ring, class Blocks, class Lines = lines_by_block<typename Ring::machine, Blocks>>
struct with_funnels : detail::funnel_algorithm<Ring, Lines> {
  WARPRING_HOST_DEVICE static constexpr std::size_t state_bytes(std::uint32_t capacity) {
    return storage_bytes(capacity);
  }
  WARPRING_HOST_DEVICE static constexpr std::size_t storage_bytes(std::uint32_t capacity) {
    return Ring::storage_bytes(capacity) + Lines::bytes;
  }

  with_funnels() = default;
  WARPRING_HOST_DEVICE with_funnels(std::byte* storage, std::uint32_t capacity)
      : detail::funnel_algorithm<Ring, Lines>{Ring{storage, capacity}, Lines{storage + Ring::storage_bytes(capacity)}} {
  }
};

/// Calls `visit(name, ref)` with a ref of each kind, for its type. Bulk calls go past the funnels, so those runs mix
/// both.
template <class T, class Machine, class Blocks, class Visit>
bool for_each_opt_in(Visit visit) {
  constexpr auto scope = cuda::thread_scope_device;
  visit("ticket_ring_item_only", ticket_ring_item_only_ref<T, scope, Machine>{});
  visit("cycle_ring_item_only", cycle_ring_item_only_ref<T, scope, Machine>{});
  visit("ticket_ring_funnel", basic_queue_ref<with_funnels<detail::ticket_algorithm<T, scope, Machine>, Blocks>>{});
  visit("counted_ring_funnel", basic_queue_ref<with_funnels<detail::counted_algorithm<T, scope, Machine>, Blocks>>{});
  return true;
}

}  // namespace warpring::stress
