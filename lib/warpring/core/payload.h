// Items as bytes. A queue never constructs or assigns a T, and reserves none of its values.
#pragma once

#include <warpring/core/config.h>

#include <cuda/std/memory>
#include <type_traits>

namespace warpring::detail {

template <class T>
constexpr bool check_payload() {
  static_assert(std::is_object_v<T> && !std::is_array_v<T> && std::is_same_v<T, std::remove_cv_t<T>>,
                "warpring: the payload must be a plain object type: drop const, volatile or the reference, "
                "and wrap an array in a struct");
  static_assert(std::is_trivially_copyable_v<T>,
                "warpring: the payload must be trivially copyable, because it is moved as bytes: queue a "
                "pointer or an index to the object instead");
  return true;
}

/// Room for `Bytes` bytes, in the widest pieces that divide it.
template <std::size_t Bytes>
struct alignas(Bytes % 16 == 0 ? 16 : Bytes & (~Bytes + 1)) cell {
  using piece =
      std::conditional_t<Bytes % 4 == 0, u32, std::conditional_t<Bytes % 2 == 0, std::uint16_t, std::uint8_t>>;
  piece pieces[Bytes / sizeof(piece)];
};

/// The bytes of `item`, at the start of a `Bits` that is otherwise zero.
template <class Bits, class T>
WARPRING_HOST_DEVICE Bits to_bits(const T& item) {
  static_assert(sizeof(T) <= sizeof(Bits));
  Bits bits{};
  const void* bytes = cuda::std::addressof(item);
  __builtin_memcpy(&bits, __builtin_assume_aligned(bytes, alignof(T)), sizeof(T));
  return bits;
}

template <class Bits, class T>
WARPRING_HOST_DEVICE void from_bits(const Bits& bits, T& item) {
  static_assert(sizeof(T) <= sizeof(Bits));
  const void* bytes = cuda::std::addressof(item);
  __builtin_memcpy(__builtin_assume_aligned(bytes, alignof(T)), &bits, sizeof(T));
}

/// The same as a new object, for a T that has no default constructor.
template <class T, class Bits>
WARPRING_HOST_DEVICE T as_item(const Bits& bits) {
  cell<sizeof(T)> bytes;
  from_bits(bits, bytes);
  return __builtin_bit_cast(T, bytes);
}

}  // namespace warpring::detail
