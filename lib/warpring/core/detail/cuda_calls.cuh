// Checked CUDA calls, and the state of the calling thread that they depend on: its device, and captures in progress.
#pragma once

#include <cuda_runtime.h>
#include <warpring/core/error.h>

namespace warpring::detail {

/// Fails if a CUDA call did. The runtime's last error is cleared, since the exception reports it.
inline void check_cuda(cudaError_t code, const char* call) {
  if (code == cudaSuccess) return;
  static_cast<void>(cudaGetLastError());
  fail(cuda_error{std::string{call} + " failed: " + cudaGetErrorString(code), code});
}

/// The same for destructors, which can only print. Memory of a runtime that is shutting down is gone anyway. Returns
/// whether the call succeeded.
inline bool report_cuda(cudaError_t code, const char* call) {
  if (code == cudaSuccess) return true;
  static_cast<void>(cudaGetLastError());
  if (code == cudaErrorCudartUnloading) return false;
  static_cast<void>(std::fprintf(stderr, "warpring: %s failed: %s\n", call, cudaGetErrorString(code)));
  return false;
}

inline int current_device() {
  int device = 0;
  check_cuda(cudaGetDevice(&device), "cudaGetDevice");
  return device;
}

/// Of the current device.
inline int device_attribute(cudaDeviceAttr attribute) {
  int value = 0;
  check_cuda(cudaDeviceGetAttribute(&value, attribute, current_device()), "cudaDeviceGetAttribute");
  return value;
}

/// The graph that `stream` is being captured into, or null.
inline cudaGraph_t captured_graph(cudaStream_t stream) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  cudaGraph_t graph = nullptr;
  report_cuda(cudaStreamGetCaptureInfo(stream, &status, nullptr, &graph), "cudaStreamGetCaptureInfo");
  return status == cudaStreamCaptureStatusActive ? graph : nullptr;
}

/// Asking a stream that is being captured would spoil the capture, so such a one is taken to be the current device's.
inline int device_of(cudaStream_t stream) {
  int device = current_device();
  if (captured_graph(stream) == nullptr) check_cuda(cudaStreamGetDevice(stream, &device), "cudaStreamGetDevice");
  return device;
}

/// Makes a device current for as long as it lasts.
class device_scope {
 public:
  explicit device_scope(cudaStream_t stream) : device_scope{device_of(stream)} {}
  explicit device_scope(int device) : device_{device}, before_{device} {
    report_cuda(cudaGetDevice(&before_), "cudaGetDevice");
    if (before_ != device_) report_cuda(cudaSetDevice(device_), "cudaSetDevice");
  }
  device_scope(const device_scope&) = delete;
  device_scope& operator=(const device_scope&) = delete;
  ~device_scope() {
    if (before_ != device_) report_cuda(cudaSetDevice(before_), "cudaSetDevice");
  }

 private:
  int device_;
  int before_;
};

/// While any stream is being captured, CUDA refuses to allocate, free or query on the others, in case that was meant
/// to be captured too. For as long as this lasts, the calling thread says that it was not.
class uncaptured_scope {
 public:
  uncaptured_scope() { exchange(); }
  uncaptured_scope(const uncaptured_scope&) = delete;
  uncaptured_scope& operator=(const uncaptured_scope&) = delete;
  ~uncaptured_scope() { exchange(); }

 private:
  void exchange() { report_cuda(cudaThreadExchangeStreamCaptureMode(&mode_), "cudaThreadExchangeStreamCaptureMode"); }

  cudaStreamCaptureMode mode_ = cudaStreamCaptureModeRelaxed;
};

/// As `cudaStreamQuery`, but it spoils no capture, and a stream that it cannot ask because of one is not ready.
inline cudaError_t query(cudaStream_t stream) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  const cudaError_t code = cudaStreamIsCapturing(stream, &status);
  if (code == cudaErrorStreamCaptureImplicit) {
    static_cast<void>(cudaGetLastError());
    return cudaErrorNotReady;
  }
  if (code != cudaSuccess) return code;
  if (status != cudaStreamCaptureStatusNone) return cudaErrorNotReady;
  const uncaptured_scope uncaptured;
  return cudaStreamQuery(stream);
}

/// Between any two kinds of memory. Waits for the stream.
inline void copy(cudaStream_t stream, void* to, const void* from, std::size_t bytes) {
  check_cuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream), "cudaMemcpyAsync");
  check_cuda(cudaStreamSynchronize(stream), "cudaStreamSynchronize");
}

inline void zero_async(cudaStream_t stream, void* address, std::size_t bytes) {
  check_cuda(cudaMemsetAsync(address, 0, bytes, stream), "cudaMemsetAsync");
}

template <class Kernel>
cudaFuncAttributes kernel_attributes(Kernel* kernel) {
  cudaFuncAttributes attributes{};
  check_cuda(cudaFuncGetAttributes(&attributes, kernel), "cudaFuncGetAttributes");
  return attributes;
}

/// How many blocks of `kernel` the current device runs at once.
template <class Kernel>
unsigned resident_blocks(Kernel* kernel, unsigned threads, std::size_t shared_bytes = 0) {
  int each = 0;
  check_cuda(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, static_cast<int>(threads), shared_bytes),
             "cudaOccupancyMaxActiveBlocksPerMultiprocessor");
  return static_cast<unsigned>(each * device_attribute(cudaDevAttrMultiProcessorCount));
}

struct launch_shape {
  dim3 blocks;
  dim3 threads;
  std::size_t shared_bytes = 0;

  /// It may start while the kernel before it ends, and so must begin with `cudaGridDependencySynchronize`.
  bool starts_early = false;
};

template <class... Parameters, class... Arguments>
void launch(cudaStream_t stream, launch_shape shape, void (*kernel)(Parameters...), const Arguments&... arguments) {
  cudaLaunchConfig_t config{};
  config.gridDim = shape.blocks;
  config.blockDim = shape.threads;
  config.dynamicSmemBytes = shape.shared_bytes;
  config.stream = stream;
  cudaLaunchAttribute early{};
  early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  early.val.programmaticStreamSerializationAllowed = 1;
  config.attrs = &early;
  config.numAttrs = shape.starts_early ? 1 : 0;
  check_cuda(cudaLaunchKernelEx(&config, kernel, arguments...), "launching a kernel");
}

}  // namespace warpring::detail
