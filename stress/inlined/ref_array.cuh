// Several new queues or pools in device memory, for kernels to pick from.
#pragma once

#include <cooperative_groups.h>

#include "tools/support/gpu.cuh"

namespace warpring::stress::inlined {

template <class Ref>
__global__ void initialize_each(const Ref* refs) {
  refs[blockIdx.x].initialize(cooperative_groups::this_thread_block());
}

/// An owner would bring the kernels of its host calls along, which take as long to compile as the ones under test.
template <class Ref>
class ref_array {
 public:
  ref_array(cudaStream_t stream, std::uint32_t count, std::uint32_t capacity)
      : stride_{detail::round_up(Ref::storage_bytes(capacity), detail::buffer::alignment)},
        storage_{stream, count * stride_},
        refs_{stream, lay_out(count, capacity)} {
    support::launch(stream, {count, 128}, initialize_each<Ref>, data());
  }

  [[nodiscard]] const Ref* data() const { return refs_.data(); }

 private:
  [[nodiscard]] std::vector<Ref> lay_out(std::uint32_t count, std::uint32_t capacity) const {
    std::vector<Ref> refs;
    refs.reserve(count);
    for (std::uint32_t i = 0; i < count; ++i) refs.emplace_back(storage_.data() + i * stride_, stride_, capacity);
    return refs;
  }

  std::size_t stride_;
  support::device_array<std::byte> storage_;
  support::device_array<Ref> refs_;
};

}  // namespace warpring::stress::inlined
