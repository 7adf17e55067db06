// Every execution of a few enqueues and dequeues at one slot of a ring, over several cycles.
#include <catch2/catch_template_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <warpring/detail/helping/helped_slots.h>
#include <warpring/detail/scq/scq_slots.h>

#include "stress/complete/explorer.h"
#include "tests/interleavings/stage.h"

using namespace warpring;
using testing::device;

namespace {

constexpr auto never_stay = [](std::uint32_t /*polls*/) { return false; };

/// With one slot, each position is a cycle.
template <class T, class Slots>
struct one_slot {
  Slots slots() { return {storage.data(), 0}; }

  /// Stands for the head: a dequeue adds to it when it comes to the position.
  sim::atomic_ref<std::uint64_t, device> arrivals(std::size_t position) {
    return sim::atomic_ref<std::uint64_t, device>{arrived.at(position)};
  }

  alignas(16) std::array<std::byte, Slots::bytes(0)> storage{};
  std::array<std::uint64_t, 3> arrived{};
  std::array<T, 3> given{};
  std::array<T, 3> taken{};
};

template <class T>
struct scq_slot : one_slot<T, detail::scq_slots<T, device, sim::machine>> {
  /// `f` fills the position, `r` fills it and tries to revoke that, and `v` visits it.
  bool call(char letter, std::size_t position) {
    const auto slots = this->slots();
    if (letter == 'v') {
      this->arrivals(position).fetch_add(1, detail::relaxed);
      return slots.visit(position, never_stay, [&](auto found) { slots.consume(found, this->taken.at(position)); });
    }
    const auto item = static_cast<T>(position + 1);
    const detail::fill kind = letter == 'r' ? detail::fill::revocable : detail::fill::final;
    const auto has_begun = [&] { return detail::latest(this->arrivals(position)) != 0; };
    const bool filled = slots.try_fill(position, item, kind, has_begun);
    const bool stands = filled && !(kind == detail::fill::revocable && slots.revoke(position));
    if (stands) this->given.at(position) = item;
    return stands;
  }
};

struct helped_slot : one_slot<std::uint32_t, detail::helped_slots<device, sim::machine>> {
  /// `f` fills the position, `v` visits it, and `p` has its item promised, and redeems that.
  bool call(char letter, std::size_t position) {
    const auto slots = this->slots();
    if (letter == 'f') {
      const auto item = static_cast<std::uint32_t>(position + 1);
      const bool filled = slots.try_fill(position, item, [&] { return detail::latest(arrivals(position)) != 0; });
      if (filled) given.at(position) = item;
      return filled;
    }
    arrivals(position).fetch_add(1, detail::relaxed);
    if (letter == 'v') return slots.visit(position, never_stay, [&](std::uint32_t item) { taken.at(position) = item; });
    const bool won = slots.has_item(position) && slots.promise(position, 0);
    if (won) taken.at(position) = slots.redeem(position);
    return won;
  }
};

/// Each is a thread, and is a letter and a position.
using calls = std::vector<std::string>;

template <class Slot>
void require_exact_delivery(const calls& threads) {
  CAPTURE(threads);
  std::size_t deliveries = 0;
  complete::explorer all;
  do {
    Slot slot;
    sim::schedule turns = all.next_schedule();
    const std::string failure =
        sim::launch(turns, static_cast<std::uint32_t>(threads.size()), 1, [&](sim::lane_id lane) {
          const bool result = slot.call(threads[lane][0], static_cast<std::size_t>(threads[lane][1] - '0'));
          sim::world::current()->note(std::as_bytes(std::span{&result, 1}));
        });
    if (all.was_cut()) continue;
    REQUIRE_THAT(failure, Catch::Matchers::Equals(""));
    REQUIRE(slot.taken == slot.given);
    if (slot.taken.front() != 0) ++deliveries;
  } while (all.advance());
  CHECK(deliveries > 0);
}

}  // namespace

TEMPLATE_TEST_CASE("a position's dequeue gets its item exactly if the fill stands", "", std::uint32_t, std::uint64_t) {
  require_exact_delivery<scq_slot<TestType>>(GENERATE(calls{"f0", "v0", "f1", "v1"}, calls{"r0", "v0", "r1", "v1"},
                                                      calls{"r0", "v0", "f1", "v1"},
                                                      calls{"f0", "v0", "v1", "f2", "v2"}));
}

TEST_CASE("a helped slot delivers exactly what is filled in, also by a promise") {
  require_exact_delivery<helped_slot>(
      GENERATE(calls{"f0", "v0", "f1", "v1"}, calls{"f0", "p0", "f1", "v1"}, calls{"f0", "v0", "v1", "f2", "v2"}));
}
