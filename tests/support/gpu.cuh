// The fixture of every device test.
#pragma once

#include <cooperative_groups.h>

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <vector>

#include "tests/support/matchers.h"
#include "tools/support/gpu.cuh"

namespace warpring::testing {

struct needs_gpu {
  /// Catch2 exits with 4 when every test was skipped, so a missing GPU is never a pass.
  needs_gpu() {
    if (const auto reason = support::missing_gpu()) SKIP("no GPU: " << *reason);
  }
};

struct on_gpu : needs_gpu {
  template <class T>
  [[nodiscard]] support::device_array<T> array(std::size_t size) const {
    return {stream, size};
  }

  template <class... Parameters, class... Arguments>
  void launch(support::launch_shape shape, void (*kernel)(Parameters...), const Arguments&... arguments) const {
    support::launch(stream, shape, kernel, arguments...);
  }

  /// With so many `blocks` in each cluster. It skips the test where the GPU or the kernel has none.
  template <class... Parameters, class... Arguments>
  void launch_clusters(support::launch_shape shape, unsigned blocks, void (*kernel)(Parameters...),
                       const Arguments&... arguments) const {
    if (detail::kernel_attributes(kernel).ptxVersion < 90) SKIP("clusters take sm_90");
    cudaLaunchAttribute cluster{};
    cluster.id = cudaLaunchAttributeClusterDimension;
    cluster.val.clusterDim = {blocks, 1, 1};
    const cudaLaunchConfig_t config{shape.blocks, shape.threads, shape.shared_bytes, stream, &cluster, 1};
    WARPRING_CUDA(cudaLaunchKernelEx(&config, kernel, arguments...));
  }

  support::stream stream;
};

/// compute-sanitizer runs one kernel at a time, and slowly.
inline bool under_sanitizer() { return std::getenv("NV_SANITIZER_INJECTION_PORT_BASE") != nullptr; }

/// Device code then runs a hundred times slower, and the largest tests shrink.
inline bool in_slow_motion() {
#ifdef __CUDACC_DEBUG__
  return true;
#else
  return under_sanitizer();
#endif
}

/// compute-sanitizer makes a launch wait for its kernel, which then cannot wait for the host.
inline void needs_running_kernel() {
  if (under_sanitizer()) SKIP("a kernel must run beside the host");
}

/// Long enough for the host to do something wrong meanwhile.
__device__ inline void take_a_while() {
  for (int step = 0; step < 100; ++step) __nanosleep(1'000'000);
}

/// `count` consecutive numbers.
inline std::vector<int> numbers(std::size_t count, int first = 0) {
  std::vector<int> all(count);
  std::iota(all.begin(), all.end(), first);
  return all;
}

template <class T>
std::vector<T> sorted(std::vector<T> values) {
  std::sort(values.begin(), values.end());
  return values;
}

/// What a thread's call returned.
struct reply {
  status result;
  int item;
};

inline std::size_t count(const std::vector<reply>& replies, status wanted) {
  return static_cast<std::size_t>(
      std::count_if(replies.begin(), replies.end(), [&](const reply& each) { return each.result == wanted; }));
}

/// The items of the successful calls, sorted.
inline std::vector<int> items_of(const std::vector<reply>& replies) {
  std::vector<int> items;
  for (const reply& each : replies) {
    if (each.result == status::ok) items.push_back(each.item);
  }
  return sorted(items);
}

/// All that is left in a queue, in order.
template <class Queue>
std::vector<typename Queue::value_type> drain(cudaStream_t stream, Queue& queue) {
  std::vector<typename Queue::value_type> items(queue.capacity() + 1);
  items.resize(queue.pop(stream, items).count);
  return items;
}

__device__ inline int thread_index() {
  const auto block = cooperative_groups::this_thread_block();
  return static_cast<int>(blockIdx.x * block.num_threads() + block.thread_rank());
}

}  // namespace warpring::testing

#define GPU_TEST(name) TEST_CASE_METHOD(::warpring::testing::on_gpu, name)
