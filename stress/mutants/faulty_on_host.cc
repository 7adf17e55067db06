// faulty_ring's bugs in the simulator, and on host threads those that need neither a warp nor a rare stall.
#include "stress/executors/sim_executor.h"
#include "stress/executors/threads_executor.h"
#include "stress/mutants/faulty_ring.h"
#include "stress/mutants/mutant.h"

namespace warpring::stress {
namespace {

fault chosen = fault::lost;

struct on_host {
  static fault planted() { return chosen; }
  static std::uint32_t lane() {
    const sim::world* world = sim::world::current();
    return world != nullptr ? sim::group{world->span_around(warp_lanes)}.rank() : 0;
  }
};

template <class Machine>
using faulty = basic_queue_ref<faulty_ring<Machine, on_host>>;

subject planting(fault bug, subject who) {
  who.run = [bug, run = who.run](std::uint64_t number, const run_options& options) {
    chosen = bug;
    return run(number, options);
  };
  return who;
}

[[maybe_unused]] const bool faults_on_host = enrol_mutants([] {
  std::vector<subject> all;
  for (const fault bug : {fault::lost, fault::duplicated, fault::swapped, fault::off_by_one}) {
    all.push_back(planting(bug, threads_subject<faulty<native_machine>>(to_string(bug))));
  }
  for (const fault bug : all_faults) {
    all.push_back(planting(bug, sim_subject(simulate<faulty<sim::machine>>(to_string(bug)), "random")));
  }
  return all;
});

}  // namespace
}  // namespace warpring::stress
