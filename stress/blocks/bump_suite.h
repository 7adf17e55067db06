// bump_pool: the ranges tile what is used, and refusals lose nothing.
#pragma once

#include <warpring/pool/bump_pool.h>

#include "stress/blocks/suite.h"

namespace warpring::stress {

struct bump_suite {
  static constexpr bool lock_free = false;

  struct range {
    std::uint32_t first;
    std::uint32_t count;
    bool granted;
  };

  template <class Machine>
  WARPRING_HOST_DEVICE static auto pool_over(std::byte* bytes, std::uint32_t capacity) {
    using ref = bump_pool_ref<std::byte, cuda::thread_scope_device, Machine>;
    return ref{bytes, ref::storage_bytes(capacity), capacity};
  }

  static trial run(std::uint64_t number, extent size, const launcher& launch);

  /// For the pool in `storage`, once all its `ranges` have been asked for.
  static void judge_ranges(std::vector<range> ranges, std::span<std::byte> storage, std::uint32_t capacity,
                           trial& result);

  /// `mode` is the largest count to ask for.
  template <class Machine, class Place>
  WARPRING_HOST_DEVICE static void work(const Place& place, const bench& setup) {
    const auto pool = pool_over<Machine>(setup.shared, setup.capacity);
    dice own = setup.thread_dice(place.thread());
    for (std::uint32_t round = 0; round < setup.rounds; ++round) {
      dice common = setup.block_dice(place.thread(), round);
      const std::uint32_t count = own.below(setup.mode + 1);
      company{common}.make(place, 0, count != 0, [&](const auto&... group) {
        std::size_t first = 0;
        const bool granted = pool.try_allocate(group..., count, first) == status::ok;
        setup.note<range>(place.thread(), round) = {static_cast<std::uint32_t>(first), count, granted};
      });
    }
  }
};

}  // namespace warpring::stress
