// What the inlined kernels write down, and the verdict on it.
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace warpring::stress::inlined {

/// The words that all threads of a run add to.
struct totals {
  std::uint32_t successful = 0;
  std::uint32_t refused = 0;
  std::uint32_t reached = 0;        ///< The boundaries at which calls were refused, as bits.
  std::uint32_t wrong_answers = 0;  ///< A status, a count or an index that the call cannot return.
  std::uint32_t torn_items = 0;
};

/// What became of the item of one number. All zeros if it was neither pushed nor popped.
struct item_fate {
  std::uint32_t pushes;
  std::uint32_t pops;
  std::uint32_t pushed_to;  ///< The number of a queue.
  std::uint32_t popped_from;
};

// Each returns what is wrong, or nothing.

std::string audit_totals(const totals& counted);

/// Every item that was pushed has been popped once, from the queue that it went to, and no other has been popped.
std::string audit_items(std::span<const item_fate> fates);

/// The first `used` places have one holder each, and the others none.
std::string audit_places(std::span<const std::uint32_t> holders, std::size_t used);

}  // namespace warpring::stress::inlined
