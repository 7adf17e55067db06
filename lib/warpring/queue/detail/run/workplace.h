// The memory that one worker has to itself: shared memory, as a rule.
#pragma once

#include <warpring/queue/detail/run/job.h>
#include <warpring/queue/detail/run/scout.h>

namespace warpring::detail {

/// An item, and some of the indices that its call returned.
template <class T, class Index>
struct item_range {
  cell<sizeof(T)> item;
  Index first;
  Index last;
};

/// The words that a worker's members share.
struct alignas(16) desk {
  scout_notes notes;
  u64 handled;
  census news;
  pace next_pace;
  u32 stint_began;
  u32 added;     ///< To the pile of items that may run.
  u32 deferred;  ///< To the pile of those that may not.
  u32 urgency;   ///< As the board's, of this worker's deferred items.
};

/// A desk, a pile of `room` items, and what the job needs of: a pile of deferred items, and a range for each member.
template <class Job>
struct workplace {
  using item_cell = cell<sizeof(typename Job::item)>;
  using range = item_range<typename Job::item, std::conditional_t<Job::has_ranges, typename Job::index, u32>>;

  [[nodiscard]] WARPRING_HOST_DEVICE constexpr u32 deferred_room() const {
    return Job::has_priorities ? 2 * members : 0;
  }
  [[nodiscard]] WARPRING_HOST_DEVICE constexpr u32 ranges() const { return Job::has_ranges ? members : 0; }

  [[nodiscard]] WARPRING_HOST_DEVICE constexpr std::size_t ranges_offset() const { return sizeof(desk); }
  [[nodiscard]] WARPRING_HOST_DEVICE constexpr std::size_t starts_offset() const {
    return round_up(ranges_offset() + ranges() * sizeof(range), 16);
  }
  [[nodiscard]] WARPRING_HOST_DEVICE constexpr std::size_t deferred_offset() const {
    return round_up(starts_offset() + ranges() * sizeof(u32), 16);
  }
  [[nodiscard]] WARPRING_HOST_DEVICE constexpr std::size_t pile_offset() const {
    return deferred_offset() + deferred_room() * sizeof(item_cell);
  }
  [[nodiscard]] WARPRING_HOST_DEVICE constexpr std::size_t bytes() const {
    return round_up(pile_offset() + room * sizeof(item_cell), 16);
  }

  u32 members;
  u32 room;  ///< At least `members`.
};

template <class Part>
WARPRING_HOST_DEVICE Part* part_at(std::byte* bytes, std::size_t offset) {
  return reinterpret_cast<Part*>(bytes + offset);
}

}  // namespace warpring::detail
