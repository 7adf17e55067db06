// counted_ring behind a wrapper that plants one of several bugs, on any executor. The bug is chosen at run
// time, so that the GPU's kernel is compiled once for all of them.
#pragma once

#include <warpring/queue/counted_ring.h>

#include <array>

#include "stress/worker/item.h"

namespace warpring::stress {

enum class fault : std::uint8_t { lost, duplicated, swapped, off_by_one, wrong_rank, false_empty, false_full };

inline constexpr std::array all_faults{fault::lost,       fault::duplicated,  fault::swapped,   fault::off_by_one,
                                       fault::wrong_rank, fault::false_empty, fault::false_full};

constexpr const char* to_string(fault bug) {
  switch (bug) {
    case fault::lost: return "lost_item";
    case fault::duplicated: return "duplicated_item";
    case fault::swapped: return "swapped_neighbours";
    case fault::off_by_one: return "admission_off_by_one";
    case fault::wrong_rank: return "wrong_lane_rank";
    case fault::false_empty: return "false_empty";
    case fault::false_full: return "false_full";
  }
  return "";
}

/// `Host` has `fault planted()`, and `lane()`, the caller's lane in its warp.
template <class Machine, class Host>
class faulty_ring {
  using u32 = std::uint32_t;
  using inner = detail::counted_algorithm<item<4>, cuda::thread_scope_device, Machine>;

 public:
  using value_type = item<4>;
  using machine = Machine;
  static constexpr cuda::thread_scope scope = inner::scope;
  static constexpr guarantees traits = inner::traits;
  static constexpr std::size_t max_capacity = inner::max_capacity - 1;

  WARPRING_HOST_DEVICE static constexpr std::size_t storage_bytes(u32 capacity) {
    return own_bytes + inner::storage_bytes(capacity + 1);
  }
  WARPRING_HOST_DEVICE static constexpr std::size_t state_bytes(u32 capacity) { return storage_bytes(capacity); }

  faulty_ring() = default;
  WARPRING_HOST_DEVICE faulty_ring(std::byte* storage, u32 capacity) : storage_{storage}, capacity_{capacity} {}

  [[nodiscard]] WARPRING_HOST_DEVICE std::byte* storage() const { return storage_; }
  [[nodiscard]] WARPRING_HOST_DEVICE u32 capacity() const { return capacity_; }
  WARPRING_HOST_DEVICE void close() const { ring().close(); }
  WARPRING_HOST_DEVICE void wrap_after(std::uint64_t pushes) const { ring().wrap_after(pushes); }

  [[nodiscard]] WARPRING_HOST_DEVICE u32 size() const {
    return detail::smaller(ring().size() + (stash().load(detail::relaxed) != 0 ? 1 : 0), capacity_);
  }

  template <class Side>
  [[nodiscard]] WARPRING_HOST_DEVICE bool worth_retrying(Side side) const {
    return ring().worth_retrying(side) || stash().load(detail::relaxed) != 0;
  }

  template <class Side, class Group, class Item, class Count>
  __attribute__((noinline)) WARPRING_HOST_DEVICE bulk_result transfer(Side side, const Group& group, Item* items,
                                                                      Count count) const {
    const status early = std::size_t{count} == 1 ? intercept(side, *items) : status::skipped;
    bulk_result result =
        ring().transfer(side, skewed<Group>{group}, items, early == status::skipped ? std::size_t{count} : 0);
    if (early != status::skipped) return {early == status::ok ? 1U : 0U, early};
    if constexpr (!Side::pushes) {
      if (std::size_t{count} == 1 && result.count == 1 && unlucky(*items)) mishandle(*items);
    }
    return result;
  }

 private:
  static constexpr std::size_t own_bytes = 16;
  static constexpr auto both = cuda::memory_order_acq_rel;

  /// Takes a lane's place in its warp for its place among the lanes that call, which holds only in a whole warp.
  template <class Group>
  struct skewed : Group {
    [[nodiscard]] WARPRING_HOST_DEVICE tally scan(u32 amount) const {
      tally sum = Group::scan(amount);
      if (Host::planted() == fault::wrong_rank && this->size() < 32 && sum.total == this->size()) {
        sum.before = Host::lane() % sum.total;
      }
      return sum;
    }
  };

  [[nodiscard]] WARPRING_HOST_DEVICE inner ring() const {
    return {storage_ + own_bytes, capacity_ + (Host::planted() == fault::off_by_one ? 1 : 0)};
  }

  /// An item that the next pop returns, with bit 32 set; or zero.
  [[nodiscard]] WARPRING_HOST_DEVICE auto stash() const {
    return typename Machine::template atomic_ref<std::uint64_t, scope>{*reinterpret_cast<std::uint64_t*>(storage_)};
  }

  WARPRING_HOST_DEVICE static bool unlucky(const value_type& item) { return item.words[0] % 61 == 5; }

  /// Returns `skipped` to let the ring make the call.
  WARPRING_HOST_DEVICE status intercept(detail::pushing side, const value_type& item) const {
    const detail::ticket tail = ring().counters().peek(side);
    if (tail.sealed()) return status::skipped;
    if (Host::planted() == fault::lost && unlucky(item)) return status::ok;
    // A slot that its last consumer has yet to leave is taken for a full ring.
    const auto last_user = detail::ticket::numbered(tail.number() - ring().slot_array().count());
    return Host::planted() == fault::false_full && !ring().slot_array().vacated(last_user) ? status::full
                                                                                           : status::skipped;
  }

  WARPRING_HOST_DEVICE status intercept(detail::popping side, value_type& out) const {
    if (Host::planted() == fault::false_empty) {
      // A slot that its producer has yet to fill is taken for an empty ring. A sealed ticket only looks.
      const detail::ticket head = ring().counters().peek(side);
      value_type oldest{};
      const bool unfilled = !ring().slot_array().try_use(side, detail::ticket{head.word | 1}, oldest);
      return unfilled && !head.sealed() && ring().counters().draw(side, 0).word == head.word ? status::empty
                                                                                             : status::skipped;
    }
    const std::uint64_t stashed = stash().load(detail::relaxed) != 0 ? stash().exchange(0, both) : 0;
    if (stashed == 0) return status::skipped;
    out.words[0] = static_cast<u32>(stashed);
    return status::ok;
  }

  /// Keeps a copy of the popped item, or hands out the item after it first.
  WARPRING_HOST_DEVICE void mishandle(value_type& popped) const {
    const bool swaps = Host::planted() == fault::swapped;
    if (!swaps && Host::planted() != fault::duplicated) return;
    const std::uint64_t kept = std::uint64_t{1} << 32 | popped.words[0];
    if (swaps && ring().try_pop(solo_group{}, &popped, true) != status::ok) return;
    stash().exchange(kept, both);
  }

  std::byte* storage_;
  u32 capacity_;
};

}  // namespace warpring::stress
