// Enrols one variant in the simulator.
#include "stress/run/sim_executor.h"
#include "tools/support/variant.h"

namespace warpring::stress {
namespace {

template <class T, cuda::thread_scope Scope = cuda::thread_scope_device>
using simulated = support::variant_ref<T, Scope, sim::machine>;

[[maybe_unused]] const bool enrolled =
    enrol(simulate<simulated<item<4>>, simulated<item<12>>, simulated<item<8>, cuda::thread_scope_block>>(
        support::variant_name));

}  // namespace
}  // namespace warpring::stress
