// The owner on a stream. It is one template for all variants.
#include <warpring/warpring.h>

#include <array>

#include "tests/core/host_compiled.h"
#include "tests/support/gpu.cuh"

using namespace warpring;
using namespace warpring::testing;

namespace {

using queue_type = counted_ring<int>;
using system_queue = counted_ring<int, cuda::thread_scope_system>;

struct ledger {
  int allocations = 0;
  std::size_t held = 0;
  cudaStream_t freed_on = nullptr;
};

template <class Inner = device_memory_resource>
struct logged_resource {
  void* allocate(cudaStream_t stream, std::size_t bytes, std::size_t alignment) const {
    void* address = Inner::allocate(stream, bytes, alignment);
    ++log->allocations;
    log->held += bytes;
    return address;
  }
  void deallocate(cudaStream_t stream, void* address, std::size_t bytes, std::size_t alignment) const {
    log->held -= bytes;
    log->freed_on = stream;
    Inner::deallocate(stream, address, bytes, alignment);
  }
  ledger* log;
};

__global__ void sum_until_closed(counted_ring_ref<int> queue, int* sum) {
  for (int item = 0; queue.pop(item) == status::ok;) *sum += item;
}

}  // namespace

GPU_TEST("an overflow of push_async is reported, or thrown once by the next call that waits") {
  queue_type queue{stream, 10};
  const support::device_array<int> items{stream, numbers(8)};
  const auto result = array<bulk_result>(1);
  queue.push_async(stream, items.span());
  queue.push_async(stream, items.span(), result.data());
  CHECK(result.read().front() == bulk_result{2, status::full});
  CHECK(queue.size(stream) == 10);

  queue.push_async(stream, items.span());
  queue.clear_async(stream);
  CHECK_REFUSED(queue.size(stream), warpring::overflow_error, "left out 8 items");
  CHECK(queue.size(stream) == 0);
}

GPU_TEST("a call that waits takes items from any memory, and an _async call says when it cannot") {
  queue_type queue{stream, 10};
  const support::device_array<int> on_device{stream, numbers(3)};
  const std::vector<int> on_host = numbers(3, 3);
  CHECK(queue.push(stream, on_device.span()) == bulk_result{3, status::ok});
  CHECK(queue.push(stream, on_host) == bulk_result{3, status::ok});
  CHECK(queue.push(stream, {}) == bulk_result{0, status::ok});
  if (!detail::device_can_reach(on_host.data())) {
    CHECK_REFUSED(queue.push_async(stream, on_host), argument_error, "the items must be in device or pinned memory");
  }
  CHECK_REFUSED(queue.size_async(stream, nullptr), argument_error, "the size must be");

  std::vector<int> out(8, -1);
  CHECK(queue.pop(stream, out) == bulk_result{6, status::empty});
  CHECK(out == std::vector{0, 1, 2, 3, 4, 5, -1, -1});
  queue.close_async(stream);
  CHECK(queue.push(stream, on_host) == bulk_result{0, status::closed});
  queue.clear(stream);
  CHECK(queue.push(stream, on_host) == bulk_result{3, status::ok});
}

GPU_TEST("the host feeds and closes a queue on which a kernel is waiting") {
  queue_type queue{stream, 100};
  const support::stream consumer;
  const support::device_array<int> sum{consumer, 1};
  stream.wait();
  const auto consume = [&] { support::launch(consumer, {1, 1}, sum_until_closed, queue.ref(), sum.data()); };
  if (!under_sanitizer()) consume();
  CHECK(queue.push(stream, numbers(100)).count == 100);
  queue.close_async(stream);
  stream.wait();
  if (under_sanitizer()) consume();
  CHECK(sum.read().front() == 4950);
}

GPU_TEST("the resource is used once, and frees on the stream that was named last") {
  const support::stream other;
  ledger log;
  {
    queue_type queue{stream, 10, logged_resource<>{&log}};
    CHECK(queue.push(stream, numbers(3)).count == 3);
  }
  CHECK(log.allocations == 1);
  CHECK(log.freed_on == stream);
  {
    queue_type queue{stream, 10, logged_resource<>{&log}};
    queue.synchronize(stream);
    queue.free_on(other);
  }
  CHECK(log.freed_on == other);
  CHECK(log.held == 0);
}

GPU_TEST("a failed allocation names what was asked and what there is, and harms nothing") {
  using huge = counted_ring<std::array<char, 1024>>;
  CHECK_REFUSED((huge{stream, huge::max_capacity}), allocation_error, "bytes: the device has");
  CHECK(cudaGetLastError() == cudaSuccess);
  CHECK(queue_type{stream, 1}.size(stream) == 0);
}

GPU_TEST("host and device share a ring only where the bus has atomics") {
  system_queue in_device_memory{stream, 4};
  CHECK(in_device_memory.push(stream, numbers(4)).count == 4);
  CHECK_REFUSED(in_device_memory.size(host), argument_error, "pass a stream");

  ledger log;
  const logged_resource<pinned_memory_resource> pinned{&log};
  if (host_and_device_share_atomics()) {
    system_queue shared{stream, 4, pinned};
    CHECK(shared.push(host, numbers(4)).count == 4);
    CHECK(drain(stream, shared) == numbers(4));
  } else {
    CHECK_REFUSED((system_queue{stream, 4, pinned}), argument_error, "no native atomics");
  }
  CHECK(log.allocations == 1);
  CHECK(log.held == 0);
}

GPU_TEST("files from nvcc and from the host compiler pass queues to each other") {
  CHECK(owner_bytes_for_host_compiler() == sizeof(queue_type));
  const queue_type from_host = host_queue_holding(7);
  int out = 0;
  CHECK(from_host.ref().try_pop(out) == status::ok);
  CHECK(out == 7);
  CHECK_REFUSED(from_host.size(stream), argument_error, "pass warpring::host");

  ledger log;
  CHECK(capacity_then_destroy(queue_type{stream, 5, logged_resource<>{&log}}) == 5);
  CHECK(log.held == 0);
}
