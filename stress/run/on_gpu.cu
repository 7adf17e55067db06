// Enrols one variant on the GPU.
#include "stress/run/gpu_executor.cuh"
#include "tools/support/variant.h"

namespace warpring::stress {
namespace {

using support::variant_ref;

[[maybe_unused]] const bool enrolled =
    enrol(gpu_subject<variant_ref<item<4>>, variant_ref<item<12>>, variant_ref<item<32, 32>, cuda::thread_scope_system>,
                      variant_ref<item<8>, cuda::thread_scope_block>>(support::variant_name));

}  // namespace
}  // namespace warpring::stress
