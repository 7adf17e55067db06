// append_buffer's owner on a stream, and its calls from real groups. //stress checks the algorithm.
#include <catch2/generators/catch_generators.hpp>
#include <warpring/queue/append_buffer.h>

#include "tests/support/gpu.cuh"

using namespace warpring;
using namespace warpring::testing;

namespace {

/// Each block offers its threads' numbers in another way.
__global__ void offer_numbers(append_buffer_ref<int> buffer, int count) {
  const auto block = cooperative_groups::this_thread_block();
  const int me = thread_index();
  const bool wanted = me < count;
  if (blockIdx.x % 4 == 0 && wanted) buffer.try_push(me);
  if (blockIdx.x % 4 == 1 && wanted) buffer.try_push(cooperative_groups::coalesced_threads(), me);
  if (blockIdx.x % 4 == 2) buffer.try_push(block, me, wanted);
  if (blockIdx.x % 4 == 3)
    static_cast<void>(buffer.try_push_n(cooperative_groups::tiled_partition<8>(block), &me, wanted ? 1 : 0));
}

struct add_and_forward {
  __device__ void operator()(int& item) const { next.try_push(item += 1); }
  append_buffer_ref<int> next;
};

__global__ void compact_in_block(int* out) {
  using ref = append_buffer_ref<int, cuda::thread_scope_block>;
  __shared__ alignas(ref::storage_alignment) std::byte bytes[ref::storage_bytes(50)];
  const auto block = cooperative_groups::this_thread_block();
  const ref odd{bytes, sizeof bytes, 50};
  odd.initialize(block);
  if (threadIdx.x % 2 == 1) odd.try_push(static_cast<int>(threadIdx.x) / 2);
  odd.seal(block);
  if (threadIdx.x < odd.size()) out[threadIdx.x] = odd[threadIdx.x];
}

std::vector<int> contents(cudaStream_t stream, append_buffer<int>& buffer) {
  const cuda::std::span<int> items = buffer.items(stream);
  std::vector<int> copied(items.size());
  detail::copy(stream, copied.data(), items.data(), items.size_bytes());
  return sorted(copied);
}

}  // namespace

GPU_TEST("an append_buffer admits exactly what fits, and counts the rest") {
  const int offered = GENERATE(0, 1, 5000, 1'000'003);
  const std::size_t capacity = GENERATE(1U, 5000U, 1'000'002U);
  append_buffer<int> buffer{stream, capacity};
  launch({static_cast<unsigned>(offered / 256 + 1), 256}, offer_numbers, buffer.ref(), offered);
  const std::size_t admitted = std::min<std::size_t>(offered, capacity);
  CHECK(buffer.size(stream) == admitted);
  CHECK(buffer.refused(stream) == offered - admitted);
  const std::vector<int> items = contents(stream, buffer);
  const std::vector<int> all = numbers(offered);
  CHECK(items.size() == admitted);
  CHECK(std::includes(all.begin(), all.end(), items.begin(), items.end()));
}

GPU_TEST("a graph hands items from one append_buffer to the next, with no size on the host") {
  append_buffer<int> first{stream, 100'000};
  append_buffer<int> second{stream, 100'000};
  append_buffer<int> third{stream, 100'000};
  const auto counts = array<std::size_t>(2);
  const support::captured graph{stream, [&] {
                                  first.clear_async(stream);
                                  third.clear_async(stream);
                                  launch({300, 256}, offer_numbers, first.ref(), 70'000);
                                  first.for_each_async(stream, add_and_forward{second.ref()});
                                  second.consume_async(stream, add_and_forward{third.ref()});
                                  third.size_async(stream, counts.data());
                                  third.refused_async(stream, counts.data() + 1);
                                }};
  for (int replay = 0; replay < 3; ++replay) {
    graph.launch();
    CHECK(counts.read() == std::vector<std::size_t>{70'000, 0});
    CHECK((contents(stream, first) == numbers(70'000, 1)));
    CHECK(second.size(stream) == 0);
    CHECK((contents(stream, third) == numbers(70'000, 2)));
  }
}

GPU_TEST("a block fills, seals and reads an append_buffer in shared memory") {
  const auto out = array<int>(50);
  launch({1, 100}, compact_in_block, out.data());
  CHECK(sorted(out.read()) == numbers(50));
}
