// shared_ring: a block's copy of a vector, which each thread rotates by moving a head of its own.
//
// The vector is stored twice, end to end, so every rotation is a plain array. Rotating moves no data and needs no
// barrier.
#pragma once

#include <warpring/core/bitwise_copyable.h>
#include <warpring/core/machine.h>

namespace warpring {

///     __shared__ shared_ring<float, 128>::storage bytes;
///     shared_ring<float, 128> ring{bytes};
///     ring.load(cooperative_groups::this_thread_block(), vector);
template <class T, unsigned N, class Machine = native_machine>
class shared_ring {
  static_assert(is_bitwise_copyable<T> && std::is_trivially_default_constructible_v<T>,
                "warpring: a shared_ring's element must be trivial, to sit in shared memory");
  static_assert(N > 0, "warpring: a shared_ring needs at least one element");

 public:
  using value_type = T;
  static constexpr unsigned size = N;

  struct alignas(16) alignas(T) storage {
    T twice[2 * N];
  };

  WARPRING_HOST_DEVICE explicit shared_ring(storage& shared) : twice_{shared.twice} {}

  /// Every thread that uses the ring calls. Element i comes from `items[i * stride]`, and the heads return to 0.
  template <class Group>
  WARPRING_HOST_DEVICE void load(const Group& group, const T* items, std::size_t stride = 1) {
    const auto members = detail::as_group(group);
    head_ = 0;
    members.sync();
    for (unsigned i = members.rank(); i < N; i += members.size()) set(i, items[i * stride]);
    members.sync();
  }

  /// Element `index` of this thread's rotation.
  [[nodiscard]] WARPRING_HOST_DEVICE T operator[](unsigned index) const {
    detail::check_index("element", index, N);
    return Machine::read(twice_[head_ + index]);
  }

  /// Changes it for all threads, which must synchronise with this one before and after.
  WARPRING_HOST_DEVICE void set(unsigned index, const T& element) const {
    detail::check_index("element", index, N);
    Machine::write(twice_[wrapped(head_ + index)], element);
    Machine::write(twice_[wrapped(head_ + index) + N], element);
  }

  /// For this thread alone. After a left rotation by k, element i is what element i + k was.
  WARPRING_HOST_DEVICE void rotate_left(unsigned amount = 1) { head_ = wrapped(head_ + amount % N); }
  WARPRING_HOST_DEVICE void rotate_right(unsigned amount = 1) { rotate_left(N - amount % N); }

  /// Calls `visit(const shared_ring& turned, unsigned k)` with this ring rotated left by k = 0 to N - 1.
  template <class Visit>
  WARPRING_HOST_DEVICE void for_each_rotation(Visit visit) const {
    shared_ring turned = *this;
    WARPRING_NO_UNROLL
    for (unsigned k = 0; k < N; ++k, turned.rotate_left()) visit(static_cast<const shared_ring&>(turned), k);
  }

 private:
  WARPRING_HOST_DEVICE static unsigned wrapped(unsigned index) { return index < N ? index : index - N; }

  T* twice_;
  unsigned head_ = 0;
};

}  // namespace warpring
