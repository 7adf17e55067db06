// How a worker hears from the others, finds work, and learns that the run is over. Its first member does this alone.
#pragma once

#include <warpring/queue/detail/run/common_store.h>
#include <warpring/queue/detail/run/pace.h>

namespace warpring::detail {

/// What every worker of a run is told.
template <class T>
struct run_orders {
  const T* seeds;  ///< At most one for each member of a worker. More are loaded into the queue beforehand.
  u32 seed_count;
  u64* host_stop;  ///< In pinned memory, if the host can cancel.
  run_result* result;
  std::byte* ring_storage;  ///< Zeroed, if the function returns ranges.
  u32 ring_capacity;
  u32 workers;
};

/// What a scout keeps between calls. In registers, every member would pay for it.
struct scout_notes {
  u32 turn;  ///< It starts as the worker's number, and counts down with each idle look.
  u32 last_look;
  u32 last_host_look;
};

template <class T, class Machine>
class scout {
 public:
  /// For a worker of so many `members`.
  WARPRING_HOST_DEVICE scout(const common_store<T, Machine>& common, const run_orders<T>& orders, u32 members,
                             scout_notes& notes)
      : common_{common}, orders_{orders}, members_{members}, notes_{notes} {}

  /// Once, before any other call.
  WARPRING_HOST_DEVICE void begin(u32 number) {
    const u32 now = short_clock<Machine>();
    notes_ = {number, now, now - number * between_host_looks};
  }

  /// A look takes longer than a short round, so a busy worker makes none if its last is recent.
  [[nodiscard]] WARPRING_HOST_DEVICE census refresh(census heard, u32 now) {
    if (now - notes_.last_look < between_busy_looks) return heard;
    notes_.last_look = now;
    return look();
  }

  /// By the first worker to arrive. Seeds that would not all fit in the queue stop the run before it has begun.
  WARPRING_HOST_DEVICE void open(u32 queued) const {
    const bool fit = orders_.seed_count <= common_.room_beside(queued);
    if (!fit || (orders_.host_stop != nullptr && host_has_cancelled())) board().cancel();
    board().mark_water(queued + orders_.seed_count);
    board().open(queued);
  }

  /// The worker is busy before, and after unless it finds nothing.
  [[nodiscard]] WARPRING_HOST_DEVICE find seek(census seen) {
    for (; !seen.is_over(); seen = rest()) {
      if (seen.ranges() > 0) {
        if (const find found = claim_ranges(seen); found.count != 0) return found;
      }
      if (seen.offers_items()) {
        if (const find found = claim_items(seen, batch_of(seen)); found.count != 0) return found;
      }
    }
    return {};
  }

  [[nodiscard]] WARPRING_HOST_DEVICE find claim_items(census seen, u32 wanted) const {
    const store_end end = common_.end_to_take(seen);
    const u32 shard = board().shard_at(end).load(relaxed);
    const census before = board().claim(wanted * census::one_item);
    const u32 count = granted(census::one_item, wanted, before.items());
    return {find::items, count, end, shard, news(before, count)};
  }

 private:
  static constexpr u32 between_busy_looks = tuned<Machine>(2'000, 0);  ///< In nanoseconds.

  /// In nanoseconds, among all workers. Reads of one host word queue up, and would stall the run if they came faster.
  static constexpr u32 between_host_looks = tuned<Machine>(16'000, 0);

  [[nodiscard]] WARPRING_HOST_DEVICE run_board<Machine> board() const { return common_.board(); }

  [[nodiscard]] WARPRING_HOST_DEVICE census look() {
    if (orders_.host_stop != nullptr) heed_host();
    return board().look();
  }

  WARPRING_HOST_DEVICE void heed_host() {
    const u32 now = short_clock<Machine>();
    if (now - notes_.last_host_look < orders_.workers * between_host_looks) return;
    notes_.last_host_look = now;
    if (host_has_cancelled()) board().cancel();
  }

  [[nodiscard]] WARPRING_HOST_DEVICE bool host_has_cancelled() const {
    return atomic_at<Machine, cuda::thread_scope_system>(*orders_.host_stop).load(relaxed) != 0;
  }

  /// What falls to each of the idle workers, and to this one.
  [[nodiscard]] WARPRING_HOST_DEVICE u32 fair_share(i32 offered, census seen) const {
    return static_cast<u32>(offered) / (orders_.workers - seen.busy() + 1) + 1;
  }

  [[nodiscard]] WARPRING_HOST_DEVICE u32 batch_of(census seen) const {
    return smaller(larger(fair_share(seen.items(), seen), fewest_items<Machine>), members_);
  }

  /// Idle workers take turns, so that a little work does not draw them all to the census.
  [[nodiscard]] WARPRING_HOST_DEVICE bool is_called_for(census seen) const {
    const u32 for_items = seen.offers_items() ? static_cast<u32>(seen.items()) / fewest_items<Machine> + 1 : 0;
    return notes_.turn < 4 * (for_items + static_cast<u32>(larger(seen.ranges(), 0)));
  }

  [[nodiscard]] WARPRING_HOST_DEVICE find claim_ranges(census seen) const {
    const u32 wanted = smaller(fair_share(seen.ranges(), seen), smaller(census::largest_range_claim, members_));
    const census before = board().claim(wanted * census::one_range);
    const u32 count = granted(census::one_range, wanted, before.ranges());
    return {find::ranges, count, store_end::oldest, 0, news(before, count)};
  }

  /// How much of a claim stands. The rest is given back.
  [[nodiscard]] WARPRING_HOST_DEVICE u32 granted(u64 unit, u32 wanted, i32 offered) const {
    const u32 count = clamp_to(offered, wanted);
    board().give_back((wanted - count) * unit);
    return count;
  }

  [[nodiscard]] WARPRING_HOST_DEVICE run_news news(census before, u32 claimed) const {
    return {before, claimed != 0 ? board().current_sweep() : sweep{}};
  }

  /// Idles until the run is over, or until there is work to claim. The worker is then busy again.
  [[nodiscard]] WARPRING_HOST_DEVICE census rest() {
    census seen = board().become_idle();
    for (u32 polls = 0; !seen.is_over(); polls = smaller(polls + 1, 32U)) {
      if (board().begin_sweep(seen)) return board().look();
      if (is_called_for(seen)) {
        board().become_busy();
        break;
      }
      Machine::pause(2 * polls);
      notes_.turn = (notes_.turn == 0 ? orders_.workers : notes_.turn) - 1;
      seen = look();
    }
    return seen;
  }

  const common_store<T, Machine>& common_;
  const run_orders<T>& orders_;
  u32 members_;
  scout_notes& notes_;
};

}  // namespace warpring::detail
