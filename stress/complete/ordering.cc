#include "stress/complete/ordering.h"

#include <utility>

#include "stress/model/causality.h"

namespace warpring::complete {
namespace {

/// The graph's own links, and one from each read that `is_latest`.
std::vector<model::link> links_beyond_sources(const model::execution& graph) {
  std::vector<model::link> links = graph.links;
  graph.for_each([&](model::event_id read, const model::event& latest) {
    if (!latest.is_latest) return;
    const int next_rank = graph.rank_of(latest.source) + 1;
    graph.for_each([&](model::event_id write, const model::event& each) {
      if (each.rank == next_rank && each.updates && each.word == latest.word) links.push_back({read, write});
    });
  });
  return links;
}

}  // namespace

bool can_be_ordered(const model::execution& graph) {
  const std::vector<model::link> links = links_beyond_sources(graph);
  if (links.empty()) return true;  // Sources alone make no cycle: see search.h.

  model::frontier made;
  const auto is_ready = [&](model::event_id next) {
    const auto is_met = [&](const model::link& each) { return each.to != next || made.contains(each.from); };
    return made.contains(graph[next].source) && std::ranges::all_of(links, is_met);
  };
  std::size_t left = graph.size();
  for (std::size_t before = 0; std::exchange(before, left) != left;) {
    for (std::uint16_t lane = 0; lane < graph.lane_count(); ++lane) {
      const std::size_t end = graph.lanes[lane].events.size();
      for (std::uint16_t& place = made.counts[lane]; place < end && is_ready({lane, place}); ++place) --left;
    }
  }
  return left == 0;
}

}  // namespace warpring::complete
