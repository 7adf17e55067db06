#include "stress/complete/explorer.h"

#include <stdexcept>

namespace warpring::complete {
namespace {

execution before_any_step(const sim::kernel& launched) {
  if (launched.lanes() > model::most_lanes) {
    throw std::invalid_argument{"a complete search has at most " + std::to_string(model::most_lanes) + " lanes"};
  }
  execution graph;
  for (sim::lane_id lane = 0; lane < launched.lanes(); ++lane)
    graph.lanes.push_back({0, lane / launched.block_lanes, {}});
  return graph;
}

}  // namespace

sim::schedule explorer::next_schedule(const timeline* order) {
  return sim::schedule{[this, order](sim::schedule& run, const sim::kernel& launched) -> std::string {
    launch_result result = launch(run, launched, launched.lanes() > 1 ? order : nullptr);
    last_ = result.how;
    if (launched.lanes() > 1) {
      crowded_launch_ = run.launches;
      call_places_ = std::move(result.call_places);
    }
    return was_cut() ? "cut" : std::move(result.failure);
  }};
}

launch_result explorer::launch(sim::schedule& run, const sim::kernel& launched, const timeline* order) {
  if (run.launches == studies_.size()) studies_.push_back({search{before_any_step(launched)}});
  launch_study& study = studies_[run.launches];
  if (allowed_ == reordering::none || launched.blocks == 1 || launched.block_lanes != 1) {
    return graph_world{run, launched, study}.run(order);
  }
  reorderable_lanes_ = std::max(reorderable_lanes_, launched.lanes());
  overtaking_world world{run, launched, study, habits_, reordered_};
  launch_result result = world.run(order);
  if (reordered_ && !world.was_overtaken()) result.how = ending::redundant;
  return result;
}

bool explorer::allows(const timeline& order) const {
  return complete::allows(studies_[crowded_launch_].graphs.current(), call_places_, order);
}

bool explorer::advance() {
  while (!studies_.empty() && !studies_.back().graphs.advance()) studies_.pop_back();
  if (!studies_.empty()) return true;
  reordered_ = reordered_ ? *reordered_ + 1 : 0;
  return *reordered_ < reorderable_lanes_;
}

}  // namespace warpring::complete
