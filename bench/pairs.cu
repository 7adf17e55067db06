// pairs/VARIANT/CALL/THREADS: every thread pushes and then pops, 200 times. Compiled once per variant.
//
// An item is one successful push or pop of a uint32_t, on a queue of capacity 2^20. A variant that has
// a line of its own for waiters is timed with its waiting calls, and any other with its `try_` calls. One that
// passes every call through a CAS makes a single pair a thread.
#include <cstdint>
#include <numeric>
#include <string>
#include <vector>

#include "bench/harness.cuh"
#include "tools/support/variant.h"

namespace warpring::bench {
namespace {

using detail::u32;
using detail::u64;
using queue_type = support::variant<u32>;
using ref_type = queue_type::ref_type;

constexpr u32 capacity = 1U << 20;
constexpr u32 block_threads = 256;
constexpr u32 pairs_per_thread = support::variant_slowdown == 1 ? 200 : 1;

template <class Ref>
constexpr bool has_line =
    requires(Ref queue) { detail::access::algorithm(queue).join_line(detail::pushing{}, solo_group{}, true); };

/// Not linear, so that the sum notices items that were changed, lost or repeated.
__device__ u64 digest(u32 item) { return u64{item} * item + item; }

/// `group` is nothing for the per-thread calls.
template <class... Group>
__device__ void run_pairs(ref_type queue, u64* balances, u32* refusals, const Group&... group) {
  const u32 thread = blockIdx.x * blockDim.x + threadIdx.x;
  u64 balance = 0;
  bool refused = false;
  for (u32 pair = 0; pair < pairs_per_thread; ++pair) {
    const u32 item = thread * pairs_per_thread + pair;
    u32 out = 0;
    if constexpr (has_line<ref_type>) {
      refused |= queue.push(group..., item) != status::ok;
      refused |= queue.pop(group..., out) != status::ok;
    } else {
      refused |= queue.try_push(group..., item) != status::ok;
      refused |= queue.try_pop(group..., out) != status::ok;
    }
    balance += digest(out) - digest(item);
  }
  balances[thread] = balance;
  if (refused) cuda::atomic_ref<u32, cuda::thread_scope_device>{*refusals}.fetch_add(1, detail::relaxed);
}

// Eight blocks to a multiprocessor, where the architecture has room: 262,144 threads then fill an H100.
#if defined(__CUDA_ARCH__) && (__CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000)
#define PAIRS_BOUNDS __launch_bounds__(block_threads, 8)
#else
#define PAIRS_BOUNDS __launch_bounds__(block_threads)
#endif

__global__ void PAIRS_BOUNDS by_thread(ref_type queue, u64* balances, u32* refusals) {
  run_pairs(queue, balances, refusals);
}

__global__ void PAIRS_BOUNDS by_block(ref_type queue, u64* balances, u32* refusals) {
  run_pairs(queue, balances, refusals, cooperative_groups::this_thread_block());
}

void pairs(benchmark::State& state, void (*kernel)(ref_type, u64*, u32*), u32 threads) {
  const support::stream stream;
  queue_type queue{stream, capacity};
  const support::device_array<u64> balances{stream, threads};
  const support::device_array<u32> refusals{stream, 1};
  measure(
      state, stream,
      [&] {
        queue.clear_async(stream);
        WARPRING_CUDA(cudaMemsetAsync(balances.data(), 1, threads * sizeof(u64), stream));
      },
      [&] {
        support::launch(stream, {threads / block_threads, block_threads}, kernel, queue.ref(), balances.data(),
                        refusals.data());
      },
      [&] {
        const std::vector<u64> seen = balances.read();
        return std::reduce(seen.begin(), seen.end()) == 0 && refusals.read().front() == 0 && queue.size(stream) == 0;
      });
  state.SetItemsProcessed(state.iterations() * 2 * threads * pairs_per_thread);

  cudaFuncAttributes attributes{};
  WARPRING_CUDA(cudaFuncGetAttributes(&attributes, kernel));
  state.counters["registers"] = attributes.numRegs;
}

[[maybe_unused]] const bool registered = [] {
  for (const auto& [call, kernel] : {std::pair{"thread", by_thread}, std::pair{"block", by_block}}) {
    for (const u32 threads : {32'768U, 262'144U}) {
      add(std::string{"pairs/"} + support::variant_name + '/' + call + '/' + std::to_string(threads),
          [kernel, threads](benchmark::State& state) { pairs(state, kernel, threads); });
    }
  }
  return true;
}();

}  // namespace
}  // namespace warpring::bench
