// Enrols one variant on host threads.
#include "stress/run/threads_executor.h"
#include "tools/support/variant.h"

namespace warpring::stress {
namespace {

using support::variant_ref;

[[maybe_unused]] const bool enrolled = enrol(
    threads_subject<variant_ref<item<4>>, variant_ref<item<12>>, variant_ref<item<64, 32>, cuda::thread_scope_system>>(
        support::variant_name));

}  // namespace
}  // namespace warpring::stress
