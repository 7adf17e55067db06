// The rival of a run until done: one cooperative launch, with a grid barrier between levels and no trip to the host.
#pragma once

#include <cooperative_groups.h>
#include <warpring/warpring.h>

#include <cuda/std/utility>

#include "bench/harness.cuh"

namespace warpring::bench {

/// Two arrays and three sizes take turns: this level's, the next one's, and a size that is being cleared.
template <class Item>
struct frontiers {
  Item* arrays[2];
  u32* sizes;
  u64* handled;
};

/// What a thread knows of one level.
template <class Item>
struct level {
  u32 number;
  const Item* items;
  u32 size;
  Item* next;
  u32* next_size;
};

/// The first level is one item. All threads call `expand(level)`.
template <class Item, class Expand>
__global__ void by_levels(frontiers<Item> all, Expand expand) {
  const auto grid = cooperative_groups::this_grid();
  u64 handled = 0;
  Item* items = all.arrays[0];
  Item* next = all.arrays[1];
  for (u32 number = 0, size = 1; size != 0; size = all.sizes[++number % 3]) {
    if (grid.thread_rank() == 0) all.sizes[(number + 2) % 3] = 0;
    expand(level<Item>{number, items, size, next, &all.sizes[(number + 1) % 3]});
    handled += size;
    cuda::std::swap(items, next);
    grid.sync();
  }
  if (grid.thread_rank() == 0) *all.handled = handled;
}

/// Owns the frontiers.
template <class Item>
class level_search {
 public:
  level_search(cudaStream_t stream, std::size_t widest, Item first)
      : stream_{stream}, items_{stream, 2 * widest}, first_{first} {}

  void reset() const {
    sizes_.zero();
    WARPRING_CUDA(cudaMemcpyAsync(items_.data(), &first_, sizeof first_, cudaMemcpyDefault, stream_));
  }

  /// With the blocks of `grid`, or as many as fit. Like a run until done, it waits, and returns the items handled.
  template <class Expand>
  u64 run(support::launch_shape grid, Expand expand) const {
    const auto kernel = by_levels<Item, Expand>;
    auto* const handled = reinterpret_cast<u64*>(handled_.data());
    frontiers<Item> all{{items_.data(), items_.data() + items_.size() / 2}, sizes_.data(), handled};
    void* arguments[] = {&all, &expand};
    const u32 blocks = std::min(grid.blocks.x, detail::resident_blocks(kernel, grid.threads.x));
    WARPRING_CUDA(cudaLaunchCooperativeKernel(kernel, blocks, grid.threads, arguments, 0, stream_));
    WARPRING_CUDA(cudaStreamSynchronize(stream_));
    return *handled;
  }

  template <class Reset, class Expand>
  [[nodiscard]] support::launch_shape best_grid(Reset reset_all, Expand expand) const {
    const auto multiprocessors = static_cast<u32>(detail::device_attribute(cudaDevAttrMultiProcessorCount));
    const auto grid_with = [&](u32 blocks_each) {
      return support::launch_shape{blocks_each * multiprocessors, block_threads};
    };
    const auto seconds_with = [&](u32 blocks_each) {
      reset_all();
      return seconds_of(stream_, [&] { run(grid_with(blocks_each), expand); });
    };
    seconds_with(1);  // The first launch loads the kernel.
    return grid_with(fastest({1, 2, 4, 8}, seconds_with));
  }

 private:
  cudaStream_t stream_;
  support::device_array<Item> items_;
  support::device_array<u32> sizes_{stream_, 3};
  detail::buffer handled_ = detail::pinned_buffer(stream_, sizeof(u64));
  Item first_;
};

inline u64 handled_by(run_result run) {
  if (run.outcome != run_outcome::done) throw std::runtime_error{"the run has overflowed"};
  return run.handled;
}

}  // namespace warpring::bench
