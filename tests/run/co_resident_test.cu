// Blocks that wait for each other are launched so that all run at once, or not at all.
#include <catch2/matchers/catch_matchers_string.hpp>
#include <warpring/queue/ticket_ring.h>

#include "stress/executors/co_resident.cuh"
#include "stress/executors/gpu_executor.cuh"
#include "tests/support/gpu.cuh"

using namespace warpring;
using namespace warpring::stress;
using Catch::Matchers::ContainsSubstring;

namespace {

/// A grid is valid only in a cooperative launch.
__global__ void count_after_all_arrive(unsigned* arrived, unsigned* seen) {
  const cooperative_groups::grid_group grid = cooperative_groups::this_grid();
  if (!grid.is_valid()) return;
  atomicAdd(arrived, 1);
  grid.sync();
  seen[blockIdx.x] = atomicAdd(arrived, 0);
}

}  // namespace

GPU_TEST("as many blocks as fit are launched cooperatively, and one more is refused") {
  const std::uint32_t most = most_co_resident({1, 256}, count_after_all_arrive);
  const auto arrived = array<unsigned>(1);
  const auto seen = array<unsigned>(most);
  launch_co_resident(stream, {most, 256}, count_after_all_arrive, arrived.data(), seen.data());
  CHECK(seen.read() == std::vector(most, most * 256));
  CHECK_THROWS_WITH(launch_co_resident(stream, {most + 1, 256}, count_after_all_arrive, arrived.data(), seen.data()),
                    ContainsSubstring("holds only " + std::to_string(most) + " of them at once"));
}

GPU_TEST("a pipeline that is larger than the GPU is refused, and churn is not") {
  using ref = ticket_ring_ref<item<4>>;
  crowd who;
  who.block_threads = 33;
  who.blocks = most_co_resident({1, who.block_threads}, phase_kernel<ref>) + 1;
  const auto run = [](const phase& only) {
    scenario plan;
    plan.capacity = 1 << 20;
    plan.add(only);
    gpu_arena<ref> queue{plan, run_options{}.patience};
    return queue.run(plan.phases.front()).breakdown;
  };
  dice random{1};
  CHECK(run(draw_churn(random, who, 1, 0.5)).empty());
  CHECK_THROWS_WITH(run(draw_pipeline(random, who, 1)), ContainsSubstring("blocks wait for each other"));
}
