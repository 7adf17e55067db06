// funnel: the warps of a block share their fetch-adds on a ticket_ring or a counted_ring, from any branch.
//
// One word takes about 1.35 G fetch-adds a second, so calls that each warp makes for itself cannot pass 87 G/s. Through
// a funnel, a warp lines up in shared memory instead. The first in line draws for all who have lined up by then, and
// those who come meanwhile make the next batch (request_combiner.h). That is the aggregating funnel of Roh, Wei,
// Ruppert, Fatourou, Jayanti and Shun (2025), with one stage.
//
// The ring's guarantees stay: each ticket is still drawn, and each refusal confirmed, within the call that gets it.
#pragma once

#include <warpring/core/basic_queue_ref.h>
#include <warpring/queue/detail/request_combiner.h>

namespace warpring {
namespace detail {

/// The lines of one block: on each side, one for the `try_` calls and one for those that wait by ticket.
template <class Machine>
class funnel_lines {
  using combiner = request_combiner<cuda::thread_scope_block, Machine>;

 public:
  /// They start as zeros.
  static constexpr std::size_t bytes = 4 * combiner::bytes;

  funnel_lines() = default;
  WARPRING_HOST_DEVICE explicit funnel_lines(std::byte* storage) : storage_{storage} {}

  template <class Side>
  [[nodiscard]] WARPRING_HOST_DEVICE combiner line(Side /*side*/, bool waiting) const {
    return combiner{storage_ + ((Side::pushes ? 0U : 2U) + (waiting ? 1U : 0U)) * combiner::bytes};
  }

 private:
  std::byte* storage_;
};

/// The `Ring`'s single calls, with its leaders' draws combined. Its bulk calls draw many tickets as they are.
template <class Ring, class Lines = funnel_lines<typename Ring::machine>>
class funnel_algorithm : public Ring {
  using T = typename Ring::value_type;

 public:
  /// Lanes that call through a funnel must not be grouped with lanes that call the ring itself.
  static constexpr unsigned first_call = 8;

  funnel_algorithm() = default;
  WARPRING_HOST_DEVICE funnel_algorithm(const Ring& ring, Lines lines) : Ring{ring}, lines_{lines} {}

  template <class Group>
  WARPRING_HOST_DEVICE status try_push(const Group& group, const T* item, bool wanted) const {
    return try_call(pushing{}, group, item, wanted);
  }

  template <class Group>
  WARPRING_HOST_DEVICE status try_pop(const Group& group, T* out, bool wanted) const {
    return try_call(popping{}, group, out, wanted);
  }

  /// Calls that wait by retrying use the funnel too.
  template <bool Timed, class Side>
  WARPRING_HOST_DEVICE static Side as_waiter(Side side) {
    return side;
  }

  template <class Side>
  [[nodiscard]] WARPRING_HOST_DEVICE ticket draw_to_wait(Side side, u32 count) const
    requires waits_by_ticket<Ring, Side>
  {
    const auto draw_for_all = [&](u32 total) { return grant::of(Ring::draw_to_wait(side, total), total); };
    return lines_.line(side, true).request(count, draw_for_all).first;
  }

 private:
  template <class Side, class Group, class Item>
  WARPRING_HOST_DEVICE status try_call(Side side, const Group& group, Item* item, bool wanted) const {
    return this->slot_array().serve(side, group, item, wanted, [&](u32 count) {
      // A batch may get fewer tickets than it wants, with no refusal. Whoever is left out lines up again.
      for (;;) {
        const grant share = lines_.line(side, false).request(count, [&](u32 all) { return this->reserve(side, all); });
        if (share.count != 0 || share.refusal != status::ok) return share;
      }
    });
  }

  Lines lines_;
};

}  // namespace detail

/// Declare it `__shared__`, one for each ring that the block uses through one.
///
///     __shared__ warpring::funnel funnel;
///     const auto queue = funnel.open(cooperative_groups::this_thread_block(), ring);
///     if (has_work) result = queue.push(work);
class funnel {
 public:
  /// All of the `block` call it, while none of them is using the funnel. Returns a ref to the same `ring`, for that
  /// block alone. Any other thread may go on calling the ring itself, and so may these.
  template <class Block, class Ring>
  [[nodiscard]] WARPRING_HOST_DEVICE basic_queue_ref<detail::funnel_algorithm<Ring>> open(const Block& block,
                                                                                          basic_queue_ref<Ring> ring) {
    static_assert(
        requires(Ring algorithm) { algorithm.reserve(detail::pushing{}, 1U); },
        "warpring: a funnel is for a ticket_ring or a counted_ring, since its callers wait for each other");
    const auto members = detail::as_group(block);
    members.sync();
    if (members.rank() == 0) *this = {};
    members.sync();
    using algorithm = detail::funnel_algorithm<Ring>;
    const algorithm funnelled{detail::access::algorithm(ring), detail::funnel_lines<typename Ring::machine>{bytes_}};
    return detail::access::ref_to<basic_queue_ref<algorithm>>(funnelled, detail::access::checks(ring));
  }

 private:
  alignas(16) std::byte bytes_[detail::funnel_lines<native_machine>::bytes];
};

}  // namespace warpring
