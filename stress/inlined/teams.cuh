// Who makes a call together, as users write it: with the real cooperative groups.
//
// A team has `name`, `span` and `gather()`. Each `span` neighbouring threads must take the same branches on the way to
// `gather`, which returns the group of those that got there.
#pragma once

#include <cooperative_groups.h>
#include <warpring/core/group.h>

#include <type_traits>

namespace warpring::stress::inlined {

inline constexpr std::uint32_t most_block_threads = 256;

/// Makes the per-thread calls: see `call_as`.
struct lone_thread {
  static constexpr const char* name = "per thread";
  static constexpr std::uint32_t span = 1;
  __device__ static solo_group gather() { return {}; }
};

struct coalesced_lanes {
  static constexpr const char* name = "by coalesced groups";
  static constexpr std::uint32_t span = 1;
  __device__ static auto gather() { return cooperative_groups::coalesced_threads(); }
};

template <unsigned Threads>
struct tile_of {
  static constexpr const char* name = "by tiles";
  static constexpr std::uint32_t span = Threads;

  __device__ auto gather() const { return cooperative_groups::tiled_partition<Threads>(block); }

  /// Before sm_80, a tile of several warps needs this memory, which all of the block must set up together.
  __device__ static cooperative_groups::thread_block block_with_scratch() {
    __shared__ cooperative_groups::block_tile_memory<most_block_threads> scratch;
    return cooperative_groups::this_thread_block(scratch);
  }

  cooperative_groups::thread_block block = block_with_scratch();
};

struct whole_block {
  static constexpr const char* name = "by blocks";
  static constexpr std::uint32_t span = most_block_threads;
  __device__ static auto gather() { return cooperative_groups::this_thread_block(); }
};

template <class Group>
inline constexpr bool is_alone = std::is_same_v<Group, solo_group>;

/// Returns `call(group)`, or for a lone thread `call()`.
template <class Group, class Call>
__device__ __forceinline__ auto call_as(const Group& group, Call call) {
  if constexpr (is_alone<Group>) {
    return call();
  } else {
    return call(group);
  }
}

/// The first member's `draw`. The members of any other group than a coalesced one have drawn alike.
template <class Group>
__device__ __forceinline__ std::uint32_t agree_on(const Group& group, std::uint32_t draw) {
  if constexpr (std::is_same_v<Group, cooperative_groups::coalesced_group>) {
    return group.shfl(draw, 0);
  } else {
    return draw;
  }
}

}  // namespace warpring::stress::inlined
