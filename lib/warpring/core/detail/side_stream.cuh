// A private stream, for work that must not go into a capture.
#pragma once

#include <warpring/core/device_memory.cuh>

namespace warpring::detail {

/// On the current device.
class side_stream {
 public:
  side_stream() {
    cudaStream_t made = nullptr;
    check_cuda(cudaStreamCreateWithFlags(&made, cudaStreamNonBlocking), "cudaStreamCreateWithFlags");
    stream_.reset(made);
  }

  operator cudaStream_t() const { return stream_.get(); }

 private:
  struct destroy {
    void operator()(cudaStream_t stream) const { report_cuda(cudaStreamDestroy(stream), "cudaStreamDestroy"); }
  };
  std::unique_ptr<CUstream_st, destroy> stream_;
};

/// Calls `work(on)`, so that it is done once, before all later work on `stream`. If that is being captured, `on` is
/// another stream, and this waits for it.
template <class Work>
void once_before(cudaStream_t stream, Work work) {
  const uncaptured_scope uncaptured;
  if (captured_graph(stream) == nullptr) return work(stream);
  const side_stream side;
  work(side);
  check_cuda(cudaStreamSynchronize(side), "cudaStreamSynchronize");
}

}  // namespace warpring::detail
