// A crowd of consumers at the ring beneath index_pool and cycle_ring, in the simulator.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <warpring/pool/detail/cycle_core.h>

#include <vector>

#include "stress/sim/machine.h"

using namespace warpring;

namespace {

/// Its bidders are patient enough that none goes ahead while the winner runs.
struct full_size_machine : sim::machine {
  static constexpr bool miniature = false;
};

/// Holds items 0 to `items` - 1, and was found empty before they came.
class polled_ring {
  using core = detail::cycle_core<int, cuda::thread_scope_device, full_size_machine>;

 public:
  explicit polled_ring(int items) {
    REQUIRE_FALSE(take());
    for (int item = 0; item < items; ++item) ring_.put(solo_group{}, {0, 1}, ring_.put_positions(1), &item, true);
  }

  [[nodiscard]] bool take() const {
    int out = 0;
    return !ring_.take(solo_group{}, &out, true).unserved;
  }

  /// The greater of head and tail.
  [[nodiscard]] std::uint64_t positions_used() const { return ring_.put_positions(0, true); }

 private:
  static constexpr std::uint32_t capacity = 4;
  std::vector<std::uint64_t> words_ = std::vector<std::uint64_t>(core::bytes(capacity) / sizeof(std::uint64_t));
  core ring_{reinterpret_cast<std::byte*>(words_.data()), core::shift_for(capacity)};
};

}  // namespace

TEST_CASE("a bid wins however far the count has fallen behind") {
  const std::uint64_t head = (std::uint64_t{1} << GENERATE(0, 31, 32, 62)) - 1;
  std::uint64_t count = 0;
  const detail::position_bids<cuda::thread_scope_device, native_machine> bids{count};
  CHECK(bids.share(head, 1, 1, GENERATE(false, true), [&] { return head; }) == 1);
  CHECK(count == head + 1);
}

TEST_CASE("a crowd that sees a few items arrive takes no position beyond them") {
  const int items = GENERATE(1, 3);
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    CAPTURE(items, seed);
    const polled_ring ring{items};
    int taken = 0;
    sim::random_scheduler decides{seed};
    sim::schedule turns{decides};
    REQUIRE(sim::launch(turns, 16, 1, [&](sim::lane_id) { taken += ring.take() ? 1 : 0; }).empty());
    CHECK(taken == items);
    CHECK(ring.positions_used() == static_cast<std::uint64_t>(items));
  }
}
