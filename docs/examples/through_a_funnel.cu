// The warps of each block share their fetch-adds on one ring, though they call from a branch.
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <warpring/warpring.h>

__global__ void __launch_bounds__(1024) pass_on(warpring::ticket_ring_ref<int> ring, int* received) {
  __shared__ warpring::funnel funnel;
  const auto queue = funnel.open(cooperative_groups::this_thread_block(), ring);

  // From here on, no call needs the rest of the block.
  const int number = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (number % 3 == 0) return;
  if (queue.push(number) == warpring::status::ok) static_cast<void>(queue.pop(received[number]));
}

int main() {
  constexpr int threads = 30 * 1024;
  cudaStream_t stream = cudaStreamPerThread;
  thrust::device_vector<int> received(threads);
  warpring::ticket_ring<int> ring{stream, threads};
  pass_on<<<threads / 1024, 1024, 0, stream>>>(ring.ref(), received.data().get());
  if (cudaGetLastError() != cudaSuccess) return 1;
  ring.synchronize(stream);

  // The numbers below 3 n that are no multiples of 3 add up to 3 n^2.
  return thrust::reduce(received.begin(), received.end()) == threads / 3 * threads ? 0 : 1;
}
