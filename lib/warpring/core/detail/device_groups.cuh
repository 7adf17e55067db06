// The group seam on the GPU: lanes of one warp, a whole block, and a tile of several warps.
#pragma once

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <warpring/core/group.h>

namespace warpring::detail {

inline constexpr u32 warp_lanes = 32;

__device__ inline u32 lane_id() {
  u32 lane = 0;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  return lane;
}

/// A mask of lanes 0 to `count` - 1, or of all 32 if `count` is larger.
__device__ inline u32 first_lanes(u32 count) { return count >= warp_lanes ? ~0U : (1U << count) - 1; }

template <unsigned Lanes>
__device__ u32 tile_mask() {
  return Lanes == warp_lanes ? ~0U : first_lanes(Lanes) << (lane_id() & ~(Lanes - 1));
}

__device__ inline u32 count_lanes(u32 mask) { return static_cast<u32>(__popc(mask)); }

/// Passes a trivial value through `shuffle`, 32 bits at a time.
template <class V, class Shuffle>
__device__ V shuffle_words(V value, Shuffle shuffle) {
  u32 words[(sizeof(V) + sizeof(u32) - 1) / sizeof(u32)] = {};
  ::memcpy(words, &value, sizeof(V));
  for (u32& word : words) word = shuffle(word);
  ::memcpy(static_cast<void*>(&value), words, sizeof(V));
  return value;
}

struct later_unless_zero {
  __device__ u32 operator()(u32 earlier, u32 later) const { return later != 0 ? later : earlier; }
};

/// Any lanes of one warp. Votes and shuffles order no memory, so each collective begins with `sync`.
class lane_group {
 public:
  __device__ explicit lane_group(u32 mask) : mask_{mask} {}

  __device__ static lane_group whole_warp() { return lane_group{~0U}; }

  /// For a mask that depends on which lanes happened to be converged.
  ///
  /// Lanes that sleep or spin let others overtake them, and two such groups may then run one instruction together. But
  /// ptxas 12.9 and 13.0 take the active mask, and what is computed from it and from uniform values, to be the same in
  /// all running lanes. They check one lane's mask at a collective, and let the other group's lanes through without
  /// their peers, which then wait for ever. The caller's bit is in the mask already: adding it has each lane checked.
  __device__ static lane_group by_chance(u32 mask) { return lane_group{mask | 1U << lane_id()}; }

  /// The lanes that are here together with the same `key`.
  template <class Key>
  __device__ static lane_group converged(Key key) {
    return by_chance(__match_any_sync(__activemask(), key));
  }

  [[nodiscard]] __device__ u32 rank() const { return among(mask_).before; }
  [[nodiscard]] __device__ u32 size() const { return count_lanes(mask_); }
  __device__ void sync() const { __syncwarp(mask_); }

  [[nodiscard]] __device__ tally ballot(bool vote) const {
    sync();
    return among(__ballot_sync(mask_, vote) & mask_);
  }

  /// One vote for each bit that is set in any amount, which suits any mask and small amounts.
  [[nodiscard]] __device__ tally scan(u32 amount) const {
    sync();
    tally sum{0, 0};
    for (u32 bit = 0; __any_sync(mask_, amount != 0); ++bit, amount >>= 1) {
      const tally ones = among(__ballot_sync(mask_, (amount & 1) != 0) & mask_);
      sum.before += ones.before << bit;
      sum.total += ones.total << bit;
    }
    return sum;
  }

  [[nodiscard]] __device__ tally relay(u32 value) const {
    sync();
    const u32 holders = __ballot_sync(mask_, value != 0) & mask_;
    const auto last_of = [&](u32 lanes) {
      const u32 heard =
          __shfl_sync(mask_, value, lanes != 0 ? 31 - __clz(static_cast<int>(lanes)) : static_cast<int>(lane_id()));
      return lanes != 0 ? heard : 0;
    };
    return {last_of(holders & ((1U << lane_id()) - 1)), last_of(holders)};
  }

  template <class V>
  [[nodiscard]] __device__ V broadcast(V value) const {
    sync();
    const int leader = __ffs(static_cast<int>(mask_)) - 1;
    return shuffle_words(value, [&](u32 word) { return __shfl_sync(mask_, word, leader); });
  }

 private:
  __device__ static tally among(u32 lanes) {
    return {count_lanes(lanes & ((1U << lane_id()) - 1)), count_lanes(lanes)};
  }

  u32 mask_;
};

/// Every thread of a block of any shape. A collective that uses `warp_totals` begins with a barrier, so that nobody
/// still reads what the one before it left there.
class block_group {
 public:
  [[nodiscard]] __device__ static u32 rank() { return cooperative_groups::thread_block::thread_rank(); }
  [[nodiscard]] __device__ static u32 size() { return cooperative_groups::thread_block::num_threads(); }

  /// A number that tends to differ between blocks. The compiler must not see that it is constant: it would keep all
  /// that follows from it in registers throughout a caller's loop, and spill.
  [[nodiscard]] __device__ static u32 neighbourhood() {
    u32 number = blockIdx.x + blockIdx.y;
    asm volatile("" : "+r"(number));
    return number;
  }

  /// Not `thread_block::sync`. With -G, nvcc 13.0 lets a warp whose lanes arrive apart at that fall out of step with
  /// the others, which then hang.
  __device__ static void sync() {
    gather_warp();
    __syncthreads();
  }

  /// Before any barrier. Once a block has passed one, ptxas 13.0 takes a warp to come together again at the end of a
  /// branch, and leaves out the wait for its lanes at the next. On an H100, about one stress run in several thousand
  /// had a lane still in the branch, and the others passed the barrier without it. ptxas keeps the wait where some
  /// lanes may have slept. None does here, but it cannot tell.
  __device__ static void gather_warp() {
    if (rank() == size()) __nanosleep(0);
  }

  [[nodiscard]] __device__ static tally ballot(bool vote) {
    gather_warp();
    const auto total = static_cast<u32>(__syncthreads_count(vote));
    if (total == 0 || total == size()) return {smaller(rank(), total), total};
    return {across_warps(own_warp().ballot(vote), cooperative_groups::plus<u32>{}).before, total};
  }

  [[nodiscard]] __device__ static tally scan(u32 amount) {
    gather_warp();
    if (__syncthreads_or(amount != 0) == 0) return {0, 0};
    return across_warps(own_warp().scan(amount), cooperative_groups::plus<u32>{});
  }

  [[nodiscard]] __device__ static tally relay(u32 value) {
    gather_warp();
    if (__syncthreads_or(value != 0) == 0) return {0, 0};
    return across_warps(own_warp().relay(value), later_unless_zero{});
  }

  template <class V>
  [[nodiscard]] __device__ static V broadcast(V value) {
    __shared__ V shared;
    if (rank() == 0) shared = value;
    sync();
    const V heard = shared;
    __syncthreads();  // All have read, before the next broadcast writes. No lane has branched since the last barrier.
    return heard;
  }

 private:
  __device__ static lane_group own_warp() { return lane_group{first_lanes(size() - (rank() - lane_id()))}; }

  __device__ static u32* warp_totals() {
    __shared__ u32 totals[warp_lanes];
    return totals;
  }

  template <class Combine>
  __device__ static tally across_warps(tally in_warp, Combine combine) {
    u32* totals = warp_totals();
    const u32 own = rank() / warp_lanes;
    if (lane_id() == 0) totals[own] = in_warp.total;
    sync();
    tally sum{0, 0};
    for (u32 warp = 0; warp * warp_lanes < size(); ++warp) {
      if (warp == own) sum.before = combine(sum.total, in_warp.before);
      sum.total = combine(sum.total, totals[warp]);
    }
    return sum;
  }
};

/// A tile of 64 to 512 threads, whose scratch memory cooperative groups keep.
template <class Tile>
class wide_tile_group {
 public:
  __device__ explicit wide_tile_group(const Tile& tile) : tile_{tile} {}

  [[nodiscard]] __device__ u32 rank() const { return tile_.thread_rank(); }
  [[nodiscard]] __device__ u32 size() const { return tile_.num_threads(); }
  __device__ void sync() const {
    block_group::gather_warp();
    tile_.sync();
  }
  [[nodiscard]] __device__ tally ballot(bool vote) const { return scan(vote ? 1 : 0); }

  [[nodiscard]] __device__ tally scan(u32 amount) const {
    sync();
    const u32 through = cooperative_groups::inclusive_scan(tile_, amount);
    return {through - amount, tile_.shfl(through, size() - 1)};
  }

  /// The maximum of rank and value together, since a cooperative scan may combine in either order.
  [[nodiscard]] __device__ tally relay(u32 value) const {
    sync();
    const u64 ranked = value != 0 ? u64{rank()} << 32 | value : 0;
    const cooperative_groups::greater<u64> later;
    const u64 before = cooperative_groups::exclusive_scan(tile_, ranked, later);
    return {rank() != 0 ? static_cast<u32>(before) : 0,
            static_cast<u32>(cooperative_groups::reduce(tile_, ranked, later))};
  }

  template <class V>
  [[nodiscard]] __device__ V broadcast(V value) const {
    sync();
    return shuffle_words(value, [&](u32 word) { return tile_.shfl(word, 0); });
  }

 private:
  Tile tile_;
};

template <>
struct group_adapter<cooperative_groups::thread_block> {
  __device__ static block_group adapt(const cooperative_groups::thread_block& /*block*/) { return {}; }
};

/// Every public way to a group's mask is a collective over that mask, which would have the fault that `by_chance`
/// avoids. So this uses a private name of cooperative groups.
template <>
struct group_adapter<cooperative_groups::coalesced_group> {
  __device__ static lane_group adapt(const cooperative_groups::coalesced_group& lanes) {
    return lane_group::by_chance(cooperative_groups::details::_coalesced_group_data_access::get_mask(lanes));
  }
};

template <unsigned Size, class Parent>
struct group_adapter<cooperative_groups::thread_block_tile<Size, Parent>> {
  __device__ static auto adapt(const cooperative_groups::thread_block_tile<Size, Parent>& tile) {
    if constexpr (Size > warp_lanes) {
      return wide_tile_group{tile};
    } else {
      return lane_group{tile_mask<Size>()};
    }
  }
};

}  // namespace warpring::detail
