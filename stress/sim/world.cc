#include "stress/sim/world.h"

#include <algorithm>
#include <stdexcept>

#include "stress/sim/sampled_world.h"

namespace warpring::sim {
namespace {

world* launching = nullptr;

}  // namespace

schedule::schedule(scheduler& decider)
    : runs{[&decider](schedule& run, const kernel& launched) { return sampled_world{run, launched, decider}.run(); }} {}

std::string launch(schedule& run, std::uint32_t blocks, lane_id block_lanes, const std::function<void(lane_id)>& body) {
  if (blocks == 0 || block_lanes == 0 || std::uint64_t{blocks} * block_lanes > most_lanes) {
    throw std::invalid_argument{"a simulated launch has 1 to " + std::to_string(most_lanes) + " lanes"};
  }
  if (run.log != nullptr) run.log->begin_launch(run.launches + 1, run.regions);
  std::string failure = run.runs(run, {blocks, block_lanes, body});
  ++run.launches;
  return failure;
}

reply perform(const access& made) { return launching != nullptr ? launching->atomic(made) : perform_at_once(made); }

reply perform_at_once(const access& made) {
  if (made.what == verb::fence) return {};
  const std::uint64_t old = in_memory(made);
  if (made.what == verb::load || (is_cas(made.what) && !matches(made, old))) return {.value = old};
  const std::uint64_t value = updated(made, old);
  std::memcpy(made.address, &value, made.bytes);
  return {.value = old, .wrote = true, .changed = value != old};
}

world* world::current() { return launching; }

world::world(schedule& run, const kernel& launched) : schedule_{&run}, block_lanes_{launched.block_lanes} {
  launching = this;
}

world::~world() { launching = nullptr; }

lane_set world::span_around(lane_id width) const {
  const lane_id block_start = running_ - running_ % block_lanes_;
  const lane_id first = running_ - (running_ - block_start) % width;
  lane_set lanes;
  for (lane_id lane = first; lane < std::min(first + width, block_start + block_lanes_); ++lane) lanes.set(lane);
  return lanes;
}

std::string world::wild_access(const access& made) const {
  const std::vector<region>& allowed = schedule_->regions;
  const auto holds_it = [&](const region& each) { return each.contains(made.address); };
  if (made.what == verb::fence || allowed.empty() || std::ranges::any_of(allowed, holds_it)) return {};
  return "wild access: " + to_string(author{running_, made.what, made.where});
}

void world::log_plain(access made, std::span<const std::byte> value) const {
  if (schedule_->log == nullptr) return;
  std::memcpy(&made.operand, value.data(), std::min(value.size(), sizeof made.operand));
  schedule_->log->add(running_, made, {.value = made.operand});
}

}  // namespace warpring::sim
