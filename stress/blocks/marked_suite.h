// marked_ptr: each word's history fits the sequential model. A word has few enough calls for the search.
#pragma once

#include <warpring/atomic/marked_ptr.h>

#include "stress/blocks/suite.h"

namespace warpring::stress {

struct marked_suite {
  static constexpr bool lock_free = true;
  static constexpr std::uint32_t threads_per_word = 4;

  using pointer = marked_ptr<std::uint64_t, 2>;
  enum class verb : std::uint8_t { load, store, exchange, compare_and_set, attempt_mark };

  /// A state is 4 * target + marks, where target 0 is null.
  struct call_note {
    record stamps;  ///< Its `value` is the state that was read, or whether the call succeeded.
    verb what;
    std::uint8_t expected;
    std::uint8_t desired;
  };

  WARPRING_HOST_DEVICE static std::uint32_t words_for(const bench& setup) {
    return (setup.threads() + threads_per_word - 1) / threads_per_word;
  }

  static trial run(std::uint64_t number, extent size, const launcher& launch);

  /// The shared bytes are a clock, a target, and the words.
  template <class Machine, class Place>
  WARPRING_HOST_DEVICE static void work(const Place& place, const bench& setup) {
    auto* const target = reinterpret_cast<std::uint64_t*>(setup.shared) + 1;
    const stopwatch<typename Place::machine> watch{reinterpret_cast<std::uint32_t*>(setup.shared), true};
    const atomic_marked_view<std::uint64_t, 2, cuda::thread_scope_device, Machine> word{
        reinterpret_cast<pointer*>(target + 1)[place.thread() % words_for(setup)]};
    const auto make = [&](std::uint32_t state) { return pointer{state < 4 ? nullptr : target, state % 4}; };
    const auto state_of = [&](pointer seen) {
      const std::uint32_t named = seen.pointer() == target ? 1 : 2;
      return 4 * (seen.pointer() == nullptr ? 0 : named) + seen.marks();
    };

    dice own = setup.thread_dice(place.thread());
    for (std::uint32_t round = 0; round < setup.rounds; ++round) {
      auto& note = setup.note<call_note>(place.thread(), round);
      note.what = static_cast<verb>(own.below(5));
      note.expected = static_cast<std::uint8_t>(4 * own.below(2) + 3 * own.below(2));
      note.desired = static_cast<std::uint8_t>(4 * own.below(2) + 3 * own.below(2));
      const pointer expected = make(note.expected);
      const pointer desired = make(note.desired);
      std::uint32_t& answer = note.stamps.value;
      watch.begin(note.stamps);
      switch (note.what) {
        case verb::load: answer = state_of(word.load(detail::relaxed)); break;
        case verb::store: word.store(desired, detail::relaxed); break;
        case verb::exchange: answer = state_of(word.exchange(desired, detail::relaxed)); break;
        case verb::compare_and_set:
          answer = word.compare_and_set(expected.pointer(), desired.pointer(), expected.marks(), desired.marks(),
                                        detail::relaxed);
          break;
        case verb::attempt_mark:
          answer = word.attempt_mark(expected.pointer(), desired.marks(), detail::relaxed);
          break;
      }
      watch.finish(note.stamps, outcome::ok);
    }
  }
};

}  // namespace warpring::stress
