// A launch whose lanes take turns, one atomic access or collective at a time, as a scheduler decides.
#pragma once

#include "stress/sim/collective.h"
#include "stress/sim/fibers.h"
#include "stress/sim/memory_model.h"
#include "stress/sim/world.h"

namespace warpring::sim {

class sampled_world final : public world {
 public:
  sampled_world(schedule& run, const kernel& launched, scheduler& decides);

  /// Returns what went wrong, or nothing.
  std::string run();

  std::int64_t now() override { return nanoseconds_; }
  reply atomic(access made) override;
  void plain(access made, std::span<const std::byte> value) override;
  void pause() override;
  lane_set converge(std::uintptr_t key, site where) override;
  tally collective(verb what, const lane_set& members, std::uint32_t amount, std::span<std::byte> value,
                   site where) override;

 private:
  enum class mode : std::uint8_t {
    ready,
    asleep,      ///< Its last poll saw nothing new, and nothing has been written since.
    gathering,   ///< About to make a call, and staying for others of its warp.
    collective,  ///< Waiting for the rest of its group.
    finished,
    frozen,
  };

  struct lane_state : member {
    mode state = mode::ready;
    std::uint32_t questions = 0;
    std::uint64_t own_writes = 0;
    std::uint64_t news_at_pause = ~std::uint64_t{0};  ///< Others' writes, as of its last pause.

    std::uintptr_t key = 0;
    std::uint64_t gathering_since = 0;
  };

  std::uint32_t ask(question asked);
  void reschedule(bool gave_way = false);
  bool choose_next(bool gave_way);
  void list_candidates();
  void release_gatherers();
  void wake(const lane_set& lanes);
  void count_step(const site& where, std::uint64_t value);
  void freeze_if_due(std::uint32_t block);
  void complete_collective(const lane_set& members);
  void abandon_if_racing(const access& made, bool wrote);
  void abandon_if(std::string&& failure);
  [[nodiscard]] std::string why_stuck(const char* kind) const;

  scheduler* decides_;
  std::vector<lane_state> lanes_;
  std::vector<std::uint32_t> block_steps_;
  std::vector<lane_id> candidates_;
  memory_model memory_;
  fibers fibers_;

  bool over_ = false;
  std::string failure_;
  std::uint64_t steps_ = 0;
  std::uint64_t writes_ = 0;
  std::uint32_t streak_ = 0;
  std::uint32_t idle_rounds_ = 0;
  std::int64_t nanoseconds_ = 0;
};

}  // namespace warpring::sim
