// Functions that the host compiler builds, on the same types as a file that nvcc builds.
#pragma once

#include <warpring/warpring.h>

namespace warpring::testing {

std::size_t owner_bytes_for_host_compiler();
counted_ring<int> host_queue_holding(int item);
std::size_t capacity_then_destroy(counted_ring<int> queue);

}  // namespace warpring::testing
