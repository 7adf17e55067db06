// Spreads the ranges that a worker's members hold over all of them, and over idle workers.
//
// Each member holds one range. A prefix sum lays them end to end, and in each step the members take the first indices
// of that row, one each in turn, and find whose they are by a binary search. If other workers are idle, the back half
// of the row goes to them through a ring. They split it again, so a hub soon has the whole GPU.
#pragma once

#include <warpring/queue/detail/run/workplace.h>

namespace warpring::detail {

template <class Job>
using range_ring = counted_algorithm<typename workplace<Job>::range, cuda::thread_scope_device, typename Job::machine>;

template <class Job>
class range_spreader {
  using machine = typename Job::machine;
  using item = typename Job::item;
  using index = typename Job::index;
  using length = std::make_unsigned_t<index>;
  using range = typename workplace<Job>::range;

 public:
  WARPRING_HOST_DEVICE range_spreader(workplace<Job> place, std::byte* bytes, range_ring<Job> ring)
      : held_{part_at<range>(bytes, place.ranges_offset())},
        starts_{part_at<u32>(bytes, place.starts_offset())},
        ring_{ring} {}

  /// Whether some member's range may have indices left. All agree on it.
  [[nodiscard]] WARPRING_HOST_DEVICE bool pending() const { return pending_; }

  /// Before the item's call, which may change it.
  WARPRING_HOST_DEVICE void remember(u32 rank, const item& own) const { write_cell<machine>(held_[rank].item, own); }

  WARPRING_HOST_DEVICE void hold(index first, index last) {
    first_ = static_cast<length>(first);
    left_ = first < last ? static_cast<length>(static_cast<length>(last) - first_) : length{0};
  }

  /// Fetches the `claimed` ranges from the ring.
  template <class Group>
  WARPRING_HOST_DEVICE void adopt(const Group& group, run_board<machine> board, u32 claimed) {
    range& own = held_[group.rank()];
    const bool got = transfer(ring_, popping{}, group, &own, group.rank() < claimed).count != 0;
    if (got) hold(own.first, own.last);
    const u32 popped = group.ballot(got).total;
    if (group.rank() == 0) board.give_back((claimed - popped) * census::one_range);
    pending_ = true;
  }

  /// Calls `visit(index)` for the next few indices, with their item in `own`.
  template <class Group, class Visit>
  WARPRING_HOST_DEVICE void step(const Group& group, run_board<machine> board, bool others_idle, u32 round_time,
                                 item& own, Visit visit) {
    // Where visits are slow, even a short row is worth sharing.
    short_steps_ = others_idle && round_time > slow_call * visits_a_step();
    const u32 stride = visits_a_step() * group.size();
    tally row = group.scan(counted());
    if (others_idle && row.total > 2 * stride) {
      hand_over(group, board, row);
      row = group.scan(counted());
    }
    pending_ = row.total > stride;
    if (row.total == 0) return;

    machine::write(starts_[group.rank()], row.before);
    machine::write(held_[group.rank()].first, static_cast<index>(first_));
    advance(static_cast<length>(clamp_to(i64{stride} - row.before, counted())));
    group.sync();
    for (u32 place = group.rank(); place < smaller(row.total, stride); place += group.size()) {
      const u32 holder = holder_of(place, group.size());
      read_cell<machine>(held_[holder].item, own);
      const auto first = static_cast<length>(machine::read(held_[holder].first));
      visit(static_cast<index>(first + (place - machine::read(starts_[holder]))));
    }
  }

 private:
  /// By each member. They share the step's prefix sum and its barriers.
  [[nodiscard]] WARPRING_HOST_DEVICE u32 visits_a_step() const { return short_steps_ ? 1 : tuned<machine>(8, 1); }

  /// How much of the member's range is in the row. It is more than a step takes, and the sum fits in 32 bits.
  [[nodiscard]] WARPRING_HOST_DEVICE u32 counted() const {
    return static_cast<u32>(smaller<u64>(left_, tuned<machine>(1U << 20, 1U << 10)));
  }

  WARPRING_HOST_DEVICE void advance(length by) {
    first_ = static_cast<length>(first_ + by);
    left_ = static_cast<length>(left_ - by);
  }

  /// The last member whose range starts at or before this place in the row.
  [[nodiscard]] WARPRING_HOST_DEVICE u32 holder_of(u32 place, u32 members) const {
    u32 holder = 0;
    for (u32 bit = cuda::std::bit_floor(members - 1); bit != 0; bit >>= 1) {
      if (holder + bit < members && machine::read(starts_[holder + bit]) <= place) holder += bit;
    }
    return holder;
  }

  /// What the ring refuses stays here.
  template <class Group>
  WARPRING_HOST_DEVICE void hand_over(const Group& group, run_board<machine> board, tally row) {
    const u32 middle = row.total / 2;
    const bool straddles = row.before < middle && middle < row.before + counted();
    const auto given = static_cast<length>(straddles ? left_ / 2 : row.before < middle ? 0 : left_);
    range& own = held_[group.rank()];
    own.first = static_cast<index>(first_ + left_ - given);
    own.last = static_cast<index>(first_ + left_);
    const bool pushed = transfer(ring_, pushing{}, group, &own, given != 0).count != 0;
    if (pushed) left_ = static_cast<length>(left_ - given);
    const u32 offered = group.ballot(pushed).total;
    if (group.rank() == 0) board.offer(offered * census::one_range);
  }

  range* held_;
  u32* starts_;
  range_ring<Job> ring_;
  length first_ = 0;
  length left_ = 0;
  bool pending_ = false;
  bool short_steps_ = false;
};

/// For a job whose function returns no ranges.
struct no_ranges {
  template <class... Unused>
  WARPRING_HOST_DEVICE explicit no_ranges(const Unused&... /*unused*/) {}
  [[nodiscard]] WARPRING_HOST_DEVICE static bool pending() { return false; }
};

}  // namespace warpring::detail
