// Enrols the variants on host threads.
#include "stress/executors/threads_executor.h"
#include "stress/queues/both_ends.h"
#include "stress/queues/impatient.h"
#include "stress/worker/stalling_machine.h"
#include "tools/support/variants.h"

namespace warpring::stress {
namespace {

[[maybe_unused]] const bool enrolled_on_threads = variants::for_each([]<class V>(V /*variant*/) {
  using small_items = variants::ref_of<V, item<4>>;
  using large_items = variants::ref_of<V, item<64, 32>, cuda::thread_scope_system, stalling_machine>;
  enrol(threads_subject<small_items, large_items>(V::name));
});

[[maybe_unused]] const bool impatient_on_threads =
    enrol(threads_subject<impatient_ring<item<4>, cuda::thread_scope_system, stalling_machine>,
                          impatient_ring<item<12>, cuda::thread_scope_device, native_machine>>(impatient_name));

[[maybe_unused]] const bool channels_on_threads =
    enrol(threads_subject<to_host_queue<item<12>, stalling_machine>, to_host_queue<item<64, 32>, native_machine>>(
        "to_host_channel")) &&
    enrol(threads_subject<to_device_queue<item<12>, stalling_machine>>("to_device_channel"));

}  // namespace
}  // namespace warpring::stress
