#include "stress/complete/overtaking_world.h"

#include "stress/support/random.h"

namespace warpring::complete {
namespace {

std::uint64_t after_seeing(std::uint64_t history, std::uint64_t value) { return stress::mixed(history, value); }

bool may_be_overtaken(const sim::access& made) {
  return made.what != sim::verb::store && made.what != sim::verb::fence && !made.sequential;
}

bool may_overtake(const sim::access& later, const sim::access& read) {
  return later.what != sim::verb::fence && !later.releases && !later.sequential && later.address != read.address;
}

bool are_alike(const sim::access& a, const sim::access& b) {
  const auto effect = [](const sim::access& each) {
    return std::tie(each.what, each.address, each.operand, each.expected, each.scope, each.acquires, each.releases);
  };
  return effect(a) == effect(b);
}

}  // namespace

overtaking_world::overtaking_world(sim::schedule& run, const sim::kernel& launched, launch_study& study, habits& known,
                                   std::optional<sim::lane_id> reordered)
    : graph_world{run, launched, study}, habits_{&known}, reordered_{reordered} {
  for (sim::lane_id lane = 0; lane < launched.lanes(); ++lane) histories_.push_back(after_seeing(run.launches, lane));
}

sim::reply overtaking_world::atomic(sim::access made) {
  if (schedule_->tamper) schedule_->tamper(made);
  const sim::reply got = reply_to(made);
  record(made, got.value);
  sim::fibers::wipe_unused_stack();
  return got;
}

/// A history on a lane's stack would make every round of a spin look new. So this has a frame of its own, to be wiped.
[[gnu::noinline]] void overtaking_world::record(const sim::access& made, std::uint64_t seen) {
  if (!reordered_) remember(made);
  histories_[lane()] = after_seeing(histories_[lane()], seen);
}

sim::reply overtaking_world::reply_to(const sim::access& made) {
  if (lane() != reordered_) return perform(made);
  if (!early_.empty()) {
    if (!are_alike(made, early_.front().made)) give_up();
    const sim::reply got = early_.front().got;
    early_.erase(early_.begin());
    return got;
  }
  if (has_guessed_ || !may_be_overtaken(made) || choose(2) == 0) return perform(made);

  has_guessed_ = true;
  graph_world::note(std::as_bytes(std::span{&has_guessed_, 1}));
  const std::uint64_t guess = overtake(made);
  const sim::reply got = perform(made);
  if (got.value == guess && !got.wrote) give_up();  // Then the read might as well have come first.
  const bool acquires = sim::is_cas(made.what) && !got.wrote ? made.acquires_on_failure : made.acquires;
  if (acquires && has_read_a_release()) give_up();
  read_made_ = true;
  return got;
}

/// Makes some of the accesses that would follow `read`, of which the last may write. Returns the guess.
[[gnu::noinline]] std::uint64_t overtaking_world::overtake(const sim::access& read) {
  const sim::access load{.where = read.where, .address = read.address, .bytes = read.bytes, .scope = read.scope};
  const std::uint64_t guess = perform(load).value;
  if (schedule_->log != nullptr) schedule_->log->add(lane(), read.where, "guesses that value, and goes on ahead");
  std::uint64_t history = after_seeing(histories_[lane()], guess);
  do {
    const std::optional<sim::access> next = habit_after(history);
    if (next && may_overtake(*next, read) && early_.size() < most_overtakers) {
      const sim::reply got = perform(*next);
      early_.push_back({*next, got});
      history = after_seeing(history, got.value);
      graph_world::note(std::as_bytes(std::span{&history, 1}));  // The lane's state has no other trace of `early_`.
    } else {
      give_up();
    }
  } while (early_.back().made.what == sim::verb::load || choose(2) == 1);
  return guess;
}

void overtaking_world::remember(const sim::access& made) {
  const std::vector<sim::region>& regions = schedule_->regions;
  const auto home = std::ranges::find_if(regions, [&](const sim::region& each) { return each.contains(made.address); });
  const std::uintptr_t offset = home != regions.end() ? home->offset_of(made.address) : 0;
  habits_->insert({histories_[lane()], {made, static_cast<std::size_t>(home - regions.begin()), offset}});
}

std::optional<sim::access> overtaking_world::habit_after(std::uint64_t history) const {
  const auto found = habits_->find(history);
  if (found == habits_->end()) return std::nullopt;
  auto [made, region, offset] = found->second;
  if (region < schedule_->regions.size())
    made.address = const_cast<std::byte*>(&schedule_->regions[region].bytes[offset]);
  return made;
}

/// Nothing overtakes a look at the clock.
std::int64_t overtaking_world::now() {
  if (lane() == reordered_ && !early_.empty()) give_up();
  return graph_world::now();
}

}  // namespace warpring::complete
