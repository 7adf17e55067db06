// work_queue without its stealing.
#include <warpring/queue/work_queue.h>

#include "stress/executors/sim_executor.h"
#include "stress/mutants/mutant.h"

namespace warpring::stress {
namespace {

using roaming = detail::sharded_algorithm<item<4>, cuda::thread_scope_device, sim::machine>;
using one_shard = detail::counted_algorithm<item<4>, cuda::thread_scope_device, sim::machine>;

/// With a capacity of 2, there are two shards of 1. A pop tries only the first.
struct homebound : roaming {
  using roaming::roaming;

  template <class Side, class Group, class Item, class Count>
  bulk_result transfer(Side side, const Group& group, Item* items, Count count) const {
    if (Side::pushes || capacity() != 2) return roaming::transfer(side, group, items, count);
    return detail::transfer(one_shard{storage(), 1}, side, group, items, count);
  }
};

[[maybe_unused]] const bool no_stealing = enrol_mutants(
    [] { return std::vector{sim_subject(simulate<basic_queue_ref<homebound>>("no_stealing"), "random")}; });

}  // namespace
}  // namespace warpring::stress
