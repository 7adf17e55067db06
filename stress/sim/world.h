// One simulated launch, as the seams in machine.h see it.
#pragma once

#include <warpring/core/group.h>

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "stress/sim/schedulers.h"
#include "stress/sim/trace.h"

namespace warpring::sim {

struct kernel {
  std::uint32_t blocks;
  lane_id block_lanes;
  const std::function<void(lane_id)>& body;

  [[nodiscard]] lane_id lanes() const { return blocks * block_lanes; }
};

/// What lasts through the launches of one schedule.
struct schedule {
  /// Runs a launch in a world of its own kind, and returns what went wrong.
  using runner = std::function<std::string(schedule&, const kernel&)>;

  /// Lanes take turns, and `decider` chooses all that could go either way.
  explicit schedule(scheduler& decider);
  explicit schedule(runner own) : runs{std::move(own)} {}

  runner runs;

  /// May change each atomic access before it is made: this is how bugs are planted in unchanged source.
  std::function<void(access&)> tamper;

  /// In the first launch, these blocks stop for ever once their lanes have made so many steps.
  std::map<std::uint32_t, std::uint32_t> freeze_after;

  /// Set for a scheduler that is unfair on purpose, and may be changed at any time. A launch is then a livelock only
  /// after so many steps, and a lane that pauses can still be chosen.
  std::optional<std::uint64_t> step_limit;

  /// If there are any, an access outside them is reported instead of made.
  std::vector<region> regions;

  trace* log = nullptr;

  std::uint32_t launches = 0;
  std::uint64_t steps = 0;
  std::set<std::uint32_t> frozen;
  std::uint64_t fingerprint = 0;  ///< Of every step so far, with its lane and its value.
};

/// Runs `body(lane)` for every lane. Returns what went wrong (a race, a deadlock, a livelock or a
/// broken collective), or nothing.
std::string launch(schedule& run, std::uint32_t blocks, lane_id block_lanes, const std::function<void(lane_id)>& body);

/// An atomic access by the running lane. Outside a launch it acts at once, so that a queue can be set up.
reply perform(const access& made);

/// On the real memory, with no model.
reply perform_at_once(const access& made);

class world {
 public:
  /// The one that exists, or null outside a launch.
  static world* current();

  world(const world&) = delete;
  world& operator=(const world&) = delete;
  virtual ~world();

  [[nodiscard]] lane_id lane() const { return running_; }
  [[nodiscard]] lane_set block() const { return span_around(block_lanes_); }

  /// The running lane's tile of this width, cut short at the end of its block.
  [[nodiscard]] lane_set span_around(lane_id width) const;

  /// For the start and for the end of a call. Returns its stamp, if this world has decided the calls' order itself.
  virtual std::optional<std::uint32_t> mark_call() { return std::nullopt; }

  /// The lane has left these bytes, or learnt them, by some other way than the seams.
  virtual void note(std::span<const std::byte> /*bytes*/) {}

  virtual std::int64_t now() = 0;
  virtual reply atomic(access made) = 0;
  virtual void plain(access made, std::span<const std::byte> value) = 0;
  virtual void pause() = 0;
  virtual lane_set converge(std::uintptr_t key, site where) = 0;

  /// Sums `amount` over the members, and copies the first member's `value` over each other's.
  virtual tally collective(verb what, const lane_set& members, std::uint32_t amount, std::span<std::byte> value,
                           site where) = 0;

 protected:
  world(schedule& run, const kernel& launched);

  /// The failure, if the running lane's access is outside the schedule's regions.
  [[nodiscard]] std::string wild_access(const access& made) const;

  void log_plain(access made, std::span<const std::byte> value) const;

  schedule* schedule_;
  lane_id block_lanes_;
  lane_id running_ = 0;
};

}  // namespace warpring::sim
