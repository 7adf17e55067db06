// Cases that broke other GPU queues. Every variant runs them.
#include "tests/queue/every_variant.cuh"

using namespace warpring;
using namespace warpring::testing;

namespace {

template <class Ref>
__global__ void pop_once(Ref queue, reply* replies) {
  reply& mine = replies[thread_index()];
  mine.result = queue.try_pop(mine.item);
}

template <class Ref>
__global__ void push_index(Ref even, Ref odd, reply* replies) {
  const int me = thread_index();
  replies[me] = {(me % 2 == 0 ? even : odd).try_push(me), me};
}

template <class Ref>
__global__ void odd_push_even_pop(Ref queue, int rounds, reply* pushes, reply* pops) {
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

template <class Ref>
__global__ void push_then_pop(Ref queue, reply* replies) {
  reply& mine = replies[thread_index()];
  mine.result = queue.push(thread_index());
  if (mine.result == status::ok) mine.result = queue.pop(mine.item);
}

}  // namespace

VARIANT_GPU_TEST("1,024 threads pop 10 items: exactly 10 succeed, and the next kernel finds the queue sound",
                 MANY_CONSUMERS) {
  Queue queue{stream, 100};
  const auto replies = array<reply>(1024);
  REQUIRE(queue.push(stream, numbers(10)).count == 10);
  launch({1, 1024}, pop_once<Ref>, queue.ref(), replies.data());
  CHECK(items_of(replies.read()) == numbers(10));
  CHECK(count(replies.read(), status::empty) == 1014);
  CHECK(queue.size(stream) == 0);

  launch({1, 1024}, push_index<Ref>, queue.ref(), queue.ref(), replies.data());
  CHECK(count(replies.read(), status::full) == 924);
  CHECK(sorted(drain(stream, queue)) == items_of(replies.read()));
}

VARIANT_GPU_TEST("odd lanes push while even lanes pop, in blocks of 33 threads", MANY_CONSUMERS) {
  constexpr int blocks = 6;
  constexpr int rounds = 10;
  Queue queue{stream, 7};
  const auto pushes = array<reply>(std::size_t{blocks} * 33 * rounds);
  const auto pops = array<reply>(pushes.size());
  launch({blocks, 33}, odd_push_even_pop<Ref>, queue.ref(), rounds, pushes.data(), pops.data());

  std::vector<int> delivered = items_of(pops.read());
  for (const int left : drain(stream, queue)) delivered.push_back(left);
  CHECK(sorted(delivered) == items_of(pushes.read()));
  CHECK(delivered.size() >= (Queue::traits.exact_full ? 7 : 1));
  CHECK(count(pushes.read(), status::ok) + count(pushes.read(), status::full) == std::size_t{blocks} * 16 * rounds);
  CHECK(count(pops.read(), status::ok) + count(pops.read(), status::empty) == std::size_t{blocks} * 17 * rounds);
}

VARIANT_GPU_TEST("neighbouring lanes name different queues", MANY_PRODUCERS) {
  Queue even{stream, 64};
  Queue odd{stream, 64};
  const auto replies = array<reply>(66);
  launch({2, 33}, push_index<Ref>, even.ref(), odd.ref(), replies.data());
  std::vector<int> evens;
  std::vector<int> odds;
  for (const int number : numbers(66)) (number % 2 == 0 ? evens : odds).push_back(number);
  CHECK(sorted(drain(stream, even)) == evens);
  CHECK(sorted(drain(stream, odd)) == odds);
}

VARIANT_GPU_TEST("all 32 lanes of a warp push and then pop on a capacity of 1, with the waiting calls",
                 MANY_CONSUMERS) {
  const Queue queue{stream, 1};
  const auto replies = array<reply>(32);
  launch({1, 32}, push_then_pop<Ref>, queue.ref(), replies.data());
  CHECK(items_of(replies.read()) == numbers(32));
  CHECK(queue.size(stream) == 0);
}

VARIANT_GPU_TEST("clear, push and pop are captured in a graph and replayed 100 times", ALWAYS) {
  Queue queue{stream, 50};
  const support::device_array<int> in{stream, numbers(40)};
  const auto out = array<int>(30);
  const auto results = array<bulk_result>(2);
  const auto size = array<std::size_t>(1);

  const support::captured graph{stream, [&] {
                                  out.zero();
                                  results.zero();
                                  queue.clear_async(stream);
                                  queue.push_async(stream, in.span(), results.data());
                                  queue.close_async(stream);
                                  queue.pop_async(stream, out.span(), results.data() + 1);
                                  queue.size_async(stream, size.data());
                                }};
  for (int replay = 0; replay < 100; ++replay) {
    graph.launch();
    REQUIRE(results.read() == std::vector<bulk_result>{{40, status::ok}, {30, status::ok}});
    REQUIRE(out.read() == numbers(30));
    REQUIRE(size.read().front() == 10);
  }
}

VARIANT_GPU_TEST("a queue built on one stream is used on another, after an event", MANY_CONSUMERS) {
  const support::stream other;
  const support::device_array<int> in{stream, numbers(1000)};
  Queue queue{stream, 1000};
  queue.push_async(stream, in.span());
  const support::event built;
  built.record(stream);

  WARPRING_CUDA(cudaStreamWaitEvent(other, built));
  queue.free_on(other);
  const support::device_array<reply> replies{other, 1024};
  support::launch(other, {4, 256}, pop_once<Ref>, queue.ref(), replies.data());
  CHECK(items_of(replies.read()) == numbers(1000));
}

VARIANT_GPU_TEST("a capacity of 0, or one above the maximum, is a clear exception", ALWAYS) {
  constexpr std::size_t most = Queue::max_capacity;
  CHECK_REFUSED((Queue{stream, 0}), argument_error, "capacity 0 is outside 1 to " + std::to_string(most));
  CHECK_REFUSED((Queue{stream, most + 1}), argument_error,
                "capacity " + std::to_string(most + 1) + " is outside 1 to " + std::to_string(most));
}
