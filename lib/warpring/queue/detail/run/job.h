// What a run does with its items, in one form for every kind of function that a user may give it.
#pragma once

#include <warpring/queue/work_context.h>

namespace warpring::detail {

template <class Function>
inline constexpr bool is_prioritised = false;

template <class Priority, class Function>
inline constexpr bool is_prioritised<lowest_first<Priority, Function>> = true;

template <class Function>
WARPRING_HOST_DEVICE const auto& handler_of(const Function& function) {
  if constexpr (is_prioritised<Function>) {
    return function.function;
  } else {
    return function;
  }
}

/// The host may not ask what a device lambda returns, so `each` is looked for first.
template <class Handler, class T, class Machine>
concept takes_ranges = requires(const Handler& handler, T& item, const work_context<T, Machine>& more) {
  handler.each(item, 0, more);
  typename decltype(handler(static_cast<T&&>(item), more))::index_type;
};

template <class Handler, class T, class Machine>
struct index_of {
  using type = void;
};

template <class Handler, class T, class Machine>
  requires takes_ranges<Handler, T, Machine>
struct index_of<Handler, T, Machine> {
  using type = typename decltype(std::declval<const Handler&>()(
      std::declval<T>(), std::declval<const work_context<T, Machine>&>()))::index_type;
};

/// What shapes the workers.
template <class Function, class T, class Machine>
struct job_traits {
  using item = T;
  using machine = Machine;
  using handler = std::remove_cvref_t<decltype(handler_of(std::declval<const Function&>()))>;
  using index = typename index_of<handler, T, Machine>::type;

  static constexpr bool has_priorities = is_prioritised<Function>;
  static constexpr bool has_ranges = !std::is_void_v<index>;
};

}  // namespace warpring::detail
