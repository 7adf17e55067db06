// Kernels whose machine code compiled_test.sh compares, with the checked mode off: calls through a ref, and the same
// calls made on the bare algorithm, which has no checks to leave out.
#include <warpring/queue/mpsc_ring.h>

namespace {

using ref = warpring::spsc_ring_ref<int>;
using algorithm = std::remove_cvref_t<decltype(warpring::detail::access::algorithm(ref{}))>;
static_assert(sizeof(ref) == sizeof(algorithm));

}  // namespace

extern "C" __global__ void through_ref(ref queue, int* items, warpring::bulk_result* results) {
  results[0] = queue.try_push_n(cooperative_groups::this_thread_block(), items, 2);
  results[1].count = queue.size();
}

extern "C" __global__ void bare(algorithm queue, int* items, warpring::bulk_result* results) {
  results[0] = warpring::detail::transfer(queue, warpring::detail::pushing{}, warpring::detail::block_group{},
                                          static_cast<const int*>(items), std::size_t{2});
  results[1].count = queue.size();
}
