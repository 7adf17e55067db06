// Who decides. Everything that could go either way in a simulated run is a question to a scheduler.
#pragma once

#include <map>
#include <span>
#include <tuple>
#include <vector>

#include "stress/sim/access.h"
#include "stress/support/random.h"

namespace warpring::sim {

/// Answer 0 is always the plain one, given first here.
enum class topic : std::uint8_t {
  next_lane,     ///< The lane that was running, or its natural successor; or another of `lanes`.
  staleness,     ///< The latest value of a word, or one so many stores older.
  weak_failure,  ///< A weak CAS works, or fails for no reason.
  gather,        ///< A lane makes its call now, or stays for others of its warp to join it.
  leave_behind,  ///< It takes a staying lane along, or does not.
};

struct question {
  topic about;
  std::uint32_t answers;

  /// The launch, the lane that asks, and how many questions it has asked: a name that survives edits of a schedule.
  std::tuple<std::uint32_t, lane_id, std::uint32_t> name;

  std::span<const lane_id> lanes = {};
  bool gave_way = false;  ///< The lane that asks is waiting for others, or has run for too long.
  bool free = false;      ///< No lane is running, so no answer is a preemption.
};

class scheduler {
 public:
  scheduler() = default;
  scheduler(const scheduler&) = delete;
  scheduler& operator=(const scheduler&) = delete;
  virtual ~scheduler() = default;

  virtual std::uint32_t answer(const question& asked) = 0;
};

/// Draws how restless to be, and then every answer.
class random_scheduler : public scheduler {
 public:
  explicit random_scheduler(std::uint64_t seed);
  std::uint32_t answer(const question& asked) override;

 protected:
  stress::dice random;

 private:
  double preempt_;
  double stale_;
  double gather_;
};

/// Runs the lane of highest priority, and demotes the running lane at a few random steps: Burckhardt,
/// Kothari, Musuvathi and Nagarakatte, "A randomized scheduler with probabilistic guarantees of finding
/// bugs" (2010). A lane that gives way is demoted too, so that spinning ends.
class pct_scheduler final : public random_scheduler {
 public:
  pct_scheduler(std::uint64_t seed, std::uint32_t expected_steps);
  std::uint32_t answer(const question& asked) override;

 private:
  std::vector<std::int64_t> priorities_;
  std::vector<std::uint32_t> change_points_;
  std::uint32_t steps_ = 0;
  std::int64_t lowest_ = 0;
};

/// Goes through every schedule with at most `bound` answers that are neither plain nor free (after Musuvathi
/// and Qadeer, 2007). A stale value or a gathering counts as a preemption does.
class exhaustive_scheduler final : public scheduler {
 public:
  explicit exhaustive_scheduler(std::uint32_t bound) : bound_{bound} {}
  std::uint32_t answer(const question& asked) override;

  /// Moves on to the next schedule, or returns false after the last.
  bool advance();

 private:
  struct branch {
    std::uint32_t taken;
    std::uint32_t answers;
  };

  std::uint32_t bound_;
  std::vector<branch> path_;
  std::size_t depth_ = 0;
  std::uint32_t spent_ = 0;
};

/// A schedule as its answers that are not plain. For `next_lane` it holds the lane.
using script = std::map<decltype(question::name), std::pair<topic, std::uint32_t>>;

/// Follows a script where it applies, and is plain elsewhere.
class scripted_scheduler final : public scheduler {
 public:
  explicit scripted_scheduler(script lines) : lines_{std::move(lines)} {}
  std::uint32_t answer(const question& asked) override;

 private:
  script lines_;
};

/// Passes on another scheduler's answers, and writes them down.
class recording_scheduler final : public scheduler {
 public:
  explicit recording_scheduler(scheduler& inner) : inner_{&inner} {}
  std::uint32_t answer(const question& asked) override;

  script lines;

 private:
  scheduler* inner_;
};

}  // namespace warpring::sim
