// Slots in which every 8-byte word carries four bytes of the item and the cycle it was written in, as in NCCL's
// low-latency protocol. The item is its own flag: one trip to memory reads it, and nothing is written back.
#pragma once

#include <warpring/core/detail/pieces.h>
#include <warpring/core/machine.h>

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
  template <class Item>
  WARPRING_HOST_DEVICE void write(u64 position, const Item& item) const {
    write_at(first_word(position), stamp(position), item);
  }

  /// The same for the positions from `first` on. A host spends more time on finding a slot than on writing it.
  WARPRING_HOST_DEVICE void write_run(u64 first, const T* items, u32 wanted) const {
    for (u32 done = 0; done < wanted;) {
      const u32 cycle = stamp(first + done);
      u64* slot = first_word(first + done);
      for (const u32 end = done + smaller(wanted - done, count() - index(first + done)); done < end; ++done) {
        write_at(slot++, cycle, items[done]);
      }
    }
  }

  /// These slots need nothing before the caller's fence.
  WARPRING_HOST_DEVICE static void prepare_write(u64 /*position*/, const T& /*item*/) {}

  /// Whether a part of the item has arrived, which shows that a push has this position.
  [[nodiscard]] WARPRING_HOST_DEVICE bool has_begun(u64 position) const {
    return static_cast<u32>(word(first_word(position), 0).load(relaxed)) == stamp(position);
  }

  /// Whether all of it has.
  [[nodiscard]] WARPRING_HOST_DEVICE bool has_arrived(u64 position) const {
    return is_whole(first_word(position), stamp(position));
  }

  /// Reads the items from `first` on, up to one that has not arrived whole, and returns how many. `Item` is T or
  /// `copy`.
  template <class Item>
  WARPRING_HOST_DEVICE std::size_t read_run(u64 first, Item* out, std::size_t wanted) const {
    std::size_t done = 0;
    while (done < wanted) {
      const u32 cycle = stamp(first + done);
      u64* slot = first_word(first + done);
      for (const std::size_t end = done + smaller<std::size_t>(wanted - done, count() - index(first + done));
           done < end; ++done) {
        if (!try_read(slot++, cycle, out[done])) return done;
      }
    }
    return done;
  }

  /// So many small items' words fit in a few registers. It is 0 for larger ones.
  static constexpr u32 batch = words <= 4 ? tuned<Machine>(8 / words, 2) : 0;

  /// Reads a whole `batch` of items, or none. Loads that acquire go one after another on a GPU, and these side by side.
  [[nodiscard]] WARPRING_HOST_DEVICE bool try_read_batch(u64 first, T* out) const {
    constexpr auto before_fence = Machine::after_fence() == relaxed ? relaxed : cuda::memory_order_acquire;
    u64 seen[batch][words];
    u32 differences = 0;
    repeat<batch>([&](u32 i) {
      repeat<words>([&](u32 k) {
        seen[i][k] = word(first_word(first + i), k).load(before_fence);
        differences |= static_cast<u32>(seen[i][k]) ^ stamp(first + i);
      });
    });
    if (differences != 0) return false;
    Machine::fence(acquire, Scope);  // (2) Pairs with (1) in gate.h.
    repeat<batch>([&](u32 i) { unpack(seen[i], out[i]); });
    return true;
  }

  /// It may wrap: a slot is written in every cycle.
  [[nodiscard]] WARPRING_HOST_DEVICE u32 stamp(u64 position) const { return static_cast<u32>(position >> shift_) + 1; }
  [[nodiscard]] WARPRING_HOST_DEVICE u32 count() const { return 1U << shift_; }
  [[nodiscard]] WARPRING_HOST_DEVICE u32 index(u64 position) const {
    return static_cast<u32>(position) & (count() - 1);
  }

  /// For tests: readies new slots for the position that it returns, so many before the stamps wrap.
  [[nodiscard]] WARPRING_HOST_DEVICE u64 wrap_after(u64 pushes) const {
    const u64 first = (u64{~0U} << shift_) - pushes;
    for (u32 i = 1; i <= count(); ++i) write(first - i, copy{});
    return first;
  }

 protected:
  /// In words. Large planes are staggered, or they would all fall into the same sets of the host's cache.
  WARPRING_HOST_DEVICE static constexpr std::size_t plane(u32 shift) {
    return (std::size_t{1} << shift) + (shift < 9 ? 0 : 80);
  }

 private:
  [[nodiscard]] WARPRING_HOST_DEVICE u64* first_word(u64 position) const {
    return reinterpret_cast<u64*>(storage_) + index(position);
  }

  /// Word k of all slots is one plane, so a warp's accesses are whole sectors.
  [[nodiscard]] WARPRING_HOST_DEVICE auto word(u64* slot, u32 k) const {
    return atomic_at<Machine, Scope>(slot[k * plane(shift_)]);
  }

  template <class Item>
  WARPRING_HOST_DEVICE void write_at(u64* slot, u32 cycle, const Item& item) const {
    scatter<u32>(item,
                 [&](u32 k, u32 piece) { word(slot, k).store(u64{piece} << 32 | cycle, Machine::after_fence()); });
  }

  /// It is loaded after the others, so that the loads overlap.
  [[nodiscard]] WARPRING_HOST_DEVICE u64 last_word(u64* slot) const {
    return word(slot, words - 1).load(acquire);  // (1) Pairs with (1) in gate.h, or (7) in to_host_algorithm.h.
  }

  [[nodiscard]] WARPRING_HOST_DEVICE bool is_whole(u64* slot, u32 cycle) const {
    u32 differences = static_cast<u32>(last_word(slot)) ^ cycle;
    if (differences != 0) return false;
    repeat<words - 1>([&](u32 k) { differences |= static_cast<u32>(word(slot, k).load(relaxed)) ^ cycle; });
    return differences == 0;
  }

  /// Leaves `out` alone unless the whole item is there.
  template <class Item>
  [[nodiscard]] WARPRING_HOST_DEVICE bool try_read(u64* slot, u32 cycle, Item& out) const {
    if constexpr (is_bulky<Item>) {
      return is_whole(slot, cycle) && copy_whole(slot, cycle, out);
    } else {
      u64 seen[words];
      repeat<words - 1>([&](u32 k) { seen[k] = word(slot, k).load(relaxed); });
      seen[words - 1] = last_word(slot);
      bool whole = true;
      repeat<words>([&](u32 k) { whole = whole && static_cast<u32>(seen[k]) == cycle; });
      if (whole) unpack(seen, out);
      return whole;
    }
  }

  /// Word by word: a host would stall on a wide load of pieces that it has just stored.
  template <class Item>
  WARPRING_HOST_DEVICE static void unpack(const u64* seen, Item& out) {
    constexpr u32 full_words = assigned_bytes<Item> / sizeof(u32);
    repeat<full_words>([&](u32 k) {
      const auto piece = static_cast<u32>(seen[k] >> 32);
      copy_into<sizeof piece, sizeof piece>(out, k * sizeof piece, &piece);
    });
    if constexpr (constexpr std::size_t rest = assigned_bytes<Item> % sizeof(u32); rest != 0) {
      const auto piece = static_cast<u32>(seen[full_words] >> 32);
      copy_into<rest, sizeof piece>(out, full_words * sizeof piece, &piece);
    }
  }

  /// For a slot that was seen whole. The result is true, but depends on every load: whatever hands the slot back
  /// because of it comes after them.
  template <class Item>
  [[nodiscard]] WARPRING_HOST_DEVICE bool copy_whole(u64* slot, u32 cycle, Item& out) const {
    u32 differences = 0;
    gather<u32>(out, [&](u32 k) {
      const u64 seen = word(slot, k).load(relaxed);
      differences |= static_cast<u32>(seen) ^ cycle;
      return static_cast<u32>(seen >> 32);
    });
    return differences == 0;
  }

  std::byte* storage_;
  u32 shift_;
};

}  // namespace warpring::detail
