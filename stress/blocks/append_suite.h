// append_buffer: exactly what fits is admitted, the rest is counted, and each pass meets every admitted item once.
#pragma once

#include <warpring/queue/append_buffer.h>

#include "stress/blocks/suite.h"
#include "stress/worker/item.h"

namespace warpring::stress {

struct append_suite {
  static constexpr bool lock_free = true;

  using value = item<12>;

  /// A call's items are numbered from `longest_bulk` times the number of its note.
  struct call_note {
    std::uint8_t count;
    std::uint8_t admitted;
    bool returned;
    status result;
  };

  /// `reading` visits the sealed array as a kernel would, and notes the buffer's counts.
  enum class launch : std::uint8_t { pushing, sealing, visiting, consuming, reading };

  struct counts_note {
    std::uint64_t size;
    std::uint64_t refused;
  };

  /// A bench's `mode`.
  struct alignas(4) plan {
    std::uint8_t wave;  ///< Pushes and a pass come in waves, and each wave has its own numbers.
    launch kind;
    bool lopsided;  ///< Only the first block pushes, so that its stripes run out, and most items must move.
  };

  static constexpr std::uint32_t waves = 2;

  /// The shared bytes are a count of visits for each item and one for all strangers, a census for each block, and the
  /// buffer.
  struct layout {
    WARPRING_HOST_DEVICE explicit layout(const bench& setup)
        : wave_items{setup.threads() * setup.rounds * longest_bulk},
          censuses{(std::size_t{waves} * wave_items + 1) * sizeof(std::uint32_t)},
          buffer{detail::round_up(censuses + setup.blocks * sizeof(detail::stripe_census<native_machine>), 16)} {}

    std::uint32_t wave_items;
    std::size_t censuses;
    std::size_t buffer;
  };

  static trial run(std::uint64_t number, extent size, const launcher& launch_with);

  template <class Machine, class Place>
  WARPRING_HOST_DEVICE static void work(const Place& place, const bench& setup) {
    using ref = append_buffer_ref<value, cuda::thread_scope_device, Machine>;
    const ref buffer{setup.shared + layout{setup}.buffer, ref::storage_bytes(setup.capacity), setup.capacity};
    const auto mode = detail::as_item<plan>(setup.mode);
    if (mode.kind != launch::pushing) return look<Machine>(buffer, place, setup, mode.kind);
    if (mode.lopsided && place.thread() >= setup.block_threads) return;
    dice own = setup.thread_dice(place.thread());
    for (std::uint32_t round = 0; round < setup.rounds; ++round) push(buffer, place, setup, mode, round, own);
  }

 private:
  template <class Ref, class Place>
  WARPRING_HOST_DEVICE static void push(Ref buffer, const Place& place, const bench& setup, plan mode,
                                        std::uint32_t round, dice& own) {
    dice common = setup.block_dice(place.thread(), round);
    const company who{common};
    const bool bulk = common.one_in(2);
    const std::uint32_t count = own.below(bulk ? longest_bulk + 1 : 2);
    const std::uint32_t first =
        mode.wave * layout{setup}.wave_items + (place.thread() * setup.rounds + round) * longest_bulk;
    value items[longest_bulk];
    for (std::uint32_t i = 0; i < longest_bulk; ++i) items[i] = value::numbered(first + i, 0);

    auto& note = setup.note<call_note>(place.thread(), round);
    note = {static_cast<std::uint8_t>(count), 0, count == 0, status::ok};
    who.make(place, bulk ? 1 : 0, count != 0, [&](const auto&... group) {
      [[maybe_unused]] const auto wanted = [&](const auto& /*group*/) { return count != 0; };
      bulk_result result{};
      if (bulk) {
        result = buffer.try_push_n(group..., items, count);
      } else {
        result.status = buffer.try_push(group..., items[0], wanted(group)...);
        result.count = result.status == status::ok ? 1 : 0;
      }
      note = {note.count, static_cast<std::uint8_t>(result.count), true, result.status};
    });
  }

  /// In a pass, each block is one group.
  template <class Machine, class Ref, class Place>
  WARPRING_HOST_DEVICE static void look(Ref buffer, const Place& place, const bench& setup, launch kind) {
    const layout parts{setup};
    auto* const visits = reinterpret_cast<std::uint32_t*>(setup.shared);
    auto visit = [&](const value& seen) {
      const std::uint32_t number = seen.number(0);
      const std::uint32_t strangers = waves * parts.wave_items;
      const bool known = number < strangers && seen.is(number, 0);
      cuda::atomic_ref<std::uint32_t, cuda::thread_scope_device>{visits[known ? number : strangers]}.fetch_add(
          1, detail::relaxed);
    };
    const std::uint32_t block = place.thread() / setup.block_threads;
    auto& census = reinterpret_cast<detail::stripe_census<Machine>*>(setup.shared + parts.censuses)[block];
    const auto& algorithm = detail::access::algorithm(buffer);
    const auto members = detail::as_group(place.block());
    if (kind == launch::sealing) {
      detail::no_visit nothing;
      algorithm.template go_through<detail::pass::seal>(members, block, setup.blocks, census, nothing);
    } else if (kind == launch::visiting) {
      algorithm.template go_through<detail::pass::for_each>(members, block, setup.blocks, census, visit);
    } else if (kind == launch::consuming) {
      algorithm.template go_through<detail::pass::consume>(members, block, setup.blocks, census, visit);
    } else {
      for (std::size_t index = place.thread(); index < buffer.size(); index += setup.threads()) visit(buffer[index]);
      if (place.thread() == 0) setup.note<counts_note>(0, 0) = {buffer.size(), buffer.refused()};
    }
  }
};

}  // namespace warpring::stress
