// The pools' owners, real cooperative groups, and shared memory.
#include <warpring/warpring.h>

#include "tests/support/gpu.cuh"

using namespace warpring;
using namespace warpring::testing;
namespace cg = cooperative_groups;

namespace {

/// Takes an object and gives it back, then takes one to keep.
template <class Ref>
__device__ void cycle_then_keep(const Ref& pool, reply* replies) {
  const auto block = cg::this_thread_block();
  std::uint32_t index = 0;
  const bool got = pool.try_allocate(block, index) == status::ok;
  pool.free(block, index, got);
  const status kept = pool.try_allocate(index);
  replies[thread_index()] = {kept, static_cast<int>(index)};
}

template <class Ref>
__global__ void in_global_memory(Ref pool, reply* replies) {
  cycle_then_keep(pool, replies);
}

template <class Ref>
__global__ void in_shared_memory(reply* replies) {
  __shared__ alignas(Ref::storage_alignment) std::byte bytes[Ref::storage_bytes(40)];
  const Ref pool{bytes, sizeof bytes, 40};
  pool.initialize(cg::this_thread_block());
  cycle_then_keep(pool, replies);
}

__global__ void take_ranges(bump_pool_ref<int> pool, reply* replies) {
  std::size_t first = 0;
  const status result = pool.try_allocate(cg::this_thread_block(), 3, first);
  replies[thread_index()] = {result, static_cast<int>(first / 3)};
}

template <template <class, cuda::thread_scope, class> class Ref>
void check_pool(const on_gpu& gpu) {
  using global_ref = Ref<int, cuda::thread_scope_device, native_machine>;
  const auto replies = gpu.array<reply>(105);
  basic_owner<global_ref> pool{gpu.stream, 40};
  for (int pass = 0; pass < 2; ++pass, pool.clear_async(gpu.stream)) {
    gpu.launch({1, {7, 3, 5}}, in_global_memory<global_ref>, pool.ref(), replies.data());
    CHECK(items_of(replies.read()) == numbers(40));
    CHECK(count(replies.read(), status::exhausted) == 65);
  }
  replies.zero();
  gpu.launch({1, {7, 3, 5}}, in_shared_memory<Ref<int, cuda::thread_scope_block, native_machine>>, replies.data());
  CHECK(items_of(replies.read()) == numbers(40));
}

}  // namespace

GPU_TEST("an index_pool gives out every object once") { check_pool<index_pool_ref>(*this); }

GPU_TEST("a free_list gives out every object once") { check_pool<free_list_ref>(*this); }

GPU_TEST("a bump_pool gives a block as many ranges as fit, and again after a clear") {
  bump_pool<int> pool{stream, 200};
  const auto replies = array<reply>(105);
  for (int pass = 0; pass < 2; ++pass, pool.clear(stream)) {
    launch({1, {7, 3, 5}}, take_ranges, pool.ref(), replies.data());
    CHECK(items_of(replies.read()) == numbers(66));
  }
}
