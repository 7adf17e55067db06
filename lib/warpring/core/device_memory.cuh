// Checked CUDA calls, the memory resources that use them, and questions about an address.
#pragma once

#include <cuda_runtime.h>
#include <warpring/core/buffer.h>

#include <cstdio>
#include <string>

namespace warpring {
namespace detail {

/// Throws if a CUDA call failed. The runtime's last error is cleared, since the exception reports it.
inline void check_cuda(cudaError_t code, const char* call) {
  if (code == cudaSuccess) return;
  static_cast<void>(cudaGetLastError());
  throw cuda_error{std::string{call} + " failed: " + cudaGetErrorString(code), code};
}

/// The same for destructors, which can only print. Memory of a runtime that is shutting down is gone anyway.
inline void report_cuda(cudaError_t code, const char* call) {
  if (code == cudaSuccess || code == cudaErrorCudartUnloading) return;
  static_cast<void>(std::fprintf(stderr, "warpring: %s failed: %s\n", call, cudaGetErrorString(code)));
}

inline int device_attribute(cudaDeviceAttr attribute) {
  int device = 0;
  int value = 0;
  check_cuda(cudaGetDevice(&device), "cudaGetDevice");
  check_cuda(cudaDeviceGetAttribute(&value, attribute, device), "cudaDeviceGetAttribute");
  return value;
}

inline cudaPointerAttributes attributes_of(const void* address) {
  cudaPointerAttributes attributes{};
  check_cuda(cudaPointerGetAttributes(&attributes, address), "cudaPointerGetAttributes");
  return attributes;
}

inline bool device_can_reach(const void* address) {
  const cudaPointerAttributes attributes = attributes_of(address);
  if (attributes.type == cudaMemoryTypeUnregistered) return device_attribute(cudaDevAttrPageableMemoryAccess) != 0;
  return attributes.devicePointer != nullptr;
}

inline void require_reach(const void* address, const char* what) {
  if (address == nullptr || !device_can_reach(address)) {
    throw argument_error{std::string{what} + " must be in device or pinned memory"};
  }
}

/// Between any two kinds of memory. Waits for the stream.
inline void copy(cudaStream_t stream, void* to, const void* from, std::size_t bytes) {
  check_cuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream), "cudaMemcpyAsync");
  check_cuda(cudaStreamSynchronize(stream), "cudaStreamSynchronize");
}

}  // namespace detail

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
      throw allocation_error{"cannot allocate " + std::to_string(bytes) + " bytes: the device has " +
                             std::to_string(available) + " of " + std::to_string(total) + " bytes free"};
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
      throw allocation_error{"cannot allocate " + std::to_string(bytes) + " bytes: the host cannot pin that much"};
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

/// The value that `produce` has a kernel write.
template <class V, class Produce>
V fetch(cudaStream_t stream, Produce produce) {
  const buffer word = scratch(stream, sizeof(V));
  produce(reinterpret_cast<V*>(word.data()));
  V value{};
  copy(stream, &value, word.data(), sizeof(V));
  return value;
}

struct launch_shape {
  dim3 blocks;
  dim3 threads;
  std::size_t shared_bytes = 0;
};

template <class... Parameters, class... Arguments>
void launch(cudaStream_t stream, launch_shape shape, void (*kernel)(Parameters...), const Arguments&... arguments) {
  cudaLaunchConfig_t config{};
  config.gridDim = shape.blocks;
  config.blockDim = shape.threads;
  config.dynamicSmemBytes = shape.shared_bytes;
  config.stream = stream;
  check_cuda(cudaLaunchKernelEx(&config, kernel, arguments...), "launching a kernel");
}

}  // namespace detail
}  // namespace warpring
