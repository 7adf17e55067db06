// Enrols the variants in the simulator.
#include "stress/run/sim_executor.h"
#include "tools/support/variants.h"

namespace warpring::stress {
namespace {

template <class Variant, class T, cuda::thread_scope Scope = cuda::thread_scope_device>
using simulated = variants::ref_of<Variant, T, Scope, sim::machine>;

[[maybe_unused]] const bool enrolled_in_sim = variants::for_each([]<class V>(V /*variant*/) {
  enrol(simulate<simulated<V, item<4>>, simulated<V, item<12>>, simulated<V, item<8>, cuda::thread_scope_block>>(
      V::name));
});

}  // namespace
}  // namespace warpring::stress
