#include <warpring/warpring.h>

#include <cstdio>

// Every thread offers its number. Converged lanes share one reservation by themselves.
__global__ void collect_multiples(warpring::queue_ref<unsigned> found) {
  const unsigned n = blockIdx.x * blockDim.x + threadIdx.x;
  if (n % 7 == 0 && found.try_push(n) != warpring::status::ok) printf("no room for %u\n", n);
}

int main() {
  cudaStream_t stream = cudaStreamPerThread;
  warpring::queue<unsigned> found{stream, 10'000};
  collect_multiples<<<256, 256, 0, stream>>>(found.ref());
  return cudaGetLastError() == cudaSuccess && found.size(stream) == 9363 ? 0 : 1;
}
