// One ring of a ring_bank, in the hands of its owner.
#pragma once

#include <warpring/bank/detail/bank_storage.h>
#include <warpring/core/status.h>

namespace warpring {

/// Loads the ring's head and size when it is made, keeps them in registers, and stores them when it ends, if they
/// have changed. While it lasts, nothing else may use that ring. A refused call leaves `out` alone.
///
///     auto delayed = bank[neuron];
///     delayed.push_overwrite(now + delay);
///     const auto due = delayed.pop_while([&](int time) { return time <= now; });
template <class T, class Layout, class Machine = native_machine>
class ring_cursor {
  using storage = detail::bank_storage<T, Layout, Machine>;
  using bits = typename storage::bits;
  using u32 = std::uint32_t;

 public:
  using value_type = T;

  ring_cursor(const ring_cursor&) = delete;
  ring_cursor& operator=(const ring_cursor&) = delete;

  WARPRING_HOST_DEVICE ~ring_cursor() {
    if (head_ != loaded_.head || size_ != loaded_.size) bank_.store_state(ring_, {head_, size_});
    if constexpr (storage::caches_front) {
      if (front_changed_) bank_.store_front(ring_, front_);
    }
  }

  [[nodiscard]] WARPRING_HOST_DEVICE u32 capacity() const { return bank_.capacity(); }
  [[nodiscard]] WARPRING_HOST_DEVICE u32 size() const { return size_; }
  [[nodiscard]] WARPRING_HOST_DEVICE bool empty() const { return size_ == 0; }
  [[nodiscard]] WARPRING_HOST_DEVICE bool full() const { return size_ == capacity(); }

  /// Returns `ok` or `full`.
  [[nodiscard]] WARPRING_HOST_DEVICE status try_push(const T& item) {
    if (full()) return status::full;
    append(item);
    return status::ok;
  }

  /// Returns `ok`, or `overwrote` if the ring was full and has dropped its oldest item.
  WARPRING_HOST_DEVICE status push_overwrite(const T& item) {
    const bool was_full = full();
    if (was_full) drop();
    append(item);
    return was_full ? status::overwrote : status::ok;
  }

  /// The same, and hands over what it drops. `item` is a copy, so that `dropped` may be the same variable.
  WARPRING_HOST_DEVICE status push_overwrite(T item, T& dropped) {
    if (full()) read_oldest(dropped);
    return push_overwrite(item);
  }

  // Each returns `ok` or `empty`.

  [[nodiscard]] WARPRING_HOST_DEVICE status front(T& out) const {
    if (empty()) return status::empty;
    read_oldest(out);
    return status::ok;
  }

  [[nodiscard]] WARPRING_HOST_DEVICE status back(T& out) const {
    if (empty()) return status::empty;
    bank_.read(ring_, slot_of(size_ - 1), out);
    return status::ok;
  }

  [[nodiscard]] WARPRING_HOST_DEVICE status try_pop(T& out) {
    return front(out) == status::ok ? try_pop() : status::empty;
  }

  [[nodiscard]] WARPRING_HOST_DEVICE status try_pop() {
    if (empty()) return status::empty;
    drop();
    return status::ok;
  }

  /// Pops until an item fails `predicate(const T&)`, which sees each item once. Returns how many went.
  template <class Predicate>
  WARPRING_HOST_DEVICE u32 pop_while(Predicate predicate) {
    const u32 before = size_;
    while (!empty() && predicate(shown(oldest()))) drop();
    return before - size_;
  }

  /// The j-th oldest item, for `j` below `size()`.
  [[nodiscard]] WARPRING_HOST_DEVICE T get(std::size_t j) const {
    detail::check_index("item", j, size_);
    return detail::as_item<T>(bank_.load(ring_, slot_of(static_cast<u32>(j))));
  }

  WARPRING_HOST_DEVICE void set(std::size_t j, const T& item) {
    detail::check_index("item", j, size_);
    store(static_cast<u32>(j), item);
  }

  WARPRING_HOST_DEVICE void clear() { head_ = size_ = 0; }

  /// Makes it a delay line: it holds `count` copies of `item`, and nothing else. More than the capacity is refused.
  WARPRING_HOST_DEVICE void prefill(std::size_t count, const T& item) {
    if (count > capacity()) detail::refuse("prefill count", count, "is above the capacity", capacity());
    for (clear(); size_ < count;) append(item);
  }

  /// Calls `visit(const T&)` on each item, oldest first. It must not change this ring.
  template <class Visit>
  WARPRING_HOST_DEVICE void for_each(Visit visit) const {
    walk(visit, [](u32 own, u32 /*most*/) { return own; });
  }

  /// As `for_each`, but the lanes that happen to be converged go through the rows together, so that their loads
  /// coalesce wherever their heads are.
  template <class Visit>
  WARPRING_HOST_DEVICE void sweep(Visit visit) const {
    sweep(Machine::converged(reinterpret_cast<std::uintptr_t>(bank_.storage())), visit);
  }

  /// Every member calls, each on a ring of its own in the same bank.
  template <class Group, class Visit>
  WARPRING_HOST_DEVICE void sweep(const Group& group, Visit visit) const {
    const auto members = detail::as_group(group);
    walk(visit, [&](u32 own, u32 most) { return detail::least(members, own, most); });
  }

  /// Moves the items, in place, so that the oldest is in slot 0. The owner's `realign_async` is faster on a GPU.
  WARPRING_HOST_DEVICE void realign() {
    if (head_ == 0) return;
    const u32 end = detail::smaller(head_ + size_, capacity());
    reverse(0, head_);
    reverse(head_, end);
    reverse(0, end);
    head_ = 0;
  }

 private:
  template <class, class, class>
  friend class ring_bank_ref;

  /// A walk loads so many runs before it visits any, which keeps enough loads in flight to fill the memory bus.
  static constexpr u32 batch_runs =
      detail::larger<u32>(detail::smaller<u32>(64 / sizeof(typename storage::run), 16), 1);
  static constexpr u32 batch_slots = batch_runs * storage::run_slots;

  WARPRING_HOST_DEVICE ring_cursor(const storage& bank, std::size_t ring)
      : bank_{bank}, ring_{ring}, loaded_{bank.load_state(ring)}, head_{loaded_.head}, size_{loaded_.size} {
    if constexpr (storage::caches_front) front_ = bank.load_front(ring);
  }

  WARPRING_HOST_DEVICE static T shown(const bits& item) { return detail::as_item<T>(item); }

  [[nodiscard]] WARPRING_HOST_DEVICE u32 slot_of(u32 j) const {
    return head_ + j < capacity() ? head_ + j : head_ + j - capacity();
  }

  template <class Item>
  WARPRING_HOST_DEVICE void read_oldest(Item& out) const {
    if constexpr (storage::caches_front) {
      detail::from_bits(front_, out);
    } else {
      bank_.read(ring_, head_, out);
    }
  }

  [[nodiscard]] WARPRING_HOST_DEVICE bits oldest() const {
    bits item;
    read_oldest(item);
    return item;
  }

  WARPRING_HOST_DEVICE void cache(const bits& item) {
    front_ = item;
    front_changed_ = true;
  }

  WARPRING_HOST_DEVICE void store(u32 j, const T& item) {
    bank_.write(ring_, slot_of(j), item);
    if constexpr (storage::caches_front) {
      if (j == 0) cache(detail::to_bits<bits>(item));
    }
  }

  WARPRING_HOST_DEVICE void append(const T& item) { store(size_++, item); }

  WARPRING_HOST_DEVICE void drop() {
    head_ = --size_ == 0 ? 0 : slot_of(1);
    if constexpr (storage::caches_front) {
      if (!empty()) cache(bank_.load(ring_, head_));
    }
  }

  WARPRING_HOST_DEVICE void reverse(u32 first, u32 end) const {
    for (; first + 1 < end; ++first, --end) bank_.swap(ring_, first, end - 1);
  }

  /// Batches are numbered on through the wrap. `agree(own, most)` picks the next, and a lane whose own that is takes
  /// it.
  template <class Visit, class Agree>
  WARPRING_HOST_DEVICE void walk(Visit& visit, Agree agree) const {
    const u32 batches = (capacity() + batch_slots - 1) / batch_slots;
    const u32 none = 2 * batches;
    for (u32 slot = head_, left = size_, lap = 0;;) {
      const u32 own = left != 0 ? lap + slot / batch_slots : none;
      const u32 next = agree(own, none);
      if (next == none) return;
      if (next != own) continue;

      const u32 skipped = slot % batch_slots;
      const u32 count = detail::smaller(left, detail::smaller(batch_slots - skipped, capacity() - slot));
      visit_batch(slot - skipped, skipped, count, visit);
      left -= count;
      slot += count;
      if (slot != capacity()) continue;
      slot = 0;
      lap = batches;
    }
  }

  template <class Visit>
  WARPRING_HOST_DEVICE void visit_batch(u32 base, u32 skipped, u32 count, Visit& visit) const {
    constexpr u32 length = storage::run_slots;
    typename storage::run runs[batch_runs]{};
    WARPRING_UNROLL
    for (u32 k = 0; k < batch_runs; ++k) {
      const bool needed = (k + 1) * length - 1 - skipped < count + length - 1;
      if (needed) runs[k] = bank_.load_run(ring_, base + k * length);
    }
    WARPRING_UNROLL
    for (u32 k = 0; k < batch_slots; ++k) {
      if (k - skipped < count) visit(shown(runs[k / length].items[k % length]));
    }
  }

  storage bank_;
  std::size_t ring_;
  detail::ring_state loaded_;
  u32 head_;
  u32 size_;
  std::conditional_t<storage::caches_front, bits, std::byte> front_{};
  bool front_changed_ = false;
};

}  // namespace warpring
