// A hint makes an algorithm faster, and no guarantee rests on it.
#pragma once

#include <warpring/core/config.h>

namespace warpring::detail {

/// Users get hints. Without them, what is left is the plain algorithm, which the simulator checks too.
enum class hints : std::uint8_t { off, on };

/// For a hint that remembers several words in one. Different values give the same result only by a freak.
WARPRING_HOST_DEVICE constexpr u64 mixed_into(u64 fingerprint, u64 word) {
  return fingerprint * 0x9e37'79b9'7f4a'7c15 + word;
}

}  // namespace warpring::detail
