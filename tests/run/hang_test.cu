// The watchdog, beside a kernel that hangs.
#include <catch2/matchers/catch_matchers_string.hpp>

#include "stress/executors/gpu_executor.cuh"
#include "stress/own/own_ref.h"
#include "tests/support/gpu.cuh"

using namespace warpring;
using namespace warpring::stress;

namespace {

__device__ unsigned released;

/// Refuses every call, but not before the test lets it.
struct stuck_queue {
  __host__ __device__ static std::size_t storage_bytes(std::size_t /*capacity*/) { return 1; }
  __host__ __device__ stuck_queue(void* /*storage*/, std::size_t /*capacity*/) {}

  __host__ __device__ static bool try_push(const item<4>& /*in*/) { return refuse(); }
  __host__ __device__ static bool try_pop(item<4>& /*out*/) { return refuse(); }

  __host__ __device__ static bool refuse() {
#ifdef __CUDA_ARCH__
    while (cuda::atomic_ref{released}.load(cuda::memory_order_relaxed) == 0) __nanosleep(1000);
#endif
    return false;
  }
};

}  // namespace

GPU_TEST("the watchdog turns a hanging kernel into a report, with the calls that are stuck") {
  if (testing::under_sanitizer()) SKIP("the kernel waits for the host");
  const trial run = gpu_subject<own_ref<stuck_queue, item<4>>>("stuck").run(0, {std::chrono::milliseconds{200}});
  const unsigned yes = 1;
  WARPRING_CUDA(cudaMemcpyToSymbolAsync(released, &yes, sizeof yes, 0, cudaMemcpyHostToDevice, stream));
  WARPRING_CUDA(cudaDeviceSynchronize());
  CHECK_THAT(run.failure, Catch::Matchers::ContainsSubstring("hang: no call has finished for 200 ms"));
  CHECK(std::ranges::count(run.calls.operations, outcome::pending, &operation::result) > 0);
}
