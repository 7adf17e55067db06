// The four manners of a queue call, behind one signature.
//
// `push` and `pop` move `count` items, which is `most_items` at most. Without a group they are the per-thread calls. A
// member with a `count` of 0 sits the call out, and is told `skipped`. A refusal says `no_room` or `no_item`.
#pragma once

#include <warpring/core/status.h>
#include <warpring/core/time_limit.h>

namespace warpring::stress::inlined {

__device__ __forceinline__ bulk_result as_bulk(status answer) { return {answer == status::ok ? 1U : 0U, answer}; }

/// The last argument of a group's call. In a pack of groups that is empty, it vanishes with the group.
template <class Group>
__device__ __forceinline__ bool wanted_in(const Group& /*group*/, std::uint32_t count) {
  return count != 0;
}

struct trying {
  static constexpr const char* name = "try_ calls";
  static constexpr std::uint32_t most_items = 1;
  static constexpr status no_room = status::full;
  static constexpr status no_item = status::empty;

  __device__ __forceinline__ static bulk_result push(const auto& queue, const auto* in,
                                                     [[maybe_unused]] std::uint32_t count, const auto&... group) {
    return as_bulk(queue.try_push(group..., *in, wanted_in(group, count)...));
  }
  __device__ __forceinline__ static bulk_result pop(const auto& queue, auto* out, [[maybe_unused]] std::uint32_t count,
                                                    const auto&... group) {
    return as_bulk(queue.try_pop(group..., *out, wanted_in(group, count)...));
  }
};

/// Nothing that these calls wait for is closed under them, so they are never refused.
struct waiting {
  static constexpr const char* name = "waiting calls";
  static constexpr std::uint32_t most_items = 1;
  static constexpr status no_room = status::ok;
  static constexpr status no_item = status::ok;

  __device__ __forceinline__ static bulk_result push(const auto& queue, const auto* in,
                                                     [[maybe_unused]] std::uint32_t count, const auto&... group) {
    return as_bulk(queue.push(group..., *in, wanted_in(group, count)...));
  }
  __device__ __forceinline__ static bulk_result pop(const auto& queue, auto* out, [[maybe_unused]] std::uint32_t count,
                                                    const auto&... group) {
    return as_bulk(queue.pop(group..., *out, wanted_in(group, count)...));
  }
};

struct timed {
  static constexpr const char* name = "timed calls";
  static constexpr std::uint32_t most_items = 1;
  static constexpr status no_room = status::timeout;
  static constexpr status no_item = status::timeout;

  __device__ static time_limit limit() { return cuda::std::chrono::microseconds{20}; }

  __device__ __forceinline__ static bulk_result push(const auto& queue, const auto* in,
                                                     [[maybe_unused]] std::uint32_t count, const auto&... group) {
    return as_bulk(queue.push_for(group..., *in, limit(), wanted_in(group, count)...));
  }
  __device__ __forceinline__ static bulk_result pop(const auto& queue, auto* out, [[maybe_unused]] std::uint32_t count,
                                                    const auto&... group) {
    return as_bulk(queue.pop_for(group..., *out, limit(), wanted_in(group, count)...));
  }
};

struct in_bulk {
  static constexpr const char* name = "bulk calls";
  static constexpr std::uint32_t most_items = 3;
  static constexpr status no_room = status::full;
  static constexpr status no_item = status::empty;

  __device__ __forceinline__ static bulk_result push(const auto& queue, const auto* in, std::uint32_t count,
                                                     const auto&... group) {
    return skipped_if_idle(queue.try_push_n(group..., in, count), count);
  }
  __device__ __forceinline__ static bulk_result pop(const auto& queue, auto* out, std::uint32_t count,
                                                    const auto&... group) {
    return skipped_if_idle(queue.try_pop_n(group..., out, count), count);
  }

  /// A bulk call of no items says `ok`.
  __device__ __forceinline__ static bulk_result skipped_if_idle(bulk_result answer, std::uint32_t count) {
    return {answer.count, count == 0 && answer.status == status::ok ? status::skipped : answer.status};
  }
};

}  // namespace warpring::stress::inlined
