// Items split into planes, so that a warp's accesses use whole sectors whatever the item's size.
//
// Plane k holds piece k of every item. A piece is as wide as one access can be, and lanes that handle neighbouring
// items touch neighbouring pieces.
#pragma once

#include <warpring/core/payload.h>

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

  /// `place(k)` is where piece k lies.
  template <class Place>
  WARPRING_HOST_DEVICE static bits load(Place place) {
    bits item;
    for (u32 k = 0; k < count; ++k) item.pieces[k] = Machine::read(place(k));
    return item;
  }

  template <class Place>
  WARPRING_HOST_DEVICE static void store(Place place, const bits& item) {
    for (u32 k = 0; k < count; ++k) Machine::write(place(k), item.pieces[k]);
  }
};

/// The items of 2^shift slots.
template <class T, class Machine>
class plane_cells {
  using split = planes<T, Machine>;

 public:
  WARPRING_HOST_DEVICE static constexpr std::size_t bytes(u32 shift) {
    return round_up(split::item_bytes << shift, 16);
  }

  WARPRING_HOST_DEVICE plane_cells(std::byte* storage, u32 shift) : storage_{storage}, shift_{shift} {}

  WARPRING_HOST_DEVICE void read(u32 slot, T& out) const { from_bits(split::load(place(slot)), out); }
  WARPRING_HOST_DEVICE void write(u32 slot, const T& item) const {
    split::store(place(slot), to_bits<typename split::bits>(item));
  }

 private:
  [[nodiscard]] WARPRING_HOST_DEVICE auto place(u32 slot) const {
    auto* const first = reinterpret_cast<typename split::piece*>(storage_) + slot;
    return [first, shift = shift_](u32 k) -> auto& { return first[std::size_t{k} << shift]; };
  }

  std::byte* storage_;
  u32 shift_;
};

}  // namespace warpring::detail
