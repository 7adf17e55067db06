// What an append_buffer's owner does on a stream: its kernels, and their launches.
#pragma once

#include <warpring/core/basic_ref.h>
#include <warpring/core/device_memory.cuh>
#include <warpring/queue/detail/append_algorithm.h>

namespace warpring::detail {

inline constexpr unsigned pass_threads = 256;

/// A pass launches so many times the blocks that the GPU holds at once. More even out the work, but each must read
/// the counters.
inline constexpr unsigned waves = 4;

template <pass Pass, class Algorithm, class Function>
__global__ void __launch_bounds__(pass_threads) pass_kernel(Algorithm buffer, Function function) {
  __shared__ typename Algorithm::census found;
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
#endif
  // Called from here, and not from code that is for the host too, a host function is an error instead of a warning.
  auto visit = [&](typename Algorithm::value_type& item) {
    function(item);  // An error here: mark your function's operator() __device__.
  };
  buffer.template go_through<Pass>(block_group{}, blockIdx.x, gridDim.x, found, visit);
}

template <class Algorithm>
__global__ void count_kernel(Algorithm buffer, std::size_t* size, std::size_t* refused) {
  if (size != nullptr) *size = buffer.admitted();
  if (refused != nullptr) *refused = buffer.refused();
}

template <class Ref>
struct append_launches {
  using algorithm = std::remove_cvref_t<decltype(access::algorithm(std::declval<Ref>()))>;

  /// With no more blocks than a full buffer can use. Block scope allows only one.
  template <pass Pass, class Function>
  void go_through_async(const Function& function) const {
    const auto kernel = pass_kernel<Pass, algorithm, Function>;
    const auto useful = static_cast<unsigned>((buffer.capacity() + pass_threads - 1) / pass_threads);
    const unsigned blocks = Ref::scope == cuda::thread_scope_block ? 1 : waves * resident_blocks(kernel, pass_threads);
    // Its launch can overlap the end of the kernel before, if it was compiled with the wait at its start.
    const bool waits_itself = kernel_attributes(kernel).ptxVersion >= 90;
    launch(stream, {smaller(blocks, useful), pass_threads, 0, waits_itself}, kernel, access::algorithm(buffer),
           function);
  }

  void size_async(std::size_t* out) const {
    require_reach(stream, out, "the size");
    launch(stream, {1, 1}, count_kernel<algorithm>, access::algorithm(buffer), out, nullptr);
  }

  void refused_async(std::size_t* out) const {
    require_reach(stream, out, "the count");
    launch(stream, {1, 1}, count_kernel<algorithm>, access::algorithm(buffer), nullptr, out);
  }

  [[nodiscard]] std::size_t size() const {
    return fetch<std::size_t>(stream, [&](std::size_t* out) { size_async(out); });
  }

  [[nodiscard]] std::size_t refused() const {
    return fetch<std::size_t>(stream, [&](std::size_t* out) { refused_async(out); });
  }

  cudaStream_t stream;
  Ref buffer;
  device_scope on_device{stream};
};

}  // namespace warpring::detail
