// One simulated launch: lanes that take turns, one atomic access or collective at a time.
#pragma once

#include <warpring/core/group.h>

#include <functional>
#include <map>
#include <set>
#include <string>

#include "stress/sim/fibers.h"
#include "stress/sim/memory_model.h"
#include "stress/sim/trace.h"

namespace warpring::sim {

/// What lasts through the launches of one schedule.
struct schedule {
  explicit schedule(scheduler& decider) : decides{&decider} {}

  scheduler* decides;

  /// May change each atomic access before it is made: this is how bugs are planted in unchanged source.
  std::function<void(access&)> tamper;

  /// In the first launch, these blocks stop for ever once their lanes have made so many steps.
  std::map<std::uint32_t, std::uint32_t> freeze_after;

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

/// The launch in progress, as the seams in machine.h see it.
class world {
 public:
  /// Null outside a launch.
  static world* current();

  [[nodiscard]] lane_id lane() const { return running_; }
  [[nodiscard]] lane_set block() const { return span_around(block_lanes_); }

  /// The running lane's tile of this width, cut short at the end of its block.
  [[nodiscard]] lane_set span_around(lane_id width) const;

  [[nodiscard]] std::int64_t now() const { return nanoseconds_; }

  reply atomic(access made);
  void plain(access made, std::span<const std::byte> value);
  void pause();
  lane_set converge(std::uintptr_t key, site where);

  /// Sums `amount` over the members, and copies the first member's `value` over each other's.
  tally collective(verb what, const lane_set& members, std::uint32_t amount, std::span<std::byte> value, site where);

 private:
  friend std::string launch(schedule&, std::uint32_t, lane_id, const std::function<void(lane_id)>&);

  enum class mode : std::uint8_t {
    ready,
    asleep,      ///< Its last poll saw nothing new, and nothing has been written since.
    gathering,   ///< About to make a call, and staying for others of its warp.
    collective,  ///< Waiting for the rest of its group.
    finished,
    frozen,
  };

  struct lane_state {
    mode state = mode::ready;
    site where;
    std::uint32_t questions = 0;
    std::uint64_t own_writes = 0;
    std::uint64_t news_at_pause = ~std::uint64_t{0};  ///< Others' writes, as of its last pause.

    std::uintptr_t key = 0;
    std::uint64_t gathering_since = 0;

    verb waits_in = verb::sync;
    lane_set members;
    std::uint32_t amount = 0;
    std::span<std::byte> value;
    tally sum{};
  };

  world(schedule& run, std::uint32_t blocks, lane_id block_lanes, const std::function<void(lane_id)>& body);

  std::string run();
  std::uint32_t ask(question asked);
  void reschedule(bool gave_way = false);
  bool choose_next(bool gave_way);
  void list_candidates();
  void release_gatherers();
  void wake(const lane_set& lanes);
  void count_step(const site& where, std::uint64_t value);
  void freeze_if_due(std::uint32_t block);
  void complete_collective(const lane_set& members);
  void check_address(const access& made);
  void abandon();
  [[nodiscard]] std::string why_stuck(const char* kind) const;

  schedule* schedule_;
  lane_id block_lanes_;
  std::vector<lane_state> lanes_;
  std::vector<std::uint32_t> block_steps_;
  std::vector<lane_id> candidates_;
  memory_model memory_;
  fibers fibers_;

  lane_id running_ = 0;
  bool over_ = false;
  std::string failure_;
  std::uint64_t steps_ = 0;
  std::uint64_t writes_ = 0;
  std::uint32_t streak_ = 0;
  std::uint32_t idle_rounds_ = 0;
  std::int64_t nanoseconds_ = 0;
};

}  // namespace warpring::sim
