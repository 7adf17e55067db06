// The checked mode's messages from kernels. All other device tests show that it has none for a correct program.
#include <warpring/warpring.h>

#include "tests/checked/child.h"
#include "tests/support/gpu.cuh"

using namespace warpring;
using namespace warpring::testing;
namespace cg = cooperative_groups;

namespace {

/// This process makes no CUDA call, so that its children can.
struct with_gpu_in_children {
  with_gpu_in_children() {
    static const bool found = in_child([] { return !support::missing_gpu(); }).clean;
    if (!found) SKIP("no GPU");
  }
};

using block_ring = counted_ring_ref<int, cuda::thread_scope_block>;

template <class Ref>
__global__ void push_one(Ref queue) {
  static_cast<void>(queue.try_push(1));
}

__global__ void push_to_either(counted_ring_ref<int> even, counted_ring_ref<int> odd) {
  static_cast<void>((threadIdx.x % 2 == 0 ? even : odd).try_push(cg::this_thread_block(), 1));
}

__global__ void add_to_either(int* counters) {
  warp_counter{counters + threadIdx.x % 2}.add(cg::tiled_partition<32>(cg::this_thread_block()), true);
}

__global__ void count_locally(int* out) {
  int own = 0;
  warp_counter{&own}.add(true);
  *out = own;
}

__global__ void push_before_initialize() {
  __shared__ alignas(block_ring::storage_alignment) std::byte bytes[block_ring::storage_bytes(4)];
  static_cast<void>(block_ring{bytes, sizeof bytes, 4}.try_push(1));
}

__global__ void send_after_a_while(to_host_channel_ref<int> channel) {
  take_a_while();
  static_cast<void>(channel.push(1));
}

__global__ void push_patiently(counted_ring_ref<int> queue) {
  while (queue.push_for(1, cuda::std::chrono::milliseconds{3500}) == status::ok) {
  }
}

/// Returns whether the kernel ran to its end.
template <class... Parameters, class... Arguments>
bool runs(support::launch_shape shape, void (*kernel)(Parameters...), const Arguments&... arguments) {
  support::launch(cudaStreamPerThread, shape, kernel, arguments...);
  return cudaStreamSynchronize(cudaStreamPerThread) == cudaSuccess;
}

template <class Ref>
bool pushes(support::launch_shape shape, Ref queue) {
  return runs(shape, push_one<Ref>, queue);
}

}  // namespace

TEST_CASE_METHOD(with_gpu_in_children, "a ref on the wrong side of the bus is named") {
  expect_mistake("the host uses the ref of an owner in device memory",
                 [] { return counted_ring<int>{cudaStreamPerThread, 4}.ref().size() == 0; });
  expect_mistake("a kernel uses the ref of an owner for host threads",
                 [] { return pushes({1, 1}, counted_ring<int>{host, 4}.ref()); });
}

TEST_CASE_METHOD(with_gpu_in_children, "a ref that is used too early or too late is named") {
  expect_mistake("a ref is used before initialize", [] { return runs({1, 32}, push_before_initialize); });
  expect_mistake("a ref is used after its owner is gone", [] {
    const auto orphan = counted_ring<int>{cudaStreamPerThread, 4}.ref();
    return pushes({64, 256}, orphan);
  });
  expect_mistake("a ref is used after its owner is gone", [] {
    const auto orphan = to_host_channel<int>{cudaStreamPerThread, 4}.ref();
    return pushes({1, 1}, orphan);
  });
}

TEST_CASE_METHOD(with_gpu_in_children, "more callers than a queue allows are named") {
  expect_mistake("two pushes are in progress on a ring with a single producer",
                 [] { return pushes({1, 32}, spsc_ring<int>{cudaStreamPerThread, 64}.ref()); });
  expect_mistake("two blocks use a queue or pool of thread_scope_block",
                 [] { return pushes({2, 1}, basic_queue<block_ring>{cudaStreamPerThread, 4}.ref()); });
}

TEST_CASE_METHOD(with_gpu_in_children, "lanes that cannot share an atomic are named") {
  expect_mistake("the members of a group call name different", [] {
    const counted_ring<int> even{cudaStreamPerThread, 64};
    const counted_ring<int> odd{cudaStreamPerThread, 64};
    return runs({1, 64}, push_to_either, even.ref(), odd.ref());
  });
  expect_mistake("the members of a group call name different", [] {
    return runs({1, 32}, add_to_either, support::device_array<int>{cudaStreamPerThread, 2}.data());
  });
  expect_mistake("a queue, pool or counter lies in a thread's local memory", [] {
    return runs({1, 32}, count_locally, support::device_array<int>{cudaStreamPerThread, 1}.data());
  });
}

TEST_CASE_METHOD(with_gpu_in_children, "a channel's kernel on another stream is named") {
  for (const auto kernel : {push_one<to_host_channel_ref<int>>, send_after_a_while}) {
    expect_mistake("a channel's kernel runs on another stream", [&] {
      const support::stream own;
      to_host_channel<int> channel{own, 4};
      own.wait();
      support::launch(cudaStreamPerThread, {1, 1}, kernel, channel.ref());
      int item = 0;
      while (channel.pop(item) == status::ok) {
      }
      return true;
    });
  }
}

TEST_CASE_METHOD(with_gpu_in_children, "a kernel's long wait is reported, and goes on") {
  expect_report("a call has waited 3 s for room in a full queue",
                [] { return runs({1, 64}, push_patiently, counted_ring<int>{cudaStreamPerThread, 1}.ref()); });
}
