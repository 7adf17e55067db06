// The ring of docs/your-own-queue.md, after Vyukov's bounded queue: a counter for each side, and a turn for each slot.
#pragma once

#include <warpring/core/machine.h>

namespace tutorial {

template <class T, class Machine, bool Confirms>
class ring {
  using word = std::uint64_t;

 public:
  static constexpr WARPRING_HOST_DEVICE std::size_t storage_bytes(std::size_t capacity) {
    return 2 * sizeof(word) + capacity * sizeof(slot);
  }

  WARPRING_HOST_DEVICE ring(void* zeroed, std::size_t capacity)
      : counters_{static_cast<word*>(zeroed)}, slots_{reinterpret_cast<slot*>(counters_ + 2)}, capacity_{capacity} {}

  [[nodiscard]] WARPRING_HOST_DEVICE bool try_push(const T& item) const {
    return try_use(pushes, [&](T& cell) { Machine::write(cell, item); });
  }

  [[nodiscard]] WARPRING_HOST_DEVICE bool try_pop(T& out) const {
    return try_use(pops, [&](T& cell) { out = Machine::read(cell); });
  }

 private:
  enum side : std::uint8_t { pushes, pops };

  struct slot {
    word turn;  ///< Twice the cycle for its push, and one more for its pop.
    T item;
  };

  WARPRING_HOST_DEVICE static auto atomic(word& shared) {
    return typename Machine::template atomic_ref<word, cuda::thread_scope_device>{shared};
  }

  template <class Use>
  WARPRING_HOST_DEVICE bool try_use(side own, Use use) const {
    for (std::uint32_t polls = 0;; Machine::pause(polls++)) {
      word ticket = atomic(counters_[own]).load(cuda::memory_order_relaxed);
      slot& next = slots_[ticket % capacity_];
      const word mine = ticket / capacity_ * 2 + own;
      const word turn = atomic(next.turn).load(cuda::memory_order_acquire);  // (1) Pairs with (2).
      if (turn < mine && may_refuse(own, ticket)) return false;
      if (turn != mine ||
          !atomic(counters_[own]).compare_exchange_strong(ticket, ticket + 1, cuda::memory_order_relaxed))
        continue;
      use(next.item);
      atomic(next.turn).store(mine + 1, cuda::memory_order_release);  // (2) Pairs with (1).
      return true;
    }
  }

  /// The slot is not ready. Is that because the ring is full or empty, or because its last user is slow?
  [[nodiscard]] WARPRING_HOST_DEVICE bool may_refuse(side own, word ticket) const {
    if (!Confirms) return true;
    const word other = atomic(counters_[1 - own]).fetch_add(0, cuda::memory_order_relaxed);
    return ticket == other + (own == pushes ? capacity_ : 0);
  }

  word* counters_;
  slot* slots_;
  std::size_t capacity_;
};

template <class T, class Machine>
using first_try = ring<T, Machine, false>;

template <class T, class Machine>
using repaired = ring<T, Machine, true>;

}  // namespace tutorial
