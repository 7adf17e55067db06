// What the function of a run until done is given, and what it can hand back.
#pragma once

#include <warpring/queue/detail/run/common_store.h>
#include <warpring/queue/detail/run/pile.h>

namespace warpring {

/// What the function of a run is given beside its item.
template <class T, class Machine = native_machine>
class work_context {
  using store = detail::common_store<T, Machine>;

 public:
  WARPRING_HOST_DEVICE work_context(const store& common, const detail::pile<T, Machine>& own, detail::sweep now)
      : common_{common}, own_{own}, now_{now} {}

  /// Adds work. If there is no room, the item is counted as dropped and the run ends.
  WARPRING_HOST_DEVICE void push(const T& item) const {
    if (own_.try_add(item)) return;
    // This must stay inline. Out of line, with nvcc 13.0, divergent lanes that stalled in it hung on an H100.
    const auto lanes = Machine::converged(std::uintptr_t{0});
    if (common_.put(lanes, now_, store::timing::now, item, true)) common_.board().drop();
  }

  /// Ends the run soon. What has not been handled by then stays in the queue.
  WARPRING_HOST_DEVICE void cancel() const { common_.board().cancel(); }

 private:
  store common_;
  detail::pile<T, Machine> own_;
  detail::sweep now_;
};

/// The indices from `first` up to `last`, which is not one of them.
///
/// A run's function may return one. The run then calls `function.each(item, index, more)` for every index, spread
/// over the threads of the whole GPU.
template <std::integral Index>
struct index_range {
  using index_type = Index;

  Index first;
  Index last;
};

/// A run's function, whose items run in the order of `priority(item)`, an unsigned number of up to 32 bits.
template <class Priority, class Function>
struct lowest_first {
  Priority priority;
  Function function;
};

template <class Priority, class Function>
lowest_first(Priority, Function) -> lowest_first<Priority, Function>;

}  // namespace warpring
