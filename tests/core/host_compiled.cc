#include "tests/core/host_compiled.h"

namespace warpring::testing {

std::size_t owner_bytes_for_host_compiler() { return sizeof(counted_ring<int>); }

counted_ring<int> host_queue_holding(int item) {
  counted_ring<int> queue{host, 2};
  static_cast<void>(queue.ref().push(item));
  return queue;
}

std::size_t capacity_then_destroy(counted_ring<int> queue) {
  const counted_ring<int> dies_here = std::move(queue);
  return dies_here.capacity();
}

}  // namespace warpring::testing
