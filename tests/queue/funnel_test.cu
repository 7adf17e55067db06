// Funnels in real shared memory, inlined in kernels whose lanes go their own ways.
#include <catch2/catch_template_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <warpring/warpring.h>

#include "tests/support/gpu.cuh"

using namespace warpring;
using namespace warpring::testing;

namespace {

constexpr int rounds = 8;

/// Each thread pushes and then pops in each round. By its number, it goes through the funnel or past it, and after a
/// nap.
template <class Ref>
__global__ void __launch_bounds__(1024) pairs_from_branches(Ref ring, reply* replies) {
  __shared__ funnel shared;
  const auto queue = shared.open(cooperative_groups::this_thread_block(), ring);
  for (int round = 0; round < rounds; ++round) {
    const int number = thread_index() * rounds + round;
    reply& own = replies[number];
    if (number % 7 == 0) __nanosleep(number % 2000);
    if (number % 5 == 0) {
      own.result = ring.push(number);
    } else if (number % 5 == 1) {
      while ((own.result = queue.try_push(number)) == status::full) __nanosleep(1000);
    } else {
      own.result = queue.push(number);
    }
    if (own.result == status::ok) own.result = number % 3 == 0 ? queue.try_pop(own.item) : queue.pop(own.item);
  }
}

template <class Ref>
__global__ void push_once(Ref ring, reply* replies) {
  __shared__ funnel shared;
  const auto queue = shared.open(cooperative_groups::this_thread_block(), ring);
  replies[thread_index()] = {queue.try_push(thread_index()), thread_index()};
}

}  // namespace

TEMPLATE_TEST_CASE("calls through funnels and past them move each item once", "", ticket_ring<int>, counted_ring<int>) {
  const on_gpu gpu;
  const unsigned threads = GENERATE(33U, 1024U);
  const unsigned blocks = in_slow_motion() ? 2 : 40;
  const TestType ring{gpu.stream, std::size_t{blocks} * threads};
  const auto replies = gpu.array<reply>(std::size_t{blocks} * threads * rounds);
  gpu.launch({blocks, threads}, pairs_from_branches<typename TestType::ref_type>, ring.ref(), replies.data());
  CHECK(items_of(replies.read()) == numbers(replies.size()));
}

TEMPLATE_TEST_CASE("a funnel admits exactly what fits, and tells of a close", "", ticket_ring<int>, counted_ring<int>) {
  const on_gpu gpu;
  TestType ring{gpu.stream, 1000};
  const auto replies = gpu.array<reply>(std::size_t{8} * 256);
  gpu.launch({8, 256}, push_once<typename TestType::ref_type>, ring.ref(), replies.data());
  CHECK(count(replies.read(), status::full) == replies.size() - 1000);
  CHECK(items_of(replies.read()) == sorted(drain(gpu.stream, ring)));

  ring.close_async(gpu.stream);
  gpu.launch({8, 256}, push_once<typename TestType::ref_type>, ring.ref(), replies.data());
  CHECK(count(replies.read(), status::closed) == replies.size());
}
