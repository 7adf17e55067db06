// The memory resources that use CUDA, and loading kernels ahead of their launch.
#pragma once

#include <warpring/core/buffer.h>
#include <warpring/core/detail/reach.cuh>

#include <string>

namespace warpring {

/// Whether read-modify-writes are atomic between the host and the current device. Over PCIe they are not.
[[nodiscard]] inline bool host_and_device_share_atomics() {
  return detail::device_attribute(cudaDevAttrHostNativeAtomicSupported) != 0;
}

/// Loads kernels now. CUDA otherwise loads each at its first launch, which can wait for ever for a kernel that is
/// spinning. Before you start one that waits for the host or for other kernels, name all that will be launched
/// meanwhile.
template <class... Kernels>
void preload(Kernels*... kernels) {
  cudaFuncAttributes attributes{};
  (detail::check_cuda(cudaFuncGetAttributes(&attributes, kernels), "loading a kernel"), ...);
}

/// Device memory from the stream's current pool. The default.
struct device_memory_resource {
  static void* allocate(cudaStream_t stream, std::size_t bytes, std::size_t /*alignment*/) {
    void* address = nullptr;
    const cudaError_t code = cudaMallocAsync(&address, bytes, stream);
    if (code == cudaErrorMemoryAllocation) {
      static_cast<void>(cudaGetLastError());
      std::size_t available = 0;
      std::size_t total = 0;
      detail::check_cuda(cudaMemGetInfo(&available, &total), "cudaMemGetInfo");
      detail::fail(allocation_error{"cannot allocate " + std::to_string(bytes) + " bytes: the device has " +
                                    std::to_string(available) + " of " + std::to_string(total) + " bytes free"});
    }
    detail::check_cuda(code, "cudaMallocAsync");
    return address;
  }

  static void deallocate(cudaStream_t stream, void* address, std::size_t /*bytes*/, std::size_t /*alignment*/) {
    detail::report_cuda(cudaFreeAsync(address, stream), "cudaFreeAsync");
  }
};

/// Pinned host memory, for a system-scope queue that the host and the device share. Freeing it waits
/// for the stream.
struct pinned_memory_resource {
  static void* allocate(cudaStream_t /*stream*/, std::size_t bytes, std::size_t /*alignment*/) {
    void* address = nullptr;
    const cudaError_t code = cudaMallocHost(&address, bytes);
    if (code == cudaErrorMemoryAllocation) {
      static_cast<void>(cudaGetLastError());
      detail::fail(
          allocation_error{"cannot allocate " + std::to_string(bytes) + " bytes: the host cannot pin that much"});
    }
    detail::check_cuda(code, "cudaMallocHost");
    return address;
  }

  static void deallocate(cudaStream_t stream, void* address, std::size_t /*bytes*/, std::size_t /*alignment*/) {
    detail::report_cuda(cudaStreamSynchronize(stream), "cudaStreamSynchronize");
    detail::report_cuda(cudaFreeHost(address), "cudaFreeHost");
  }
};

namespace detail {

/// From the stream's pool and never from an owner's resource, whose calls might wait for the whole device.
inline buffer scratch(cudaStream_t stream, std::size_t bytes) {
  return {stream, bytes, erase_resource(device_memory_resource{})};
}

/// The first place for a T in a buffer that has `alignof(T)` bytes to spare.
template <class T>
T* aligned_in(const buffer& bytes) {
  const auto start = reinterpret_cast<std::uintptr_t>(bytes.data());
  return reinterpret_cast<T*>(bytes.data() + (round_up(start, alignof(T)) - start));
}

/// The value that `produce` has a kernel write.
template <class V, class Produce>
V fetch(cudaStream_t stream, Produce produce) {
  const buffer word = scratch(stream, sizeof(V));
  produce(reinterpret_cast<V*>(word.data()));
  V value{};
  copy(stream, &value, word.data(), sizeof(V));
  return value;
}

}  // namespace detail
}  // namespace warpring
