// The ways to keep 2^22 rings of 64 floats: by hand, and in each of ring_bank's settings.
//
// A way owns the memory. Its `view` has `step`, which may push and then drops the oldest item if it is due, and `fold`.
#pragma once

#include <warpring/bank/ring_bank.h>

#include "bench/harness.cuh"

namespace warpring::bench::banks {

inline constexpr u32 rings = 1U << 22;
inline constexpr u32 capacity = 64;

/// It depends on the order, on purpose.
__device__ inline float folded(float sum, float item) { return fmaf(sum, 0.5F, item); }

/// `data[slot * rings + ring]` with a cached front, as a careful user writes it.
struct plain {
  struct view {
    __device__ void step(u32 ring, float now, bool pushes, float item) const {
      const u32 old_head = heads[ring];
      const u32 old_size = sizes[ring];
      float front = fronts[ring];
      u32 head = old_head;
      u32 size = old_size;
      if (pushes) {
        at(ring, head + size) = item;
        if (size == 0) front = item;
        if (size == capacity) {
          front = at(ring, ++head);
        } else {
          ++size;
        }
      }
      if (size != 0 && front <= now) {
        ++head;
        if (--size != 0) front = at(ring, head);
      }
      if (head != old_head) heads[ring] = head % capacity;
      if (size != old_size) sizes[ring] = size;
      if (head != old_head || old_size == 0) fronts[ring] = front;
    }

    [[nodiscard]] __device__ float fold(u32 ring) const {
      const u32 head = heads[ring];
      const u32 size = sizes[ring];
      float sum = 0;
#pragma unroll 8
      for (u32 j = 0; j < size; ++j) sum = folded(sum, at(ring, head + j));
      return sum;
    }

    [[nodiscard]] __device__ float& at(u32 ring, u32 position) const {
      return data[position % capacity * rings + ring];
    }

    u32* heads;
    u32* sizes;
    float* fronts;
    float* data;
  };

  explicit plain(cudaStream_t stream)
      : heads{stream, rings},
        sizes{stream, rings},
        fronts{stream, rings},
        data{stream, std::size_t{rings} * capacity} {}

  [[nodiscard]] view ref() const { return {heads.data(), sizes.data(), fronts.data(), data.data()}; }

  void clear_async(cudaStream_t /*stream*/) const {
    heads.zero();
    sizes.zero();
  }

  support::device_array<u32> heads;
  support::device_array<u32> sizes;
  support::device_array<float> fronts;
  support::device_array<float> data;
};

template <class Layout, bool Sweeps>
struct library : ring_bank<float, Layout> {
  struct view {
    __device__ void step(u32 ring, float now, bool pushes, float item) const {
      auto cursor = bank[ring];
      if (pushes) cursor.push_overwrite(item);
      if (float front = 0; cursor.front(front) == status::ok && front <= now) static_cast<void>(cursor.try_pop());
    }

    [[nodiscard]] __device__ float fold(u32 ring) const {
      float sum = 0;
      const auto add = [&](float item) { sum = folded(sum, item); };
      Sweeps ? bank[ring].sweep(add) : bank[ring].for_each(add);
      return sum;
    }

    ring_bank_ref<float, Layout> bank;
  };

  explicit library(cudaStream_t stream) : ring_bank<float, Layout>{stream, banks::rings, banks::capacity} {}

  [[nodiscard]] view ref() const { return {ring_bank<float, Layout>::ref()}; }
};

}  // namespace warpring::bench::banks
