// Happens-before, stale values and data races, with vector clocks. docs/memory-model.md says what is left out.
#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "stress/sim/access.h"
#include "stress/sim/schedulers.h"

namespace warpring::sim {

class memory_model {
 public:
  /// Has the scheduler pick one of so many answers.
  using chooser = std::function<std::uint32_t(topic, std::uint32_t)>;

  memory_model(lane_id lanes, lane_id block_lanes, chooser choose);

  /// Performs an atomic access or a fence. The word's real memory always holds its latest value.
  reply atomic(lane_id lane, const access& made);

  void plain(lane_id lane, const access& made);

  /// For every access, once it is made. Returns an earlier one that it races with.
  std::optional<author> find_race(lane_id lane, const access& made, bool wrote);

  void barrier(const lane_set& members);

 private:
  /// For each lane, the last of its steps that has happened before. Steps count from 1.
  struct clock {
    std::array<std::uint32_t, most_lanes> steps{};

    void join(const clock& other) {
      for (lane_id lane = 0; lane < most_lanes; ++lane) steps[lane] = std::max(steps[lane], other.steps[lane]);
    }
  };

  /// What a store hands to an acquire: to lanes anywhere, and to the lanes of a releasing lane's own block.
  struct parcel {
    clock to_device;
    std::vector<std::pair<lane_id, clock>> to_block;
  };

  struct store {
    std::uint64_t value;
    std::shared_ptr<const parcel> released;
    std::vector<std::pair<lane_id, std::uint32_t>> seen;  ///< Lanes that wrote or read it, and when they first did.
    std::uint32_t stale_reads = 0;
    bool movable = false;  ///< Another store may yet go in before it.
  };

  /// A lane's clock as far as its own block, and as far as the device, may learn of it.
  struct scoped_clock {
    clock block;
    clock device;
  };

  struct lane_state {
    clock now;
    std::optional<scoped_clock> fenced;  ///< As of its last release fence.
    scoped_clock unacquired;             ///< What an acquire fence would now acquire.
  };

  struct past_access {
    author who;
    std::uint32_t step;
    bool wrote;
    reach scope;
  };

  std::uint32_t tick(lane_id lane) { return ++lanes_[lane].now.steps[lane]; }
  [[nodiscard]] bool knows(lane_id lane, lane_id other, std::uint32_t step) const {
    return lanes_[lane].now.steps[other] >= step;
  }

  [[nodiscard]] bool are_atomic_together(const past_access& a, const past_access& b) const;
  [[nodiscard]] bool known(lane_id lane, const store& made) const;
  std::size_t pick_store(lane_id lane, const std::vector<store>& stores);
  void observe(lane_id lane, store& read, reach scope, bool acquires);
  [[nodiscard]] std::shared_ptr<const parcel> publish(lane_id lane, const access& made,
                                                      std::shared_ptr<const parcel> carried) const;
  void fence(lane_id lane, const access& made);

  lane_id block_lanes_;
  chooser choose_;
  std::vector<lane_state> lanes_;
  std::unordered_map<const void*, std::vector<store>> words_;           ///< The last few stores, oldest first.
  std::unordered_map<const void*, std::vector<past_access>> accesses_;  ///< The last plain write, and all since.

  /// Of the `seq_cst` fences so far.
  clock device_fences_;
  std::unordered_map<lane_id, clock> block_fences_;
};

}  // namespace warpring::sim
