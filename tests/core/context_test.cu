// Tests that need a CUDA context to themselves. In this one all streams share a single queue to the GPU, so that
// nothing passes a kernel which waits behind another: CUDA never promises that it does.
#include <warpring/warpring.h>

#include <cstdlib>

#include "tests/support/gpu.cuh"

using namespace warpring;
using namespace warpring::testing;

namespace {

[[maybe_unused]] const int one_connection = setenv("CUDA_DEVICE_MAX_CONNECTIONS", "1", 1);

__global__ void send_until_closed(to_host_channel_ref<int> channel) {
  while (channel.push(1) == status::ok) {
  }
}

struct endless {
  __device__ void operator()(int item, const work_context<int>& more) const { more.push(item); }
};

}  // namespace

GPU_TEST("the host closes a channel while another kernel is queued behind the one that waits") {
  needs_running_kernel();
  to_host_channel<int> channel{stream, 4};
  launch({1, 32}, send_until_closed, channel.ref());
  launch({1, 32}, send_until_closed, channel.ref());
  int item = 0;
  CHECK(channel.pop(item) == status::ok);
  channel.close();
  stream.wait();
  int left[5] = {};
  CHECK(channel.try_pop_n(left, 5).status == status::closed);
}

GPU_TEST("the host cancels a run while another kernel is queued behind it") {
  needs_running_kernel();
  work_queue<int> queue{stream, 64};
  REQUIRE(queue.push(stream, numbers(1)).count == 1);
  const work_run run{stream, queue.ref(), endless{}};
  queue.close_async(stream);
  std::this_thread::sleep_for(std::chrono::milliseconds{5});
  run.cancel();
  CHECK(run.wait().outcome != run_outcome::done);
}

TEST_CASE_METHOD(needs_gpu, "a channel is not given pinned memory from before a reset of the device") {
  for (int life = 0; life < 3; ++life) {
    {
      to_device_channel<int> channel{cudaStreamPerThread, 4};
      CHECK(channel.try_push(1) == status::ok);
    }
    WARPRING_CUDA(cudaDeviceReset());
  }
}
