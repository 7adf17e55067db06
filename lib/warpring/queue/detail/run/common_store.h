// The work_queue of a run, as its workers use it: they choose the shards, and keep the board's counts.
//
// Without priorities, the shards form a deque. Pushes fill one shard, and then move on to the next. Pops take from the
// oldest, so the work goes breadth first, which a search of a graph repays. But while the queue is over half full they
// take from the newest, so the deepest work runs first. A wide tree then needs room for its depth, and not its width.
//
// With priorities, one half of the shards takes what may run now, and the other what is deferred. Each sweep swaps
// them.
//
// A call goes round the other shards for what its first refuses. So these choices decide the order, and lose nothing.
#pragma once

#include <warpring/queue/detail/run/board.h>
#include <warpring/queue/work_queue.h>

namespace warpring::detail {

/// What a worker last heard of the others.
struct run_news {
  census count;
  sweep current;
};

/// Items or ranges that have been claimed, and are still to be fetched.
struct find {
  enum kind : u32 { nothing, ranges, items };  // NOLINT(performance-enum-size): it is broadcast in whole words

  kind what;
  u32 count;
  store_end end;
  u32 shard;  ///< The one at that end.
  run_news heard;
};

template <class T, class Machine>
class common_store {
  using queue_type = sharded_algorithm<T, cuda::thread_scope_device, Machine>;
  static_assert(sizeof(board_words) <= run_board_bytes);

 public:
  enum class timing : std::uint8_t { now, deferred };

  WARPRING_HOST_DEVICE common_store(work_queue_ref<T, cuda::thread_scope_device, Machine> queue, bool has_priorities)
      : queue_{access::algorithm(queue)}, has_priorities_{has_priorities} {}

  [[nodiscard]] WARPRING_HOST_DEVICE run_board<Machine> board() const {
    return {*reinterpret_cast<board_words*>(queue_.run_board()), has_priorities_};
  }

  [[nodiscard]] WARPRING_HOST_DEVICE u32 capacity() const { return queue_.capacity(); }

  [[nodiscard]] WARPRING_HOST_DEVICE bool is_filling(census seen) const {
    return seen.items() > static_cast<i32>(capacity() / 2);
  }

  [[nodiscard]] WARPRING_HOST_DEVICE store_end end_to_take(census seen) const {
    return !has_priorities_ && is_filling(seen) ? store_end::newest : store_end::oldest;
  }

  /// Before the run is open.
  template <class Group>
  [[nodiscard]] WARPRING_HOST_DEVICE u32 size(const Group& group) const {
    u32 own = 0;
    for (u32 shard = group.rank(); shard < queue_.shards(); shard += group.size()) own += queue_.shard(shard).size();
    return group.scan(own).total;
  }

  [[nodiscard]] WARPRING_HOST_DEVICE u32 room_beside(u32 queued) const { return is_closed() ? 0 : capacity() - queued; }

  /// Before the run, each member loads one of the `count` seeds, from the `first` on. Those beyond the `room` are
  /// dropped, which stops the run.
  template <class Group>
  WARPRING_HOST_DEVICE void load(const Group& group, const T* seeds, u64 first, u64 count, u32 room) const {
    const u64 number = first + group.rank();
    const bool fits = number < smaller<u64>(count, room);
    const auto home = static_cast<u32>(first / queue_.shard(0).capacity());
    const bool refused = go_round(pushing{}, group, home, upwards, seeds[fits ? number : 0], fits).caller;
    if (fits ? refused : number < count) board().drop();
  }

  /// Stores the items of the members who `wanted` to, and offers them unless they are deferred. Returns whether the
  /// caller's was refused.
  template <class Group>
  [[nodiscard]] WARPRING_HOST_DEVICE bool put(const Group& group, sweep now, timing when, const T& item,
                                              bool wanted) const {
    const bool leads = group.rank() == 0;
    const u32 count = group.ballot(wanted).total;
    const u32 stored = leads ? board().count_in(count) : 0;
    const u32 home = has_priorities_
                         ? first_of(now.near_half + (when == timing::deferred ? 1 : 0))
                         : by_leader(group, [&] { return board().shard_at(store_end::newest).load(relaxed); });
    unserved left{wanted, count, home};
    for (u32 rounds = 0;; Machine::pause(rounds++)) {
      left = go_round(pushing{}, group, home, upwards, item, left.caller);
      if (left.members == 0 || !by_leader(group, [&] { return has_room(); })) break;
    }
    if (leads) {
      if (when == timing::now) board().offer((count - left.members) * census::one_item);
      board().count_out(left.members);
      board().mark_water(stored);
      follow(store_end::newest, home, left);
    }
    return left.caller;
  }

  /// Fetches the `claimed` items, or gives back the claim on those that it misses. Returns whether the caller got one.
  template <class Group>
  [[nodiscard]] WARPRING_HOST_DEVICE bool get(const Group& group, const find& claimed, T& out) const {
    const u32 home = has_priorities_ ? first_of(claimed.heard.current.near_half) : claimed.shard;
    const bool wanted = group.rank() < claimed.count;
    const unserved left =
        go_round(popping{}, group, home, claimed.end == store_end::oldest ? upwards : downwards, out, wanted);
    if (group.rank() == 0) {
      board().give_back(left.members * census::one_item);
      board().count_out(claimed.count - left.members);
      follow(claimed.end, home, left);
    }
    return wanted && !left.caller;
  }

 private:
  static constexpr u32 upwards = 1;
  static constexpr u32 downwards = ~0U;

  struct unserved {
    bool caller;
    u32 members;
    u32 last_shard;
  };

  /// Once round the shards, until all who `wanted` are served.
  template <class Side, class Group, class Item>
  [[nodiscard]] WARPRING_HOST_DEVICE unserved go_round(Side side, const Group& group, u32 home, u32 step, Item& item,
                                                       bool wanted) const {
    for (u32 offset = 0;;) {
      const u32 shard = home + offset * step;
      wanted = transfer(queue_.shard(shard), side, group, cuda::std::addressof(item), wanted).status != status::ok;
      const u32 members = group.ballot(wanted).total;
      offset = members == 0 ? 0 : queue_.next_hopeful(side, group, home, offset + 1, step);
      if (offset == 0) return {wanted, members, shard};
    }
  }

  [[nodiscard]] WARPRING_HOST_DEVICE bool is_closed() const {
    return queue_.shard(0).counters().peek(pushing{}).sealed();
  }

  /// The queue's own `full` is loose: it may meet an item twice, which another worker has fetched and stored again.
  [[nodiscard]] WARPRING_HOST_DEVICE bool has_room() const { return board().stored() <= capacity() && !is_closed(); }

  /// An end of the deque moves to where a call that began there was served.
  WARPRING_HOST_DEVICE void follow(store_end end, u32 home, unserved left) const {
    if (has_priorities_ || left.members != 0 || left.last_shard == home) return;
    board().shard_at(end).store(left.last_shard, relaxed);
  }

  [[nodiscard]] WARPRING_HOST_DEVICE u32 first_of(u32 half) const { return half * (queue_.shards() / 2); }

  queue_type queue_;
  bool has_priorities_;
};

}  // namespace warpring::detail
