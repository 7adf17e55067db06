// work_queue: up to 32 counted_rings, so that no word is hot. It keeps no order. Blocking.
//
// A call begins at its warp's home shard, and goes round the others for what that one refused: a pop steals, and a push
// spills. Every item is delivered exactly once.
//
// The shards are not seen at one instant, so a refusal says less than a FIFO queue's. `empty` means that no one item
// was in the queue throughout the call. `full` means that `capacity` items were in it at some time during the call,
// though maybe not together. With no other call in progress, both are exact.
//
// Whoever meets a closed shard closes all of them before saying `closed`.
#pragma once

#include <warpring/queue/counted_ring.h>

namespace warpring {
namespace detail {

/// Bytes after the shards of a device-scope queue, for the words that the workers of a run share.
inline constexpr std::size_t run_board_bytes = 256;

template <class T, cuda::thread_scope Scope, class Machine>
class sharded_algorithm {
  using ring = counted_algorithm<T, Scope, Machine>;

 public:
  using value_type = T;
  using machine = Machine;
  static constexpr cuda::thread_scope scope = Scope;
  static constexpr guarantees traits{};
  static constexpr std::size_t max_capacity = ring::max_capacity;

  WARPRING_HOST_DEVICE static constexpr std::size_t state_bytes(u32 capacity) { return storage_bytes(capacity); }
  WARPRING_HOST_DEVICE static constexpr std::size_t storage_bytes(u32 capacity) {
    return (stride_for(capacity) << shift_for(capacity)) + (Scope == cuda::thread_scope_device ? run_board_bytes : 0);
  }

  sharded_algorithm() = default;
  WARPRING_HOST_DEVICE sharded_algorithm(std::byte* storage, u32 capacity)
      : storage_{storage}, stride_{stride_for(capacity)}, capacity_{capacity}, shift_{shift_for(capacity)} {}

  [[nodiscard]] WARPRING_HOST_DEVICE std::byte* storage() const { return storage_; }
  [[nodiscard]] WARPRING_HOST_DEVICE u32 capacity() const { return capacity_; }

  [[nodiscard]] WARPRING_HOST_DEVICE u32 size() const {
    u32 sum = 0;
    for (u32 i = 0; i < shards(); ++i) sum += shard(i).size();
    return sum;
  }

  WARPRING_HOST_DEVICE void close() const {
    for (u32 i = 0; i < shards(); ++i) shard(i).close();
  }

  template <class Side, class Group, class Item, class Count>
  WARPRING_HOST_DEVICE bulk_result transfer(Side side, const Group& group, Item* items, Count count) const {
    return go_round(side, group, neighbourhood_of<Machine>(group), items, count);
  }

  /// A call with no limit should try the other shards, and not stay at one.
  template <bool Timed, class Side>
  WARPRING_HOST_DEVICE static auto as_waiter(Side /*side*/) {
    return std::conditional_t<Timed, waiter<Side, true>, Side>{};
  }

  /// An owner's load deals the items out over the shards.
  struct array_calls {
    template <class Side, class Group, class Item>
    WARPRING_HOST_DEVICE static bulk_result transfer(const sharded_algorithm& queue, Side side, const Group& group,
                                                     Item* items, std::size_t count) {
      u32 home = 0;
      return in_rank_order(group, items, count, [&](Item* item, bool wanted) {
        return queue.go_round(side, group, home++, item, wanted).status;
      });
    }
  };

  /// For tests: sets a new queue so that some shard's counters wrap within so many pushes.
  WARPRING_HOST_DEVICE void wrap_after(u64 pushes) const {
    for (u32 i = 0; i < shards(); ++i) shard(i).wrap_after((pushes + shards() - 1) >> shift_);
  }

  // For a run too, whose workers choose their shards.

  [[nodiscard]] WARPRING_HOST_DEVICE std::byte* run_board() const { return storage_ + (stride_ << shift_); }
  [[nodiscard]] WARPRING_HOST_DEVICE u32 shards() const { return 1U << shift_; }

  /// Their capacities differ by one at most, and add up to the queue's.
  [[nodiscard]] WARPRING_HOST_DEVICE ring shard(u32 number) const {
    const u32 index = number & (shards() - 1);
    return {storage_ + index * stride_, (capacity_ + index) >> shift_};
  }

  /// The first offset from `from` on, in `step`s from `home`, whose shard may serve the side, or 0. The members look at
  /// several at once.
  template <class Side, class Group>
  [[nodiscard]] WARPRING_HOST_DEVICE u32 next_hopeful(Side side, const Group& group, u32 home, u32 from,
                                                      u32 step = 1) const {
    for (; from < shards(); from += group.size()) {
      const u32 offset = from + group.size() - 1 - group.rank();
      const bool hopeful = offset < shards() && shard(home + offset * step).worth_retrying(side);
      if (const u32 found = group.relay(hopeful ? offset : 0).total; found != 0) return found;
    }
    return 0;
  }

 private:
  WARPRING_HOST_DEVICE static constexpr u32 shift_for(u32 capacity) {
    constexpr u32 least_capacity = tuned<Machine>(1024, 1);
    return smaller(static_cast<u32>(cuda::std::bit_width(capacity / least_capacity / 2)), tuned<Machine>(5, 2));
  }

  WARPRING_HOST_DEVICE static constexpr std::size_t stride_for(u32 capacity) {
    return ring::storage_bytes(((capacity - 1) >> shift_for(capacity)) + 1);
  }

  template <class Side, class Group, class Item, class Count>
  WARPRING_HOST_DEVICE bulk_result go_round(Side side, const Group& group, u32 home, Item* items, Count count) const {
    // The home shard usually serves all. Outside the loop, it does not pay for the loop's registers.
    bulk_result part = detail::transfer(shard(home), side, group, items, count);
    auto done = static_cast<Count>(part.count);
    for (u32 offset = 0, closed = 0; group.ballot(part.status != status::ok).total != 0;) {
      if (group.ballot(part.status == status::closed).total != 0) ++closed;
      offset = Side::pushes && closed != 0 ? 0 : next_hopeful(side, group, home, offset + 1);
      if (offset == 0) {
        if (closed == 0 || closed == shards()) break;
        if (group.rank() == 0) close();
        group.sync();
        if (Side::pushes) break;
        closed = 0;
      }
      Item* const rest = std::is_same_v<Count, bool> ? items : items + done;
      part = detail::transfer(shard(home + offset), side, group, rest, static_cast<Count>(count - done));
      done = static_cast<Count>(done + part.count);
    }
    return {done, part.status};
  }

  std::byte* storage_;
  std::size_t stride_;
  u32 capacity_;
  u32 shift_;
};

}  // namespace detail

template <class T, cuda::thread_scope Scope = cuda::thread_scope_device, class Machine = native_machine>
using work_queue_ref = basic_queue_ref<detail::sharded_algorithm<T, Scope, Machine>>;

template <class T, cuda::thread_scope Scope = cuda::thread_scope_device>
using work_queue = basic_queue<work_queue_ref<T, Scope>>;

}  // namespace warpring
