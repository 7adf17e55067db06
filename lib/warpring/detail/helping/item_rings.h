// Two ways to pass items through a helped_ring, whose slots hold 32 bits. Each has scq_ring's interface.
#pragma once

#include <warpring/core/detail/planes.h>
#include <warpring/detail/helping/helped_ring.h>
#include <warpring/pool/index_pool.h>

namespace warpring::detail {

/// An item of up to 4 bytes is the word itself.
template <class T, cuda::thread_scope Scope, class Machine, u32 Patience>
class fused_item_ring : public helped_ring<Scope, Machine, Patience> {
  using word_ring = helped_ring<Scope, Machine, Patience>;

 public:
  using word_ring::word_ring;

  /// The most calls on a helped_ring that one push or pop makes.
  static constexpr u32 ring_calls = 1;

  template <class Group>
  WARPRING_HOST_DEVICE auto enqueue(const Group& group, tally demand, u64 first, const T* item, bool pending) const {
    const u32 word = pending ? to_bits<u32>(*item) : 0;
    return word_ring::enqueue(group, demand, first, &word, pending);
  }

  template <class Group>
  WARPRING_HOST_DEVICE auto dequeue(const Group& group, T* out, bool pending) const {
    u32 word = 0;
    const auto dequeued = word_ring::dequeue(group, &word, pending);
    if (pending && !dequeued.unserved) from_bits(word, *out);
    return dequeued;
  }
};

/// A larger one lies in a cell, and the word is that cell's number. The free cells queue in a second helped_ring, as in
/// Nikolaev's SCQ.
template <class T, cuda::thread_scope Scope, class Machine, u32 Patience>
class celled_item_ring {
  using word_ring = helped_ring<Scope, Machine, Patience>;
  using cell_pool = index_ring<Scope, Machine, word_ring>;
  using cells_type = plane_cells<T, Machine>;

 public:
  static constexpr u32 ring_calls = 3;

  /// An enqueue draws its positions only once its cells are written.
  [[nodiscard]] WARPRING_HOST_DEVICE u64 draw_from_tail(u32 count) const {
    return count != 0 ? 0 : numbers().draw_from_tail(0);
  }

  template <class Group>
  WARPRING_HOST_DEVICE auto enqueue(const Group& group, tally demand, u64 first, const T* item, bool pending) const {
    // There is a cell for each place, and a call frees its cell before its place. So this loop waits for no thread to
    // move: only for a write that has been made to arrive.
    u32 cell = 0;
    for (bool lacks = pending; group.ballot(lacks).total != 0;)
      lacks = !free_cells().allocate(group, cell, lacks) && lacks;
    if (pending) cells().write(cell, *item);

    if (demand.total != 0) first = by_leader(group, [&] { return numbers().draw_from_tail(demand.total); });
    const auto enqueued = numbers().enqueue(group, demand, first, &cell, pending);
    if (enqueued.refusal != status::ok) free_cells().free(group, cell, enqueued.unserved);
    return enqueued;
  }

  template <class Group>
  WARPRING_HOST_DEVICE auto dequeue(const Group& group, T* out, bool pending) const {
    u32 cell = 0;
    const auto dequeued = numbers().dequeue(group, &cell, pending);
    const bool served = pending && !dequeued.unserved;
    if (served) cells().read(cell, *out);
    free_cells().free(group, cell, served);
    return dequeued;
  }

  WARPRING_HOST_DEVICE void close() const { numbers().close(); }
  [[nodiscard]] WARPRING_HOST_DEVICE u64 fingerprint() const { return numbers().fingerprint(); }
  [[nodiscard]] WARPRING_HOST_DEVICE u64 helped_count() const { return numbers().helped_count(); }

  // Memory: the ring of 2^shift slots, the pool, and half as many cells as slots. All zeros is an empty ring.

  static constexpr std::size_t max_capacity = word_ring::max_capacity;

  WARPRING_HOST_DEVICE static constexpr u32 shift_for(u32 capacity) {
    return scq_ring<T, Scope, Machine>::shift_for(capacity);
  }
  WARPRING_HOST_DEVICE static constexpr std::size_t state_bytes(u32 capacity) { return cells_at(shift_for(capacity)); }
  WARPRING_HOST_DEVICE static constexpr std::size_t bytes(u32 capacity) {
    return state_bytes(capacity) + cells_type::bytes(shift_for(capacity) - 1);
  }

  WARPRING_HOST_DEVICE celled_item_ring(std::byte* storage, u32 shift) : storage_{storage}, shift_{shift} {}
  WARPRING_HOST_DEVICE void wrap_after(u64 count) const { numbers().wrap_after(count); }

 private:
  WARPRING_HOST_DEVICE static constexpr u32 cell_count(u32 shift) { return 1U << (shift - 1); }
  WARPRING_HOST_DEVICE static constexpr std::size_t pool_at(u32 shift) { return word_ring::bytes(cell_count(shift)); }
  WARPRING_HOST_DEVICE static constexpr std::size_t cells_at(u32 shift) {
    return pool_at(shift) + cell_pool::bytes(cell_count(shift));
  }

  [[nodiscard]] WARPRING_HOST_DEVICE word_ring numbers() const {
    return {storage_, word_ring::shift_for(cell_count(shift_))};
  }
  [[nodiscard]] WARPRING_HOST_DEVICE cell_pool free_cells() const {
    return {storage_ + pool_at(shift_), cell_count(shift_)};
  }
  [[nodiscard]] WARPRING_HOST_DEVICE cells_type cells() const { return {storage_ + cells_at(shift_), shift_ - 1}; }

  std::byte* storage_;
  u32 shift_;
};

}  // namespace warpring::detail
