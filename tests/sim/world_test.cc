// Scheduling, groups and hangs in the simulator.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "tests/sim/explore.h"

using namespace warpring;
using namespace warpring::testing;
using Catch::Matchers::ContainsSubstring;
using sim::lane_id;
using sim::machine;

namespace {

template <class Body>
std::string failure_of(lane_id lanes, Body body) {
  sim::random_scheduler decides{1};
  sim::schedule turns{decides};
  return sim::launch(turns, 1, lanes, body);
}

sim::group own_block() { return sim::group{sim::world::current()->block()}; }

}  // namespace

TEST_CASE("the exhaustive scheduler makes every interleaving within its bound") {
  // The result's digits are the lanes in the order of their four steps.
  const auto twice = [](lane_id lane, scratch& shared) {
    for (int i = 0; i < 2; ++i) {
      atomic(shared.x).fetch_add(1, relaxed);
      shared.result = 10 * shared.result + 1 + static_cast<int>(lane);
    }
  };
  CHECK(explore(2, 1, twice, 0) == outcomes{"1122", "2211"});
  CHECK(explore(2, 1, twice, 1) == outcomes{"1122", "2211", "1221", "2112"});
  CHECK(explore(2, 1, twice, 2) == outcomes{"1122", "2211", "1221", "2112", "1212", "2121"});
}

TEST_CASE("the scheduler draws which lanes are converged, among those of one warp with one key") {
  // The result is the set of lanes with which lane 0 finds itself.
  const auto meet = [](lane_id lane, scratch& shared) {
    const std::uint32_t all = machine::converged(lane == 3 ? 1 : 0).scan(1U << lane).total;
    if (lane == 0) shared.result = static_cast<int>(all);
  };
  CHECK(explore(1, 4, meet, 2) == outcomes{"1", "3", "5", "7"});
  CHECK(explore(2, 2, meet, 2) == outcomes{"1", "3"});
}

TEST_CASE("whole warps converge too, and never two warps") {
  std::set<std::uint32_t> sizes;
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    sim::random_scheduler decides{seed};
    sim::schedule turns{decides};
    CHECK(sim::launch(turns, 1, 40, [&](lane_id) { sizes.insert(machine::converged(0).size()); }).empty());
  }
  CHECK(*sizes.begin() == 1);
  CHECK(*sizes.rbegin() == 32);
  CHECK(sizes.size() > 8);
}

TEST_CASE("collectives give each member its share") {
  const lane_id lanes = GENERATE(1U, 2U, 32U, 33U);
  std::vector<std::array<std::uint32_t, 6>> seen(lanes);
  CHECK(failure_of(lanes, [&](lane_id lane) {
          const sim::group all = own_block();
          const tally votes = all.ballot(lane % 2 == 0);
          const tally sums = all.scan(lane);
          seen[lane] = {all.rank(), votes.before, votes.total, sums.before, sums.total, all.broadcast(lane + 5)};
        }).empty());
  for (lane_id lane = 0; lane < lanes; ++lane) {
    CHECK(seen[lane] ==
          std::array{lane, (lane + 1) / 2, (lanes + 1) / 2, lane * (lane - 1) / 2, lanes * (lanes - 1) / 2, 5U});
  }
}

TEST_CASE("a collective that a member never reaches is reported, and so is a different one") {
  CHECK_THAT(
      failure_of(3,
                 [](lane_id lane) {
                   if (lane != 1) own_block().sync();
                 }),
      ContainsSubstring("lanes 0 2 are in the sync at world_test.cc") && ContainsSubstring("lanes 1 never reach"));
  CHECK_THAT(
      failure_of(2, [](lane_id lane) { lane == 0 ? own_block().sync() : static_cast<void>(own_block().ballot(true)); }),
      ContainsSubstring("broken collective"));
}

TEST_CASE("waiting in vain is a deadlock, and working in vain a livelock") {
  int word = 0;
  CHECK_THAT(failure_of(2,
                        [&](lane_id) {
                          while (atomic(word).load(relaxed) == 0) machine::pause(0);
                        }),
             ContainsSubstring("deadlock: lanes 0 1 are at world_test.cc"));
  CHECK_THAT(failure_of(2,
                        [&](lane_id) {
                          while (atomic(word).fetch_xor(1, relaxed) != 2) machine::pause(0);
                        }),
             ContainsSubstring("livelock"));
}

TEST_CASE("a frozen block stops after exactly so many steps") {
  const std::uint32_t steps = GENERATE(0U, 1U, 3U);
  std::array<int, 2> counts{};
  sim::random_scheduler decides{2};
  sim::schedule turns{decides};
  turns.freeze_after[0] = steps;
  const auto count_to_five = [&](lane_id lane) {
    for (int i = 0; i < 5; ++i) atomic(counts.at(lane)).fetch_add(1, relaxed);
  };
  CHECK(sim::launch(turns, 2, 1, count_to_five).empty());
  CHECK(counts == std::array{static_cast<int>(steps), 5});
}

TEST_CASE("an access outside the regions is reported, and not made") {
  std::array<int, 2> words{};
  sim::random_scheduler decides{1};
  sim::schedule turns{decides};
  turns.regions = {{"first", std::as_bytes(std::span{words}.first(1))}};
  const auto store_both = [&](lane_id) {
    for (int& word : words) atomic(word).store(1, relaxed);
  };
  CHECK_THAT(sim::launch(turns, 1, 1, store_both), ContainsSubstring("wild access"));
  CHECK_THAT(sim::launch(turns, 1, 1, [&](lane_id) { machine::write(words[1], 1); }), ContainsSubstring("wild access"));
  CHECK(words == std::array{1, 0});
}
