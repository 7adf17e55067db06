// What a variant promises. The stress suites check what is declared here.
#pragma once

#include <warpring/core/config.h>

namespace warpring {

/// Every queue's owner and ref have a `static constexpr guarantees traits`.
struct guarantees {
  /// Calls take effect one at a time, first in first out, and `empty` is exact.
  bool linearizable_fifo = false;

  /// With any participants stopped for ever at any step, the others' `try_` calls keep completing.
  bool lock_free = false;

  /// `full` means that the queue held `capacity` items at some instant during the call. Otherwise a push in
  /// progress counts as an item too, and so does an item until its pop returns.
  bool exact_full = false;

  /// Where `linearizable_fifo` is false: successful calls are first in first out all the same.
  bool keeps_order = false;

  /// Only one call of that side, by a thread or by a group, may be in progress at a time.
  bool single_producer = false;
  bool single_consumer = false;

  /// Every `try_` call of one item ends within `step_bound` atomic accesses of its caller, whatever the others do.
  bool wait_free = false;

  /// Set if `wait_free`. `threads` is the most that are ever inside calls at once.
  double (*step_bound)(std::size_t threads, std::size_t capacity) = nullptr;

  /// A pop gets the item's own bytes, and need not see anything else that the producer wrote.
  bool hands_over_item_only = false;
};

}  // namespace warpring
