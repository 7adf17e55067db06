// When the queue is full, and when it is empty. Such a moment is a brim, and serves a side's refusals then in progress.
#pragma once

#include "stress/check/witness/bounds.h"

namespace warpring::stress::witness {

/// How a refusal chooses among brims that look equally good. The default usually does: a late one serves more.
struct taste {
  bool late = true;
  bool lets_other_side_first = false;
  moment skipped = 0;  ///< So many moments of its window are looked at last.
};

/// Something for each of the puzzle's refusals.
template <class T>
using by_refusal = by_side<std::vector<T>>;

/// Goes through the refusals by their deadlines. Where no moment suits the order, it takes one that comes closest.
by_refusal<moment> choose_brims(const puzzle& given, const ranks& order, const bounds& limits,
                                const by_refusal<taste>& tastes);

}  // namespace warpring::stress::witness
