// What a ring_bank's owner does on a stream: its kernels, and their launches.
#pragma once

#include <warpring/core/detail/device_groups.cuh>
#include <warpring/core/detail/payload.h>
#include <warpring/core/device_memory.cuh>

namespace warpring::detail {

template <class Ref, class Action>
__device__ void for_own_rings(Ref bank, Action action) {
  const std::size_t stride = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t ring = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; ring < bank.rings(); ring += stride) {
    action(ring);
  }
}

template <class Ref>
__global__ void prefill_kernel(Ref bank, std::size_t count, const __grid_constant__ typename Ref::value_type item) {
  for_own_rings(bank, [&](std::size_t ring) { bank[ring].prefill(count, item); });
}

template <class Ref>
__global__ void realign_in_place_kernel(Ref bank) {
  for_own_rings(bank, [&](std::size_t ring) { bank[ring].realign(); });
}

/// Each thread has a column of shared memory that holds its ring, and reads and writes whole rows.
template <class Ref>
__global__ void realign_staged_kernel(Ref bank) {
  using item = typename Ref::value_type;
  using bytes = cell<sizeof(item)>;
  extern __shared__ uint4 realign_columns[];
  bytes* const column = reinterpret_cast<bytes*>(realign_columns) + threadIdx.x;
  for_own_rings(bank, [&](std::size_t ring) {
    auto cursor = bank[ring];
    std::size_t count = 0;
    cursor.sweep([&](const item& each) { column[count++ * blockDim.x] = to_bits<bytes>(each); });
    cursor.clear();
    for (std::size_t j = 0; j < count; ++j) cursor.push_overwrite(as_item<item>(column[j * blockDim.x]));
  });
}

template <class Ref>
__global__ void drift_kernel(Ref bank, float* out) {
  const float share = bank.drift(block_group{});
  if (threadIdx.x == 0) *out = share;
}

template <class Ref>
struct bank_launches {
  void prefill_async(std::size_t count, const typename Ref::value_type& item) const {
    launch(stream, {blocks_of(256), 256}, prefill_kernel<Ref>, bank, count, item);
  }

  void realign_async() const {
    using item = typename Ref::value_type;
    if constexpr (!is_bulky<item>) {
      constexpr std::size_t shared_limit = std::size_t{48} << 10;
      const std::size_t column = bank.capacity() * sizeof(item);
      const unsigned threads = column * 2 * warp_lanes <= shared_limit ? 2 * warp_lanes : warp_lanes;
      if (column * threads <= shared_limit) {
        return launch(stream, {blocks_of(threads), threads, column * threads}, realign_staged_kernel<Ref>, bank);
      }
    }
    launch(stream, {blocks_of(warp_lanes), warp_lanes}, realign_in_place_kernel<Ref>, bank);
  }

  void drift_async(float* out) const {
    require_reach(stream, out, "the drift");
    launch(stream, {1, 1024}, drift_kernel<Ref>, bank, out);
  }

  [[nodiscard]] float drift() const {
    return fetch<float>(stream, [&](float* out) { drift_async(out); });
  }

  [[nodiscard]] unsigned blocks_of(unsigned threads) const {
    return static_cast<unsigned>(smaller<std::size_t>((bank.rings() + threads - 1) / threads, 1U << 20));
  }

  cudaStream_t stream;
  Ref bank;
  device_scope on_device{stream};
};

}  // namespace warpring::detail
