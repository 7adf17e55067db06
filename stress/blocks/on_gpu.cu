// The building blocks on the GPU.
#include "stress/blocks/suites.h"
#include "stress/executors/gpu_executor.cuh"
#include "stress/worker/stalling_machine.h"

namespace warpring::stress {
namespace {

template <class Suite>
__global__ void __launch_bounds__(1024) suite_kernel(bench setup) {
  Suite::template work<stalling_machine>(gpu_place{}, setup);
}

template <class Suite>
struct on_gpu {
  static std::string launch(bench setup, std::span<std::byte> shared, std::span<std::byte> notes,
                            std::chrono::milliseconds limit) {
    const support::stream stream;
    const support::device_array<std::byte> device_shared{stream, std::vector<std::byte>{shared.begin(), shared.end()}};
    const support::device_array<std::byte> device_notes{stream, notes.size()};
    setup.shared = device_shared.data();
    setup.notes = device_notes.data();
    {
      const auto turn = turn_on_gpu(setup.blocks);
      support::launch(stream, {setup.blocks, setup.block_threads}, suite_kernel<Suite>, setup);
      if (!finishes_within(stream, limit)) return "hang: the kernel did not finish";
    }
    WARPRING_CUDA(cudaMemcpy(shared.data(), setup.shared, shared.size(), cudaMemcpyDeviceToHost));
    WARPRING_CUDA(cudaMemcpy(notes.data(), setup.notes, notes.size(), cudaMemcpyDeviceToHost));
    return {};
  }

  static bool enrol(const char* name) {
    const auto run = [](std::uint64_t number, const run_options& options) {
      return Suite::run(number, extent::gpu,
                        [&](const bench& setup, std::span<std::byte> shared, std::span<std::byte> notes) {
                          return launch(setup, shared, notes, launch_patience * options.patience);
                        });
    };
    subject made{name, "gpu", "", {.lock_free = Suite::lock_free}, support::missing_gpu, run};
    made.overlaps = true;
    return stress::enrol(std::move(made));
  }
};

[[maybe_unused]] const bool enrolled = enrol_suites<on_gpu>();

}  // namespace
}  // namespace warpring::stress
