// A hint makes an algorithm faster, and no guarantee rests on it.
#pragma once

#include <warpring/core/config.h>

namespace warpring::detail {

/// Users get hints. Without them, what is left is the plain algorithm, which the simulator checks too.
enum class hints : std::uint8_t { off, on };

}  // namespace warpring::detail
