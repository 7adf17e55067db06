// A record of the calls made on one queue.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

namespace warpring::stress {

/// One call precedes another only if its end is less than the other's start. Equal stamps overlap.
using stamp = std::int64_t;
inline constexpr stamp never = std::numeric_limits<stamp>::max();

enum class call : std::uint8_t { push, pop, close };

/// A `pending` call has not returned, and may or may not have taken effect.
enum class outcome : std::uint8_t { ok, full, empty, closed, timeout, pending };

struct operation {
  call kind = call::push;
  outcome result = outcome::ok;

  /// Takes effect after the operation listed just before it, whatever their stamps say. The items of a
  /// bulk call are linked like this, and so are all of a thread's calls in a run without stamps.
  bool follows = false;

  std::uint32_t thread = 0;

  /// What was pushed, or what a successful pop returned.
  std::uint64_t value = 0;

  stamp start = 0;
  stamp end = never;  ///< `never` exactly if the call is pending.

  [[nodiscard]] bool is(call which, outcome how) const { return kind == which && result == how; }

  /// A `timeout` says of the queue what `empty` or `full` would.
  [[nodiscard]] bool found_empty() const { return is(call::pop, outcome::empty) || is(call::pop, outcome::timeout); }
  [[nodiscard]] bool found_full() const { return is(call::push, outcome::full) || is(call::push, outcome::timeout); }

  bool operator==(const operation&) const = default;
};

/// Which value a pop returns: the oldest, the newest, or any.
enum class discipline : std::uint8_t { queue, stack, bag };

/// The container starts empty and open.
struct history {
  std::optional<std::uint64_t> capacity;
  std::vector<operation> operations;
  discipline order = discipline::queue;

  /// `full` counts calls in progress. A push holds a place from its start, until it takes effect or is refused, and
  /// a pop holds its item's place until it returns.
  bool full_counts_calls = false;

  bool operator==(const history&) const = default;
};

}  // namespace warpring::stress
