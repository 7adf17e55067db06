// wait_free_ring: a linearizable FIFO queue whose every `try_` call, and `close`, ends within a bounded number of its
// caller's own steps, whatever the other threads do.
//
// The idea. It is cycle_ring.h, whose capacity, `full` and `close` take a fixed number of steps as they are. Only the
// ring beneath differs: in place of scq_ring it has one whose calls help each other. To read it, go on with:
//
//     detail/helping/helped_ring.h     the fast path, the requests and their steps; the invariant and linearization
//     detail/helping/helped_slots.h    how a helper uses a slot for another call
//     detail/helping/request_board.h   where requests are posted and found
//     detail/helping/item_rings.h      items of any size
#pragma once

#include <warpring/detail/helping/item_rings.h>
#include <warpring/queue/cycle_ring.h>

namespace warpring {
namespace detail {

template <class T, cuda::thread_scope Scope, class Machine, u32 Patience>
using wait_free_item_ring = std::conditional_t<sizeof(T) <= sizeof(u32), fused_item_ring<T, Scope, Machine, Patience>,
                                               celled_item_ring<T, Scope, Machine, Patience>>;

/// docs/wait-free-ring.md derives it.
template <cuda::thread_scope Scope, class Machine, u32 Patience, u32 RingCalls>
WARPRING_HOST_DEVICE constexpr double wait_free_step_bound(std::size_t threads, std::size_t capacity) {
  const auto n = static_cast<double>(threads);
  const u32 shift = helped_ring<Scope, Machine, Patience>::shift_for(static_cast<u32>(capacity));
  const auto slot_count = static_cast<double>(u64{1} << shift);
  const double positions = (slot_count + 4 * n) * (2 * slot_count + 4 * n + Patience + 1);
  return RingCalls * (n + 2) * 256 * positions;
}

/// A call posts a request after `Patience` attempts.
template <class T, cuda::thread_scope Scope, class Machine, u32 Patience = tuned<Machine>(32, 1)>
class wait_free_algorithm
    : public cycle_algorithm<T, Scope, Machine, hints::on, wait_free_item_ring<T, Scope, Machine, Patience>> {
  using ring_type = wait_free_item_ring<T, Scope, Machine, Patience>;

 public:
  static constexpr guarantees traits{
      .linearizable_fifo = true,
      .lock_free = true,
      .exact_full = false,
      .wait_free = true,
      .step_bound = wait_free_step_bound<Scope, Machine, Patience, ring_type::ring_calls>};

  using cycle_algorithm<T, Scope, Machine, hints::on, ring_type>::cycle_algorithm;

  /// A group's calls would not keep an array's order, and cycle_ring's own load and drain help nobody.
  using array_calls = leaders_array_calls;

  /// Even at rest, a slot may hold a lost reservation, which makes a hole.
  struct calls_at_rest {};

  [[nodiscard]] WARPRING_HOST_DEVICE u64 helped_count() const { return this->ring().helped_count(); }
};

}  // namespace detail

template <class T, cuda::thread_scope Scope = cuda::thread_scope_device, class Machine = native_machine>
using wait_free_ring_ref = basic_queue_ref<detail::wait_free_algorithm<T, Scope, Machine>>;

template <class T, cuda::thread_scope Scope = cuda::thread_scope_device>
using wait_free_ring = basic_queue<wait_free_ring_ref<T, Scope>>;

}  // namespace warpring
