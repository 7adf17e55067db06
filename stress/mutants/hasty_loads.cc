// packed_ring with an owner's load done the obvious way.
#include <warpring/queue/packed_ring.h>

#include "stress/blocks/array_suite.h"
#include "stress/blocks/simulated_suite.h"
#include "stress/mutants/mutant.h"

namespace warpring::stress {
namespace {

/// Loads by the group's single pushes, in which a member that loses its slot falls behind those that won theirs.
template <class Ring>
struct loads_side_by_side : Ring {
  using Ring::Ring;

  struct array_calls {
    template <class Side, class Group, class Item>
    static bulk_result transfer(const Ring& ring, Side side, const Group& group, Item* items, std::size_t count) {
      return detail::in_rank_order(group, items, count, [&](Item* item, bool wanted) {
        return detail::transfer(ring, side, group, item, wanted).status;
      });
    }
  };
};

struct hasty_loader {
  static constexpr const char* name = "packed_ring";

  template <class T, cuda::thread_scope Scope, class Machine>
  using ref = basic_queue_ref<loads_side_by_side<detail::packed_algorithm<T, Scope, Machine>>>;
};

[[maybe_unused]] const bool hasty_loads = enrol_mutants([] {
  return std::vector{sim_subject(simulate_suite<array_suite<std::tuple<hasty_loader>>>("load_out_of_order"), "random")};
});

}  // namespace
}  // namespace warpring::stress
