// Coalesced loads and stores of an array of structs, staged through shared memory.
//
// A member that stores its own struct word by word touches a part of each of many sectors, again and again. Here the
// members trade words in shared memory, so that neighbours touch neighbouring words.
#pragma once

#include <warpring/core/detail/payload.h>
#include <warpring/core/machine.h>

#include <cuda/std/span>

namespace warpring {

/// A 2-D array whose rows begin `pitch` bytes apart, as from `cudaMallocPitch`. Its items are numbered row by row.
template <class T>
struct pitched_span {
  T* data;
  std::size_t pitch;
  std::size_t width;  ///< In items.
  std::size_t height;

  [[nodiscard]] WARPRING_HOST_DEVICE std::size_t size() const { return width * height; }
};

/// Room for the items of a group of up to `Members`, to be declared `__shared__`. Every member makes each call, with
/// the same `items` and `first`. Member r gets item `first` + r, and the call returns whether there is such an item.
/// `items` is a `cuda::std::span` or a `pitched_span`.
///
///     __shared__ staging<particle, 256> stage;
///     particle own;
///     if (stage.load(block, particles, blockIdx.x * 256, own)) own.x += own.speed;
///     stage.store(block, particles, blockIdx.x * 256, own, &particle::x);
template <class T, unsigned Members, class Machine = native_machine>
class staging {
  static_assert(detail::check_payload<T>());
  using u32 = std::uint32_t;
  using word = detail::cell<detail::smaller<std::size_t>(alignof(T), 16)>;
  static constexpr u32 words = sizeof(T) / sizeof(word);

  /// Odd, so that the members' own words lie in different banks.
  static constexpr u32 stride = words | 1;

  struct item_words {
    word each[words];
  };

 public:
  template <class Group, class Items>
  WARPRING_HOST_DEVICE bool load(const Group& group, const Items& items, std::size_t first, T& out) {
    const auto members = detail::as_group(group);
    const u32 count = begin(members, items, first);
    for_each_word(members, items, first, count, [&](word& staged, const word& outside, u32 /*offset*/) {
      Machine::write(staged, Machine::read(outside));
    });
    members.sync();
    if (members.rank() >= count) return false;
    item_words own;
    for (u32 k = 0; k < words; ++k) own.each[k] = Machine::read(staged_[members.rank() * stride + k]);
    detail::from_bits(own, out);
    return true;
  }

  /// With `fields`, which are pointers to members of T, it writes those and touches no other byte.
  template <class Group, class Items, class... Fields>
  WARPRING_HOST_DEVICE bool store(const Group& group, const Items& items, std::size_t first, const T& item,
                                  Fields... fields) {
    const auto members = detail::as_group(group);
    const u32 count = begin(members, items, first);
    const auto own = detail::to_bits<item_words>(item);
    for (u32 k = 0; k < words; ++k) Machine::write(staged_[members.rank() * stride + k], own.each[k]);
    members.sync();
    for_each_word(members, items, first, count, [&](const word& staged, word& outside, [[maybe_unused]] u32 offset) {
      if constexpr (sizeof...(Fields) == 0) Machine::write(outside, Machine::read(staged));
      (copy_overlap(staged, outside, offset, offset_in(item, item.*fields), sizeof(item.*fields)), ...);
    });
    return members.rank() < count;
  }

 private:
  /// Waits until the last call's words have been read, and returns how many items this one moves.
  template <class Group, class Items>
  WARPRING_HOST_DEVICE static u32 begin(const Group& members, const Items& items, std::size_t first) {
    if (members.size() > Members) detail::refuse("group size", members.size(), "is above the staging's", Members);
    members.sync();
    return first < items.size() ? static_cast<u32>(detail::smaller<std::size_t>(items.size() - first, members.size()))
                                : 0;
  }

  template <class Group, class Items, class Move>
  WARPRING_HOST_DEVICE void for_each_word(const Group& members, const Items& items, std::size_t first, u32 count,
                                          Move move) {
    if (count == 0) return;
    const auto word_at = locate(items, first);
    WARPRING_UNROLL
    for (u32 round = 0; round < words; ++round) {
      const u32 at = round * members.size() + members.rank();
      if (at >= count * words) continue;
      move(staged_[at / words * stride + at % words], *word_at(at), at % words * u32{sizeof(word)});
    }
  }

  template <class U>
  WARPRING_HOST_DEVICE static auto* words_at(U* address) {
    static_assert(std::is_same_v<const U, const T>, "warpring: the array's items must be of the staging's type");
    return reinterpret_cast<std::conditional_t<std::is_const_v<U>, const word, word>*>(address);
  }

  /// A function from the number of a word, counted from item `first`, to its address.
  template <class U, std::size_t Extent>
  WARPRING_HOST_DEVICE static auto locate(cuda::std::span<U, Extent> items, std::size_t first) {
    return [start = words_at(items.data() + first)](u32 at) { return start + at; };
  }

  template <class U>
  WARPRING_HOST_DEVICE static auto locate(const pitched_span<U>& items, std::size_t first) {
    if (items.pitch < items.width * sizeof(T) || items.pitch % alignof(T) != 0) {
      detail::refuse("pitch", items.pitch, "is misaligned, or below a row's", items.width * sizeof(T));
    }
    const std::size_t pitch = items.pitch / sizeof(word);
    const std::size_t row_words = items.width * words;
    const std::size_t column = first % items.width * words;
    return [=, row = words_at(items.data) + first / items.width * pitch](u32 at) {
      const std::size_t along = column + at;
      return along < row_words ? row + along : row + along / row_words * pitch + along % row_words;
    };
  }

  template <class Field>
  WARPRING_HOST_DEVICE static u32 offset_in(const T& item, const Field& field) {
    return static_cast<u32>(reinterpret_cast<const std::byte*>(cuda::std::addressof(field)) -
                            reinterpret_cast<const std::byte*>(cuda::std::addressof(item)));
  }

  /// Copies what a field has of the word at `offset`.
  WARPRING_HOST_DEVICE static void copy_overlap(const word& staged, word& outside, u32 offset, u32 field, u32 bytes) {
    const u32 from = detail::larger(offset, field);
    const u32 to = detail::smaller<u32>(offset + sizeof(word), field + bytes);
    if (from >= to) return;
    const word value = Machine::read(staged);
    if (to - from == sizeof(word)) return Machine::write(outside, value);
    for (u32 at = from - offset; at < to - offset; ++at) {
      Machine::write(reinterpret_cast<std::byte*>(&outside)[at], reinterpret_cast<const std::byte*>(&value)[at]);
    }
  }

  word staged_[Members * stride];
};

}  // namespace warpring
