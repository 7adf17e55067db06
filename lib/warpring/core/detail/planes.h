// Items split into planes, so that a warp's accesses use whole sectors whatever the item's size.
//
// Plane k holds piece k of every item. A piece is as wide as one access can be, and lanes that handle neighbouring
// items touch neighbouring pieces.
#pragma once

#include <warpring/core/detail/cache_hints.h>
#include <warpring/core/detail/pieces.h>

#include <cuda/std/bit>

namespace warpring::detail {

template <class T, class Machine>
struct planes {
  /// The item, padded to whole words if it has more than two bytes.
  static constexpr std::size_t item_bytes = sizeof(T) <= 2 ? sizeof(T) : round_up(sizeof(T), sizeof(u32));
  using piece = cell<alignof(cell<item_bytes>)>;
  static constexpr u32 count = item_bytes / sizeof(piece);

  struct bits {
    piece pieces[count];
  };

  /// `place(k)` is where piece k lies, and `Item` is T or `bits`.
  template <class Place, class Item>
  WARPRING_HOST_DEVICE static void read(Place place, Item& out) {
    gather<piece>(out, [&](u32 k) { return Machine::read(place(k)); });
  }

  template <class Place, class Item>
  WARPRING_HOST_DEVICE static void write(Place place, const Item& item) {
    scatter<piece>(item, [&](u32 k, const piece& part) { Machine::write(place(k), part); });
  }

  template <class Place>
  WARPRING_HOST_DEVICE static bits load(Place place) {
    bits item;
    read(place, item);
    return item;
  }
};

/// For a ring that wants 2^`wanted` slots however small its capacity. Large items get as many as fill 256 KB, or 32.
template <class T>
WARPRING_HOST_DEVICE constexpr u32 least_shift(u32 wanted) {
  constexpr std::size_t affordable = larger<std::size_t>((std::size_t{256} << 10) / sizeof(T), 32);
  return smaller(wanted, static_cast<u32>(cuda::std::bit_width(affordable)) - 1);
}

/// The items of 2^shift slots.
template <class T, class Machine>
class plane_cells {
  using split = planes<T, Machine>;

 public:
  WARPRING_HOST_DEVICE static constexpr std::size_t bytes(u32 shift) {
    return round_up(split::item_bytes << shift, 16);
  }

  WARPRING_HOST_DEVICE plane_cells(std::byte* storage, u32 shift) : storage_{storage}, shift_{shift} {}

  /// Each item is read once.
  WARPRING_HOST_DEVICE void read(u32 slot, T& out) const {
    gather<typename split::piece>(out,
                                  [piece = place(slot)](u32 k) { return read_for_the_last_time<Machine>(piece(k)); });
  }

  WARPRING_HOST_DEVICE void write(u32 slot, const T& item) const { split::write(place(slot), item); }

 private:
  [[nodiscard]] WARPRING_HOST_DEVICE auto place(u32 slot) const {
    auto* const first = reinterpret_cast<typename split::piece*>(storage_) + slot;
    return [first, shift = shift_](u32 k) -> auto& { return first[std::size_t{k} << shift]; };
  }

  std::byte* storage_;
  u32 shift_;
};

}  // namespace warpring::detail
