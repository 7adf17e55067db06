#include "stress/blocks/until_done_suite.h"

#include <numeric>

namespace warpring::stress {
namespace {

using u32 = std::uint32_t;
using forest = until_done_suite::forest;
using manner = until_done_suite::manner;
using sowing = until_done_suite::sowing;

/// The fewest items for a second shard, and the most shards.
constexpr u32 two_shards = 2048;
constexpr u32 most_shards = 32;

bool keeps_strict_order(const forest& work, u32 capacity) {
  return work.way == manner::ranges_by_priority && work.sown != sowing::by_pushing && work.result.dropped == 0 &&
         capacity >= std::max(two_shards, most_shards * work.nodes);
}

std::string audit(const forest& work, const u32* visits, u32 capacity) {
  std::uint64_t pushed = work.seeds;
  for (u32 node = 0; node < work.nodes; ++node) {
    if (visits[node] > 1) return "item " + std::to_string(node) + " was handled twice";
    if (visits[node] == 1) pushed += work.children(node);
  }
  const auto [outcome, handled, dropped] = work.result;
  const bool cancels = work.cancelling_node < work.nodes;
  if (handled != work.visited) return "the count of handled items is wrong";
  if (pushed != handled + dropped + work.left_in_queue) return "an item was lost in silence";
  if (dropped != 0 && capacity >= work.nodes) return "an item was dropped, though all would fit";
  if ((dropped != 0) != (outcome == run_outcome::overflowed)) return "the outcome does not match the dropped items";
  if (outcome == run_outcome::cancelled && !cancels) return "the run was cancelled by nobody";
  if (outcome == run_outcome::done && cancels && !work.host_cancels) return "a cancel was ignored";
  if (outcome == run_outcome::done && handled != work.nodes) return "the run is done, but the work is not";
  if (outcome == run_outcome::done && work.left_too_soon != 0) return "a worker left while work remained";
  if (work.seeds > capacity && handled != 0) return "items were handled, though the seeds do not fit";
  if (work.result.high_water < (dropped != 0 ? capacity : std::max(work.left_in_queue, work.seeds)))
    return "the high-water mark is too low";
  if (work.result.high_water > capacity) return "the high-water mark is above the capacity";
  if (work.overtook != 0 && keeps_strict_order(work, capacity)) return "an item overtook one of lower priority";
  if (!work.board_is_wiped) return "the board is not ready for another run";
  return {};
}

forest draw_forest(dice& random, extent size, const bench& setup) {
  forest plan{};
  const u32 most_nodes = std::array{4U, 4U, 24U, 5'000U, 200'000U}.at(static_cast<std::size_t>(size));
  plan.way = random.pick({manner::pushes, manner::ranges, manner::ranges_by_priority});
  plan.fan = random.pick({1U, 2U, 2U, 3U, 9U, most_nodes / 2, most_nodes});
  plan.nodes = random.between(2, std::min(most_nodes, plan.fan == 1 ? 200 : 500 * setup.blocks));
  plan.sown = random.pick({sowing::by_first_worker, sowing::by_first_worker, sowing::by_loading, sowing::by_pushing});
  const u32 most_seeds = plan.sown == sowing::by_first_worker ? std::min(plan.nodes, setup.block_threads) : plan.nodes;
  plan.seeds = random.one_in(2) ? 1 : random.between(1, most_seeds);
  plan.of_one_priority = (plan.nodes - 1) / random.between(1, 12) + 1;
  plan.cancelling_node = random.one_in(4) ? random.below(plan.nodes) : plan.nodes;
  plan.host_cancels = random.one_in(2);
  plan.pile_room = setup.block_threads * random.pick({1U, 2U, 4U}) + random.below(4);  // Pushes overflow it.
  plan.ring_capacity = random.pick({1U, 2U, 64U});
  return plan;
}

u32 draw_capacity(dice& random, const forest& plan) {
  if (plan.way == manner::ranges_by_priority && random.one_in(2)) return std::max(two_shards, most_shards * plan.nodes);
  const u32 capacity = random.one_in(3) ? random.between(1, 1 + plan.nodes / 8) : plan.nodes;
  return plan.sown == sowing::by_pushing ? std::max(capacity, plan.seeds) : capacity;
}

void lay_out(forest& plan, const bench& setup) {
  using largest = until_done_suite::job<native_machine, true, true>;
  plan.place_bytes = detail::workplace<largest>{setup.block_threads, plan.pile_room}.bytes();
  plan.seeds_offset = sizeof(forest) + setup.blocks * plan.place_bytes;
  plan.visits_offset = plan.seeds_offset + plan.seeds * sizeof(u32);
  plan.ring_offset = detail::round_up(plan.visits_offset + plan.nodes * sizeof(u32), 16);
  plan.queue_offset = plan.ring_offset + detail::range_ring<largest>::storage_bytes(plan.ring_capacity);
  // The simulator's queue has up to four shards, however small it is.
  plan.end_offset = plan.queue_offset + work_queue_ref<u32>::storage_bytes(setup.capacity) +
                    4 * work_queue_ref<u32>::storage_bytes(1);
}

std::string describe(const forest& plan) {
  const std::array ways{"pushed", "in ranges", "in ranges and by priority"};
  return std::to_string(plan.nodes) + " items from " + std::to_string(plan.seeds) + " seeds, " +
         std::to_string(plan.fan) + " children each, " + ways.at(static_cast<std::size_t>(plan.way));
}

}  // namespace

trial until_done_suite::run(std::uint64_t number, extent size, const launcher& launch) {
  dice random{dice{number}.next()};
  bench setup = draw_bench(random, size);
  setup.rounds = 1;
  setup.blocks = std::min(setup.blocks, detail::census::most_workers);
  forest plan = draw_forest(random, size, setup);
  setup.capacity = draw_capacity(random, plan);
  lay_out(plan, setup);

  trial result;
  result.summary = describe(plan) + ", capacity " + std::to_string(setup.capacity) + ", " + describe(setup);
  shared_bytes shared{plan.end_offset};
  const forest& work = *new (shared.span().data()) forest{plan};
  u32* const seeds = detail::part_at<u32>(shared.span().data(), plan.seeds_offset);
  std::iota(seeds, seeds + plan.seeds, 0);
  for (const auto mode : {seeding, working, counting}) {
    bench each = mode == counting ? bench{.capacity = setup.capacity} : setup;
    each.mode = mode;
    if (mode == seeding && plan.sown == sowing::by_first_worker) continue;
    if (result.failure.empty()) launch_for_notes<std::byte>(launch, each, shared.span(), result);
  }
  const u32* const visits = detail::part_at<u32>(shared.span().data(), plan.visits_offset);
  if (result.failure.empty()) result.failure = audit(work, visits, setup.capacity);
  result.successful = work.result.handled;
  result.refused = work.result.dropped;
  result.reached = at_empty | (work.result.dropped != 0 ? at_full : 0);
  return result;
}

}  // namespace warpring::stress
