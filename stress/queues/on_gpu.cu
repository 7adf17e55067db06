// Enrols the variants on the GPU.
#include "stress/executors/gpu_executor.cuh"
#include "stress/queues/impatient.h"
#include "stress/queues/opt_ins.h"
#include "stress/worker/stalling_machine.h"
#include "tools/support/variants.h"

namespace warpring::stress {
namespace {

/// A worker makes two dozen kinds of call. With a copy of the algorithm in each, its kernel takes minutes to compile.
template <class Algorithm>
struct outlined : Algorithm {
  using Algorithm::Algorithm;

  template <class Side, class Group, class Item, class Count>
  __noinline__ WARPRING_HOST_DEVICE bulk_result transfer(Side side, Group group, Item* items, Count count) const {
    return detail::transfer<Algorithm>(*this, side, group, items, count);
  }
};

template <template <class> class Ref, class Algorithm>
Ref<outlined<Algorithm>> outline(Ref<Algorithm>);

template <class V, class T, cuda::thread_scope Scope, class Machine>
using outlined_ref = decltype(outline(variants::ref_of<V, T, Scope, Machine>{}));

[[maybe_unused]] const bool enrolled_on_gpu = variants::for_each([]<class V>(V /*variant*/) {
  using large_items = outlined_ref<V, item<12>, cuda::thread_scope_device, native_machine>;
  using stalling = outlined_ref<V, item<4>, cuda::thread_scope_system, stalling_machine>;
  using in_shared_memory = outlined_ref<V, item<16, 16>, cuda::thread_scope_block, stalling_machine>;
  if constexpr (!stalling::traits.linearizable_fifo) {
    enrol(gpu_subject<large_items, stalling>(V::name, V::slowdown));
  } else if constexpr (V::slowdown != 1) {
    enrol(gpu_subject<large_items, stalling, in_shared_memory>(V::name, V::slowdown));
  } else {
    // The fastest rings also run as users build them: inlined, and with nothing to slow them.
    enrol(gpu_subject<variants::ref_of<V, item<4>>, large_items, stalling, in_shared_memory>(V::name));
  }
});

struct grid_blocks {
  static constexpr std::size_t most = 16'384;

  WARPRING_HOST_DEVICE static std::size_t own() {
#ifdef __CUDA_ARCH__
    return blockIdx.x;
#else
    return 0;
#endif
  }
};

[[maybe_unused]] const bool opt_ins_on_gpu =
    for_each_opt_in<item<4>, native_machine, grid_blocks>([]<class Ref>(const char* name, Ref /*ref*/) {
      subject made = gpu_subject<decltype(outline(Ref{}))>(name);
      made.shares = 2;
      enrol(std::move(made));
    });

template <class T, class Machine>
using outlined_impatient = decltype(outline(impatient_ring<T, cuda::thread_scope_device, Machine>{}));

/// All calls work on the same request, so they pass one at a time.
constexpr std::uint32_t impatient_slowdown = 256;

[[maybe_unused]] const bool impatient_on_gpu =
    enrol(gpu_subject<outlined_impatient<item<4>, stalling_machine>, outlined_impatient<item<12>, native_machine>>(
        impatient_name, impatient_slowdown));

}  // namespace
}  // namespace warpring::stress
