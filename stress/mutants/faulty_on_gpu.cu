// faulty_ring's bugs on the GPU.
#include "stress/executors/gpu_executor.cuh"
#include "stress/mutants/faulty_ring.h"
#include "stress/mutants/mutant.h"
#include "stress/worker/stalling_machine.h"

namespace warpring::stress {
namespace {

__constant__ fault chosen;

struct on_device {
  /// The host only lays refs out, which no bug changes.
  __host__ __device__ static fault planted() {
    NV_IF_ELSE_TARGET(NV_IS_DEVICE, (return chosen;), (return fault::lost;))
  }
  __device__ static std::uint32_t lane() { return detail::lane_id(); }
};

subject planting(fault bug) {
  subject who = gpu_subject<basic_queue_ref<faulty_ring<stalling_machine, on_device>>>(to_string(bug));
  who.run = [bug, run = who.run](std::uint64_t number, const run_options& options) {
    WARPRING_CUDA(cudaMemcpyToSymbol(chosen, &bug, sizeof bug));
    WARPRING_CUDA(cudaDeviceSynchronize());
    return run(number, options);
  };
  return who;
}

[[maybe_unused]] const bool enrolled = enrol_mutants([] {
  std::vector<subject> all(all_faults.size());
  std::ranges::transform(all_faults, all.begin(), planting);
  return all;
});

}  // namespace
}  // namespace warpring::stress
