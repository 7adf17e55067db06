// A suite of this folder as a subject of the simulator.
#pragma once

#include "stress/blocks/suite.h"
#include "stress/executors/sim_executor.h"

namespace warpring::stress {

template <class Suite>
simulated_variant simulate_suite(const char* name) {
  const auto draw = [](std::uint64_t number, extent size) {
    scenario plan;
    plan.number = number;
    plan.size = size;
    return plan;
  };
  const auto run = [](const scenario& plan, sim::schedule& turns) {
    return Suite::run(
        plan.number, plan.size, [&](bench setup, std::span<std::byte> shared, std::span<std::byte> notes) {
          setup.shared = shared.data();
          setup.notes = notes.data();
          turns.regions = {{"shared", shared}};
          return sim::launch(turns, setup.blocks, setup.block_threads,
                             [&](sim::lane_id /*lane*/) { Suite::template work<sim::machine>(sim_place{}, setup); });
        });
  };
  return {name, {.lock_free = Suite::lock_free}, draw, run, {}, Suite::lock_free};
}

}  // namespace warpring::stress
