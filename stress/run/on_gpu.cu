// Enrols one variant on the GPU.
#include "stress/run/gpu_executor.cuh"
#include "stress/run/stalling_machine.h"
#include "tools/support/variant.h"

namespace warpring::stress {
namespace {

using support::variant_ref;

using small_items = variant_ref<item<4>>;
using large_items = variant_ref<item<12>>;
using stalling = variant_ref<item<4>, cuda::thread_scope_system, stalling_machine>;
using in_shared_memory = variant_ref<item<16, 16>, cuda::thread_scope_block, stalling_machine>;

[[maybe_unused]] const bool enrolled = enrol(gpu_subject<small_items, large_items, stalling, in_shared_memory>(
    support::variant_name, support::variant_slowdown));

}  // namespace
}  // namespace warpring::stress
