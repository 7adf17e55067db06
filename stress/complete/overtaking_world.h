// Load buffering: a launch in which one read is overtaken by the accesses that follow it in its lane.
//
// Neither PTX nor C++ keeps accesses to different words in order, unless an acquire sees a release. Not even a
// dependency between them does. So the lane guesses what its read will return, from a load of that word. It makes the
// accesses that would follow that value, and then the read itself. The execution counts only if the true value leads to
// those very accesses too. No value comes out of thin air, since the guess is one that the word already had.
//
// A lane cannot be run on a guess and taken back. What it would do is looked up in its `habits`, from the executions in
// program order.
#pragma once

#include <unordered_map>

#include "stress/complete/graph_world.h"

namespace warpring::complete {

/// An atomic access, with its address as an offset in one of the schedule's regions, if there are any.
struct habit {
  sim::access made;
  std::size_t region;
  std::uintptr_t offset;
};

/// A lane's next atomic access, by a hash of what its earlier ones have returned.
using habits = std::unordered_map<std::uint64_t, habit>;

class overtaking_world final : public graph_world {
 public:
  /// Each lane must be a block of its own. With no `reordered` lane, it adds to the habits instead.
  overtaking_world(sim::schedule& run, const sim::kernel& launched, launch_study& study, habits& known,
                   std::optional<sim::lane_id> reordered);

  /// Whether a read has been overtaken, by accesses that its true value has then led to.
  [[nodiscard]] bool was_overtaken() const { return read_made_ && early_.empty(); }

  std::int64_t now() override;
  sim::reply atomic(sim::access made) override;

 private:
  static constexpr std::size_t most_overtakers = 4;

  struct early_access {
    sim::access made;
    sim::reply got;
  };

  sim::reply reply_to(const sim::access& made);
  std::uint64_t overtake(const sim::access& read);
  [[nodiscard]] std::optional<sim::access> habit_after(std::uint64_t history) const;
  void record(const sim::access& made, std::uint64_t seen);
  void remember(const sim::access& made);

  habits* habits_;
  std::optional<sim::lane_id> reordered_;
  std::vector<std::uint64_t> histories_;

  bool has_guessed_ = false;
  bool read_made_ = false;
  std::vector<early_access> early_;  ///< Made, but not yet asked for by the lane.
};

}  // namespace warpring::complete
