// Slots in which every 8-byte word carries four bytes of the item and the lap it was written in, as in NCCL's
// low-latency protocol. The item is its own flag: one trip to memory reads it, and nothing is written back.
#pragma once

#include <warpring/core/machine.h>
#include <warpring/core/payload.h>

namespace warpring::detail {

template <class T, cuda::thread_scope Scope, class Machine>
class stamped_slots {
  static constexpr u32 words = (sizeof(T) + sizeof(u32) - 1) / sizeof(u32);

 public:
  struct copy {
    u32 pieces[words];
  };

  WARPRING_HOST_DEVICE static constexpr u32 shift_for(u32 capacity) {
    return static_cast<u32>(cuda::std::bit_width(capacity - 1));
  }

  WARPRING_HOST_DEVICE static constexpr std::size_t bytes(u32 capacity) {
    return round_up(words * sizeof(u64) * plane(shift_for(capacity)), 16);
  }

  WARPRING_HOST_DEVICE stamped_slots(std::byte* storage, u32 capacity)
      : storage_{storage}, shift_{shift_for(capacity)} {}

  /// The slot's last item must have been read. The caller's fence in gate.h has released what it wrote before.
  WARPRING_HOST_DEVICE void write(u64 position, const copy& item) const {
    repeat<words>([&](u32 k) {
      word(first_word(position), k).store(u64{item.pieces[k]} << 32 | stamp(position), Machine::after_fence());
    });
  }

  /// Reads the items from `first` on, up to one that has not arrived whole, and returns how many. `Item` is T or
  /// `copy`.
  template <class Item>
  WARPRING_HOST_DEVICE std::size_t read_run(u64 first, Item* out, std::size_t wanted) const {
    std::size_t done = 0;
    while (done < wanted) {
      const u32 lap = stamp(first + done);
      u64* slot = first_word(first + done);
      for (const std::size_t end = done + smaller<std::size_t>(wanted - done, count() - index(first + done));
           done < end; ++done) {
        if (!try_read(slot++, lap, out[done])) return done;
      }
    }
    return done;
  }

  /// It may wrap: a slot is written in every lap.
  [[nodiscard]] WARPRING_HOST_DEVICE u32 stamp(u64 position) const { return static_cast<u32>(position >> shift_) + 1; }
  [[nodiscard]] WARPRING_HOST_DEVICE u32 count() const { return 1U << shift_; }
  [[nodiscard]] WARPRING_HOST_DEVICE u32 index(u64 position) const {
    return static_cast<u32>(position) & (count() - 1);
  }

  /// For tests: readies new slots for the position that it returns, so many before the stamps wrap.
  [[nodiscard]] WARPRING_HOST_DEVICE u64 wrap_after(u64 pushes) const {
    const u64 first = (u64{~0U} << shift_) - pushes;
    for (u32 i = 1; i <= count(); ++i) write(first - i, {});
    return first;
  }

 private:
  /// In words. Large planes are staggered, or they would all fall into the same sets of the host's cache.
  WARPRING_HOST_DEVICE static constexpr std::size_t plane(u32 shift) {
    return (std::size_t{1} << shift) + (shift < 9 ? 0 : 80);
  }

  [[nodiscard]] WARPRING_HOST_DEVICE u64* first_word(u64 position) const {
    return reinterpret_cast<u64*>(storage_) + index(position);
  }

  /// Word k of all slots is one plane, so a warp's accesses are whole sectors.
  [[nodiscard]] WARPRING_HOST_DEVICE auto word(u64* slot, u32 k) const {
    return atomic_at<Machine, Scope>(slot[k * plane(shift_)]);
  }

  /// The acquire comes last, so that the loads overlap.
  template <class Item>
  [[nodiscard]] WARPRING_HOST_DEVICE bool try_read(u64* slot, u32 lap, Item& out) const {
    u64 seen[words];
    repeat<words - 1>([&](u32 k) { seen[k] = word(slot, k).load(relaxed); });
    seen[words - 1] = word(slot, words - 1).load(acquire);  // (1) Pairs with (1) in gate.h.
    bool whole = true;
    repeat<words>([&](u32 k) { whole = whole && static_cast<u32>(seen[k]) == lap; });
    if (!whole) return false;
    const void* const item = cuda::std::addressof(out);
    auto* const bytes = static_cast<std::byte*>(__builtin_assume_aligned(item, alignof(Item)));
    repeat<words>([&](u32 k) {
      const auto piece = static_cast<u32>(seen[k] >> 32);
      __builtin_memcpy(bytes + k * sizeof piece, &piece,
                       k + 1 < words ? sizeof piece : (sizeof(Item) - 1) % sizeof piece + 1);
    });
    return true;
  }

  std::byte* storage_;
  u32 shift_;
};

}  // namespace warpring::detail
