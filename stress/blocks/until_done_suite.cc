#include "stress/blocks/until_done_suite.h"

namespace warpring::stress {
namespace {

std::string audit(const until_done_suite::tree& work, const std::uint32_t* visits, std::uint32_t capacity) {
  std::uint64_t pushed = 1;
  for (std::uint32_t node = 0; node < work.nodes; ++node) {
    if (visits[node] > 1) return "item " + std::to_string(node) + " was handled twice";
    if (visits[node] == 1) pushed += work.children(node);
  }
  const detail::run_board& board = work.board;
  if (work.left_too_soon != 0) return "a worker left as if the run were done, while work remained";
  if (board.handled != work.visited) return "the count of handled items is wrong";
  if (pushed != board.handled + board.dropped + work.left_in_queue) return "an item was lost in silence";
  if (board.dropped != 0 && capacity >= work.nodes) return "an item was dropped, though all would fit";
  if (board.stopped == 0 && board.dropped == 0 && board.handled != work.nodes)
    return "the run is done, but the work is not";
  return {};
}

}  // namespace

trial until_done_suite::run(std::uint64_t number, extent size, const launcher& launch) {
  dice random{dice{number}.next()};
  bench setup = draw_bench(random, size);
  setup.rounds = 1;
  tree plan{};
  const std::uint32_t most_nodes = std::array{4U, 4U, 24U, 5'000U, 200'000U}.at(static_cast<std::size_t>(size));
  plan.fan = random.pick({1U, 2U, 2U, 3U, 9U});
  plan.nodes = random.between(2, std::min(most_nodes, plan.fan == 1 ? 200 : 500 * setup.blocks));
  plan.cancelling_node = random.one_in(4) ? random.below(plan.nodes) : plan.nodes;
  plan.workers = setup.blocks;
  setup.capacity = random.one_in(3) ? random.between(1, 1 + plan.nodes / 8) : plan.nodes;
  // The simulator's queue has up to four shards, however small it is.
  plan.queue_bytes = static_cast<std::uint32_t>(4 * work_queue_ref<std::uint32_t>::storage_bytes(setup.capacity));

  trial result;
  result.summary = std::to_string(plan.nodes) + " items, " + std::to_string(plan.fan) + " children each, capacity " +
                   std::to_string(setup.capacity) + ", " + describe(setup);
  shared_bytes shared{queue_offset(plan) + plan.queue_bytes};
  const tree& work = *new (shared.span().data()) tree{plan};
  for (const auto mode : {seeding, working, counting}) {
    bench each = mode == working ? setup : bench{.capacity = setup.capacity};
    each.mode = mode;
    if (result.failure.empty()) launch_for_notes<std::byte>(launch, each, shared.span(), result);
  }
  const auto* const visits = reinterpret_cast<const std::uint32_t*>(shared.span().data() + visits_offset(plan));
  if (result.failure.empty()) result.failure = audit(work, visits, setup.capacity);
  result.successful = work.board.handled;
  result.refused = work.board.dropped;
  result.reached = at_empty | (work.board.dropped != 0 ? at_full : 0);
  return result;
}

}  // namespace warpring::stress
