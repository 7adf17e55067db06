// How much work a worker keeps, passes on and asks for. These rules decide speed and order, and never what is handled.
//
// Two kinds of work want opposite things. A search of a graph does less work the closer it keeps to breadth first, so
// a worker keeps one round's items and the queue takes the rest. A bushy tree has no use for order, and would spend its
// time on the way through the queue, so a worker goes deep: it keeps all that it has room for.
#pragma once

#include <warpring/queue/detail/run/board.h>

namespace warpring::detail {

/// What a worker knows between two stints. All its members know the same.
template <class Machine>
struct worker_policy {
  /// While the pile is taller than this, the worker does not look for work. A half-empty one tops up only with what the
  /// idle ones cannot take.
  [[nodiscard]] WARPRING_HOST_DEVICE u32 top_up_height() const {
    const bool left_over = heard.offers_items() && is_offered_for_each(idle_workers(), members);
    return left_over && !goes_deep() ? members / 2 : 0;
  }

  /// While the pile is no taller than this, the worker has no surplus.
  [[nodiscard]] WARPRING_HOST_DEVICE u32 surplus_height() const {
    if (heard.has(census::stop)) return 0;
    const bool others_starve = idle_workers() != 0 && !is_offered_for_each(idle_workers(), fewest_items<Machine>);
    if (others_starve) return tuned<Machine>(larger(members / 2, 1U), 1);
    const bool others_provided = is_offered_for_each(workers, fewest_items<Machine>);
    return goes_deep() && others_provided ? safe_height() : smaller(members, safe_height());
  }

  /// How many of its oldest items the worker should put in the queue.
  [[nodiscard]] WARPRING_HOST_DEVICE u32 surplus() const {
    if (heard.has(census::stop)) return held;
    if (held <= surplus_height()) return 0;
    if (held > members && !goes_deep()) {
      // Behind a backlog, the newest items must not run on while the oldest wait.
      const bool backlog = is_offered_for_each(workers, 2 * fewest_items<Machine>);
      return backlog ? held : held - smaller(members, held / 2);
    }
    if (held > safe_height()) return smaller(held - next_round(), in_whole_rounds(held - safe_height()));
    return smaller(held / 2, members);
  }

  [[nodiscard]] WARPRING_HOST_DEVICE u32 idle_workers() const { return workers - heard.busy(); }

  [[nodiscard]] WARPRING_HOST_DEVICE bool is_offered_for_each(u32 takers, u32 items) const {
    return heard.items() >= static_cast<i32>(takers * items);
  }

  /// The items that the next round takes.
  [[nodiscard]] WARPRING_HOST_DEVICE u32 next_round() const { return spreading ? 0 : smaller(held, members); }

  /// Rounds up, where the members are a power of two, as they are on the GPU.
  [[nodiscard]] WARPRING_HOST_DEVICE u32 in_whole_rounds(u32 items) const { return ((items - 1) | (members - 1)) + 1; }

  /// Up to this height, the pile has room for what the next round is likely to push.
  [[nodiscard]] WARPRING_HOST_DEVICE u32 safe_height() const {
    return room - smaller(growth, room / 2) + (spreading ? 0 : members);
  }

  [[nodiscard]] WARPRING_HOST_DEVICE bool goes_deep() const {
    const bool bushy = growth >= 2 * members || held > 2 * members;
    return queue_is_filling || (bushy && !slow);
  }

  u32 workers;
  u32 members;
  u32 room;  ///< Of the pile.
  u32 held;
  u32 growth;      ///< The most that a recent round has pushed.
  bool spreading;  ///< The next round is one of indices, and takes no items.
  bool slow;       ///< Its rounds take so long that what it holds would wait, and the queue costs little.
  bool queue_is_filling;
  census heard;
};

}  // namespace warpring::detail
