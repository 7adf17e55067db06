// Checked, scoped CUDA resources for the tests, the stress suites and the benchmarks.
#pragma once

#include <warpring/core/device_memory.cuh>

#include <algorithm>
#include <cuda/std/span>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#define WARPRING_CUDA(call) ::warpring::detail::check_cuda((call), #call)

namespace warpring::support {

/// Why no GPU can be used, if none can.
inline std::optional<std::string> missing_gpu() {
  int devices = 0;
  const cudaError_t code = cudaGetDeviceCount(&devices);
  if (code == cudaSuccess && devices > 0) return std::nullopt;
  return cudaGetErrorString(code == cudaSuccess ? cudaErrorNoDevice : code);
}

inline cudaDeviceProp device_properties() {
  int device = 0;
  cudaDeviceProp properties{};
  WARPRING_CUDA(cudaGetDevice(&device));
  WARPRING_CUDA(cudaGetDeviceProperties(&properties, device));
  return properties;
}

/// Owns a CUDA handle, and converts to it.
template <class Handle, cudaError_t (*Destroy)(Handle)>
class scoped {
 public:
  /// `create` is given the address of the handle, and returns a `cudaError_t`.
  template <class Create>
  explicit scoped(Create create) {
    WARPRING_CUDA(create(&handle_));
  }
  scoped(const scoped&) = delete;
  scoped& operator=(const scoped&) = delete;
  ~scoped() { detail::report_cuda(Destroy(handle_), "destroying a handle"); }

  operator Handle() const { return handle_; }

 private:
  Handle handle_{};
};

struct stream : scoped<cudaStream_t, cudaStreamDestroy> {
  stream() : scoped{[](cudaStream_t* made) { return cudaStreamCreateWithFlags(made, cudaStreamNonBlocking); }} {}
  void wait() const { WARPRING_CUDA(cudaStreamSynchronize(*this)); }
};

struct event : scoped<cudaEvent_t, cudaEventDestroy> {
  event() : scoped{[](cudaEvent_t* made) { return cudaEventCreate(made); }} {}
  void record(cudaStream_t on) const { WARPRING_CUDA(cudaEventRecord(*this, on)); }
};

/// What `work` does on `stream`, as a graph that can be launched.
class captured {
 public:
  template <class Work>
  captured(cudaStream_t stream, Work work)
      : stream_{stream},
        graph_{[&](cudaGraph_t* made) {
          WARPRING_CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
          work();
          return cudaStreamEndCapture(stream, made);
        }},
        executable_{[&](cudaGraphExec_t* made) { return cudaGraphInstantiate(made, graph_); }} {}

  void launch() const { WARPRING_CUDA(cudaGraphLaunch(executable_, stream_)); }

 private:
  cudaStream_t stream_;
  scoped<cudaGraph_t, cudaGraphDestroy> graph_;
  scoped<cudaGraphExec_t, cudaGraphExecDestroy> executable_;
};

/// An array in device memory whose life is ordered on one stream. It starts as zeros, or as a copy.
template <class T>
class device_array {
 public:
  device_array(cudaStream_t on, std::size_t size)
      : stream_{on},
        size_{size},
        bytes_{on, std::max<std::size_t>(size, 1) * sizeof(T), detail::erase_resource(device_memory_resource{})} {
    zero();
  }

  device_array(cudaStream_t on, const std::vector<T>& values) : device_array{on, values.size()} {
    WARPRING_CUDA(cudaMemcpyAsync(data(), values.data(), size_ * sizeof(T), cudaMemcpyDefault, stream_));
  }

  [[nodiscard]] T* data() const { return reinterpret_cast<T*>(bytes_.data()); }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] cuda::std::span<T> span() const { return {data(), size_}; }

  void zero() const { WARPRING_CUDA(cudaMemsetAsync(data(), 0, size_ * sizeof(T), stream_)); }

  /// Waits for the array's stream and copies it to the host.
  [[nodiscard]] std::vector<T> read() const { return read(stream_); }

  [[nodiscard]] std::vector<T> read(cudaStream_t on) const {
    std::vector<T> values(size_);
    WARPRING_CUDA(cudaMemcpyAsync(values.data(), data(), size_ * sizeof(T), cudaMemcpyDefault, on));
    WARPRING_CUDA(cudaStreamSynchronize(on));
    return values;
  }

 private:
  cudaStream_t stream_;
  std::size_t size_;
  detail::buffer bytes_;
};

using detail::launch;
using detail::launch_shape;

}  // namespace warpring::support
