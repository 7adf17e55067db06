// The items of the queue benchmarks, and the sums that verify them.
#pragma once

#include <warpring/core/config.h>

#include <numeric>
#include <vector>

#include "bench/harness.cuh"

namespace warpring::bench {

template <std::size_t Bytes>
struct payload {
  u32 words[Bytes / sizeof(u32)];

  __host__ __device__ static payload numbered(u32 number) {
    payload made{};
    for (u32& word : made.words) word = number++;
    return made;
  }

  /// Not linear, so that a sum notices items that were changed, lost or repeated.
  [[nodiscard]] __host__ __device__ u64 digest() const {
    u32 mixed = 0;
    detail::repeat<Bytes / sizeof(u32)>([&](u32 k) { mixed = 3 * mixed + words[k]; });
    return u64{mixed} * mixed + mixed;
  }
};

/// For each thread, the digests of what it popped less those of what it pushed.
class balance_sheet : public support::device_array<u64> {
 public:
  balance_sheet(cudaStream_t on, std::size_t threads) : device_array{on, threads}, stream_{on} {}

  /// So that a thread that does not run is noticed.
  void spoil() const { WARPRING_CUDA(cudaMemsetAsync(data(), 1, size() * sizeof(u64), stream_)); }

  [[nodiscard]] bool even() const {
    const std::vector<u64> each = read();
    return std::reduce(each.begin(), each.end()) == 0;
  }

 private:
  cudaStream_t stream_;
};

}  // namespace warpring::bench
