// What the host needs to reach a kernel while it runs.
#pragma once

#include <warpring/core/device_memory.cuh>

#include <bit>
#include <mutex>
#include <vector>

namespace warpring::detail {

/// A private stream for copies. They need no multiprocessor, so they pass a kernel that fills the GPU.
class side_stream {
 public:
  side_stream() {
    cudaStream_t made = nullptr;
    check_cuda(cudaStreamCreateWithFlags(&made, cudaStreamNonBlocking), "cudaStreamCreateWithFlags");
    stream_.reset(made);
  }

  operator cudaStream_t() const { return stream_.get(); }

  void store(u64& word, u64 value) const { copy(*this, &word, &value, sizeof value); }

  [[nodiscard]] u64 load(const u64& word) const {
    u64 value = 0;
    copy(*this, &value, &word, sizeof value);
    return value;
  }

 private:
  struct destroy {
    void operator()(cudaStream_t stream) const { report_cuda(cudaStreamDestroy(stream), "cudaStreamDestroy"); }
  };
  std::unique_ptr<CUstream_st, destroy> stream_;
};

/// Pinned memory that is freed in stream order. cudaFreeHost would wait for every kernel, also one that waits for this
/// thread. So a freed block is kept, and handed out again once its stream has passed that point.
class recycled_pinned_resource {
 public:
  static void* allocate(cudaStream_t stream, std::size_t bytes, std::size_t alignment) {
    const std::lock_guard lock{retired().guard};
    std::vector<block>& blocks = retired().blocks;
    for (auto each = blocks.begin(); each != blocks.end(); ++each) {
      if (each->bytes != std::bit_ceil(bytes) || cudaEventQuery(each->unused) != cudaSuccess) continue;
      const block found = *each;
      blocks.erase(each);
      report_cuda(cudaEventDestroy(found.unused), "cudaEventDestroy");
      return found.address;
    }
    return pinned_memory_resource::allocate(stream, std::bit_ceil(bytes), alignment);
  }

  static void deallocate(cudaStream_t stream, void* address, std::size_t bytes, std::size_t /*alignment*/) {
    cudaEvent_t unused = nullptr;
    cudaError_t code = cudaEventCreateWithFlags(&unused, cudaEventDisableTiming);
    if (code == cudaSuccess) code = cudaEventRecord(unused, stream);
    if (code != cudaSuccess) return report_cuda(code, "retiring pinned memory");
    const std::lock_guard lock{retired().guard};
    retired().blocks.push_back({address, std::bit_ceil(bytes), unused});
  }

 private:
  struct block {
    void* address;
    std::size_t bytes;
    cudaEvent_t unused;
  };

  struct shelf {
    std::mutex guard;
    std::vector<block> blocks;
  };

  /// Never destroyed, since a channel with static storage may outlive it.
  static shelf& retired() {
    static shelf& all = *new shelf;
    return all;
  }
};

}  // namespace warpring::detail
