// What the pools share: an array of objects behind the allocator's own state, and the calls on single objects.
#pragma once

#include <warpring/core/basic_owner.h>
#include <warpring/core/detail/payload.h>
#include <warpring/core/status.h>

namespace warpring {
namespace detail {

/// Makes an `Algorithm` of an allocator of indices, which has `machine`, `scope`, `max_capacity`, `bytes(capacity)`
/// that are all zero when everything is free, and a constructor from storage and capacity.
template <class T, class Allocator>
class pool_layout {
  static_assert(check_payload<T>());

 public:
  using value_type = T;
  using machine = typename Allocator::machine;
  static constexpr cuda::thread_scope scope = Allocator::scope;
  static constexpr std::size_t max_capacity = Allocator::max_capacity;
  static constexpr std::size_t alignment = alignof(T);

  WARPRING_HOST_DEVICE static constexpr std::size_t state_bytes(u32 capacity) {
    return round_up(Allocator::bytes(capacity), alignof(T));
  }

  WARPRING_HOST_DEVICE static constexpr std::size_t storage_bytes(u32 capacity) {
    return state_bytes(capacity) + round_up(capacity * sizeof(T), 16);
  }

  pool_layout() = default;
  WARPRING_HOST_DEVICE pool_layout(std::byte* storage, u32 capacity) : storage_{storage}, capacity_{capacity} {}

  [[nodiscard]] WARPRING_HOST_DEVICE std::byte* storage() const { return storage_; }
  [[nodiscard]] WARPRING_HOST_DEVICE u32 capacity() const { return capacity_; }
  [[nodiscard]] WARPRING_HOST_DEVICE Allocator allocator() const { return {storage_, capacity_}; }
  [[nodiscard]] WARPRING_HOST_DEVICE T* objects() const {
    return reinterpret_cast<T*>(storage_ + state_bytes(capacity_));
  }

 private:
  std::byte* storage_;
  u32 capacity_;
};

}  // namespace detail

/// A view of a pool, passed by value. The pool never reads, writes or initialises its objects.
template <class T, class Allocator>
class basic_pool_ref : public basic_ref<detail::pool_layout<T, Allocator>> {
 public:
  using value_type = T;
  using basic_ref<detail::pool_layout<T, Allocator>>::basic_ref;

  /// The array of `capacity()` objects, in the pool's memory.
  [[nodiscard]] WARPRING_HOST_DEVICE T* data() const { return this->algorithm_.objects(); }
  [[nodiscard]] WARPRING_HOST_DEVICE T& operator[](std::size_t index) const {
    this->check_reach();
    return data()[index];
  }
};

/// A pool of single objects that are freed in any order. Freeing one releases, and allocating it again acquires.
/// Per-thread calls are safe under any divergence, and converged lanes share one reservation.
template <class T, class Allocator>
class object_pool_ref : public basic_pool_ref<T, Allocator> {
 public:
  using basic_pool_ref<T, Allocator>::basic_pool_ref;

  /// Returns `ok` and sets `index`, or returns `exhausted` and changes nothing.
  [[nodiscard]] WARPRING_HOST_DEVICE status try_allocate(std::uint32_t& index) const {
    return try_allocate(this->converged_on(0), index);
  }

  /// Each allocation is freed once. An index beyond the capacity is refused.
  WARPRING_HOST_DEVICE void free(std::uint32_t index) const { free(this->converged_on(1), index); }

  template <class Group>
  [[nodiscard]] WARPRING_HOST_DEVICE status try_allocate(const Group& group, std::uint32_t& index,
                                                         bool wanted = true) const {
    const bool got = this->algorithm_.allocator().allocate(this->members_of(group), index, wanted);
    if (!wanted) return status::skipped;
    return got ? status::ok : status::exhausted;
  }

  template <class Group>
  WARPRING_HOST_DEVICE void free(const Group& group, std::uint32_t index, bool wanted = true) const
    requires(!std::is_arithmetic_v<Group>)
  {
    if (wanted && index >= this->capacity())
      detail::refuse("index", index, "is not below the capacity", this->capacity());
    this->algorithm_.allocator().free(this->members_of(group), index, wanted);
  }
};

}  // namespace warpring
