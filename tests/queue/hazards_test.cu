// Cases that broke other GPU queues. Every variant runs them.
#include "tests/support/gpu.cuh"
#include "tools/support/variant.h"

using namespace warpring;
using namespace warpring::testing;

namespace {

using queue_type = support::variant<int>;
using ref_type = queue_type::ref_type;

__global__ void pop_once(ref_type queue, reply* replies) {
  reply& mine = replies[thread_index()];
  mine.result = queue.try_pop(mine.item);
}

__global__ void push_index(ref_type even, ref_type odd, reply* replies) {
  const int me = thread_index();
  replies[me] = {(me % 2 == 0 ? even : odd).try_push(me), me};
}

__global__ void odd_push_even_pop(ref_type queue, int rounds, reply* pushes, reply* pops) {
  for (int round = 0; round < rounds; ++round) {
    const int at = thread_index() * rounds + round;
    pushes[at] = pops[at] = {status::skipped, at};
    if (threadIdx.x % 2 == 1) {
      pushes[at].result = queue.try_push(at);
    } else {
      pops[at].result = queue.try_pop(pops[at].item);
    }
  }
}

__global__ void push_then_pop(ref_type queue, reply* replies) {
  reply& mine = replies[thread_index()];
  mine.result = queue.push(thread_index());
  if (mine.result == status::ok) mine.result = queue.pop(mine.item);
}

}  // namespace

GPU_TEST("1,024 threads pop 10 items: exactly 10 succeed, and the next kernel finds the queue sound") {
  queue_type queue{stream, 100};
  const auto replies = array<reply>(1024);
  REQUIRE(queue.push(stream, numbers(10)).count == 10);
  launch({1, 1024}, pop_once, queue.ref(), replies.data());
  CHECK(items_of(replies.read()) == numbers(10));
  CHECK(count(replies.read(), status::empty) == 1014);
  CHECK(queue.size(stream) == 0);

  launch({1, 1024}, push_index, queue.ref(), queue.ref(), replies.data());
  CHECK(count(replies.read(), status::full) == 924);
  CHECK(sorted(drain(stream, queue)) == items_of(replies.read()));
}

GPU_TEST("odd lanes push while even lanes pop, in blocks of 33 threads") {
  constexpr int blocks = 6;
  constexpr int rounds = 10;
  queue_type queue{stream, 7};
  const auto pushes = array<reply>(std::size_t{blocks} * 33 * rounds);
  const auto pops = array<reply>(pushes.size());
  launch({blocks, 33}, odd_push_even_pop, queue.ref(), rounds, pushes.data(), pops.data());

  std::vector<int> delivered = items_of(pops.read());
  for (const int left : drain(stream, queue)) delivered.push_back(left);
  CHECK(sorted(delivered) == items_of(pushes.read()));
  CHECK(delivered.size() >= (queue_type::traits.exact_full ? 7 : 1));
  CHECK(count(pushes.read(), status::ok) + count(pushes.read(), status::full) == std::size_t{blocks} * 16 * rounds);
  CHECK(count(pops.read(), status::ok) + count(pops.read(), status::empty) == std::size_t{blocks} * 17 * rounds);
}

GPU_TEST("neighbouring lanes name different queues") {
  queue_type even{stream, 64};
  queue_type odd{stream, 64};
  const auto replies = array<reply>(66);
  launch({2, 33}, push_index, even.ref(), odd.ref(), replies.data());
  std::vector<int> evens;
  std::vector<int> odds;
  for (const int number : numbers(66)) (number % 2 == 0 ? evens : odds).push_back(number);
  CHECK(sorted(drain(stream, even)) == evens);
  CHECK(sorted(drain(stream, odd)) == odds);
}

GPU_TEST("all 32 lanes of a warp push and then pop on a capacity of 1, with the waiting calls") {
  const queue_type queue{stream, 1};
  const auto replies = array<reply>(32);
  launch({1, 32}, push_then_pop, queue.ref(), replies.data());
  CHECK(items_of(replies.read()) == numbers(32));
  CHECK(queue.size(stream) == 0);
}

GPU_TEST("clear, push and pop are captured in a graph and replayed 100 times") {
  queue_type queue{stream, 50};
  const support::device_array<int> in{stream, numbers(40)};
  const auto out = array<int>(30);
  const auto results = array<bulk_result>(2);
  const auto size = array<std::size_t>(1);

  WARPRING_CUDA(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  out.zero();
  results.zero();
  queue.clear_async(stream);
  queue.push_async(stream, in.span(), results.data());
  queue.close_async(stream);
  queue.pop_async(stream, out.span(), results.data() + 1);
  queue.size_async(stream, size.data());
  const support::scoped<cudaGraph_t, cudaGraphDestroy> graph{
      [&](cudaGraph_t* made) { return cudaStreamEndCapture(stream, made); }};
  const support::scoped<cudaGraphExec_t, cudaGraphExecDestroy> executable{
      [&](cudaGraphExec_t* made) { return cudaGraphInstantiate(made, graph); }};

  for (int replay = 0; replay < 100; ++replay) {
    WARPRING_CUDA(cudaGraphLaunch(executable, stream));
    REQUIRE(results.read() == std::vector<bulk_result>{{40, status::ok}, {30, status::ok}});
    REQUIRE(out.read() == numbers(30));
    REQUIRE(size.read().front() == 10);
  }
}

GPU_TEST("a queue built on one stream is used on another, after an event") {
  const support::stream other;
  const support::device_array<int> in{stream, numbers(1000)};
  queue_type queue{stream, 1000};
  queue.push_async(stream, in.span());
  const support::event built;
  built.record(stream);

  WARPRING_CUDA(cudaStreamWaitEvent(other, built));
  queue.free_on(other);
  const support::device_array<reply> replies{other, 1024};
  support::launch(other, {4, 256}, pop_once, queue.ref(), replies.data());
  CHECK(items_of(replies.read()) == numbers(1000));
}

GPU_TEST("a capacity of 0, or one above the maximum, is a clear exception") {
  constexpr std::size_t most = queue_type::max_capacity;
  CHECK_REFUSED((queue_type{stream, 0}), argument_error, "capacity 0 is outside 1 to " + std::to_string(most));
  CHECK_REFUSED((queue_type{stream, most + 1}), argument_error,
                "capacity " + std::to_string(most + 1) + " is outside 1 to " + std::to_string(most));
}
