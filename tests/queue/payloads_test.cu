// Items that are bulky, that share their last bytes with a neighbour, or that are not quite trivially copyable.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstring>

#include "tests/queue/every_variant.cuh"
#include "tests/support/payloads.h"

using namespace warpring;
using namespace warpring::testing;

namespace {

/// Above the 1 KB of stack that the driver reserves for each thread anyway, and of an odd size.
struct page {
  unsigned char bytes[4099];
  bool operator==(const page&) const = default;
};

std::vector<page> distinct_pages(std::size_t count) {
  std::vector<page> pages(count);
  for (std::size_t at = 0; at < count * sizeof(page); ++at) {
    pages[at / sizeof(page)].bytes[at % sizeof(page)] = static_cast<unsigned char>(at % 251);
  }
  return pages;
}

/// Block 0 pushes and block 1 pops, straight from and to global memory.
template <class Sender, class Receiver>
__global__ void pass_pages(Sender sender, Receiver receiver, const page* in, page* out) {
  const auto block = cooperative_groups::this_thread_block();
  static_cast<void>(blockIdx.x == 0 ? sender.push(block, in[threadIdx.x]) : receiver.pop(block, out[threadIdx.x]));
}

struct copy_page {
  __device__ void operator()(const page& item, const work_context<page>& more) const {
    const unsigned number = atomicAdd(count, 1);
    for (std::size_t at = 0; at < sizeof item; ++at) out[number].bytes[at] = item.bytes[at];
    if (number < 5) more.push(item);
  }
  page* out;
  unsigned* count;
};

template <class Kernel>
std::size_t stack_bytes(Kernel kernel) {
  return detail::kernel_attributes(kernel).localSizeBytes;
}

template <class Ref>
__global__ void pop_into_base(Ref queue, traced_ray<1>* out) {
  traced_ray<1> own;
  if (queue.try_push(ray<1>{.pixel = 3}) == status::ok && queue.try_pop(own) == status::ok) out[0] = own;
  if (queue.try_push(ray<1>{.pixel = 3}) == status::ok) static_cast<void>(queue.try_pop(out[1]));
}

struct texel {
  __half2 colour[2];
  __nv_bfloat162 normal;
  int index;
};

template <class T>
__global__ void relay(packed_ring_ref<T> from, ticket_ring_ref<T> to) {
  T item;
  if (from.pop_if([](const T& /*oldest*/) { return true; }, item) == status::ok) static_cast<void>(to.push(item));
}

template <class T>
bool is_relayed_whole(cudaStream_t stream) {
  T in[1];
  T out[1] = {};
  std::memset(static_cast<void*>(in), 0x31, sizeof in);
  packed_ring<T> from{stream, 1};
  ticket_ring<T> to{stream, 1};
  REQUIRE(from.push(stream, in).count == 1);
  support::launch(stream, {1, 1}, relay<T>, from.ref(), to.ref());
  return to.pop(stream, out).count == 1 &&
         std::memcmp(static_cast<const void*>(in), static_cast<const void*>(out), sizeof in) == 0;
}

}  // namespace

VARIANT_GPU_TEST("bulky items pass through an owner's kernels, which keep no copy on their stacks", ALWAYS) {
  using ref = variants::ref_of<Variant, page>;
  variants::owner_of<Variant, page> queue{stream, 8};
  const std::vector<page> in = distinct_pages(9);
  std::vector<page> out(9);
  CHECK(queue.push(stream, in) == bulk_result{8, status::full});
  CHECK(queue.pop(stream, out) == bulk_result{8, status::empty});
  CHECK(std::equal(in.begin(), in.end() - 1, out.begin()));
  CHECK((out.back() == page{}));
  CHECK(stack_bytes(detail::transfer_kernel<detail::pushing, ref, const page>) < sizeof(page));
  CHECK(stack_bytes(detail::transfer_kernel<detail::popping, ref, page>) < sizeof(page));
}

VARIANT_GPU_TEST("bulky items pass between blocks, with no copy on the stack but for a packed_ring's pop", ALWAYS) {
  using ref = variants::ref_of<Variant, page>;
  const variants::owner_of<Variant, page> queue{stream, 3};
  const support::device_array<page> in{stream, distinct_pages(40)};
  const auto out = array<page>(40);
  launch({2, 40}, pass_pages<ref, ref>, queue.ref(), queue.ref(), in.data(), out.data());
  CHECK(std::ranges::is_permutation(in.read(), out.read()));
  CHECK((stack_bytes(pass_pages<ref, ref>) < sizeof(page)) != std::is_same_v<Variant, variants::packed_ring>);
}

GPU_TEST("bulky messages pass both ways, with no copy on the stack") {
  needs_running_kernel();
  const auto kernel = pass_pages<to_host_channel_ref<page>, to_device_channel_ref<page>>;
  to_host_channel<page> up{stream, 3};
  to_device_channel<page> down{stream, 3};
  const support::device_array<page> in{stream, distinct_pages(10)};
  const auto out = array<page>(10);
  launch({2, 10}, kernel, up.ref(), down.ref(), in.data(), out.data());
  for (int count = 0; count < 10; ++count) {
    page message{};
    REQUIRE(up.pop(message) == status::ok);
    REQUIRE(down.push(message) == status::ok);
  }
  CHECK(std::ranges::is_permutation(in.read(), out.read()));
  CHECK(stack_bytes(kernel) < sizeof(page));
}

GPU_TEST("a run handles bulky items, with no copy on the stack") {
  work_queue<page> queue{stream, 8};
  const std::vector<page> seed = distinct_pages(1);
  const auto out = array<page>(6);
  const auto count = array<unsigned>(1);
  CHECK(run_until_done(stream, queue, seed, copy_page{out.data(), count.data()}).handled == 6);
  CHECK((out.read() == std::vector(6, seed.front())));
  CHECK(stack_bytes(detail::run_workers<page, copy_page>) < sizeof(page));
}

GPU_TEST("a bank's kernels keep no copy of a bulky item on their stacks") {
  ring_bank<page> bank{stream, 3, 2};
  ring_bank<page> seen{host, 3, 2};
  const page filler = distinct_pages(1).front();
  bank.prefill_async(stream, 2, filler);
  bank.realign_async(stream);
  seen.copy_from(stream, bank);
  CHECK((seen.ref()[2].get(1) == filler));
  CHECK(stack_bytes(detail::prefill_kernel<ring_bank_ref<page>>) < sizeof(page));
  CHECK(stack_bytes(detail::realign_in_place_kernel<ring_bank_ref<page>>) < sizeof(page));
}

VARIANT_GPU_TEST("a kernel's pop, and an owner's, leave alone what lies in the item's tail padding", ALWAYS) {
  variants::owner_of<Variant, ray<1>> queue{stream, 1};
  const support::device_array<traced_ray<1>> out{stream, std::vector<traced_ray<1>>(2)};
  launch({1, 1}, pop_into_base<variants::ref_of<Variant, ray<1>>>, queue.ref(), out.data());
  std::vector<traced_ray<1>> seen = out.read();
  REQUIRE(queue.push(stream, std::vector{ray<1>{.pixel = 3}}).count == 1);
  REQUIRE(queue.pop(stream, {static_cast<ray<1>*>(&seen.emplace_back()), 1}).count == 1);
  for (const traced_ray<1>& each : seen) CHECK(std::pair{each.pixel, each.bounces} == std::pair{3, 7});
}

GPU_TEST("CUDA's two-lane 16-bit types are payloads, alone and in a struct") {
  CHECK(is_relayed_whole<__half2>(stream));
  CHECK(is_relayed_whole<__nv_bfloat162>(stream));
  CHECK(is_relayed_whole<texel>(stream));
}
