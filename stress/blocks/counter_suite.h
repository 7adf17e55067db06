// warp_counter, and packed_word's update loop: the results are those of some serial order.
#pragma once

#include <warpring/atomic/packed_word.h>
#include <warpring/atomic/warp_counter.h>

#include "stress/blocks/suite.h"

namespace warpring::stress {

struct counter_suite {
  static constexpr bool lock_free = false;

  /// What a counter is used for. There are two for each, so that lanes can name different ones.
  enum use : std::uint8_t { fetched, silent, bounded };

  struct ups : field<5> {};
  struct downs : field<27> {};
  using tallies = packed_word<std::uint32_t, ups, downs>;

  struct counters {
    std::int32_t narrow[6];
    std::uint64_t wide[6];
    tallies packed;
  };

  struct call_note {
    std::uint64_t before;
    std::uint64_t change;  ///< What was asked for, modulo the counter's range. 0 for no part in the round.
    std::uint8_t counter;  ///< 0 to 5 are narrow, and 6 to 11 wide.
    bool refused;
    bool after_previous;  ///< It is in one group with the thread before it, so lane order holds between them.
  };

  static trial run(std::uint64_t number, extent size, const launcher& launch);

  /// The bounded counters' limit is the `capacity`.
  template <class Machine, class Place>
  WARPRING_HOST_DEVICE static void work(const Place& place, const bench& setup) {
    auto& shared = *reinterpret_cast<counters*>(setup.shared);
    dice own = setup.thread_dice(place.thread());
    for (std::uint32_t round = 0; round < setup.rounds; ++round) {
      dice common = setup.block_dice(place.thread(), round);
      auto& note = setup.note<call_note>(place.thread(), round);
      if (common.one_in(2)) {
        count<Machine>(place, setup, shared.narrow, common, own, note);
      } else {
        count<Machine>(place, setup, shared.wide, common, own, note);
        note.counter += 6;
      }
    }
    if (place.thread() < 64) {
      const auto step = [](tallies seen) { return seen.plus<ups>(1).minus<downs>(1); };
      atomic_view<tallies, cuda::thread_scope_device, Machine>{shared.packed}.update(step, detail::relaxed);
    }
  }

 private:
  template <class Machine, class Place, class T>
  WARPRING_HOST_DEVICE static void count(const Place& place, const bench& setup, T* words, dice& common, dice& own,
                                         call_note& note) {
    using bits = std::make_unsigned_t<T>;
    const company who{common};
    // A group agrees on the call and the counter. Lanes on their own each draw theirs.
    dice& chooser = who.by == form::thread ? own : common;
    // The bounded calls are slow, so only the first blocks make them.
    const std::uint32_t call = chooser.below(place.thread() / setup.block_threads < 4 ? 10 : 8);
    const std::uint32_t index = call / 4 * 2 + chooser.below(2);
    const bool takes_part = !own.one_in(4);
    const bits large = index / 2 == bounded ? 0 : static_cast<bits>(own.next());
    const auto amount = static_cast<T>(takes_part ? (common.one_in(4) ? large : 0) + 1 + own.below(3) : 0);

    const warp_counter<T, cuda::thread_scope_device, Machine> counter{words + index};
    bounded_result<T> got{true, 0};
    who.make(place, (call * 8 + index) * 16 + static_cast<std::uint32_t>(sizeof(T)), true, [&](const auto&... group) {
      switch (call) {
        case 0: got.before = counter.template fetch_add<1>(group..., takes_part); break;
        case 1: got.before = counter.template fetch_sub<1000>(group..., takes_part); break;
        case 2: got.before = counter.fetch_add_by(group..., amount); break;
        case 3: got.before = counter.fetch_sub_by(group..., amount); break;
        case 4: counter.template add<3>(group..., takes_part); break;
        case 5: counter.template sub<2>(group..., takes_part); break;
        case 6: counter.add_by(group..., amount); break;
        case 7: counter.sub_by(group..., amount); break;
        case 8: got = counter.try_add(group..., amount, static_cast<T>(setup.capacity)); break;
        default: got = counter.try_sub(group..., amount);
      }
    });

    const bits constants[] = {1, 1000, 3, 2};
    const bits size = call % 4 < 2 && call < 8 ? constants[call / 4 * 2 + call % 2] : static_cast<bits>(amount);
    const std::uint32_t rank = place.thread() % setup.block_threads;
    note = {
        .before = static_cast<bits>(got.before),
        .change = takes_part ? static_cast<bits>(call % 2 == 0 ? size : 0 - size) : bits{0},
        .counter = static_cast<std::uint8_t>(index),
        .refused = !got.granted,
        .after_previous = (who.by == form::block && rank != 0) || (who.by == form::tile && rank % who.tile_lanes != 0)};
  }
};

}  // namespace warpring::stress
