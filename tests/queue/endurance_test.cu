// A whole GPU against a tiny ring, and billions of refusals.
#include "tests/queue/every_variant.cuh"

using namespace warpring;
using namespace warpring::testing;

namespace {

constexpr unsigned crowd_blocks = 1024;
constexpr unsigned crowd_threads = crowd_blocks * 256;

template <class Ref>
__global__ void try_both(Ref queue, int rounds, reply* pushes, reply* pops) {
  for (int round = 0; round < rounds; ++round) {
    const int at = thread_index() * rounds + round;
    pushes[at] = {queue.try_push(at), at};
    pops[at].result = queue.try_pop(pops[at].item);
  }
}

template <class Ref>
__global__ void be_refused(Ref queue, status refusal, int rounds, int* surprises) {
  for (int round = 0, item = 0; round < rounds; ++round) {
    if ((refusal == status::full ? queue.try_push(item) : queue.try_pop(item)) != refusal) atomicAdd(surprises, 1);
  }
}

/// Each call may take no time at all, and has its item or its room at every instant.
template <class Ref>
__global__ void pair_in_no_time(Ref queue, reply* pushes, reply* pops) {
  const int me = thread_index();
  const cuda::std::chrono::seconds no_time{0};
  pushes[me] = {queue.push_for(me, no_time), me};
  pops[me].result = queue.pop_for(pops[me].item, no_time);
}

/// Warps only push or only pop, and one thread closes the queue a few items after its start.
template <class Ref>
__global__ void wait_until_closed(Ref queue, reply* replies) {
  reply& mine = replies[thread_index()];
  mine.item = thread_index();
  mine.result = threadIdx.x / 32 % 2 == 0 ? queue.push(mine.item) : queue.pop(mine.item);
  if (mine.result == status::ok && atomicAdd(&replies[crowd_threads].item, 1) == 100) queue.close();
}

template <class Ref>
std::vector<std::byte> state_of(cudaStream_t stream, Ref queue) {
  const auto& algorithm = detail::access::algorithm(queue);
  std::vector<std::byte> bytes(algorithm.state_bytes(algorithm.capacity()));
  WARPRING_CUDA(cudaMemcpyAsync(bytes.data(), algorithm.storage(), bytes.size(), cudaMemcpyDefault, stream));
  WARPRING_CUDA(cudaStreamSynchronize(stream));
  return bytes;
}

}  // namespace

VARIANT_GPU_TEST("262,144 threads share a capacity of 1, which is then still exactly 1", MANY_CONSUMERS) {
  constexpr int rounds = 4;
  Queue queue{stream, 1};
  const auto pushes = array<reply>(std::size_t{crowd_threads} * rounds);
  const auto pops = array<reply>(pushes.size());
  launch({crowd_blocks, 256}, try_both<Ref>, queue.ref(), rounds, pushes.data(), pops.data());
  CHECK(count(pushes.read(), status::ok) > 0);
  CHECK((items_of(pops.read()) == items_of(pushes.read())));
  CHECK(queue.push(stream, numbers(2)) == bulk_result{1, status::full});
  CHECK(drain(stream, queue) == numbers(1));
}

VARIANT_GPU_TEST("in a crowd, a timed call does not give up while it could succeed",
                 traits.linearizable_fifo && !traits.lock_free && MANY_CONSUMERS) {
  const Queue queue{stream, crowd_threads};
  const auto pushes = array<reply>(crowd_threads);
  const auto pops = array<reply>(crowd_threads);
  launch({crowd_blocks, 256}, pair_in_no_time<Ref>, queue.ref(), pushes.data(), pops.data());
  CHECK((items_of(pops.read()) == numbers(crowd_threads)));
}

VARIANT_GPU_TEST("a close releases a crowd at a capacity of 1, and loses no item", MANY_CONSUMERS) {
  Queue queue{stream, 1};
  const auto replies = array<reply>(crowd_threads + 1);
  launch({crowd_blocks, 256}, wait_until_closed<Ref>, queue.ref(), replies.data());
  const std::vector<reply> seen = replies.read();
  std::vector<reply> sides[2];
  for (unsigned thread = 0; thread < crowd_threads; ++thread) sides[thread / 32 % 2].push_back(seen[thread]);
  CHECK(count(sides[0], status::ok) + count(sides[0], status::closed) == crowd_threads / 2);
  for (const int left : drain(stream, queue)) sides[1].push_back({status::ok, left});
  CHECK((items_of(sides[0]) == items_of(sides[1])));
}

VARIANT_GPU_TEST("two billion refusals on each side leave the queue, byte for byte, as the first few did",
                 MANY_CONSUMERS) {
  Queue queue{stream, 100};
  const auto surprises = array<int>(1);
  for (const status refusal : {status::empty, status::full}) {
    if (refusal == status::full) REQUIRE(queue.push(stream, numbers(100)).count == 100);
    // The first crowd empties a cycle_ring's cache, and the second, which finds it at rest, notes that it is full.
    for (int crowd = 0; crowd < 2; ++crowd) {
      launch({crowd_blocks, 256}, be_refused<Ref>, queue.ref(), refusal, 1, surprises.data());
    }
    const std::vector<std::byte> before = state_of(stream, queue.ref());
    launch({crowd_blocks, 256}, be_refused<Ref>, queue.ref(), refusal, in_slow_motion() ? 2 : 8192, surprises.data());
    CHECK((state_of(stream, queue.ref()) == before));
  }
  CHECK(surprises.read().front() == 0);
  CHECK(drain(stream, queue) == numbers(100));
}
