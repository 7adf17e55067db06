// A worker of a run until done: a group, which is a block on the GPU.
//
// It works in rounds. Each member handles one item, or a few indices of the ranges that items have returned, and what
// they push lands on the worker's own pile. The next round takes from that. So most items never pay for a trip
// through the queue, which gets only what idle workers need and what the pile has no room for. Those are the oldest
// items, which in a tree have the most work beneath them.
//
// A stint is some rounds in a row. Between stints, the worker hears how the others fare, and follows policy.h.
#pragma once

#include <warpring/queue/detail/run/policy.h>
#include <warpring/queue/detail/run/range_spreader.h>
#include <warpring/queue/detail/run/scout.h>

namespace warpring::detail {

/// `Calls` has `handle(item, more)`, and if the job needs them `each(item, index, more)` and `priority(item)`.
template <class Job, class Group, class Calls>
class run_worker {
  using item = typename Job::item;
  using machine = typename Job::machine;
  using store = common_store<item, machine>;
  using item_cell = typename workplace<Job>::item_cell;
  using spreader = std::conditional_t<Job::has_ranges, range_spreader<Job>, no_ranges>;

 public:
  /// Every member of worker `number` makes one, with the workplace's `bytes`, and room of its `own` for an item.
  WARPRING_HOST_DEVICE run_worker(const Group& group, u32 number, const store& common, const run_orders<item>& orders,
                                  workplace<Job> place, std::byte* bytes, item& own, const Calls& calls)
      : group_{group},
        common_{common},
        orders_{orders},
        calls_{calls},
        own_{own},
        desk_{*part_at<desk>(bytes, 0)},
        ready_{part_at<item_cell>(bytes, place.pile_offset()), place.room, desk_.added},
        deferred_{part_at<item_cell>(bytes, place.deferred_offset()), place.deferred_room(), desk_.deferred},
        ranges_{place, bytes, range_ring<Job>{orders.ring_storage, orders.ring_capacity}},
        scout_{common, orders, place.members, desk_.notes} {
    if (!leads()) return;
    machine::write(desk_, desk{});
    scout_.begin(number);
  }

  /// The workers need not all be running at once.
  WARPRING_HOST_DEVICE void run() {
    arrive();
    for (;;) {
      pass_on_surplus();
      if (must_store_deferred()) store_deferred();
      if (wants_work() && !find_work()) break;
      work_a_stint();
    }
    if (leads()) common_.board().depart(orders_.workers, desk_.handled, common_.capacity(), *orders_.result);
  }

 private:
  [[nodiscard]] WARPRING_HOST_DEVICE bool leads() const { return group_.rank() == 0; }
  [[nodiscard]] WARPRING_HOST_DEVICE u32 round_time() const { return machine::read(desk_.next_pace).round_time; }
  [[nodiscard]] WARPRING_HOST_DEVICE bool holds_work() const { return ready_.size() != 0 || ranges_.pending(); }

  [[nodiscard]] WARPRING_HOST_DEVICE worker_policy<machine> policy() const {
    return {.workers = orders_.workers,
            .members = group_.size(),
            .room = ready_.room(),
            .held = ready_.size(),
            .growth = growth_,
            .spreading = ranges_.pending(),
            .slow = round_time() > slow_call,
            .queue_is_filling = common_.is_filling(heard_.count),
            .heard = heard_.count};
  }

  WARPRING_HOST_DEVICE void arrive() {
    if (by_leader(group_, [&] { return common_.board().arrive(); })) open();
    heard_.count = by_leader(group_, [&] { return common_.board().await_opening(); });
    ready_.settle();
  }

  /// The first to arrive takes the seeds that would fit in the queue, before any function can change them.
  WARPRING_HOST_DEVICE void open() {
    const u32 queued = common_.size(group_);
    if (const u32 seed = group_.rank(); seed < orders_.seed_count)
      seed < common_.room_beside(queued) ? keep(orders_.seeds[seed]) : common_.board().drop();
    group_.sync();
    if (leads()) scout_.open(queued);
  }

  [[nodiscard]] WARPRING_HOST_DEVICE bool wants_work() const {
    return !ranges_.pending() && ready_.size() <= policy().top_up_height();
  }

  /// Returns false when the run is over.
  WARPRING_HOST_DEVICE bool find_work() {
    const find found = by_leader(group_, [&] {
      return ready_.size() == 0 ? scout_.seek(heard_.count)
                                : scout_.claim_items(heard_.count, group_.size() - ready_.size());
    });
    if (found.what == find::nothing) return false;
    heard_.count = found.heard.count;
    if (found.count == 0) return true;
    heard_.current = found.heard.current;
    if constexpr (Job::has_ranges) {
      if (found.what == find::ranges) {
        ranges_.adopt(group_, common_.board(), found.count);
        return true;
      }
    }
    if (common_.get(group_, found, own_)) keep(own_);
    group_.sync();
    ready_.settle();
    return true;
  }

  /// Where the pile is known to have room.
  WARPRING_HOST_DEVICE void keep(const item& kept) const { static_cast<void>(ready_.try_add(kept)); }

  /// What the queue refuses stays here, unless the run is cancelled.
  WARPRING_HOST_DEVICE void pass_on_surplus() {
    for (u32 left = policy().surplus(); left != 0;) {
      const u32 count = smaller(left, group_.size());
      left -= count;
      ready_.take_bottom(count, group_.rank(), own_);
      const bool refused = common_.put(group_, heard_.current, store::timing::now, own_, group_.rank() < count);
      if (heard_.count.has(census::stop)) {
        if (refused) common_.board().drop();
      } else if (group_.ballot(refused).total != 0) {
        if (refused) keep(own_);
        group_.sync();
        ready_.settle();
        return;
      }
    }
  }

  /// It ends early when the pile reaches a height that calls for a decision.
  WARPRING_HOST_DEVICE void work_a_stint() {
    const worker_policy<machine> rules = policy();
    const u32 lowest = rules.top_up_height();
    const u32 highest = rules.surplus_height();
    const u32 most_rounds = machine::read(desk_.next_pace).rounds;
    if (leads()) desk_.stint_began = short_clock<machine>();

    u32 rounds = 0;
    u32 handled = 0;
    do {
      handled += work_a_round();
    } while (++rounds < most_rounds && lowest < ready_.size() && ready_.size() <= highest && !must_store_deferred());

    if (leads()) report_stint(rounds, handled);
    group_.sync();
    heard_.count = machine::read(desk_.news);
  }

  WARPRING_HOST_DEVICE void report_stint(u32 rounds, u32 handled) {
    const u32 now = short_clock<machine>();
    machine::write(desk_.news, scout_.refresh(heard_.count, now));
    machine::write(desk_.next_pace, desk_.next_pace.template after<machine>(rounds, now - desk_.stint_began));
    desk_.handled += handled;
  }

  /// While the work multiplies, a round takes the pile down to a multiple of the members. So what one round has pushed
  /// is not mixed with older items, and a warp's lanes get items of one depth, which tend to take the same branches.
  [[nodiscard]] WARPRING_HOST_DEVICE u32 items_of_round() const {
    if (ranges_.pending()) return 0;
    const u32 members = group_.size();
    return smaller(ready_.size(), growth_ > members ? ((ready_.size() - 1) & (members - 1)) + 1 : members);
  }

  /// Returns how many items were handled.
  WARPRING_HOST_DEVICE u32 work_a_round() {
    const u32 taken = items_of_round();
    ready_.take_top(taken, group_.rank(), own_);
    group_.sync();

    const work_context<item, machine> more{common_, ready_, heard_.current};
    if (group_.rank() < taken) handle(more);
    if constexpr (Job::has_ranges) {
      const bool others_idle = heard_.count.ranges() < static_cast<i32>(orders_.workers - heard_.count.busy());
      ranges_.step(group_, common_.board(), others_idle, round_time(), own_,
                   [&](auto index) { calls_.each(own_, index, more); });
    }
    group_.sync();

    growth_ = larger(ready_.settle(), growth_ - growth_ / 16);
    return taken - (Job::has_priorities ? deferred_.settle() : 0);
  }

  WARPRING_HOST_DEVICE void handle(const work_context<item, machine>& more) {
    if constexpr (Job::has_priorities) {
      if (const u32 priority = calls_.priority(own_); priority > heard_.current.horizon) {
        urgency().fetch_max(~priority, relaxed);
        static_cast<void>(deferred_.try_add(own_));  // That pile has room for a round's worth.
        return;
      }
    }
    if constexpr (Job::has_ranges) {
      ranges_.remember(group_.rank(), own_);
      const auto [first, last] = calls_.handle(own_, more);
      ranges_.hold(first, last);
    } else {
      calls_.handle(own_, more);
    }
  }

  [[nodiscard]] WARPRING_HOST_DEVICE bool must_store_deferred() const {
    return Job::has_priorities && deferred_.size() > (holds_work() ? group_.size() : 0);
  }

  WARPRING_HOST_DEVICE void store_deferred() {
    if (leads()) common_.board().note_deferred(urgency().exchange(0, relaxed));
    while (deferred_.size() != 0) {
      const u32 count = smaller(deferred_.size(), group_.size());
      deferred_.take_bottom(count, group_.rank(), own_);
      if (common_.put(group_, heard_.current, store::timing::deferred, own_, group_.rank() < count))
        common_.board().drop();
    }
  }

  [[nodiscard]] WARPRING_HOST_DEVICE auto urgency() const {
    return atomic_at<machine, cuda::thread_scope_block>(desk_.urgency);
  }

  const Group& group_;
  const store& common_;
  const run_orders<item>& orders_;
  const Calls& calls_;
  item& own_;
  desk& desk_;
  pile<item, machine> ready_;
  pile<item, machine> deferred_;
  spreader ranges_;
  scout<item, machine> scout_;
  run_news heard_{};
  u32 growth_ = 0;  ///< The most that recent rounds have pushed.
};

}  // namespace warpring::detail
