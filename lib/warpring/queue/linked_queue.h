// linked_queue: the lock-free queue of Michael and Scott (1996), for study. Every call passes through a CAS.
//
// Nodes come from a free list, and every word that names one is tagged. `head` is a dummy, and the items are in the
// nodes after it. `tail` is the last node, or lags behind it; whoever sees it lag moves it on. The head never passes
// it.
//
//     head                       tail
//      v                          v
//     dummy --> node --> ... --> node --> null, marked once the queue is closed
//                |                |
//               cell             cell        the items
//
// Linearization. A group's pushes take effect at the one CAS that hangs its chain on the last node, and its pops at the
// one CAS that moves the head past its nodes. If the pops reach a null link, they and any `empty` take effect where it
// is read. `close` marks the last link, so that nothing can be hung there. `full` means that no node is free, so it
// counts calls in progress.
//
// Reuse. A slow thread may hold the index of a node that has been freed and reused. It then reads only the node's two
// words, which are atomic, and the tags make its CAS fail. The paper copies the item before that CAS, which would be a
// data race. Here a node only names a cell. A pop wins the old dummy and the next node's cell, reads the cell in peace,
// and frees the two as a pair. So a stalled pop holds one place, and no more.
//
// For `group`, `wanted`, `ballot` and `by_leader`, see the notation in core/group.h.
#pragma once

#include <warpring/core/basic_queue.h>
#include <warpring/core/detail/pieces.h>
#include <warpring/pool/free_list.h>

namespace warpring {
namespace detail {

template <class T, cuda::thread_scope Scope, class Machine>
class linked_algorithm {
  /// There are capacity + 1 nodes, and node 0 is the first dummy.
  using node_pool = index_stack<Scope, Machine, 1>;
  using cell_type = cell<sizeof(T)>;

  /// In a link, the index is the next node's plus one, and zero is null. The mark is `closed`.
  using tagged = tagged_index<u64, 31, 1>;
  using view = atomic_view<tagged, Scope, Machine>;

  struct node {
    tagged link;
    u32 cell;  ///< Stored as the difference from the node's own index. The dummy has none.
  };

 public:
  static constexpr guarantees traits{.linearizable_fifo = true, .lock_free = true, .exact_full = false};

  template <class Group>
  WARPRING_HOST_DEVICE status try_push(const Group& group, const T* item, bool wanted) const {
    if (group.ballot(wanted).total == 0) return status::ok;
    // Once the queue is closed, pushes take no nodes: they could make it look full to a push from before.
    if (by_leader(group, [&] { return find_end().link.marks() != 0; })) return status::closed;

    u32 mine = 0;
    const bool has_node = nodes().allocate(group, mine, wanted);
    if (has_node) write_cell<Machine>(item_cell(cell_of(mine)), *item);

    // Each member links the node before its own, and the last one ends the chain.
    const tally chain = group.relay(has_node ? mine + 1 : 0);
    if (chain.total == 0) return status::full;
    if (has_node && chain.before != 0) link(chain.before - 1).store(relinked(chain.before - 1, mine + 1), relaxed);
    if (has_node && chain.total == mine + 1) end_chain(mine);

    const u32 length = group.ballot(has_node).total;
    const bool closed = has_node && chain.before == 0 && !append(mine, chain.total - 1, length);
    if (group.ballot(closed).total == 0) return has_node ? status::ok : status::full;
    nodes().free(group, mine, has_node);
    return status::closed;
  }

  template <class Group>
  WARPRING_HOST_DEVICE status try_pop(const Group& group, T* out, bool wanted) const {
    const tally demand = group.ballot(wanted);
    if (demand.total == 0) return status::ok;
    const run got = by_leader(group, [&] { return detach(demand.total); });
    if (got.length == 0) return got.refusal;

    const bool served = wanted && demand.before < got.length;
    u32 previous = 0;
    u32 mine = got.dummy;
    for (u32 i = 0; served && i <= demand.before; ++i) {
      previous = mine;
      mine = static_cast<u32>(link(mine).load(relaxed).index()) - 1;
    }
    u32 won = got.last_cell;
    if (served && demand.before + 1 < got.length) won = cell_of(mine);
    group.sync();  // No node changes while others still walk the run.

    if (served) {
      read_cell<Machine>(item_cell(won), *out);
      cell_word(previous).store(won ^ previous, relaxed);
    }
    nodes().free(group, previous, served);
    return served ? status::ok : got.refusal;
  }

  WARPRING_HOST_DEVICE void close() const { hang(0, true); }

  [[nodiscard]] WARPRING_HOST_DEVICE u32 size() const {
    return clamp_to(static_cast<i64>(count().load(relaxed)), capacity_);
  }

 private:
  struct end {
    tagged tail;
    tagged link;  ///< Null, and perhaps marked.
  };

  [[nodiscard]] WARPRING_HOST_DEVICE end find_end() const {
    for (;;) {
      const tagged last = tail().load(acquire);  // (1) Pairs with (2): that node's link has been set.
      const tagged next = follow(last.index());
      if (last != tail().load(relaxed)) continue;
      if (next.index() == 0) return {last, next};
      move_tail(last, next.index() - 1);
    }
  }

  WARPRING_HOST_DEVICE void move_tail(tagged from, u64 to) const {
    tail().compare_exchange(from, from.successor(to), release);  // (2) Pairs with (1).
  }

  /// Sets the last link, unless it is marked. Returns what it found at the end.
  WARPRING_HOST_DEVICE end hang(u32 index, bool mark) const {
    for (;;) {
      const end found = find_end();
      tagged null = found.link;
      if (null.marks() != 0) return found;
      const tagged next = null.successor(index, mark ? 1 : 0);
      if (link(found.tail.index()).compare_exchange(null, next, release)) return found;  // (3) Pairs with (5).
    }
  }

  [[nodiscard]] WARPRING_HOST_DEVICE bool append(u32 first, u32 last, u32 length) const {
    const end found = hang(first + 1, false);
    if (found.link.marks() != 0) return false;
    move_tail(found.tail, last);
    count().fetch_add(length, relaxed);
    return true;
  }

  /// For a node that the group owns.
  [[nodiscard]] WARPRING_HOST_DEVICE tagged relinked(u32 index, u32 next) const {
    return link(index).load(relaxed).successor(next);
  }

  /// A slow thread that reads this null must then see that the head and the tail have left the node, or it would take
  /// it for the end of the queue.
  WARPRING_HOST_DEVICE void end_chain(u32 index) const {
    link(index).store(relinked(index, 0), release);  // (4) Pairs with (5).
  }

  [[nodiscard]] WARPRING_HOST_DEVICE tagged follow(u64 index) const {
    return link(index).load(acquire);  // (5) Pairs with (3), for the items and the close, and with (4).
  }

  struct run {
    u32 dummy;
    u32 last_cell;  ///< Its node is the new dummy, which the next pop may free at any time.
    u32 length;
    status refusal;  ///< For those beyond `length`.
  };

  /// Moves the head past up to `asked` nodes.
  [[nodiscard]] WARPRING_HOST_DEVICE run detach(u32 asked) const {
    for (;;) {
      tagged first = head().load(acquire);  // (6) Pairs with (7): its link is set, and the tail is not behind it.
      const tagged last = tail().load(relaxed);
      run got{static_cast<u32>(first.index()), 0, 0, status::ok};
      u64 reached = first.index();
      while (got.length < asked) {
        const tagged next = follow(reached);
        if (next.index() == 0) got.refusal = next.marks() != 0 ? status::closed : status::empty;
        if (next.index() == 0 || reached == last.index()) break;
        reached = next.index() - 1;
        ++got.length;
      }

      if (got.length != 0) got.last_cell = cell_of(reached);

      if (got.length < asked && got.refusal == status::ok) {
        static_cast<void>(find_end());  // The tail lags.
      } else if (got.length == 0) {
        if (first == head().load(relaxed)) return got;
      } else if (head().compare_exchange(first, first.successor(reached), release)) {  // (7) Pairs with (6).
        count().fetch_sub(got.length, relaxed);
        return got;
      }
    }
  }

  // Memory, as basic_ref.h asks: three hot words, the nodes, their pool and the cells. All zeros is an empty queue.

 public:
  using value_type = T;
  using machine = Machine;
  static constexpr cuda::thread_scope scope = Scope;
  static constexpr std::size_t max_capacity = node_pool::max_capacity;

  WARPRING_HOST_DEVICE static constexpr std::size_t state_bytes(u32 capacity) {
    return own_bytes + (capacity + 1) * sizeof(node) + node_pool::bytes(capacity + 1);
  }

  WARPRING_HOST_DEVICE static constexpr std::size_t storage_bytes(u32 capacity) {
    return state_bytes(capacity) + round_up((capacity + 1) * sizeof(cell_type), 16);
  }

  linked_algorithm() = default;
  WARPRING_HOST_DEVICE linked_algorithm(std::byte* storage, u32 capacity) : storage_{storage}, capacity_{capacity} {}

  [[nodiscard]] WARPRING_HOST_DEVICE std::byte* storage() const { return storage_; }
  [[nodiscard]] WARPRING_HOST_DEVICE u32 capacity() const { return capacity_; }

  /// For tests: sets a new queue so that the tags of head and tail wrap after so many changes.
  WARPRING_HOST_DEVICE void wrap_after(u64 changes) const {
    head().store(tagged{0, 0 - changes}, relaxed);
    tail().store(tagged{0, 0 - changes}, relaxed);
  }

 private:
  static constexpr std::size_t own_bytes = hot_bytes<Scope>(3);

  [[nodiscard]] WARPRING_HOST_DEVICE auto cell_word(u64 index) const {
    return atomic_at<Machine, Scope>(node_at(index).cell);
  }
  [[nodiscard]] WARPRING_HOST_DEVICE u32 cell_of(u64 index) const {
    return cell_word(index).load(relaxed) ^ static_cast<u32>(index);
  }

  [[nodiscard]] WARPRING_HOST_DEVICE view end_word(u32 index) const {
    return view{reinterpret_cast<tagged&>(hot_word<Scope>(storage_, index))};
  }
  [[nodiscard]] WARPRING_HOST_DEVICE view head() const { return end_word(0); }
  [[nodiscard]] WARPRING_HOST_DEVICE view tail() const { return end_word(1); }
  [[nodiscard]] WARPRING_HOST_DEVICE auto count() const {
    return atomic_at<Machine, Scope>(hot_word<Scope>(storage_, 2));
  }
  [[nodiscard]] WARPRING_HOST_DEVICE node& node_at(u64 index) const {
    return reinterpret_cast<node*>(storage_ + own_bytes)[index];
  }
  [[nodiscard]] WARPRING_HOST_DEVICE view link(u64 index) const { return view{node_at(index).link}; }

  [[nodiscard]] WARPRING_HOST_DEVICE node_pool nodes() const {
    return {storage_ + own_bytes + (capacity_ + 1) * sizeof(node), capacity_ + 1};
  }

  [[nodiscard]] WARPRING_HOST_DEVICE cell_type& item_cell(u32 index) const {
    return reinterpret_cast<cell_type*>(storage_ + state_bytes(capacity_))[index];
  }

  std::byte* storage_;
  u32 capacity_;
};

}  // namespace detail

template <class T, cuda::thread_scope Scope = cuda::thread_scope_device, class Machine = native_machine>
using linked_queue_ref = basic_queue_ref<detail::linked_algorithm<T, Scope, Machine>>;

template <class T, cuda::thread_scope Scope = cuda::thread_scope_device>
using linked_queue = basic_queue<linked_queue_ref<T, Scope>>;

}  // namespace warpring
