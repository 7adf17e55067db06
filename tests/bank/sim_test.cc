// Banks, rotating rings and staging in the simulator, which has warps and reports races.
#include <catch2/catch_template_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "stress/sim/machine.h"
#include "tests/bank/rotations.h"
#include "tests/bank/script.h"
#include "tests/bank/staged.h"

using namespace warpring;
using namespace warpring::testing;

namespace {

void simulate(std::uint64_t seed, sim::lane_id lanes, const std::function<void(sim::lane_id)>& body,
              std::vector<sim::region> regions = {}) {
  sim::random_scheduler decides{seed};
  sim::schedule turns{decides};
  turns.regions = std::move(regions);
  REQUIRE(sim::launch(turns, 1, lanes, body).empty());
}

sim::group whole_block() { return sim::group{sim::world::current()->block()}; }

}  // namespace

TEMPLATE_LIST_TEST_CASE("lanes that sweep together keep each ring's order, within the bank's bytes", "", settings) {
  using item = typename TestType::item;
  using ref = ring_bank_ref<item, typename TestType::layout, sim::machine>;
  const bank_shape shape{35, GENERATE(1U, 9U, 40U)};
  std::vector<detail::cell<16>> bytes(ref::storage_bytes(shape) / 16);
  const ref bank{bytes.data(), bytes.size() * 16, shape};
  deque_bank<item> model{shape};
  for (std::uint32_t round = 0; round < 4; ++round) {
    std::vector<std::uint64_t> digests(shape.rings);
    simulate(round, 35, [&](sim::lane_id lane) { digests[lane] = play<item>(bank[lane], seed_of(lane, round)); },
             {{"bank", as_bytes(std::span{bytes})}});
    REQUIRE(digests == play_on_host<item>(model, round));
  }
}

TEMPLATE_TEST_CASE_SIG("a split register_ring rotates as std::rotate does", "",
                       ((unsigned N, unsigned Lanes), N, Lanes), (2, 2), (7, 4), (13, 2), (24, 8), (37, 16), (33, 32)) {
  for (unsigned seed = 0; seed < 6; seed += 2) {
    std::vector states(2, std::vector<int>(states_of<N> * N));
    simulate(seed, 2 * Lanes, [&](sim::lane_id lane) {
      turn_registers<register_ring<int, N, Lanes, Lanes, sim::machine>>(seed + lane / Lanes,
                                                                        states[lane / Lanes].data());
    });
    REQUIRE(states == std::vector{expected_turns<N>(seed), expected_turns<N>(seed + 1)});
  }
}

TEST_CASE("a shared_ring needs no barrier but its load's") {
  using ring = shared_ring<int, 7, sim::machine>;
  const std::vector items{3, 1, 4, 5, 9, 2, 6};
  ring::storage bytes{};
  std::vector<int> states(5UL * 49);
  simulate(GENERATE(1U, 2U, 3U), 5, [&](sim::lane_id lane) {
    for (int again = 0; again < 2; ++again) turn_shared<ring>(whole_block(), lane, bytes, items.data(), states.data());
  });
  CHECK(states == expected_shared(items, 5));
}

TEST_CASE("staging moves whole items, or the named fields and no other byte") {
  const sim::lane_id lanes = GENERATE(1U, 5U, 33U);
  std::vector<unsigned char> bytes = particle_bytes::before();
  staging<particle, 33, sim::machine> stage{};
  simulate(lanes, lanes, [&](sim::lane_id /*lane*/) {
    for (std::size_t first = 0; first < grid_items + lanes; first += lanes) {
      age_particles(whole_block(), stage, first, bytes.data(),
                    reinterpret_cast<particle*>(&bytes[particle_bytes::flat]));
    }
  });
  CHECK(bytes == particle_bytes::after());
}
