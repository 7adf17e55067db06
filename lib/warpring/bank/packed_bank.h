// packed_bank: many packed_rings, with their 8-byte states side by side. Any thread may use any ring.
#pragma once

#include <warpring/bank/basic_bank.h>
#include <warpring/queue/packed_ring.h>

namespace warpring {
namespace detail {

/// In a bank most lanes are alone on their ring. A warp runs collectives one mask at a time, so those lanes go without.
template <class Ring>
struct mostly_alone : Ring {
  using Ring::Ring;
  static constexpr bool is_part_of_bank = true;

  template <class Side, class Group, class Item, class Count>
  WARPRING_HOST_DEVICE bulk_result transfer(Side side, const Group& group, Item* items, Count count) const {
    const Ring& ring = *this;
    if (group.size() == 1) return detail::transfer(ring, side, solo_group{}, items, count);
    return detail::transfer(ring, side, group, items, count);
  }

  template <class Group>
  WARPRING_HOST_DEVICE status try_push(const Group& group, const typename Ring::value_type* item, bool wanted,
                                       when_full policy) const {
    if (group.size() == 1) return Ring::try_push(solo_group{}, item, wanted, policy);
    return Ring::try_push(group, item, wanted, policy);
  }
};

template <class T, cuda::thread_scope Scope, class Machine>
class packed_bank_storage {
 public:
  using ring = mostly_alone<packed_algorithm<T, Scope, Machine, false>>;
  using value_type = T;
  using machine = Machine;
  static constexpr cuda::thread_scope scope = Scope;
  static constexpr std::size_t max_capacity = ring::max_capacity;

  WARPRING_HOST_DEVICE static constexpr std::size_t state_bytes(bank_shape shape) { return storage_bytes(shape); }
  WARPRING_HOST_DEVICE static constexpr std::size_t storage_bytes(bank_shape shape) {
    return slots_offset(shape.rings) + shape.rings * ring::slots_type::bytes(static_cast<u32>(shape.capacity));
  }

  packed_bank_storage() = default;
  WARPRING_HOST_DEVICE packed_bank_storage(std::byte* storage, bank_shape shape) : storage_{storage}, shape_{shape} {}

  [[nodiscard]] WARPRING_HOST_DEVICE std::byte* storage() const { return storage_; }
  [[nodiscard]] WARPRING_HOST_DEVICE u32 capacity() const { return static_cast<u32>(shape_.capacity); }
  [[nodiscard]] WARPRING_HOST_DEVICE bank_shape shape() const { return shape_; }

  [[nodiscard]] WARPRING_HOST_DEVICE ring at(std::size_t index) const {
    std::byte* const slot_bytes = storage_ + slots_offset(shape_.rings) + index * ring::slots_type::bytes(capacity());
    return {storage_ + index * sizeof(u64), slot_bytes, capacity()};
  }

 private:
  WARPRING_HOST_DEVICE static constexpr std::size_t slots_offset(std::size_t rings) {
    return round_up(rings * sizeof(u64), 32);
  }

  std::byte* storage_;
  bank_shape shape_;
};

}  // namespace detail

template <class T, cuda::thread_scope Scope = cuda::thread_scope_device, class Machine = native_machine>
class packed_bank_ref : public basic_ref<detail::packed_bank_storage<T, Scope, Machine>> {
  using storage = detail::packed_bank_storage<T, Scope, Machine>;

 public:
  using value_type = T;
  using basic_ref<storage>::basic_ref;

  /// Has all the calls of a `packed_ring_ref`, but for `initialize`: a bank is cleared as a whole.
  struct ring_ref : basic_packed_ref<typename storage::ring> {
    template <class... Group>
    void initialize(const Group&... group) const = delete;
  };

  static constexpr guarantees traits = ring_ref::traits;

  [[nodiscard]] WARPRING_HOST_DEVICE std::size_t rings() const { return this->algorithm_.shape().rings; }

  /// Converged lanes that name the same ring share a CAS.
  [[nodiscard]] WARPRING_HOST_DEVICE ring_ref operator[](std::size_t ring) const {
    detail::check_index("ring", ring, rings());
    return detail::access::ref_to<ring_ref>(this->algorithm_.at(ring), *this);
  }
};

template <class T, cuda::thread_scope Scope = cuda::thread_scope_device>
using packed_bank = basic_bank<packed_bank_ref<T, Scope>>;

}  // namespace warpring
