// free_list: a lock-free stack of the free objects (Treiber 1986). The last one freed is the next allocated.
//
// `top` is a tagged index, and each free object has a link to the one below it. A group pops or pushes a whole
// chain with one CAS on `top`, which is where its calls take effect. That CAS bounds the pool to a few million
// groups a second; index_pool has no such limit.
//
// Order. Every call releases and acquires, even one that gets nothing. Two queues say `full` when their list is empty.
// Without this, that answer and a later one from the queue's own words might fit no one order of the calls.
//
// ABA. A popper reads top = A and A's link B, and stalls. Others pop A and B, and push A back. Top is A again,
// but B is in use. The tag has moved on, so the popper's CAS fails. It would take exactly a multiple of 2^32
// changes during one stall to fool it.
#pragma once

#include <warpring/atomic/tagged_index.h>
#include <warpring/pool/basic_pool_ref.h>

namespace warpring {
namespace detail {

/// Index `capacity` ends the list. The first `Taken` indices start out allocated.
template <cuda::thread_scope Scope, class Machine, u32 Taken = 0>
class index_stack {
 public:
  using machine = Machine;
  static constexpr cuda::thread_scope scope = Scope;
  static constexpr std::size_t max_capacity = std::size_t{1} << 30;

  WARPRING_HOST_DEVICE static constexpr std::size_t bytes(u32 capacity) {
    return top_bytes + round_up(capacity * sizeof(u32), 16);
  }

  WARPRING_HOST_DEVICE index_stack(std::byte* storage, u32 capacity) : storage_{storage}, end_{capacity} {}

  /// Serves the members in rank order.
  template <class Group>
  WARPRING_HOST_DEVICE bool allocate(const Group& group, u32& index, bool wanted) const {
    const tally demand = group.ballot(wanted);
    if (demand.total == 0) return false;
    const chain popped = by_leader(group, [&] { return pop_chain(demand.total); });
    const bool served = wanted && demand.before < popped.length;
    if (served) {
      index = popped.first;
      for (u32 i = 0; i < demand.before; ++i) index = below(index);
    }
    group.sync();  // Nobody frees an object, and so changes its link, while others still walk the chain.
    return served;
  }

  /// Each member links its object to the one before it. The first then hangs the chain on the stack.
  template <class Group>
  WARPRING_HOST_DEVICE void free(const Group& group, u32 index, bool wanted) const {
    const tally others = group.relay(wanted ? index + 1 : 0);
    if (others.total == 0) return;
    if (wanted && others.before != 0) set_below(index, others.before - 1);
    group.sync();
    if (wanted && others.before == 0) push_chain(others.total - 1, index);
    group.sync();
  }

 private:
  using tagged = tagged_index<u64, 32>;
  static constexpr std::size_t top_bytes = 16;

  struct chain {
    u32 first;
    u32 length;
  };

  [[nodiscard]] WARPRING_HOST_DEVICE chain pop_chain(u32 wanted) const {
    for (;;) {
      tagged seen = latest_top();
      chain popped{static_cast<u32>(seen.index()) ^ Taken, 0};
      u32 rest = popped.first;
      for (; popped.length < wanted && rest != end_; ++popped.length) rest = below(rest);
      if (popped.length == 0 || top().compare_exchange(seen, seen.successor(rest ^ Taken), relaxed)) return popped;
    }
  }

  /// By a fetch-add of zero, so that an empty list is never a stale one. It acquires the links, and what was done to
  /// the objects.
  [[nodiscard]] WARPRING_HOST_DEVICE tagged latest_top() const {
    const auto bits = atomic_at<Machine, Scope>(*reinterpret_cast<u64*>(storage_));
    return tagged::from_bits(bits.fetch_add(0, acq_rel));  // (1) Pairs with (1) of the others, and with (2).
  }

  WARPRING_HOST_DEVICE void push_chain(u32 first, u32 last) const {
    for (tagged seen = top().load(relaxed);;) {
      set_below(last, static_cast<u32>(seen.index()) ^ Taken);
      const tagged next = seen.successor(first ^ Taken);
      if (top().compare_exchange(seen, next, acq_rel)) return;  // (2) Pairs with (1).
    }
  }

  // The top and the links are stored as differences from a new list's, which is then all zeros. A link is atomic
  // because a popper that is about to fail may read it while its object is freed anew.

  [[nodiscard]] WARPRING_HOST_DEVICE atomic_view<tagged, Scope, Machine> top() const {
    return atomic_view<tagged, Scope, Machine>{*reinterpret_cast<tagged*>(storage_)};
  }

  [[nodiscard]] WARPRING_HOST_DEVICE auto link(u32 index) const {
    return atomic_at<Machine, Scope>(reinterpret_cast<u32*>(storage_ + top_bytes)[index]);
  }

  [[nodiscard]] WARPRING_HOST_DEVICE u32 below(u32 index) const { return link(index).load(relaxed) ^ (index + 1); }
  WARPRING_HOST_DEVICE void set_below(u32 index, u32 next) const { link(index).store(next ^ (index + 1), relaxed); }

  std::byte* storage_;
  u32 end_;
};

}  // namespace detail

template <class T, cuda::thread_scope Scope = cuda::thread_scope_device, class Machine = native_machine>
using free_list_ref = object_pool_ref<T, detail::index_stack<Scope, Machine>>;

template <class T, cuda::thread_scope Scope = cuda::thread_scope_device>
using free_list = basic_owner<free_list_ref<T, Scope>>;

}  // namespace warpring
