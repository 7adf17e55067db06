// A launch that follows an execution graph, and then adds to it until no lane can go on.
//
// A lane posts each step as a request, and is suspended. It is resumed once the graph has the events of that step, and
// all that they read from has been done.
#pragma once

#include "stress/complete/group_spins.h"
#include "stress/complete/races.h"
#include "stress/complete/search.h"
#include "stress/complete/timeline.h"
#include "stress/complete/word_table.h"
#include "stress/sim/collective.h"
#include "stress/sim/fibers.h"
#include "stress/sim/world.h"

namespace warpring::complete {

enum class ending : std::uint8_t {
  finished,
  failed,
  redundant,  ///< A lane was stopped on a detour, or waits for a gathering that does not come about.
};

struct launch_result {
  ending how;
  std::string failure = {};
  call_marks call_places = {};
};

/// What lasts through the runs of one launch.
struct launch_study {
  search graphs;
  std::array<transitions, model::most_lanes> known = {};
};

class graph_world : public sim::world {
 public:
  graph_world(sim::schedule& run, const sim::kernel& launched, launch_study& study);

  /// The calls get the stamps of `order` if there is one, and otherwise count each lane's own marks.
  launch_result run(const timeline* order);

  std::optional<std::uint32_t> mark_call() override;
  void note(std::span<const std::byte> bytes) override;
  std::int64_t now() override;
  sim::reply atomic(sim::access made) override;
  void plain(sim::access made, std::span<const std::byte> value) override;
  void pause() override {}
  sim::lane_set converge(std::uintptr_t key, sim::site where) override;
  tally collective(sim::verb what, const sim::lane_set& members, std::uint32_t amount, std::span<std::byte> value,
                   sim::site where) override;

 protected:
  /// As `atomic`, for an access that has been tampered with already.
  sim::reply perform(const sim::access& made);

  /// Whether the running lane's last read has seen another lane's release.
  [[nodiscard]] bool has_read_a_release() const;

  /// For the running lane. Each answer below `options` gets executions of its own.
  std::uint32_t choose(std::uint32_t options);

  /// Stops the running lane for good, in an execution that turns out not to exist.
  void give_up();

 private:
  enum class request : std::uint8_t {
    // These three make no event.
    plain,
    note,
    mark,

    atomic,
    choice,
    arrival,
    others,  ///< It has arrived at a collective, and waits for the rest of its group.
    departure,
    nothing,  ///< It has finished.
    void_run,
  };

  struct lane_state : sim::member {
    request wants = request::nothing;
    sim::access made;
    sim::reply got;
    std::span<const std::byte> bytes;  ///< Of a plain access or a note.
    std::uint32_t options = 0;
    std::uintptr_t key = 0;  ///< Of a gathering.
    model::frontier arrivals;

    detour_watch detours;
    std::uint16_t step_begins = 0;  ///< The place of the first event of its next step.
    std::uint64_t notes = 0;        ///< A hash of them all, which is part of its state.

    /// Where the round began, if it is about to repeat one that changed nothing.
    std::optional<std::uint16_t> spins_since;

    std::int64_t nanoseconds = 0;
    std::vector<std::pair<std::uint16_t, sim::access>> reads;  ///< With the places of their events.
  };

  // On a lane's own stack.
  void post(request next);
  sim::reply post_atomic(const sim::access& made);

  [[nodiscard]] execution& graph() const { return graphs_->current(); }
  [[nodiscard]] event_id next_event(sim::lane_id lane) const;
  [[nodiscard]] bool is_in_graph(sim::lane_id lane) const;

  void start(sim::lane_id lane);
  void resume(sim::lane_id lane, lane_step granted);
  void run_to_next_event(sim::lane_id lane, lane_step& step);
  void do_plain(sim::lane_id lane);
  void do_mark(sim::lane_id lane);
  void follow_graph();
  bool follow(sim::lane_id lane);
  bool follow_atomic(sim::lane_id lane);
  void meet(sim::lane_id lane);

  [[nodiscard]] bool is_on_a_detour(sim::lane_id lane) const;
  [[nodiscard]] bool can_add(sim::lane_id lane) const;
  [[nodiscard]] std::optional<sim::lane_id> next_to_add() const;
  void add(sim::lane_id lane);
  void add_atomic(std::uint16_t lane);
  [[nodiscard]] std::optional<event> write_half_of(execution& of, event_id read) const;

  [[nodiscard]] launch_result judge() const;
  [[nodiscard]] bool is_redundant(sim::lane_id lane) const;

  launch_study* study_;
  search* graphs_;
  std::array<lane_state, model::most_lanes> all_lanes_;  ///< Not on the heap, where their addresses would vary.
  std::span<lane_state> lanes_;
  sim::fibers fibers_;
  group_spins spins_;
  word_table words_;
  model::frontier done_;
  std::vector<touch> touches_;
  const timeline* order_ = nullptr;
  call_marks call_places_;
  std::string failure_;
};

}  // namespace warpring::complete
