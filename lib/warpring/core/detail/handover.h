// What a pop sees of the push that it meets.
#pragma once

#include <warpring/core/machine.h>

namespace warpring::detail {

enum class handover : std::uint8_t {
  everything,  ///< The item, and all that the producer wrote before.
  item_only,
};

/// The order of an access to a word that holds the item itself, and so needs an order only for other data.
template <handover Handover>
WARPRING_HOST_DEVICE constexpr cuda::memory_order for_other_data(cuda::memory_order order) {
  return Handover == handover::everything ? order : relaxed;
}

}  // namespace warpring::detail
