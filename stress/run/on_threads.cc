// Enrols one variant on host threads.
#include "stress/run/stalling_machine.h"
#include "stress/run/threads_executor.h"
#include "tools/support/variant.h"

namespace warpring::stress {
namespace {

using small_items = support::variant_ref<item<4>>;
using large_items = support::variant_ref<item<64, 32>, cuda::thread_scope_system, stalling_machine>;

[[maybe_unused]] const bool enrolled = enrol(threads_subject<small_items, large_items>(support::variant_name));

}  // namespace
}  // namespace warpring::stress
