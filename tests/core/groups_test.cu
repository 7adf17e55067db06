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

template <unsigned Size>
__global__ void tiles(view* views) {
  __shared__ cg::block_tile_memory<256> scratch;
  observe(cg::tiled_partition<Size>(cg::this_thread_block(scratch)), views);
}

__global__ void by_label(view* views) {
  observe(cg::labeled_partition(cg::tiled_partition<32>(cg::this_thread_block()), thread_index() % 3), views);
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
