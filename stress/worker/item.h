// The payloads of the stress runs. Every word depends on the item's number, so a torn copy shows.
#pragma once

#include <warpring/core/config.h>

namespace warpring::stress {

template <std::size_t Bytes, std::size_t Alignment = 4>
struct alignas(Alignment) item {
  std::uint32_t words[Bytes / sizeof(std::uint32_t)];

  /// With a `salt` of zero or all ones, the first items are the bit patterns that a queue might reserve.
  WARPRING_HOST_DEVICE static item numbered(std::uint32_t number, std::uint32_t salt) {
    item made{};
    for (std::uint32_t i = 0; i < Bytes / sizeof(std::uint32_t); ++i) made.words[i] = number * (2 * i + 1) ^ salt;
    return made;
  }

  [[nodiscard]] WARPRING_HOST_DEVICE std::uint32_t number(std::uint32_t salt) const { return words[0] ^ salt; }

  [[nodiscard]] WARPRING_HOST_DEVICE bool is(std::uint32_t number, std::uint32_t salt) const {
    const item expected = numbered(number, salt);
    bool same = true;
    for (std::uint32_t i = 0; i < Bytes / sizeof(std::uint32_t); ++i) same = same && words[i] == expected.words[i];
    return same;
  }
};

}  // namespace warpring::stress
