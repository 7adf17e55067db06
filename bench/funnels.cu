// pairs/QUEUE/funnel/THREADS: the pairs workload by per-thread calls, through a funnel in each block of 1,024 threads.
// funnel256 is the same in blocks of 256.
#include <warpring/warpring.h>

#include "bench/pairs.cuh"

namespace warpring::bench::funnels {
namespace {

template <class Ref>
__global__ void TWO_WIDEST_BLOCKS pairs_by_funnel(Ref ring, u32 pairs, u64* balances) {
  __shared__ funnel shared;
  run_pairs(shared.open(cooperative_groups::this_thread_block(), ring), pairs, balances);
}

template <class Ref>
void add_ring(const std::string& name) {
  for (const u32 width : {256U, 1024U}) {
    for (const u32 threads : {32'768U, 262'144U}) {
      add("pairs/" + name + (width == 256 ? "/funnel256/" : "/funnel/") + std::to_string(threads),
          [=](benchmark::State& state) {
            const u32 pairs = rounds_for(threads, 1);
            time_traffic<Ref>(state, pairs_capacity, threads, u64{2} * threads * pairs,
                              [&](cudaStream_t stream, Ref ring, u64* balances) {
                                support::launch(stream, {threads / width, width}, pairs_by_funnel<Ref>, ring, pairs,
                                                balances);
                              });
          });
    }
  }
}

[[maybe_unused]] const bool registered = [] {
  add_ring<ticket_ring_ref<payload<4>>>("ticket_ring");
  add_ring<ticket_ring_item_only_ref<payload<4>>>("ticket_ring_item_only");
  add_ring<counted_ring_ref<payload<4>>>("counted_ring");
  return true;
}();

}  // namespace
}  // namespace warpring::bench::funnels
