// How a run until done has ended.
#pragma once

#include <warpring/core/config.h>

#include <tuple>

namespace warpring {

enum class run_outcome : std::uint8_t {
  done,        ///< Every item was handled.
  cancelled,   ///< What was not handled is in the queue, and another run can go on with it.
  overflowed,  ///< Items were dropped, because the queue was full or closed. The run ended then, as if cancelled.
};

/// A structured binding takes the first three members.
struct [[nodiscard]] run_result {
  template <std::size_t Member>
  [[nodiscard]] WARPRING_HOST_DEVICE auto get() const {
    if constexpr (Member == 0) {
      return outcome;
    } else {
      return Member == 1 ? handled : dropped;
    }
  }

  run_outcome outcome;
  std::uint64_t handled;
  std::uint64_t dropped;
  std::uint64_t high_water = 0;  ///< The most room that the queue needed at once, up to its capacity.
};

}  // namespace warpring

template <>
struct std::tuple_size<warpring::run_result> : std::integral_constant<std::size_t, 3> {};

template <std::size_t Member>
struct std::tuple_element<Member, warpring::run_result>
    : std::tuple_element<Member, std::tuple<warpring::run_outcome, std::uint64_t, std::uint64_t>> {};
