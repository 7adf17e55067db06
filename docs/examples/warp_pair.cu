// One warp filters and another sums, with a ring in shared memory between them.
#include <thrust/device_vector.h>
#include <warpring/warpring.h>

namespace {

namespace cg = cooperative_groups;
constexpr unsigned numbers = 32'000;

__host__ __device__ bool passes(unsigned n) { return n * n % 7 == 2; }

/// Each side is one warp that calls as a group, so the single-producer ring will do.
__global__ void filter_and_sum(unsigned* sum) {
  using ring = warpring::spsc_ring_ref<unsigned, cuda::thread_scope_block>;
  __shared__ alignas(ring::storage_alignment) std::byte bytes[ring::storage_bytes(64)];
  const ring queue{bytes, sizeof bytes, 64};
  queue.initialize(cg::this_thread_block());

  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  if (warp.meta_group_rank() == 0) {
    for (unsigned n = warp.thread_rank(); n < numbers; n += 32) static_cast<void>(queue.push(warp, n, passes(n)));
    queue.close();
  } else {
    unsigned own = 0;
    for (unsigned n = 0; warp.any(queue.pop(warp, n) == warpring::status::ok); n = 0) own += n;
    atomicAdd(sum, own);
  }
}

}  // namespace

int main() {
  cudaStream_t stream = cudaStreamPerThread;
  thrust::device_vector<unsigned> sum(1);
  filter_and_sum<<<1, 64, 0, stream>>>(sum.data().get());
  if (cudaGetLastError() != cudaSuccess) return 1;

  unsigned expected = 0;
  for (unsigned n = 0; n < numbers; ++n) expected += passes(n) ? n : 0;
  return sum[0] == expected ? 0 : 1;
}
