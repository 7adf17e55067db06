// index_pool: allocate and free single objects in any order, at fetch-add speed. Lock-free.
//
// Objects that have never been used are counted off by `issued`. Freed ones queue in a lock-free ring (scq_ring.h),
// which cannot overflow, since it has room for them all. The pool is exhausted when `issued` has reached the capacity
// and the ring is empty: every object is then allocated, or held by a call in progress.
#pragma once

#include <warpring/detail/scq/scq_ring.h>
#include <warpring/pool/basic_pool_ref.h>

namespace warpring {
namespace detail {

template <cuda::thread_scope Scope, class Machine, class Ring = scq_ring<u32, Scope, Machine>>
class index_ring {
  using ring = Ring;

 public:
  using machine = Machine;
  static constexpr cuda::thread_scope scope = Scope;
  static constexpr std::size_t max_capacity = ring::max_capacity;

  WARPRING_HOST_DEVICE static constexpr std::size_t bytes(u32 capacity) {
    return hot_bytes<Scope>(2) + ring::bytes(capacity);
  }
  WARPRING_HOST_DEVICE index_ring(std::byte* storage, u32 capacity) : storage_{storage}, capacity_{capacity} {}

  template <class Group>
  WARPRING_HOST_DEVICE bool allocate(const Group& group, u32& index, bool wanted) const {
    const tally demand = group.ballot(wanted);
    if (demand.total == 0) return false;
    const u64 fresh = by_leader(group, [&] { return issue(demand.total); }) + demand.before;
    const bool is_fresh = wanted && fresh < capacity_;
    if (is_fresh) index = static_cast<u32>(fresh);
    return !freed().dequeue(group, &index, wanted && !is_fresh).unserved && wanted;
  }

  template <class Group>
  WARPRING_HOST_DEVICE void free(const Group& group, u32 index, bool wanted) const {
    const tally demand = group.ballot(wanted);
    if (demand.total == 0) return;
    const u64 first = by_leader(group, [&] { return freed().draw_from_tail(demand.total); });
    freed().enqueue(group, demand, first, &index, wanted);
  }

 private:
  /// Once all are issued, a flag that nobody writes any more spares the fetch-add.
  [[nodiscard]] WARPRING_HOST_DEVICE u64 issue(u32 count) const {
    if (all_issued().load(relaxed) != 0) return capacity_;
    const u64 first = issued().fetch_add(count, relaxed);
    if (first >= capacity_) all_issued().store(1, relaxed);
    return first;
  }

  [[nodiscard]] WARPRING_HOST_DEVICE auto issued() const {
    return atomic_at<Machine, Scope>(hot_word<Scope>(storage_, 0));
  }
  [[nodiscard]] WARPRING_HOST_DEVICE auto all_issued() const {
    return atomic_at<Machine, Scope>(hot_word<Scope>(storage_, 1));
  }
  [[nodiscard]] WARPRING_HOST_DEVICE ring freed() const {
    return {storage_ + hot_bytes<Scope>(2), ring::shift_for(capacity_)};
  }

  std::byte* storage_;
  u32 capacity_;
};

}  // namespace detail

template <class T, cuda::thread_scope Scope = cuda::thread_scope_device, class Machine = native_machine>
using index_pool_ref = object_pool_ref<T, detail::index_ring<Scope, Machine>>;

template <class T, cuda::thread_scope Scope = cuda::thread_scope_device>
using index_pool = basic_owner<index_pool_ref<T, Scope>>;

}  // namespace warpring
