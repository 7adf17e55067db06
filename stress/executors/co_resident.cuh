// Launches for blocks that wait for each other.
#pragma once

#include <stdexcept>

#include "tools/support/gpu.cuh"

namespace warpring::stress {

/// How many blocks of this kernel and shape the GPU holds at once.
template <class Kernel>
std::uint32_t most_co_resident(const support::launch_shape& shape, Kernel* kernel) {
  const auto threads = static_cast<int>(shape.threads.x * shape.threads.y * shape.threads.z);
  int per_processor = 0;
  WARPRING_CUDA(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_processor, kernel, threads, shape.shared_bytes));
  return static_cast<std::uint32_t>(per_processor * detail::device_attribute(cudaDevAttrMultiProcessorCount));
}

/// A cooperative launch: CUDA promises that all its blocks run at once, which it does of no other. Throws if they do
/// not fit.
template <class... Parameters, class... Arguments>
void launch_co_resident(cudaStream_t stream, support::launch_shape shape, void (*kernel)(Parameters...),
                        const Arguments&... arguments) {
  const std::uint32_t blocks = shape.blocks.x * shape.blocks.y * shape.blocks.z;
  if (const std::uint32_t most = most_co_resident(shape, kernel); blocks > most) {
    throw std::runtime_error{std::to_string(blocks) + " blocks wait for each other, but this GPU holds only " +
                             std::to_string(most) + " of them at once"};
  }

  cudaLaunchAttribute cooperative{};
  cooperative.id = cudaLaunchAttributeCooperative;
  cooperative.val.cooperative = 1;
  const cudaLaunchConfig_t config{.gridDim = shape.blocks,
                                  .blockDim = shape.threads,
                                  .dynamicSmemBytes = shape.shared_bytes,
                                  .stream = stream,
                                  .attrs = &cooperative,
                                  .numAttrs = 1};
  detail::check_cuda(cudaLaunchKernelEx(&config, kernel, arguments...), "launching a kernel cooperatively");
}

}  // namespace warpring::stress
