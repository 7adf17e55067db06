// Enrols the variants in the simulator.
#include "stress/executors/sim_executor.h"
#include "stress/queues/both_ends.h"
#include "stress/queues/impatient.h"
#include "stress/queues/opt_ins.h"
#include "tools/support/variants.h"

namespace warpring::stress {
namespace {

template <class Variant, class T, cuda::thread_scope Scope = cuda::thread_scope_device>
using simulated = variants::ref_of<Variant, T, Scope, sim::machine>;

[[maybe_unused]] const bool enrolled_in_sim = variants::for_each([]<class V>(V /*variant*/) {
  enrol(simulate<simulated<V, item<4>>, simulated<V, item<12>>, simulated<V, item<8>, cuda::thread_scope_block>>(
      V::name));
});

/// With no hints, what is left of cycle_ring is the plain algorithm.
template <class T>
using plain_cycle_ring =
    basic_queue_ref<detail::cycle_algorithm<T, cuda::thread_scope_device, sim::machine, detail::hints::off>>;

[[maybe_unused]] const bool plain_in_sim = [] {
  enrol(simulate<plain_cycle_ring<item<4>>, plain_cycle_ring<item<12>>>("cycle_ring_plain"));
  return true;
}();

[[maybe_unused]] const bool impatient_in_sim =
    enrol(simulate<impatient_ring<item<4>, cuda::thread_scope_device, sim::machine>,
                   impatient_ring<item<12>, cuda::thread_scope_device, sim::machine>>(impatient_name));

struct simulated_blocks {
  static constexpr std::size_t most = sim::most_lanes;

  /// That of its first lane.
  static std::size_t own() { return sim_place::thread() - sim_place::block().rank(); }
};

[[maybe_unused]] const bool opt_ins_in_sim = for_each_opt_in<item<4>, sim::machine, simulated_blocks>(
    []<class Ref>(const char* name, Ref /*ref*/) { enrol(simulate<Ref>(name)); });

[[maybe_unused]] const bool channels_in_sim = [] {
  for (simulated_variant channel :
       {simulate<to_host_queue<item<8>, sim::machine>, to_host_queue<item<12>, sim::machine>>("to_host_channel"),
        simulate<to_device_queue<item<8>, sim::machine>>("to_device_channel")}) {
    channel.freezes = false;
    enrol(channel);
  }
  return true;
}();

}  // namespace
}  // namespace warpring::stress
