// The one interface of every queue: per-thread, group and bulk calls, waiting and timeouts.
//
// A variant supplies an `Algorithm`, a trivial handle on its storage, with these members:
//
//   value_type, machine, scope, traits, max_capacity
//   storage_bytes(capacity)   and   state_bytes(capacity): the prefix that is all zero in a new queue
//   Algorithm(storage, capacity), storage(), capacity(), size(), close()
//   transfer(side, group, items, count)   the `try_` call of a group; `count` is a bool or a size_t
//   transfer_run(side, group, items, count)   the same for one array that the group shares, in order
//   worth_retrying(side)   a cheap hint for waiters, which may be wrong for a while but not for ever
//
// Waiting calls retry `transfer`, unless the algorithm has `join_line`, `redeem` and `turned_away`.
#pragma once

#include <warpring/core/error.h>
#include <warpring/core/guarantees.h>
#include <warpring/core/machine.h>
#include <warpring/core/payload.h>
#include <warpring/core/waiting.h>

namespace warpring {
namespace detail {

/// The way to a ref's algorithm, for the owner and for the stress suites.
struct access {
  template <class Ref>
  WARPRING_HOST_DEVICE static const auto& algorithm(const Ref& ref) {
    return ref.algorithm_;
  }
};

}  // namespace detail

/// A view of a queue that is passed by value, to kernels or to host threads. Use it through a
/// variant's alias, such as `ticket_ring_ref<T>`.
///
/// A push releases, and the pop of that item acquires. A pop that does not return `ok` leaves `out` alone.
template <class Algorithm>
class basic_queue_ref {
 public:
  using value_type = typename Algorithm::value_type;
  static_assert(detail::check_payload<value_type>());

  static constexpr cuda::thread_scope scope = Algorithm::scope;
  static constexpr guarantees traits = Algorithm::traits;
  static constexpr std::size_t max_capacity = Algorithm::max_capacity;

  // Storage.

  static constexpr std::size_t storage_alignment = 16;

  /// The bytes that a queue of this capacity needs: a multiple of `storage_alignment`.
  [[nodiscard]] WARPRING_HOST_DEVICE static constexpr std::size_t storage_bytes(std::size_t capacity) {
    if (capacity == 0 || capacity > max_capacity) {
      detail::refuse("capacity", capacity, "is outside 1 to", max_capacity);
    }
    return Algorithm::storage_bytes(static_cast<std::uint32_t>(capacity));
  }

  /// Refers to nothing until a ref is assigned to it.
  basic_queue_ref() = default;

  /// Lays a queue over the caller's bytes, and touches none of them. Call `initialize` before first use.
  ///
  ///     using ring = counted_ring_ref<int, cuda::thread_scope_block>;
  ///     __shared__ alignas(ring::storage_alignment) std::byte bytes[ring::storage_bytes(64)];
  ///     const ring queue{bytes, sizeof bytes, 64};
  ///     queue.initialize(cooperative_groups::this_thread_block());
  WARPRING_HOST_DEVICE basic_queue_ref(void* storage, std::size_t bytes, std::size_t capacity) : algorithm_{} {
    const std::size_t needed = storage_bytes(capacity);
    const auto address = reinterpret_cast<std::uintptr_t>(storage);
    if (bytes < needed) detail::refuse("storage size", bytes, "is below the needed", needed);
    if (address == 0 || address % storage_alignment != 0) {
      detail::refuse("storage address", address, "is null or not a multiple of", storage_alignment);
    }
    algorithm_ = Algorithm{static_cast<std::byte*>(storage), static_cast<std::uint32_t>(capacity)};
  }

  /// Makes the queue empty and open. No call may be in progress, except members' calls that return
  /// before they come here. Members may use the queue at once; others must synchronise with one first.
  template <class Group = solo_group>
  WARPRING_HOST_DEVICE void initialize(const Group& group = {}) const {
    const auto members = detail::as_group(group);
    const std::size_t bytes = Algorithm::state_bytes(algorithm_.capacity());
    members.sync();
    for (std::size_t at = members.rank() * storage_alignment; at < bytes; at += members.size() * storage_alignment) {
      const void* chunk = algorithm_.storage() + at;
      __builtin_memset(__builtin_assume_aligned(chunk, storage_alignment), 0, storage_alignment);
    }
    members.sync();
  }

  // Per thread. Any lane may call, in any branch. Lanes that happen to be converged on the same queue
  // share one reservation.

  /// Returns `ok`, `full` or `closed`.
  [[nodiscard]] WARPRING_HOST_DEVICE status try_push(const value_type& item) const {
    return attempt(pushing{}, converged<pushing>(form::single), item, true);
  }

  /// Returns `ok`, `empty`, or `closed` once the queue is closed and drained.
  [[nodiscard]] WARPRING_HOST_DEVICE status try_pop(value_type& out) const {
    return attempt(popping{}, converged<popping>(form::single), out, true);
  }

  /// Waits for room. Returns `ok` or `closed`.
  [[nodiscard]] WARPRING_HOST_DEVICE status push(const value_type& item) const {
    return wait<company::accidental>(pushing{}, converged<pushing>(form::waiting), item, true);
  }

  /// Waits for an item. Returns `ok` or `closed`.
  [[nodiscard]] WARPRING_HOST_DEVICE status pop(value_type& out) const {
    return wait<company::accidental>(popping{}, converged<popping>(form::waiting), out, true);
  }

  /// As `push`, or `timeout` if the queue was full and `limit` has passed.
  [[nodiscard]] WARPRING_HOST_DEVICE status push_for(const value_type& item, time_limit limit) const {
    return poll<company::accidental>(pushing{}, converged<pushing>(form::timed), item, true, deadline{limit});
  }

  /// As `pop`, or `timeout` if the queue was empty and `limit` has passed.
  [[nodiscard]] WARPRING_HOST_DEVICE status pop_for(value_type& out, time_limit limit) const {
    return poll<company::accidental>(popping{}, converged<popping>(form::timed), out, true, deadline{limit});
  }

  // Per group. Every member calls, on the same queue, and gets its own status: `skipped` unless `wanted`.
  // A waiting call returns when every member is served, so threads outside the group must serve it.

  template <class Group>
  [[nodiscard]] WARPRING_HOST_DEVICE status try_push(const Group& group, const value_type& item,
                                                     bool wanted = true) const {
    return attempt(pushing{}, detail::as_group(group), item, wanted);
  }

  template <class Group>
  [[nodiscard]] WARPRING_HOST_DEVICE status try_pop(const Group& group, value_type& out, bool wanted = true) const {
    return attempt(popping{}, detail::as_group(group), out, wanted);
  }

  template <class Group>
  [[nodiscard]] WARPRING_HOST_DEVICE status push(const Group& group, const value_type& item, bool wanted = true) const {
    return wait<company::chosen>(pushing{}, detail::as_group(group), item, wanted);
  }

  template <class Group>
  [[nodiscard]] WARPRING_HOST_DEVICE status pop(const Group& group, value_type& out, bool wanted = true) const {
    return wait<company::chosen>(popping{}, detail::as_group(group), out, wanted);
  }

  template <class Group>
  [[nodiscard]] WARPRING_HOST_DEVICE status push_for(const Group& group, const value_type& item, time_limit limit,
                                                     bool wanted = true) const {
    return poll<company::chosen>(pushing{}, detail::as_group(group), item, wanted, deadline{limit});
  }

  template <class Group>
  [[nodiscard]] WARPRING_HOST_DEVICE status pop_for(const Group& group, value_type& out, time_limit limit,
                                                    bool wanted = true) const {
    return poll<company::chosen>(popping{}, detail::as_group(group), out, wanted, deadline{limit});
  }

  // Bulk: successive `try_` calls on the caller's own array, up to the first that is refused. Other
  // threads' calls may come between them. In a group, each member has its own array and count.

  WARPRING_HOST_DEVICE bulk_result try_push_n(const value_type* items, std::size_t count) const {
    return algorithm_.transfer(pushing{}, converged<pushing>(form::bulk), items, count);
  }

  WARPRING_HOST_DEVICE bulk_result try_pop_n(value_type* out, std::size_t count) const {
    return algorithm_.transfer(popping{}, converged<popping>(form::bulk), out, count);
  }

  template <class Group>
  WARPRING_HOST_DEVICE bulk_result try_push_n(const Group& group, const value_type* items, std::size_t count) const {
    return algorithm_.transfer(pushing{}, detail::as_group(group), items, count);
  }

  template <class Group>
  WARPRING_HOST_DEVICE bulk_result try_pop_n(const Group& group, value_type* out, std::size_t count) const {
    return algorithm_.transfer(popping{}, detail::as_group(group), out, count);
  }

  // The queue as a whole.

  /// Refuses all later pushes and releases every waiter. Items already in the queue are still delivered.
  /// Any number of threads may call it. The first releases, and a call that returns `closed` acquires.
  WARPRING_HOST_DEVICE void close() const { algorithm_.close(); }

  [[nodiscard]] WARPRING_HOST_DEVICE std::size_t capacity() const { return algorithm_.capacity(); }

  /// Always within 0 to `capacity()`, and exact when no call is in progress.
  [[nodiscard]] WARPRING_HOST_DEVICE std::size_t size() const { return algorithm_.size(); }

 private:
  friend detail::access;
  using machine = typename Algorithm::machine;
  using company = detail::company;
  using deadline = detail::deadline<machine>;
  using pushing = detail::pushing;
  using popping = detail::popping;

  enum class form : std::uint8_t { single, waiting, timed, bulk };

  /// The lanes that make the same kind of call on this queue. The kind fits below the storage's alignment.
  template <class Side>
  WARPRING_HOST_DEVICE auto converged(form kind) const {
    const auto call = 2 * static_cast<std::uintptr_t>(kind) + (Side::pushes ? 1 : 0);
    return machine::converged(reinterpret_cast<std::uintptr_t>(algorithm_.storage()) | call);
  }

  template <class Side, class Group, class Item>
  WARPRING_HOST_DEVICE status attempt(Side side, const Group& group, Item& item, bool wanted) const {
    const status result = algorithm_.transfer(side, group, cuda::std::addressof(item), wanted).status;
    return wanted ? result : status::skipped;
  }

  /// Waits by retrying, so that a caller who gives up has taken nothing.
  template <company Kind, class Side, class Group, class Item, class Deadline>
  WARPRING_HOST_DEVICE status poll(Side side, const Group& group, Item& item, bool wanted,
                                   const Deadline& limit) const {
    const auto retry = [&](bool pending, bool again) {
      const bool hopeful = pending && (!again || algorithm_.worth_retrying(side));
      if constexpr (Kind == company::chosen) {
        const status result = attempt(side, group, item, hopeful);
        return hopeful ? result : Side::refusal;
      } else {
        return hopeful ? attempt(side, converged<Side>(form::single), item, true) : Side::refusal;
      }
    };
    return detail::keep_trying<machine, Side>(group, Kind, wanted, limit, retry);
  }

  template <company Kind, class Side, class Group, class Item>
  WARPRING_HOST_DEVICE status wait(Side side, const Group& group, Item& item, bool wanted) const {
    if constexpr (requires { algorithm_.join_line(side, group, wanted); }) {
      const auto ticket = algorithm_.join_line(side, group, wanted);
      const auto retry = [&](bool pending, bool again) {
        if (!pending) return status::skipped;
        if (algorithm_.redeem(side, ticket, item)) return status::ok;
        return again && algorithm_.turned_away(ticket) ? status::closed : Side::refusal;
      };
      return detail::keep_trying<machine, Side>(group, Kind, wanted, detail::no_deadline{}, retry);
    } else {
      return poll<Kind>(side, group, item, wanted, detail::no_deadline{});
    }
  }

  Algorithm algorithm_;
};

}  // namespace warpring
