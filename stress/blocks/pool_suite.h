// index_pool and free_list, as containers of free objects: freeing is a push, and allocating a pop.
//
// Whoever frees an object writes a new token into it, and whoever allocates it reads that. So two live allocations
// that overlap pop one token twice, and a leak or a false `exhausted` is an `empty` with a token still inside.
#pragma once

#include <warpring/pool/free_list.h>
#include <warpring/pool/index_pool.h>

#include "stress/blocks/suite.h"

namespace warpring::stress {

/// How to set up one kind of pool on the host.
struct pool_kind {
  discipline order;
  std::size_t (*storage_bytes)(std::size_t capacity);
};

trial run_pool_suite(pool_kind kind, std::uint64_t number, extent size, const launcher& launch);

/// The shared bytes are a clock, a token for each object, and the pool.
WARPRING_HOST_DEVICE inline std::size_t pool_offset(std::uint32_t capacity) {
  return detail::round_up(4 + 4 * std::size_t{capacity}, 16);
}

WARPRING_HOST_DEVICE inline std::uint32_t* tokens_of(std::byte* shared) {
  return reinterpret_cast<std::uint32_t*>(shared) + 1;
}

/// Gives each object of a new pool its first token, and begins the history with their pushes.
void stock_pool(std::span<std::byte> shared, std::uint32_t capacity, history& calls);

/// In a launch of this mode threads only allocate. Otherwise, odd rounds free.
inline constexpr std::uint32_t draining = 1;

template <template <class, cuda::thread_scope, class> class Pool, discipline Order>
struct pool_suite {
  static constexpr bool lock_free = true;

  template <class Machine>
  using pool_ref = Pool<std::byte, cuda::thread_scope_device, Machine>;

  static trial run(std::uint64_t number, extent size, const launcher& launch) {
    return run_pool_suite({Order, &pool_ref<native_machine>::storage_bytes}, number, size, launch);
  }

  template <class Machine, class Place>
  WARPRING_HOST_DEVICE static void work(const Place& place, const bench& setup) {
    using plain = typename Place::machine;
    auto* const words = reinterpret_cast<std::uint32_t*>(setup.shared);
    std::uint32_t* const tokens = tokens_of(setup.shared);
    const stopwatch<plain> watch{words, setup.stamped};
    const pool_ref<Machine> pool{setup.shared + pool_offset(setup.capacity),
                                 pool_ref<Machine>::storage_bytes(setup.capacity), setup.capacity};

    dice own = setup.thread_dice(place.thread());
    std::uint32_t held[2] = {};
    std::uint32_t holding = 0;
    for (std::uint32_t round = 0; round < setup.rounds; ++round) {
      dice common = setup.block_dice(place.thread(), round);
      const company who{common};
      auto& entry = setup.note<record>(place.thread(), round);

      if (setup.mode == draining || round % 2 == 0) {
        const bool wants = setup.mode == draining || (holding < 2 && !own.one_in(8));
        std::uint32_t index = 0;
        status result = status::skipped;
        if (wants) watch.begin(entry);
        who.make(place, 0, wants, [&](const auto&... group) {
          result = pool.try_allocate(group..., index, (static_cast<void>(group), wants)...);
        });
        if (result == status::ok) {
          entry.value = index < setup.capacity ? plain::read(tokens[index]) : ~0U;
          if (setup.mode != draining) held[holding++] = index;
        }
        if (wants) watch.finish(entry, result == status::ok ? outcome::ok : outcome::empty);
      } else {
        const bool wants = holding > 0 && !own.one_in(4);
        const std::uint32_t index = wants ? held[--holding] : 0;
        if (wants) {
          entry.value = setup.capacity + setup.mode * (1U << 28) + place.thread() * setup.rounds + round;
          plain::write(tokens[index], entry.value);
          watch.begin(entry);
        }
        who.make(place, 1, wants,
                 [&](const auto&... group) { pool.free(group..., index, (static_cast<void>(group), wants)...); });
        if (wants) watch.finish(entry, outcome::ok);
      }
    }
  }
};

}  // namespace warpring::stress
