// The words of lifetime.h in device memory, which are set in stream order.
#pragma once

#include <warpring/core/detail/lifetime.h>
#include <warpring/core/detail/stream_buffer.cuh>

namespace warpring::detail {

/// Not from the stream's pool, where a word that is never freed would hold a large block.
struct device_lifetime_resource {
  static void* allocate(cudaStream_t stream, std::size_t bytes, std::size_t /*alignment*/) {
    void* word = nullptr;
    check_cuda(cudaMalloc(&word, bytes), "cudaMalloc");
    zero_async(stream, word, bytes);
    return word;
  }

  static void deallocate(cudaStream_t stream, void* word, std::size_t bytes, std::size_t /*alignment*/) {
    report_cuda(cudaMemsetAsync(word, 1, bytes, stream), "cudaMemsetAsync");
  }
};

inline lifetime<> device_lifetime(cudaStream_t stream) {
  return lifetime<>{[stream] { return stream_buffer(stream, sizeof(u32), device_lifetime_resource{}); }};
}

}  // namespace warpring::detail
