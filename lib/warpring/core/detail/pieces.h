// Moves an item between its caller's memory and the pieces that a slot keeps it in.
//
// Pieces pass through registers in batches, whose loads overlap. A small item is one batch.
#pragma once

#include <warpring/core/detail/payload.h>

namespace warpring::detail {

inline constexpr std::size_t batch_bytes = 64;

/// Where an item's last batch begins.
template <class T>
inline constexpr std::size_t last_batch = is_bulky<T> ? (assigned_bytes<T> - 1) / batch_bytes * batch_bytes : 0;

template <class Piece, std::size_t Bytes>
inline constexpr u32 pieces_in = (Bytes + sizeof(Piece) - 1) / sizeof(Piece);

template <class Piece, std::size_t Bytes, std::size_t Assigned, class T, class Load>
WARPRING_HOST_DEVICE void gather_batch(T& out, std::size_t offset, Load& load) {
  Piece batch[pieces_in<Piece, Bytes>];
  repeat<pieces_in<Piece, Bytes>>([&](u32 k) { batch[k] = load(static_cast<u32>(offset / sizeof(Piece)) + k); });
  copy_into<Assigned, batch_bytes>(out, offset, batch);
}

template <class Piece, std::size_t Bytes, class T, class Store>
WARPRING_HOST_DEVICE void scatter_batch(const T& item, std::size_t offset, Store& store) {
  Piece batch[pieces_in<Piece, Bytes>] = {};
  copy_out_of<Bytes, batch_bytes>(item, offset, batch);
  repeat<pieces_in<Piece, Bytes>>([&](u32 k) { store(static_cast<u32>(offset / sizeof(Piece)) + k, batch[k]); });
}

/// Assigns to `out` the item whose piece k is `load(k)`.
template <class Piece, class T, class Load>
WARPRING_HOST_DEVICE void gather(T& out, Load load) {
  constexpr std::size_t last = last_batch<T>;
  WARPRING_NO_UNROLL
  for (std::size_t offset = 0; offset != last; offset += batch_bytes) {
    gather_batch<Piece, batch_bytes, batch_bytes>(out, offset, load);
  }
  gather_batch<Piece, sizeof(T) - last, assigned_bytes<T> - last>(out, last, load);
}

/// Calls `store(k, piece)` for each piece of `item`. The last is filled up with zeros.
template <class Piece, class T, class Store>
WARPRING_HOST_DEVICE void scatter(const T& item, Store store) {
  constexpr std::size_t last = last_batch<T>;
  WARPRING_NO_UNROLL
  for (std::size_t offset = 0; offset != last; offset += batch_bytes) {
    scatter_batch<Piece, batch_bytes>(item, offset, store);
  }
  scatter_batch<Piece, sizeof(T) - last>(item, last, store);
}

/// Plain access to an item that lies whole in a cell.
template <class Machine, class T>
WARPRING_HOST_DEVICE void read_cell(const cell<sizeof(T)>& home, T& out) {
  using piece = cell<alignof(cell<sizeof(T)>)>;
  gather<piece>(out, [&](u32 k) { return Machine::read(reinterpret_cast<const piece*>(&home)[k]); });
}

template <class Machine, class T>
WARPRING_HOST_DEVICE void write_cell(cell<sizeof(T)>& home, const T& item) {
  using piece = cell<alignof(cell<sizeof(T)>)>;
  scatter<piece>(item, [&](u32 k, const piece& part) { Machine::write(reinterpret_cast<piece*>(&home)[k], part); });
}

}  // namespace warpring::detail
