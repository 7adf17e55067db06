// What the stress suites draw.
#include "stress/scenario/scenario.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include <set>

using namespace warpring::stress;

namespace {

abilities small_gpu() { return {{{4, "device", false}, {8, "block", true}}, {1, 33, 256, 1024}, 2, true, 1U << 12}; }

/// A group whose members disagreed on the call would be the suite's own deadlock.
bool groups_agree(const phase& drawn) {
  for (std::uint32_t round = 0; round < drawn.rounds(); ++round) {
    for (std::uint32_t thread = 0; thread < drawn.threads(); ++thread) {
      const step& mine = drawn.at(round, thread);
      const std::uint32_t rank = thread % drawn.block_threads;
      const step& first =
          drawn.at(round, thread - rank % (mine.by == form::tile ? mine.tile_lanes : drawn.block_threads));
      const bool grouped = mine.by == form::tile || mine.by == form::block || first.by == form::block;
      if (grouped && (mine.by != first.by || mine.act != first.act || mine.how != first.how)) return false;
    }
  }
  return true;
}

}  // namespace

TEST_CASE("scenarios reach every size, shape and call, and their groups agree") {
  std::set<std::uint32_t> capacities;
  std::set<std::uint32_t> block_sizes;
  std::set<std::pair<form, manner>> calls;
  std::set<bool> stamped;
  unsigned goals = 0;
  bool oversized = false;
  for (std::uint64_t number = 0; number < 10 * scenario_cycle; ++number) {
    const scenario drawn = draw_scenario(number, small_gpu());
    CAPTURE(number, drawn.summary);
    capacities.insert(drawn.capacity);
    stamped.insert(drawn.stamped);
    goals |= drawn.goals;
    for (const phase& each : drawn.phases) {
      REQUIRE(groups_agree(each));
      block_sizes.insert(each.block_threads);
      oversized = oversized || each.threads() > 2 * 2048;
      for (const step& made : each.steps) calls.emplace(made.by, made.how);
    }
  }
  for (const std::uint32_t capacity : {1U, 2U, 3U, 1U << 20}) CHECK(capacities.contains(capacity));
  CHECK(block_sizes.size() == 4);
  CHECK(calls.size() == 16);
  CHECK(stamped.size() == 2);
  CHECK(goals == (at_full | at_empty | at_wrap | at_close));
  CHECK(oversized);
}

TEST_CASE("a sole producer or consumer gets phases of a size that can be run") {
  abilities executor = small_gpu();
  const bool single_producer = GENERATE(false, true);
  for (flavour& each : executor.flavours) each.traits = {.single_producer = single_producer, .single_consumer = true};
  constexpr std::uint32_t items = 2'000;
  for (std::uint64_t number = 0; number < 10 * scenario_cycle; ++number) {
    const scenario drawn = draw_scenario(number, executor);
    CAPTURE(number, drawn.summary);
    for (const phase& each : drawn.phases) REQUIRE(each.steps.size() < 1U << 20);
    dice random{drawn.drain_seed};
    REQUIRE(draw_drain(random, drawn.drainers, items).steps.size() < 2UL * items);
  }
}

TEST_CASE("a scenario depends on its number alone") {
  const scenario once = draw_scenario(5, small_gpu());
  const scenario again = draw_scenario(5, small_gpu());
  CHECK(once.summary == again.summary);
  CHECK(once.records() == again.records());
  CHECK(once.drain_seed == again.drain_seed);
  CHECK(once.drain_seed != draw_scenario(5 + scenario_cycle, small_gpu()).drain_seed);
}
