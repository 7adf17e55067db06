// Enrols the variants in the simulator.
#include "stress/run/both_ends.h"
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

[[maybe_unused]] const bool channels_in_sim = [] {
  for (simulated_variant channel : {simulate<to_host_queue<item<8>, sim::machine>>("to_host_channel"),
                                    simulate<to_device_queue<item<8>, sim::machine>>("to_device_channel")}) {
    channel.freezes = false;
    enrol(channel);
  }
  return true;
}();

}  // namespace
}  // namespace warpring::stress
