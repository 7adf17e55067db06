// Every execution of a program of several launches.
//
//     explorer all;
//     do {
//       sim::schedule turns = all.next_schedule();
//       ... set up, launch with `turns`, and unless `all.was_cut()`, judge ...
//     } while (all.advance());
//
// The program must do the same whenever its lanes see the same. Lanes share nothing but through the seams.
#pragma once

#include "stress/complete/overtaking_world.h"

namespace warpring::complete {

enum class reordering : std::uint8_t {
  none,
  one_read,  ///< Then come the executions in which one read is overtaken, where each lane is a block of its own.
};

class explorer {
 public:
  explicit explorer(reordering allowed = reordering::none) : allowed_{allowed} {}

  /// For one run of the program. Until `advance`, every run is the same execution. The calls of its launch of several
  /// lanes are stamped as `order` has it.
  [[nodiscard]] sim::schedule next_schedule(const timeline* order = nullptr);

  /// Whether that run was no whole execution. Its last launch has then reported a failure that means nothing.
  [[nodiscard]] bool was_cut() const { return last_ == ending::redundant; }

  /// Whether its accesses were made in program order. Only then has it a `timeline`.
  [[nodiscard]] bool is_in_order() const { return !reordered_; }

  /// Where the lanes of its launch of several have marked their calls.
  [[nodiscard]] const call_marks& call_places() const { return call_places_; }

  /// Whether those calls could have been ordered so.
  [[nodiscard]] bool allows(const timeline& order) const;

  /// Moves on to the next execution, or returns false after the last.
  bool advance();

 private:
  launch_result launch(sim::schedule& run, const sim::kernel& launched, const timeline* order);

  /// Of each launch so far. One moves on only when the later ones have been through all their graphs.
  std::vector<launch_study> studies_;

  ending last_ = ending::finished;
  std::size_t crowded_launch_ = 0;
  call_marks call_places_;

  reordering allowed_;
  habits habits_;
  sim::lane_id reorderable_lanes_ = 0;
  std::optional<sim::lane_id> reordered_;
};

}  // namespace warpring::complete
