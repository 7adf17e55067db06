// A queue that knows nothing of the seams: raw atomics, a capacity that must be a power of two, and set-up to do.
#pragma once

#include <warpring/core/config.h>

#include <bit>
#include <cuda/atomic>

template <class T>
class locked_ring {
 public:
  static std::size_t round_capacity(std::size_t wanted) { return std::bit_ceil(wanted); }
  WARPRING_HOST_DEVICE static std::size_t storage_bytes(std::size_t capacity) {
    return sizeof(header) + capacity * sizeof(T);
  }

  WARPRING_HOST_DEVICE locked_ring(void* storage, std::size_t capacity)
      : state_{static_cast<header*>(storage)}, mask_{capacity - 1} {}
  WARPRING_HOST_DEVICE void initialize() { state_->unlocked = 1; }

  WARPRING_HOST_DEVICE bool try_push(const T& item) {
    return locked([&] { return state_->tail - state_->head <= mask_ && (at(state_->tail++) = item, true); });
  }

  WARPRING_HOST_DEVICE bool try_pop(T& out) {
    return locked([&] { return state_->tail != state_->head && (out = at(state_->head++), true); });
  }

 private:
  struct alignas(16) header {
    unsigned unlocked;
    unsigned head;
    unsigned tail;
  };

  WARPRING_HOST_DEVICE T& at(unsigned position) { return reinterpret_cast<T*>(state_ + 1)[position & mask_]; }

  template <class Action>
  WARPRING_HOST_DEVICE bool locked(Action action) {
    const cuda::atomic_ref<unsigned, cuda::thread_scope_device> unlocked{state_->unlocked};
    while (unlocked.load(cuda::memory_order_relaxed) == 0 ||
           unlocked.exchange(0, cuda::memory_order_acquire) == 0) {  // (1) Pairs with (2).
    }
    const bool result = action();
    unlocked.store(1, cuda::memory_order_release);  // (2) Pairs with (1).
    return result;
  }

  header* state_;
  std::size_t mask_;
};
