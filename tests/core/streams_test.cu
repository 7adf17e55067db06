// Objects that outlive the moment at which they were given a stream: in other host threads, and in graphs.
#include <catch2/generators/catch_generators.hpp>
#include <warpring/warpring.h>

#include <future>

#include "tests/support/gpu.cuh"

using namespace warpring;
using namespace warpring::testing;
using namespace std::chrono_literals;

namespace {

__global__ void send_late(to_host_channel_ref<int> channel) {
  take_a_while();
  static_cast<void>(channel.push(42));
}

__global__ void push_late(counted_ring_ref<int> queue) {
  take_a_while();
  static_cast<void>(queue.try_push(42));
}

struct slow_work {
  __device__ void operator()(int /*item*/, const work_context<int>& /*more*/) const { take_a_while(); }
};

template <class Work>
auto in_another_thread(Work work) {
  return std::async(std::launch::async, work).get();
}

struct announcing_resource {
  static void* allocate(cudaStream_t stream, std::size_t bytes, std::size_t alignment) {
    return device_memory_resource::allocate(stream, bytes, alignment);
  }
  void deallocate(cudaStream_t stream, void* address, std::size_t bytes, std::size_t alignment) {
    device_memory_resource::deallocate(stream, address, bytes, alignment);
    freed.set_value();
  }
  std::promise<void> freed;
};

}  // namespace

GPU_TEST("the special streams have the values that the host's headers assume") {
  CHECK(reinterpret_cast<std::uintptr_t>(cudaStreamLegacy) == detail::kept_stream::legacy);
  CHECK(reinterpret_cast<std::uintptr_t>(cudaStreamPerThread) == detail::kept_stream::per_thread);
}

GPU_TEST("another thread waits for a channel's kernel on cudaStreamPerThread, and learns of its end") {
  to_host_channel<int> channel{cudaStreamPerThread, 8};
  support::launch(cudaStreamPerThread, {1, 1}, send_late, channel.ref());
  int item = 0;
  CHECK(in_another_thread([&] { return channel.pop(item); }) == status::ok);
  CHECK(item == 42);
  CHECK(in_another_thread([&] { return channel.pop(item); }) == status::kernel_ended);
}

GPU_TEST("memory that another thread frees is not reused while a kernel on cudaStreamPerThread has it") {
  const counted_ring<int> keeps_pool_mapped{cudaStreamPerThread, 64};
  std::optional<counted_ring<int>> queue{std::in_place, cudaStreamPerThread, 64};
  queue->synchronize(cudaStreamPerThread);
  support::launch(cudaStreamPerThread, {1, 1}, push_late, queue->ref());
  in_another_thread([&] { queue.emplace(cudaStreamPerThread, 64).synchronize(cudaStreamPerThread); });
  CHECK(queue->size(cudaStreamPerThread) == 0);
}

GPU_TEST("another thread waits for a run on cudaStreamPerThread") {
  work_queue<int> queue{cudaStreamPerThread, 64};
  REQUIRE(queue.push(cudaStreamPerThread, numbers(1)).count == 1);
  const work_run run{cudaStreamPerThread, queue.ref(), slow_work{}};
  CHECK(in_another_thread([&] { return run.wait(); }).handled == 1);
}

GPU_TEST("a thread's first CUDA calls may be an owner's, on a stream that another thread has created") {
  const support::device_array<int> items{stream, numbers(3)};
  auto queue = in_another_thread([&] { return counted_ring<int>{stream, 8}; });
  in_another_thread([&] { queue.push_async(stream, items.span()); });
  CHECK(in_another_thread([&] { return queue.size(stream); }) == 3);
  CHECK(in_another_thread([&] { return to_host_channel<int>{stream, 8}.capacity(); }) == 8);
}

GPU_TEST("an owner may be made and destroyed in a capture, and its memory lasts as long as the graph") {
  const bool made_inside = GENERATE(false, true);
  const bool destroyed_inside = GENERATE(false, true);
  const support::device_array<int> in{stream, numbers(5)};
  const auto out = array<int>(5);
  announcing_resource resource;
  const std::future<void> freed = resource.freed.get_future();
  std::optional<counted_ring<int>> queue;
  const auto make = [&] { queue.emplace(stream, 8, std::move(resource)); };
  if (!made_inside) make();
  {
    const support::captured graph{stream, [&] {
                                    if (made_inside) make();
                                    out.zero();
                                    queue->push_async(stream, in.span());
                                    queue->pop_async(stream, out.span());
                                    if (destroyed_inside) queue.reset();
                                  }};
    for (int replay = 0; replay < 3; ++replay) {
      graph.launch();
      REQUIRE(out.read() == numbers(5));
    }
    CHECK(freed.wait_for(0s) == std::future_status::timeout);
  }
  queue.reset();
  CHECK(freed.wait_for(60s) == std::future_status::ready);
}

GPU_TEST("an owner or a channel on another stream comes and goes without spoiling a capture") {
  const support::stream other;
  const auto out = array<int>(1);
  const support::captured graph{stream, [&] {
                                  out.zero();
                                  const counted_ring<int> queue{other, 8};
                                  to_host_channel<int> channel{other, 8};
                                  int item = 0;
                                  CHECK(channel.pop(item) == status::kernel_ended);
                                }};
  graph.launch();
  stream.wait();
}

GPU_TEST("a channel may be made in a capture, and a call there takes memory that the graph allocates") {
  counted_ring<int> queue{stream, 8};
  const std::vector<int> pageable = numbers(3);
  std::unique_ptr<to_host_channel<int>> channel;
  const support::captured graph{stream, [&] {
                                  queue.push_async(stream, array<int>(3).span().last(2));
                                  if (!detail::device_can_reach(pageable.data())) {
                                    CHECK_REFUSED(queue.push_async(stream, pageable), argument_error,
                                                  "the items must be");
                                  }
                                  channel = std::make_unique<to_host_channel<int>>(stream, 8);
                                  launch({1, 1}, send_late, channel->ref());
                                }};
  for (int replay = 0, item = 0; replay < 2; ++replay) {
    graph.launch();
    CHECK(channel->pop(item) == status::ok);
  }
  CHECK(queue.size(stream) == 4);
}

GPU_TEST("each kind of memory has its own condition for sharing with the host") {
  CHECK(detail::sharing_rule_for(cudaMemoryTypeHost).attribute == cudaDevAttrHostNativeAtomicSupported);
  CHECK(detail::sharing_rule_for(cudaMemoryTypeManaged).attribute == cudaDevAttrConcurrentManagedAccess);
  CHECK(detail::sharing_rule_for(cudaMemoryTypeUnregistered).attribute == cudaDevAttrPageableMemoryAccess);
}

GPU_TEST("an error that a destructor reports is not left for the next launch to find") {
  CHECK_FALSE(detail::report_cuda(cudaSetDevice(-1), "a call that is meant to fail"));
  CHECK(cudaGetLastError() == cudaSuccess);
}
