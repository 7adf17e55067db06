// How an append_buffer's array is divided among its stripes, and how a seal closes the gaps between them.
//
// The array is cut into chunks, which are dealt to the stripes in turn. Each stripe fills its own places in order, so
// the array fills from its start, with a ragged end. With three stripes, and chunks of two:
//
//     stripe   0 0 1 1 2 2 0 0 1 1 2 2
//     items    a b c d e . f g h . . .      8 items, so the sealed array ends here:
//                              ^            h is a stray, and moves into the hole after e
#pragma once

#include <warpring/core/machine.h>

namespace warpring::detail {

/// So that a mask of them is one word.
inline constexpr u32 most_stripes = 32;

template <class Machine>
class stripe_layout {
 public:
  static constexpr u32 chunk = tuned<Machine>(256, 2);

  /// There are 2^`shift` stripes.
  WARPRING_HOST_DEVICE explicit constexpr stripe_layout(u32 shift) : shift_{shift} {}

  [[nodiscard]] WARPRING_HOST_DEVICE constexpr u32 stripes() const { return 1U << shift_; }

  /// Where in the array a stripe's `nth` place is.
  [[nodiscard]] WARPRING_HOST_DEVICE u32 index_of(u32 stripe, u32 nth) const {
    return ((nth / chunk << shift_) + stripe) * chunk + nth % chunk;
  }

  [[nodiscard]] WARPRING_HOST_DEVICE u32 stripe_at(u32 index) const { return index / chunk & (stripes() - 1); }
  [[nodiscard]] WARPRING_HOST_DEVICE u32 nth_at(u32 index) const {
    return (index / chunk >> shift_) * chunk + index % chunk;
  }

  /// How many of the array's first `count` places are the stripe's.
  [[nodiscard]] WARPRING_HOST_DEVICE u32 share(u32 stripe, u32 count) const {
    const u32 rows = count / chunk >> shift_;
    const u32 in_last_row = count - (rows * chunk << shift_);
    return rows * chunk + smaller(in_last_row - smaller(in_last_row, stripe * chunk), chunk);
  }

 private:
  u32 shift_;
};

/// Where the items are, while no push is in progress.
template <class Machine>
struct stripe_census {
  using layout = stripe_layout<Machine>;

  /// Sets the rest from `held`.
  WARPRING_HOST_DEVICE void sum_up(layout array) {
    u32 sum = 0;
    u32 longest = 0;
    for (u32 stripe = 0; stripe < array.stripes(); ++stripe) {
      sum += held[stripe];
      longest = larger(longest, held[stripe]);
    }
    total = sum;
    extent = static_cast<u32>(round_up(longest, layout::chunk)) * array.stripes();
  }

  [[nodiscard]] WARPRING_HOST_DEVICE bool has_item_at(layout array, u32 index) const {
    return array.nth_at(index) < held[array.stripe_at(index)];
  }

  /// For an item at `total` or beyond. There are as many holes before that, and the k-th stray gets the k-th.
  [[nodiscard]] WARPRING_HOST_DEVICE u32 hole_for(layout array, u32 stray) const {
    const u32 own = array.stripe_at(stray);
    u32 k = array.nth_at(stray) - array.share(own, total);
    for (u32 stripe = 0; stripe < own; ++stripe) k += held[stripe] - smaller(held[stripe], array.share(stripe, total));
    for (u32 stripe = 0;; ++stripe) {
      const u32 holes = larger(array.share(stripe, total), held[stripe]) - held[stripe];
      if (k < holes) return array.index_of(stripe, held[stripe] + k);
      k -= holes;
    }
  }

  u32 held[most_stripes];
  u32 total;
  u32 extent;  ///< No item lies at or beyond this index.
};

}  // namespace warpring::detail
