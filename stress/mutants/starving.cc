// Queues that declare themselves wait-free, but are only lock-free.
#include <warpring/queue/packed_ring.h>
#include <warpring/queue/wait_free_ring.h>

#include "stress/executors/sim_executor.h"
#include "stress/executors/starve_runs.h"
#include "stress/mutants/mutant.h"

namespace warpring::stress {
namespace {

template <class Ref>
struct boasting : Ref {
  using Ref::Ref;
  static constexpr guarantees traits = wait_free_ring_ref<item<4>, cuda::thread_scope_device, sim::machine>::traits;
};

template <template <class, cuda::thread_scope, class> class Ref>
subject boaster(const std::string& name) {
  simulated_variant variant{"claims_wait_free/" + name, {}, {}, {}, {}};
  variant.bare_queues = {make_bare_queue<boasting<Ref<item<4>, cuda::thread_scope_device, sim::machine>>>};
  return starve_in_duels(variant);
}

/// wait_free_ring, with a board on which no helper finds a record.
subject unhelped() {
  simulated_variant variant{"requests_never_found", {}, {}, {}, {}};
  variant.bare_queues = {make_bare_queue<wait_free_ring_ref<item<4>, cuda::thread_scope_device, sim::machine>>};
  variant.tamper = [](sim::access& made) {
    if (made.what == sim::verb::maximum && sim::to_string(made.where).starts_with("request_board.h")) made.operand = 0;
  };
  return starve_in_duels(variant);
}

[[maybe_unused]] const bool starving = enrol_mutants([] {
  return std::vector{boaster<cycle_ring_ref>("cycle_ring"), boaster<packed_ring_ref>("packed_ring"), unhelped()};
});

}  // namespace
}  // namespace warpring::stress
