// The words that the workers of a run share, and how they tell from them that the run is over.
//
// Termination. One word, the census, counts the workers that are busy and the work that is on offer. A worker is busy
// from before it claims work until it holds none, and only a busy worker offers any. So once the census shows neither,
// no work is left, and none can appear.
//
// Claims. Work is offered after it has been stored, and is claimed by a subtraction before it is fetched. A claim for
// more than there is makes the count negative until the excess is given back, which happens while its worker is busy.
//
// Sweeps. With priorities, only items up to the horizon are run. The others are deferred: they are stored, but not
// offered. When nothing else is left, one worker moves the horizon to the least of their priorities and offers them
// all. That is the near-far scheme of Davidson, Baxter, Garland and Owens (2014).
#pragma once

#include <warpring/core/detail/waiting.h>
#include <warpring/queue/run_result.h>

namespace warpring::detail {

/// Less than a warp's worth is not worth a worker.
template <class Machine>
inline constexpr u32 fewest_items = tuned<Machine>(32, 1);

/// From the low end: three flags, the busy workers, and two signed counts of what is on offer.
struct census {
  static constexpr u64 open = 1;          ///< The first worker has counted what the queue began with.
  static constexpr u64 stop = 2;          ///< The run is cancelled.
  static constexpr u64 has_deferred = 4;  ///< Items wait for the next sweep.
  static constexpr u64 one_busy = 8;
  static constexpr u64 one_range = u64{1} << 15;
  static constexpr u64 one_item = u64{1} << 32;

  /// Within these, no field can overflow.
  static constexpr u32 most_workers = 4095;
  static constexpr u32 most_ranges = 4096;
  static constexpr u32 largest_range_claim = 16;

  [[nodiscard]] WARPRING_HOST_DEVICE bool has(u64 flag) const { return (word & flag) != 0; }
  [[nodiscard]] WARPRING_HOST_DEVICE u32 busy() const { return static_cast<u32>(word % one_range / one_busy); }
  [[nodiscard]] WARPRING_HOST_DEVICE i32 ranges() const { return static_cast<i32>(word) >> 15; }

  /// A negative count of ranges has borrowed one from it.
  [[nodiscard]] WARPRING_HOST_DEVICE i32 items() const { return static_cast<i32>(word >> 32) + (ranges() < 0 ? 1 : 0); }

  /// A cancelled run leaves its items in the queue, but finishes its ranges, which have no place there.
  [[nodiscard]] WARPRING_HOST_DEVICE bool offers_items() const { return items() > 0 && !has(stop); }
  [[nodiscard]] WARPRING_HOST_DEVICE bool is_over() const {
    return has(stop) ? busy() == 0 && ranges() == 0 : word == open;
  }

  u64 word;
};

/// The priorities that may run, and the half of the queue's shards that holds such items.
struct alignas(8) sweep {
  u32 horizon;
  u32 near_half;
};

/// All zero between runs.
struct board_words {
  u64 census;
  std::byte rest_of_its_line[120];  ///< Idle workers poll it.
  u64 handled;
  u64 dropped;
  u32 room_for_seeds;  ///< As it was before they were loaded.
  u32 queued_at_first;
  u32 stored_since;  ///< The change in the items that are in the queue, or on their way in or out. It wraps.
  u32 high_water;
  u32 urgency;  ///< The complement of the least priority that has been deferred.
  u32 departed;
  sweep current;
  u32 ends[2];  ///< The shards that hold the oldest items and the newest, as far as is known.
};

enum class store_end : std::uint8_t { oldest, newest };

/// One thread of each worker makes these calls, except `cancel` and `drop`, which any may.
template <class Machine>
class run_board {
 public:
  WARPRING_HOST_DEVICE run_board(board_words& words, bool has_priorities)
      : words_{&words}, has_priorities_{has_priorities} {}

  [[nodiscard]] WARPRING_HOST_DEVICE bool has_priorities() const { return has_priorities_; }
  [[nodiscard]] WARPRING_HOST_DEVICE census look() const { return {at(words_->census).load(relaxed)}; }

  /// One kernel before the run notes it, for the one that loads the seeds.
  [[nodiscard]] WARPRING_HOST_DEVICE u32& room_for_seeds() const { return words_->room_for_seeds; }

  /// Returns the census before.
  WARPRING_HOST_DEVICE census become_busy() const { return {at(words_->census).fetch_add(census::one_busy, relaxed)}; }

  /// The worker is busy. Returns whether it is the first, which must `open` the run.
  [[nodiscard]] WARPRING_HOST_DEVICE bool arrive() const {
    const census before = become_busy();
    return before.busy() == 0 && !before.has(census::open);
  }

  /// Returns the new census.
  [[nodiscard]] WARPRING_HOST_DEVICE census become_idle() const {
    constexpr u64 one = census::one_busy;
    return {at(words_->census).fetch_sub(one, !has_priorities_ ? relaxed : release) - one};  // (3) Pairs with (4).
  }

  WARPRING_HOST_DEVICE void open(u32 queued) const {
    Machine::write(words_->queued_at_first, queued);
    at(words_->census).fetch_add(census::open + queued * census::one_item, release);  // (6) Pairs with (7).
  }

  [[nodiscard]] WARPRING_HOST_DEVICE census await_opening() const {
    for (backoff<Machine> wait{"a run's first block to begin"};; wait.pause()) {
      const census seen{at(words_->census).load(acquire)};  // (7) Pairs with (6).
      if (seen.has(census::open)) return seen;
    }
  }

  WARPRING_HOST_DEVICE void cancel() const { at(words_->census).fetch_or(census::stop, relaxed); }

  WARPRING_HOST_DEVICE void drop() const {
    at(words_->dropped).fetch_add(1, relaxed);
    cancel();
  }

  /// `work` is a multiple of `one_item` or of `one_range`.
  WARPRING_HOST_DEVICE void offer(u64 work) const {
    at(words_->census).fetch_add(work, !has_priorities_ ? relaxed : release);  // (1) Pairs with (2).
  }

  /// Returns the census before the claim.
  [[nodiscard]] WARPRING_HOST_DEVICE census claim(u64 work) const {
    return {at(words_->census).fetch_sub(work, !has_priorities_ ? relaxed : acquire)};  // (2) Pairs with (1).
  }

  WARPRING_HOST_DEVICE void give_back(u64 work) const {
    if (work != 0) at(words_->census).fetch_add(work, relaxed);
  }

  [[nodiscard]] WARPRING_HOST_DEVICE u32 stored() const {
    return Machine::read(words_->queued_at_first) + at(words_->stored_since).load(relaxed);
  }

  /// Before a push. Returns how many are stored with these.
  [[nodiscard]] WARPRING_HOST_DEVICE u32 count_in(u32 items) const {
    return Machine::read(words_->queued_at_first) + at(words_->stored_since).fetch_add(items, relaxed) + items;
  }

  /// After a pop, or a push that was refused.
  WARPRING_HOST_DEVICE void count_out(u32 items) const {
    if (items != 0) at(words_->stored_since).fetch_sub(items, relaxed);
  }

  WARPRING_HOST_DEVICE void mark_water(u32 stored) const { at(words_->high_water).fetch_max(stored, relaxed); }

  [[nodiscard]] WARPRING_HOST_DEVICE auto shard_at(store_end end) const {
    return at(words_->ends[static_cast<u32>(end)]);
  }

  /// For a worker whose claim has been granted: the sweep cannot end while it is busy.
  [[nodiscard]] WARPRING_HOST_DEVICE sweep current_sweep() const {
    return has_priorities_ ? Machine::read(words_->current) : sweep{};
  }

  WARPRING_HOST_DEVICE void note_deferred(u32 urgency) const {
    at(words_->urgency).fetch_max(urgency, relaxed);
    at(words_->census).fetch_or(census::has_deferred, relaxed);
  }

  /// For an idle worker. If only deferred items are left, it becomes busy and offers them.
  [[nodiscard]] WARPRING_HOST_DEVICE bool begin_sweep(census seen) const {
    if (!has_priorities_ || seen.word != census::open + census::has_deferred) return false;
    constexpr u64 sweeping = census::open + census::one_busy;
    const auto word = at(words_->census);
    if (!word.compare_exchange_strong(seen.word, sweeping, acquire, relaxed)) return false;  // (4) Pairs with (3).
    const u32 deferred = stored();
    const u32 horizon = ~at(words_->urgency).exchange(0, relaxed);
    Machine::write(words_->current, sweep{horizon, 1 - Machine::read(words_->current).near_half});
    offer(deferred * census::one_item);
    return true;
  }

  /// The last of the `workers` to leave writes the result, and wipes the board for the next run.
  WARPRING_HOST_DEVICE void depart(u32 workers, u64 handled, u32 capacity, run_result& result) const {
    if (handled != 0) at(words_->handled).fetch_add(handled, relaxed);
    if (at(words_->departed).fetch_add(1, acq_rel) + 1 != workers) return;  // (5) Pairs with (5) of the others.
    const u64 dropped = at(words_->dropped).load(relaxed);
    const run_outcome ended = look().has(census::stop) ? run_outcome::cancelled : run_outcome::done;
    result = {dropped != 0 ? run_outcome::overflowed : ended, at(words_->handled).load(relaxed), dropped,
              smaller(at(words_->high_water).load(relaxed), capacity)};
    *words_ = {};
  }

 private:
  template <class Word>
  WARPRING_HOST_DEVICE static auto at(Word& word) {
    return atomic_at<Machine, cuda::thread_scope_device>(word);
  }

  board_words* words_;
  bool has_priorities_;
};

}  // namespace warpring::detail
