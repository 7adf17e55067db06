// packed_ring without its helping.
#include <warpring/queue/packed_ring.h>

#include "stress/executors/sim_executor.h"
#include "stress/mutants/mutant.h"

namespace warpring::stress {
namespace {

using helpful = detail::packed_algorithm<item<4>, cuda::thread_scope_device, sim::machine>;

/// A push that finds the tail's slot claimed waits for its claimant to move the tail.
struct unhelpful : helpful {
  using helpful::helpful;

  template <class Side, class Group, class Item, class Count>
  bulk_result transfer(Side side, const Group& group, Item* items, Count count) const {
    while (Side::pushes && tail_is_claimed()) sim::machine::pause(0);
    return detail::transfer<helpful>(*this, side, group, items, count);
  }

  [[nodiscard]] bool tail_is_claimed() const {
    const ring_snapshot now = snapshot();
    slots_type::copy claim{};
    const slots_type slots{storage() + detail::hot_bytes<scope>(1), capacity()};
    return !now.closed && slots.try_read(now.head + now.size, claim);
  }
};

[[maybe_unused]] const bool no_helping = enrol_mutants(
    [] { return std::vector{sim_subject(simulate<basic_queue_ref<unhelpful>>("no_helping"), "freeze")}; });

}  // namespace
}  // namespace warpring::stress
