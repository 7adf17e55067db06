// What a call returns.
#pragma once

#include <warpring/core/config.h>

namespace warpring {

enum class status : std::uint8_t {
  ok,              ///< The item was pushed or popped, or the allocation made.
  full,            ///< A `try_` push found no room.
  empty,           ///< A `try_` pop found no item.
  closed,          ///< A push found the queue closed, or a pop found it closed and drained.
  timeout,         ///< A timed call gave up, and left no trace in the queue.
  skipped,         ///< This member of a group did not want to take part.
  exhausted,       ///< A pool had nothing left to give.
  rejected,        ///< The oldest item failed the predicate of a `pop_if`, and stays.
  overwrote,       ///< A `ring_bank` took the item, and dropped its oldest one to make room.
  kernel_ended,    ///< A host call on a channel stopped waiting, because the channel's stream has no work left.
  kernel_faulted,  ///< The same, because the stream has failed.
};

/// The first `count` items went. `status` is `ok` if that was all of them, else what stopped the next.
struct [[nodiscard]] bulk_result {
  std::size_t count;
  warpring::status status;

  friend WARPRING_HOST_DEVICE constexpr bool operator==(const bulk_result& a, const bulk_result& b) {
    return a.count == b.count && a.status == b.status;
  }
};

[[nodiscard]] WARPRING_HOST_DEVICE constexpr const char* to_string(status value) {
  switch (value) {
    case status::ok: return "ok";
    case status::full: return "full";
    case status::empty: return "empty";
    case status::closed: return "closed";
    case status::timeout: return "timeout";
    case status::skipped: return "skipped";
    case status::exhausted: return "exhausted";
    case status::rejected: return "rejected";
    case status::overwrote: return "overwrote";
    case status::kernel_ended: return "kernel_ended";
    case status::kernel_faulted: return "kernel_faulted";
  }
  return "invalid";
}

namespace detail {

/// The two sides of a queue, as tags: what is symmetric between them is written once.
struct popping;

struct pushing {
  using opposite = popping;
  static constexpr bool pushes = true;
  static constexpr status refusal = status::full;
};

struct popping {
  using opposite = pushing;
  static constexpr bool pushes = false;
  static constexpr status refusal = status::empty;
};

/// A side, in an attempt of a call that will wait if it is refused: for ever, or for a time.
template <class Side, bool Timed>
struct waiter : Side {};

}  // namespace detail
}  // namespace warpring
