// What the stress suites do not reach: real cooperative groups, and refs in unusual places.
#include "tests/queue/every_variant.cuh"

using namespace warpring;
using namespace warpring::testing;
namespace cg = cooperative_groups;

namespace {

enum class party : std::uint8_t { block, tile, wide_tile, coalesced };

/// Two of every three threads want to push.
template <class Ref>
__global__ void push_as(party who, Ref queue, reply* replies) {
  __shared__ cg::block_tile_memory<128> scratch;
  const auto block = cg::this_thread_block(scratch);
  const int me = thread_index();
  const auto push = [&](const auto& group) { replies[me] = {queue.try_push(group, me, me % 3 != 0), me}; };
  if (who == party::block) push(block);
  if (who == party::tile) push(cg::tiled_partition<8>(block));
  if (who == party::wide_tile) push(cg::tiled_partition<64>(block));
  if (who == party::coalesced) push(cg::labeled_partition(cg::coalesced_threads(), me % 5));
}

/// Block 0 pushes and block 1 pops, each far more at a time than there is room for.
template <class Ref>
__global__ void hand_over(Ref queue, reply* replies) {
  const auto block = cg::this_thread_block();
  const int rank = static_cast<int>(block.thread_rank());
  if (blockIdx.x == 0) {
    static_cast<void>(queue.push(block, rank));
  } else {
    replies[rank].result = queue.pop(block, replies[rank].item);
  }
}

template <class Ref>
__global__ void pop_briefly(Ref queue, reply* replies, std::int64_t* waited) {
  const std::int64_t start = native_machine::now();
  reply& mine = replies[thread_index()];
  mine.result = queue.pop_for(mine.item, cuda::std::chrono::milliseconds{2});
  waited[thread_index()] = native_machine::now() - start;
}

template <class Ref>
__constant__ Ref constant_queue;

template <class Ref>
__global__ void push_to_constant(reply* replies) {
  replies[thread_index()] = {constant_queue<Ref>.try_push(thread_index()), thread_index()};
}

/// Warp 0 sends to warp 1 through shared memory, and closes the ring.
template <class Variant>
__global__ void pipe_in_block(int rounds, int* sums) {
  using ring = variants::ref_of<Variant, int, cuda::thread_scope_block>;
  __shared__ alignas(ring::storage_alignment) std::byte bytes[ring::storage_bytes(5)];
  const ring queue{bytes, sizeof bytes, 5};
  queue.initialize(cg::this_thread_block());
  if (threadIdx.x < 32) {
    for (int round = 0; round < rounds; ++round) static_cast<void>(queue.push(static_cast<int>(threadIdx.x) + round));
    __syncwarp();
    queue.close();
  } else {
    for (int item = 0; queue.pop(item) == status::ok;) atomicAdd(&sums[blockIdx.x], item);
  }
}

}  // namespace

VARIANT_GPU_TEST("a cooperative group is partly admitted, and a member that does not want is skipped", MANY_PRODUCERS) {
  const party who = GENERATE(party::block, party::tile, party::wide_tile, party::coalesced);
  const std::size_t capacity = GENERATE(50U, 200U);
  Queue queue{stream, capacity};
  const auto replies = array<reply>(128);
  launch({1, {8, 4, 4}}, push_as<Ref>, who, queue.ref(), replies.data());
  const std::vector<reply> seen = replies.read();
  for (const reply& each : seen) CHECK((each.result == status::skipped) == (each.item % 3 == 0));
  CHECK(count(seen, status::ok) == std::min<std::size_t>(capacity, 85));
  CHECK(count(seen, status::ok) + count(seen, status::full) == 85);
  CHECK(sorted(drain(stream, queue)) == items_of(seen));
}

VARIANT_GPU_TEST("a waiting group that is larger than the queue is served by another", ALWAYS) {
  const Queue queue{stream, 3};
  const auto replies = array<reply>(70);
  launch({2, {7, 10}}, hand_over<Ref>, queue.ref(), replies.data());
  CHECK(items_of(replies.read()) == numbers(70));
}

VARIANT_GPU_TEST("lanes time out no sooner than asked, and leave no trace", MANY_CONSUMERS) {
  Queue queue{stream, 8};
  const auto replies = array<reply>(40);
  const auto waited = array<std::int64_t>(40);
  REQUIRE(queue.push(stream, numbers(5)).count == 5);
  launch({1, 40}, pop_briefly<Ref>, queue.ref(), replies.data(), waited.data());
  const std::vector<reply> seen = replies.read();
  const std::vector<std::int64_t> nanoseconds = waited.read();
  CHECK(items_of(seen) == numbers(5));
  CHECK(count(seen, status::timeout) == 35);
  for (std::size_t i = 0; i < seen.size(); ++i) CHECK((seen[i].result == status::ok || nanoseconds[i] >= 2'000'000));

  CHECK(queue.push(stream, numbers(9)) == bulk_result{8, status::full});
  CHECK(drain(stream, queue) == numbers(8));
}

VARIANT_GPU_TEST("a ref can sit in constant memory", MANY_PRODUCERS) {
  Queue queue{stream, 64};
  const Ref ref = queue.ref();
  const auto replies = array<reply>(64);
  WARPRING_CUDA(cudaMemcpyToSymbolAsync(constant_queue<Ref>, &ref, sizeof ref, 0, cudaMemcpyHostToDevice, stream));
  launch({2, 32}, push_to_constant<Ref>, replies.data());
  CHECK(sorted(drain(stream, queue)) == numbers(64));
}

VARIANT_GPU_TEST("two warps share a ring in shared memory", MANY_CONSUMERS) {
  const auto sums = array<int>(4);
  launch({4, 64}, pipe_in_block<Variant>, 3, sums.data());
  CHECK(sums.read() == std::vector<int>(4, 3 * (31 * 32 / 2) + 32 * (0 + 1 + 2)));
}

VARIANT_GPU_TEST("a bulk load keeps its order over many laps, and so does a bulk drain", ALWAYS) {
  Queue queue{stream, 5000};
  for (int lap = 0; lap < 3; ++lap) {
    CHECK(queue.push(stream, numbers(6000, lap)) == bulk_result{5000, status::full});
    CHECK(queue.size(stream) == 5000);
    const std::vector<int> drained = drain(stream, queue);
    CHECK(((Queue::traits.linearizable_fifo ? drained : sorted(drained)) == numbers(5000, lap)));
  }
}
