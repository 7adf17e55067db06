// What the hardware allows any queue: atomics and loads on hot words, and memory bandwidth.
#include <warpring/core/machine.h>

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

#include "bench/harness.cuh"

namespace warpring::bench::ceilings {
namespace {

using detail::relaxed;
using word_ref = cuda::atomic_ref<u64, cuda::thread_scope_device>;

constexpr u32 threads = 262'144;
constexpr u32 warps = threads / detail::warp_lanes;
constexpr u32 rounds = 200;
constexpr std::size_t word_stride = detail::hot_word_stride<cuda::thread_scope_device> / sizeof(u64);

/// One lane of each warp accesses a word and waits for the value, as the leader of a reservation does.
template <bool Add>
__global__ void hammer(u64* words, u32 word_count, u64* sums) {
  if (detail::lane_id() != 0) return;
  const word_ref word{words[blockIdx.x % word_count * word_stride]};
  u64 sum = 0;
  for (u32 round = 0; round < rounds; ++round) sum += Add ? word.fetch_add(1, relaxed) : word.load(relaxed) + 1;
  sums[(blockIdx.x * blockDim.x + threadIdx.x) / detail::warp_lanes] = sum;
}

template <bool Add>
void hot_words(benchmark::State& state, u32 word_count) {
  const support::stream stream;
  const support::device_array<u64> words{stream, word_count * word_stride};
  const support::device_array<u64> sums{stream, warps};
  const u64 each = u64{warps} * rounds / word_count;
  const u64 expected = word_count * (Add ? each * (each - 1) / 2 : each);
  measure(
      state, stream,
      [&] {
        words.zero();
        sums.zero();
      },
      [&] {
        support::launch(stream, {threads / block_threads, block_threads}, hammer<Add>, words.data(), word_count,
                        sums.data());
      },
      [&] {
        const std::vector<u64> seen = sums.read();
        return std::reduce(seen.begin(), seen.end()) == expected;
      });
  state.SetItemsProcessed(state.iterations() * warps * rounds);
}

__device__ u64 pattern(std::size_t index) { return (index + 1) * 0x9E3779B97F4A7C15; }

__global__ void fill(u64* words) {
  const std::size_t index = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  words[index] = pattern(index);
}

struct has_pattern {
  __device__ bool operator()(u32 index) const { return words[index] == pattern(index); }
  const u64* words;
};

/// Bytes read plus bytes written, on arrays far larger than the cache.
void device_copy(benchmark::State& state) {
  constexpr u32 count = 1U << 27;
  constexpr std::size_t bytes = count * sizeof(u64);
  const support::launch_shape shape{count / block_threads, block_threads};
  const support::stream stream;
  const support::device_array<u64> from{stream, count};
  const support::device_array<u64> to{stream, count};
  support::launch(stream, shape, fill, from.data());
  measure(
      state, stream, [&] { to.zero(); },
      [&] { WARPRING_CUDA(cudaMemcpyAsync(to.data(), from.data(), bytes, cudaMemcpyDeviceToDevice, stream)); },
      [&] { return all_right(stream, count, has_pattern{to.data()}); });
  state.SetBytesProcessed(state.iterations() * 2 * static_cast<std::int64_t>(bytes));
}

[[maybe_unused]] const bool registered = [] {
  for (const u32 words : {1U, 2U, 4U}) {
    add("ceiling/fetch_add/" + std::to_string(words),
        [words](benchmark::State& state) { hot_words<true>(state, words); });
  }
  add("ceiling/load/1", [](benchmark::State& state) { hot_words<false>(state, 1); });
  add("ceiling/copy", device_copy);
  return true;
}();

}  // namespace
}  // namespace warpring::bench::ceilings
