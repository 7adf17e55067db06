// linked_queue with its nodes freed in haste.
#include <warpring/queue/linked_queue.h>

#include "stress/executors/sim_executor.h"
#include "stress/mutants/mutant.h"

namespace warpring::stress {
namespace {

using payload = item<8>;
using payload_cell = detail::cell<sizeof(payload)>;

/// Puts off the read of an item: it only notes, for each lane, where the item is.
struct late_reader : sim::machine {
  static const payload_cell*& noted() {
    static std::array<const payload_cell*, sim::most_lanes> cells{};
    return cells.at(sim::world::current()->lane());
  }

  static payload_cell read(const payload_cell& cell) {
    noted() = &cell;
    return cell;
  }
};

using sound_queue = detail::linked_algorithm<payload, cuda::thread_scope_device, late_reader>;

/// Reads the item after its node has gone back to the pool.
struct frees_first : sound_queue {
  using sound_queue::sound_queue;

  template <class Side, class Group, class Item, class Count>
  bulk_result transfer(Side side, const Group& group, Item* items, Count count) const {
    const bulk_result result = detail::transfer<sound_queue>(*this, side, group, items, count);
    if constexpr (!Side::pushes) {
      if (result.count != 0) detail::from_bits(sim::machine::read(*late_reader::noted()), items[result.count - 1]);
    }
    return result;
  }
};

[[maybe_unused]] const bool hasty_nodes = enrol_mutants(
    [] { return std::vector{sim_subject(simulate<basic_queue_ref<frees_first>>("node_freed_too_early"), "random")}; });

}  // namespace
}  // namespace warpring::stress
