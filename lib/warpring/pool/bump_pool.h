// bump_pool: contiguous ranges at fetch-add speed, freed all at once by clearing the pool.
//
// A request takes its range from `cursor`. Exactly one request crosses the end. It leaves the cursor beyond
// the end for good, and turns what it could not use into `spare`, which later requests share out by CAS. So a
// refusal loses nothing, and a smaller request can still succeed after it.
#pragma once

#include <warpring/atomic/warp_counter.h>
#include <warpring/pool/basic_pool_ref.h>

namespace warpring {
namespace detail {

template <cuda::thread_scope Scope, class Machine>
class bump_allocator {
 public:
  using machine = Machine;
  static constexpr cuda::thread_scope scope = Scope;
  static constexpr std::size_t max_capacity = ~u32{0};

  WARPRING_HOST_DEVICE static constexpr std::size_t bytes(u32 /*capacity*/) { return hot_bytes<Scope>(2); }
  WARPRING_HOST_DEVICE bump_allocator(std::byte* storage, u32 capacity) : storage_{storage}, capacity_{capacity} {}

  template <class Group>
  WARPRING_HOST_DEVICE bool allocate(const Group& group, std::size_t count, std::size_t& first) const {
    const u64 wanted = count <= capacity_ ? count : 0;
    const bool singles = group.ballot(wanted > 1).total == 0;
    u64 start =
        singles ? counter{&cursor()}.fetch_add(group, wanted != 0) : counter{&cursor()}.fetch_add_by(group, wanted);
    bool fits = start + wanted <= capacity_;

    if (group.ballot(!fits).total != 0) {
      const bool crosses = !fits && start <= capacity_;
      if (crosses) atomic_at<Machine, Scope>(spare()).store(capacity_ - start, relaxed);
      // Without this, refusals would in time carry the cursor round to zero.
      counter{&cursor()}.sub_by(group, fits || crosses ? 0 : wanted);
      const bounded_result<u64> rest = counter{&spare()}.try_sub(group, fits ? 0 : wanted);
      if (!fits) start = capacity_ - rest.before;
      fits = rest.granted;
    }
    if (!fits || wanted != count) return false;
    first = start;
    return true;
  }

  [[nodiscard]] WARPRING_HOST_DEVICE std::size_t used() const {
    const u64 taken = atomic_at<Machine, Scope>(cursor()).load(relaxed);
    return taken <= capacity_ ? taken : capacity_ - atomic_at<Machine, Scope>(spare()).load(relaxed);
  }

 private:
  using counter = warp_counter<u64, Scope, Machine>;

  [[nodiscard]] WARPRING_HOST_DEVICE u64& cursor() const { return hot_word<Scope>(storage_, 0); }
  [[nodiscard]] WARPRING_HOST_DEVICE u64& spare() const { return hot_word<Scope>(storage_, 1); }

  std::byte* storage_;
  u32 capacity_;
};

}  // namespace detail

template <class T, cuda::thread_scope Scope = cuda::thread_scope_device, class Machine = native_machine>
class bump_pool_ref : public basic_pool_ref<T, detail::bump_allocator<Scope, Machine>> {
 public:
  using basic_pool_ref<T, detail::bump_allocator<Scope, Machine>>::basic_pool_ref;

  /// Returns `ok` and sets `first`, the index of `count` consecutive objects. Returns `exhausted`, and changes
  /// nothing, if fewer are free. The one call that crosses the end holds all that is free while it is in progress.
  [[nodiscard]] WARPRING_HOST_DEVICE status try_allocate(std::size_t count, std::size_t& first) const {
    return try_allocate(this->converged_on(0), count, first);
  }

  /// A member that wants nothing passes a `count` of 0, and gets `ok`.
  template <class Group>
  [[nodiscard]] WARPRING_HOST_DEVICE status try_allocate(const Group& group, std::size_t count,
                                                         std::size_t& first) const {
    return this->algorithm_.allocator().allocate(this->members_of(group), count, first) ? status::ok
                                                                                        : status::exhausted;
  }

  /// The allocated objects are the first so many. Exact when no call is in progress.
  [[nodiscard]] WARPRING_HOST_DEVICE std::size_t used() const {
    this->check_call();
    return this->algorithm_.allocator().used();
  }

  /// Frees everything, as `initialize` does.
  template <class Group = solo_group>
  WARPRING_HOST_DEVICE void reset(const Group& group = {}) const {
    this->initialize(group);
  }
};

template <class T, cuda::thread_scope Scope = cuda::thread_scope_device>
using bump_pool = basic_owner<bump_pool_ref<T, Scope>>;

}  // namespace warpring
