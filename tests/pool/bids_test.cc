// A crowd of consumers at the ring beneath index_pool and cycle_ring, in the simulator.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <warpring/detail/scq/scq_ring.h>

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
  using core = detail::scq_ring<int, cuda::thread_scope_device, full_size_machine>;

 public:
  explicit polled_ring(int items) {
    REQUIRE_FALSE(dequeue());
    for (int item = 0; item < items; ++item) ring_.enqueue(solo_group{}, {0, 1}, ring_.draw_from_tail(1), &item, true);
  }

  [[nodiscard]] bool dequeue() const {
    int out = 0;
    return !ring_.dequeue(solo_group{}, &out, true).unserved;
  }

  /// The head is the ring's second hot word.
  [[nodiscard]] std::uint64_t positions_drawn() const {
    return words_.at(detail::hot_word_stride<cuda::thread_scope_device> / sizeof(std::uint64_t));
  }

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

TEST_CASE("a crowd that sees a few items arrive draws no position beyond them") {
  const int items = GENERATE(1, 3);
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    CAPTURE(items, seed);
    const polled_ring ring{items};
    int taken = 0;
    sim::random_scheduler decides{seed};
    sim::schedule turns{decides};
    REQUIRE(sim::launch(turns, 16, 1, [&](sim::lane_id) { taken += ring.dequeue() ? 1 : 0; }).empty());
    CHECK(taken == items);
    CHECK(ring.positions_drawn() == static_cast<std::uint64_t>(items));
  }
}
