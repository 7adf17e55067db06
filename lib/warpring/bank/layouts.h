// Where a ring_bank keeps its items. docs/banks.md says which layout to pick.
//
// Each ring's bytes are cut into stretches, and a row holds one stretch of every ring, side by side.
#pragma once

#include <warpring/core/config.h>

namespace warpring {

/// `data[slot * rings + ring]`: a stretch is one access. Fastest while neighbouring rings have the same head.
struct slot_major {
  static constexpr std::size_t stretch_bytes = 1;
  static constexpr bool caches_front = false;
};

/// A stretch is a whole sector, so a walk costs nearly the same wherever the heads are.
struct sector_per_ring {
  static constexpr std::size_t stretch_bytes = 32;
  static constexpr bool caches_front = false;
};

/// `Layout`, with a row of copies of the oldest items. `front` is then one coalesced load, wherever the heads are.
template <class Layout>
struct cached_front : Layout {
  static constexpr bool caches_front = true;
};

}  // namespace warpring
