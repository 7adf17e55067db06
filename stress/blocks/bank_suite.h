// packed_bank: lanes name rings at random, and each ring's history must be that of a queue by itself.
#pragma once

#include <warpring/bank/packed_bank.h>

#include "stress/blocks/suite.h"
#include "stress/worker/item.h"

namespace warpring::stress {

struct bank_suite {
  static constexpr bool lock_free = true;

  /// The shared bytes are a clock, a word that is set if a torn item is popped, and from here on the bank.
  static constexpr std::size_t bank_offset = 16;

  enum launch : std::uint8_t { crowd, alone, drain };
  enum verb : std::uint8_t { push, overwrite, pop };

  /// A bench's `mode`.
  struct plan {
    std::uint8_t rings;
    bool large_items;
    bool overwrites;
    launch kind;
  };

  template <std::size_t Bytes, class Machine = native_machine>
  using bank_ref = packed_bank_ref<item<Bytes>, cuda::thread_scope_device, Machine>;

  static trial run(std::uint64_t number, extent size, const launcher& launch);

  template <class Machine, class Place>
  WARPRING_HOST_DEVICE static void work(const Place& place, const bench& setup) {
    const auto mode = detail::as_item<plan>(setup.mode);
    mode.large_items ? work_on<bank_ref<12, Machine>>(place, setup, mode)
                     : work_on<bank_ref<4, Machine>>(place, setup, mode);
  }

 private:
  /// A record's `extra` is 4 * ring + verb.
  template <class Bank, class Place>
  WARPRING_HOST_DEVICE static void work_on(const Place& place, const bench& setup, plan mode) {
    using value = typename Bank::value_type;
    auto* const words = reinterpret_cast<std::uint32_t*>(setup.shared);
    const stopwatch<typename Place::machine> watch{words, setup.stamped};
    const bank_shape shape{mode.rings, setup.capacity};
    const Bank bank{setup.shared + bank_offset, Bank::storage_bytes(shape), shape};

    dice own = setup.thread_dice(place.thread());
    for (std::uint32_t round = 0; round < setup.rounds; ++round) {
      dice common = setup.block_dice(place.thread(), round);
      const bool as_block = mode.kind == crowd && common.one_in(4);
      dice& chooser = as_block ? common : own;
      const std::uint32_t ring = mode.kind == drain ? round % mode.rings : chooser.below(mode.rings);
      const bool pops = mode.kind == drain || chooser.one_in(2);
      const verb act = pops ? pop : mode.overwrites && chooser.one_in(4) ? overwrite : push;

      auto& entry = setup.note<record>(place.thread(), round);
      entry.extra = 4 * ring + act;
      entry.value = std::uint32_t{mode.kind} << 28 | (place.thread() * setup.rounds + round);
      value moved = value::numbered(entry.value, 0);
      const auto call = [&](const auto&... group) {
        if (act == pop) return bank[ring].try_pop(group..., moved);
        return act == push ? bank[ring].try_push(group..., moved) : bank[ring].push_overwrite(group..., moved);
      };
      watch.begin(entry);
      const status result = as_block ? call(place.block()) : call();
      entry.value = moved.number(0);
      if (!moved.is(entry.value, 0)) cuda::atomic_ref<std::uint32_t, cuda::thread_scope_device>{words[1]}.store(1);
      watch.finish(entry, static_cast<outcome>(result));
    }
  }
};

}  // namespace warpring::stress
