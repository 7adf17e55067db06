// The group seam on the GPU, against sums made on the host.
#include <catch2/generators/catch_generators.hpp>
#include <warpring/core/machine.h>

#include <map>

#include "tests/support/gpu.cuh"

using namespace warpring;
using namespace warpring::testing;
namespace cg = cooperative_groups;

namespace {

struct wide {
  std::uint64_t leader;
  std::uint8_t tail;
};

struct view {
  std::uint32_t rank;
  std::uint32_t size;
  tally votes;
  tally amounts;
  tally relayed;
  wide heard;
};

__host__ __device__ bool vote_of(int thread) { return thread % 7 < 3; }
__host__ __device__ std::uint32_t amount_of(int thread) { return thread % 5 == 0 ? 0 : (thread * 40503U) % (1U << 21); }

__host__ __device__ std::uint32_t relayed_by(int thread) {
  return thread % 3 == 1 && thread / 32 % 4 != 1 ? 2000U - thread : 0;
}

template <class Group>
__device__ void observe(const Group& named, view* views) {
  const auto group = detail::as_group(named);
  const int me = thread_index();
  views[me] = {group.rank(),
               group.size(),
               group.ballot(vote_of(me)),
               group.scan(amount_of(me)),
               group.relay(relayed_by(me)),
               group.broadcast(wide{std::uint64_t{1} << 40 | me, 9})};
}

__global__ void __launch_bounds__(1024) whole_block(view* views) { observe(cg::this_thread_block(), views); }

__global__ void whole_clusters([[maybe_unused]] view* views) {
#if __CUDA_ARCH__ >= 900
  observe(cg::this_cluster(), views);
#endif
}

template <unsigned Size>
__global__ void tiles(view* views) {
  __shared__ cg::block_tile_memory<256> scratch;
  observe(cg::tiled_partition<Size>(cg::this_thread_block(scratch)), views);
}

__global__ void by_label(view* views) {
  observe(cg::labeled_partition(cg::tiled_partition<32>(cg::this_thread_block()), thread_index() % 3), views);
}

__device__ std::uint32_t noise() {
  constexpr std::uint32_t golden = 0x9E3779B1;
  return (static_cast<std::uint32_t>(clock64()) + threadIdx.x * golden) * golden;
}

__device__ void sometimes_nap() {
  if (const std::uint32_t draw = noise(); draw >> 29 == 0) __nanosleep(draw >> 16);
}

template <int Depth>
__device__ void dawdle(std::uint32_t* steps) {
  if (noise() >> 27 != 0) {
    sometimes_nap();
    atomicAdd(steps + Depth, 1);
    if constexpr (Depth > 0) dawdle<Depth - 1>(steps);
    sometimes_nap();
    atomicAdd(steps + Depth, 1);
  }
  atomicAdd(steps + Depth, 1);
}

template <class Group>
__device__ void count_after_dawdling(const Group& named, std::uint32_t* steps, std::uint32_t* miscounts) {
  const auto group = detail::as_group(named);
  group.sync();
  dawdle<3>(steps);
  if (group.ballot(true).total != group.size()) atomicAdd(miscounts, 1);
}

/// Groups form by chance in a loop, and sleep between their collectives, so that later ones catch up with earlier ones.
/// Whether the compiler lets them is delicate: after a change, see that this still fails without `by_chance`'s bit.
template <bool Cooperative>
__global__ void overtaking_groups(std::uint32_t* steps, std::uint32_t* miscounts) {
  for (int round = 0; round < 4; ++round) {
    if (noise() >> 30 != 0) {
      for (int left = static_cast<int>(noise() >> 30); left >= 0; --left) {
        sometimes_nap();
        if (noise() >> 30 != 0) {
          if constexpr (Cooperative) count_after_dawdling(cg::coalesced_threads(), steps, miscounts);
          if constexpr (!Cooperative) count_after_dawdling(detail::lane_group::converged(0), steps, miscounts);
        }
        atomicAdd(steps, 1);
      }
    }
    __syncthreads();
  }
}

template <class GroupOf>
void check_views(const std::vector<view>& views, GroupOf group_of) {
  std::map<int, std::vector<int>> groups;
  for (const int thread : numbers(views.size())) groups[group_of(thread)].push_back(thread);
  for (const auto& [name, members] : groups) {
    std::uint32_t rank = 0;
    std::uint32_t votes = 0;
    std::uint32_t amounts = 0;
    std::uint32_t last = 0;
    for (const int thread : members) {
      const view& seen = views[thread];
      REQUIRE(seen.rank == rank++);
      REQUIRE(seen.size == members.size());
      REQUIRE(seen.votes.before == votes);
      REQUIRE(seen.amounts.before == amounts);
      REQUIRE(seen.heard.leader == (std::uint64_t{1} << 40 | members.front()));
      REQUIRE(seen.heard.tail == 9);
      REQUIRE(seen.relayed.before == last);
      if (relayed_by(thread) != 0) last = relayed_by(thread);
      votes += vote_of(thread) ? 1 : 0;
      amounts += amount_of(thread);
    }
    for (const int thread : members) {
      REQUIRE(views[thread].votes.total == votes);
      REQUIRE(views[thread].amounts.total == amounts);
      REQUIRE(views[thread].relayed.total == last);
    }
  }
}

}  // namespace

GPU_TEST("a block of any shape is one group") {
  const dim3 shape = GENERATE(dim3{1}, dim3{33}, dim3{5, 7, 3}, dim3{32, 32});
  const auto views = array<view>(std::size_t{shape.x} * shape.y * shape.z);
  launch({1, shape}, whole_block, views.data());
  check_views(views.read(), [](int) { return 0; });
}

GPU_TEST("a cluster is one group") {
  const unsigned threads = GENERATE(1U, 33U, 256U);
  const auto views = array<view>(std::size_t{6} * threads);
  launch_clusters({6, threads}, 3, whole_clusters, views.data());
  check_views(views.read(), [threads](int thread) { return thread / static_cast<int>(3 * threads); });
}

GPU_TEST("a tile of any width is one group") {
  const auto views = array<view>(256);
  for (const auto& [kernel, width] :
       {std::pair{&tiles<1>, 1}, std::pair{&tiles<4>, 4}, std::pair{&tiles<32>, 32}, std::pair{&tiles<128>, 128}}) {
    launch({1, {16, 16}}, kernel, views.data());
    check_views(views.read(), [width](int thread) { return thread / width; });
  }
}

GPU_TEST("scattered lanes are one group") {
  const auto views = array<view>(64);
  launch({1, 64}, by_label, views.data());
  check_views(views.read(), [](int thread) { return thread / 32 * 3 + thread % 3; });
}

GPU_TEST("groups that overtake each other stay apart") {
  const auto steps = array<std::uint32_t>(4);
  const auto miscounts = array<std::uint32_t>(1);
  const auto kernel = GENERATE(&overtaking_groups<false>, &overtaking_groups<true>);
  for (int run = 0; run < (under_sanitizer() ? 1 : 20); ++run)
    launch({128, 256}, kernel, steps.data(), miscounts.data());
  REQUIRE(miscounts.read().front() == 0);
  REQUIRE(steps.read().back() > 10'000);
}
