// What makes a dequeue from an scq_ring fast. No item's fate rests on any of it.
//
// Loads of the head and the tail slow the fetch-adds on them by more than half. So dequeues share what they have seen
// there in a word of its own, `last_seen`, which holds one of:
//
//     0                     nothing
//     well_stocked          the ring was last seen with plenty of stock, so a dequeue may draw without looking
//     found_empty | head    a read-modify-write has confirmed that the ring was empty at this head
//
// A dequeue that loads that same head, and no greater tail, comes after nothing that has gone further. So its `empty`
// can take effect where the first did, and polling an idle ring only loads.
#pragma once

#include <warpring/core/detail/hints.h>
#include <warpring/detail/scq/position_bids.h>

namespace warpring::detail {

/// What one dequeue is told, when it is made.
template <cuda::thread_scope Scope, class Machine, hints Hints>
class scq_hints {
 public:
  /// Its hot words: `last_seen`, and the count of bids.
  static constexpr u32 words = 2;

  WARPRING_HOST_DEVICE explicit scq_hints(std::byte* storage)
      : storage_{storage}, told_{are_on ? last_seen().load(relaxed) : 0} {}

  [[nodiscard]] WARPRING_HOST_DEVICE bool is_well_stocked() const { return told_ == well_stocked; }

  WARPRING_HOST_DEVICE void note_stock(i64 stock) const {
    if (is_well_stocked() != (stock >= plenty)) tell(is_well_stocked() ? 0 : well_stocked);
  }

  [[nodiscard]] WARPRING_HOST_DEVICE bool was_confirmed_empty_at(u64 head) const {
    return told_ == (head | found_empty);
  }

  WARPRING_HOST_DEVICE void note_empty_at(u64 head) const { tell(head | found_empty); }

  /// Any number of dequeues may be polling a ring that has been empty. Until it is well stocked, they `bid`.
  [[nodiscard]] WARPRING_HOST_DEVICE bool is_contested(i64 stock) const {
    return (told_ & found_empty) != 0 && stock < plenty;
  }

  /// How many of the `wanted` positions to draw: see position_bids.h.
  template <class Atomic>
  [[nodiscard]] WARPRING_HOST_DEVICE u32 bid(u64 seen_head, u32 stock, u32 wanted, bool again, Atomic head) const {
    const position_bids<Scope, Machine> bids{hot_word<Scope>(storage_, 1)};
    return bids.share(seen_head, stock, wanted, again, [&] { return head.load(relaxed); });
  }

  /// For a dequeue that has come before its item. An enqueue that has the position is usually about to fill it, and a
  /// hole costs both sides a retry. Pauses and returns true, a bounded number of times.
  template <class Ask>
  [[nodiscard]] WARPRING_HOST_DEVICE static bool wait_for_item(u32 polls, Ask enqueue_has_begun) {
    if (!are_on || polls >= patience || (polls == polls_before_asking && !enqueue_has_begun())) return false;
    Machine::pause(polls);
    return true;
  }

 private:
  static constexpr bool are_on = Hints == hints::on;
  static constexpr u64 well_stocked = 1;
  static constexpr u64 found_empty = u64{1} << 63;
  static constexpr i64 plenty = tuned<Machine>(2048, 3);
  static constexpr u32 patience = tuned<Machine>(64, 1);
  static constexpr u32 polls_before_asking = tuned<Machine>(4, 0);

  [[nodiscard]] WARPRING_HOST_DEVICE auto last_seen() const { return hot_atomic<Machine, Scope>(storage_, 0); }

  WARPRING_HOST_DEVICE void tell(u64 news) const {
    if (are_on) last_seen().store(news, relaxed);
  }

  std::byte* storage_;
  u64 told_;
};

}  // namespace warpring::detail
