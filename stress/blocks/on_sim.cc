// The building blocks in the simulator.
#include "stress/blocks/suites.h"
#include "stress/run/sim_executor.h"

namespace warpring::stress {
namespace {

template <class Suite>
struct in_sim {
  static trial run(const scenario& plan, sim::schedule& turns) {
    return Suite::run(
        plan.number, plan.size, [&](bench setup, std::span<std::byte> shared, std::span<std::byte> notes) {
          setup.shared = shared.data();
          setup.notes = notes.data();
          turns.regions = {{"shared", shared}};
          return sim::launch(turns, setup.blocks, setup.block_threads,
                             [&](sim::lane_id /*lane*/) { Suite::template work<sim::machine>(sim_place{}, setup); });
        });
  }

  static bool enrol(const char* name) {
    const auto draw = [](std::uint64_t number, extent size) {
      scenario plan;
      plan.number = number;
      plan.size = size;
      return plan;
    };
    return stress::enrol(simulated_variant{name, {.lock_free = Suite::lock_free}, draw, run, {}, Suite::lock_free});
  }
};

[[maybe_unused]] const bool enrolled = enrol_suites<in_sim>();

}  // namespace
}  // namespace warpring::stress
