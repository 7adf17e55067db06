// Pinned memory that is freed in stream order.
//
// cudaFreeHost would wait for every kernel, also one that waits for this thread. So a freed block is kept, and handed
// out again once its stream has passed that point.
#pragma once

#include <warpring/core/detail/stream_buffer.cuh>

#include <algorithm>
#include <bit>
#include <cstring>
#include <memory>
#include <mutex>
#include <vector>

namespace warpring::detail {

/// A number for the calling thread's context, which no other ever has, also after `cudaDeviceReset`.
inline unsigned long long context_number() {
  static const auto get_id = [] {
    void* function = nullptr;
    check_cuda(cudaGetDriverEntryPointByVersion("cuCtxGetId", &function, 12000, cudaEnableDefault),
               "finding cuCtxGetId");
    return reinterpret_cast<int (*)(void* context, unsigned long long* id)>(function);
  }();
  unsigned long long number = 0;
  check_cuda(static_cast<cudaError_t>(get_id(nullptr, &number)), "cuCtxGetId");
  return number;
}

/// Owns an event that takes no times.
class event {
 public:
  event() {
    cudaEvent_t made = nullptr;
    check_cuda(cudaEventCreateWithFlags(&made, cudaEventDisableTiming), "cudaEventCreateWithFlags");
    event_.reset(made);
  }

  operator cudaEvent_t() const { return event_.get(); }

 private:
  struct destroy {
    void operator()(cudaEvent_t gone) const { report_cuda(cudaEventDestroy(gone), "cudaEventDestroy"); }
  };
  std::unique_ptr<CUevent_st, destroy> event_;
};

/// For one allocation, in the context that is current when this is made.
class recycled_pinned_resource {
 public:
  /// When a freed block is no longer in use.
  enum class unused : std::uint8_t { in_stream_order, at_once };

  explicit recycled_pinned_resource(unused when) {
    check_cuda(cudaSetDevice(current_device()), "cudaSetDevice");  // It gives a new thread its context.
    context_ = context_number();
    if (when == unused::in_stream_order) unused_ = std::make_unique<event>();
  }

  void* allocate(cudaStream_t stream, std::size_t bytes, std::size_t alignment) const {
    if (void* kept = take_retired(std::bit_ceil(bytes))) return kept;
    return pinned_memory_resource::allocate(stream, std::bit_ceil(bytes), alignment);
  }

  void deallocate(cudaStream_t stream, void* address, std::size_t bytes, std::size_t /*alignment*/) {
    if (unused_ && !report_cuda(cudaEventRecord(*unused_, stream), "retiring pinned memory")) return;
    const std::lock_guard lock{retired().guard};
    retired().blocks.push_back({address, std::bit_ceil(bytes), context_, std::move(unused_)});
  }

 private:
  struct block {
    void* address;
    std::size_t bytes;
    unsigned long long context;
    std::unique_ptr<event> unused;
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

  /// Another context's blocks, and their events, may have gone with it, and are not touched.
  [[nodiscard]] void* take_retired(std::size_t bytes) const {
    const std::lock_guard lock{retired().guard};
    std::vector<block>& blocks = retired().blocks;
    const auto found = std::find_if(blocks.begin(), blocks.end(), [&](const block& each) {
      return each.bytes == bytes && each.context == context_ &&
             (!each.unused || cudaEventQuery(*each.unused) == cudaSuccess);
    });
    if (found == blocks.end()) return nullptr;
    void* const address = found->address;
    blocks.erase(found);
    return address;
  }

  std::unique_ptr<event> unused_;
  unsigned long long context_ = 0;
};

/// Zeroed, and ready for the host at once.
inline buffer pinned_buffer(cudaStream_t stream, std::size_t bytes) {
  const device_scope on_device{stream};
  buffer made =
      stream_buffer(stream, bytes, recycled_pinned_resource{recycled_pinned_resource::unused::in_stream_order});
  std::memset(made.data(), 0, bytes);
  return made;
}

/// The same on the current device, for a caller who knows by itself when the device has finished with it. That spares
/// an event, and needs no stream.
inline buffer unordered_pinned_buffer(std::size_t bytes) {
  const uncaptured_scope uncaptured;
  buffer made{nullptr, bytes, erase_resource(recycled_pinned_resource{recycled_pinned_resource::unused::at_once})};
  std::memset(made.data(), 0, bytes);
  return made;
}

}  // namespace warpring::detail
