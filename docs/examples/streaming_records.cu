// A kernel reports its finds while it runs, through a channel that holds far fewer than there are.
#include <warpring/warpring.h>

#include <map>

namespace {

struct find {
  unsigned start;
  unsigned steps;
};

constexpr unsigned starts = 1 << 18;
constexpr unsigned long_enough = 250;

__host__ __device__ unsigned collatz_steps(unsigned long long n) {
  unsigned steps = 0;
  for (; n > 1; ++steps) n = n % 2 == 0 ? n / 2 : 3 * n + 1;
  return steps;
}

__global__ void report_long_ones(warpring::to_host_channel_ref<find> finds) {
  const unsigned start = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned steps = collatz_steps(start);
  if (steps >= long_enough && finds.push({start, steps}) != warpring::status::ok) __trap();
}

}  // namespace

int main() {
  cudaStream_t stream = cudaStreamPerThread;
  warpring::to_host_channel<find> finds{stream, 256};
  report_long_ones<<<starts / 256, 256, 0, stream>>>(finds.ref());
  if (cudaGetLastError() != cudaSuccess) return 1;

  std::multimap<unsigned, unsigned> heard;
  warpring::status result{};
  for (find next{}; (result = finds.pop(next)) == warpring::status::ok;) heard.emplace(next.start, next.steps);

  std::multimap<unsigned, unsigned> expected;
  for (unsigned start = 0; start < starts; ++start) {
    if (collatz_steps(start) >= long_enough) expected.emplace(start, collatz_steps(start));
  }
  return result == warpring::status::kernel_ended && heard == expected ? 0 : 1;
}
