// The workers of a run until done, and how they know that it is.
//
// A worker is a group. In each round every member handles one item, and what they push lands in the worker's own
// buffer. The worker keeps as much of that as it can handle at once, and puts the rest in the queue for others. So a
// chain of items, each pushing the next, never pays for a trip through the queue.
//
// Termination. One word counts the items in the queue, and the workers that hold any. An item is counted before it is
// pushed, and a pop takes its items off in the step that counts its worker. So the word is zero only when no work is
// left, and then stays zero.
#pragma once

#include <warpring/atomic/warp_counter.h>
#include <warpring/queue/work_queue.h>

namespace warpring {
namespace detail {

/// All zero before a run, but for `outstanding`, which starts as the queue's size.
struct run_board {
  static constexpr u64 one_busy = u64{1} << 40;

  u64 outstanding;
  u64 stop;     ///< Asks the workers to leave.
  u64 stopped;  ///< Some worker did.
  u64 dropped;
  u64 handled;
};

template <class T, u32 Room>
struct work_buffer {
  u32 count;
  cell<sizeof(T)> items[Room];
};

template <class T, class Machine>
struct run_worker;

}  // namespace detail

/// What the function of a run is given beside its item.
template <class T, class Machine = native_machine>
class work_context {
  using u32 = std::uint32_t;
  using u64 = std::uint64_t;
  using bits = detail::cell<sizeof(T)>;

 public:
  template <u32 Room>
  WARPRING_HOST_DEVICE work_context(work_queue_ref<T, cuda::thread_scope_device, Machine> queue,
                                    detail::run_board& board, detail::work_buffer<T, Room>& buffer)
      : queue_{queue}, board_{&board}, count_{&buffer.count}, items_{buffer.items}, room_{Room} {}

  /// Adds work. If there is no room, the item is counted as dropped and the run ends.
  WARPRING_HOST_DEVICE void push(const T& item) const {
    const u32 at = count().fetch_add(1, detail::relaxed);
    if (at < room_) return Machine::write(items_[at], detail::to_bits<bits>(item));
    // This must stay inline. Out of line, with nvcc 13.0, divergent lanes that stalled in it hung on an H100.
    share(Machine::converged(reinterpret_cast<std::uintptr_t>(board_)), item, true);
  }

  /// Ends the run soon. What has not been handled by then stays in the queue.
  WARPRING_HOST_DEVICE void cancel() const { word(board_->stop).store(1, detail::relaxed); }

 private:
  template <class, class>
  friend struct detail::run_worker;

  template <class Group>
  WARPRING_HOST_DEVICE void share(const Group& group, const T& item, bool wanted) const {
    const u32 count = group.ballot(wanted).total;
    if (group.rank() == 0) word(board_->outstanding).fetch_add(count, detail::relaxed);
    const status result = queue_.try_push(group, item, wanted);
    if (!wanted || result == status::ok) return;
    word(board_->dropped).fetch_add(1, detail::relaxed);
    cancel();
  }

  WARPRING_HOST_DEVICE static auto word(u64& shared) {
    return detail::atomic_at<Machine, cuda::thread_scope_device>(shared);
  }
  [[nodiscard]] WARPRING_HOST_DEVICE auto count() const {
    return detail::atomic_at<Machine, cuda::thread_scope_block>(*count_);
  }

  work_queue_ref<T, cuda::thread_scope_device, Machine> queue_;
  detail::run_board* board_;
  u32* count_;
  bits* items_;
  u32 room_;
};

namespace detail {

template <class T, class Machine>
struct run_worker {
  using context = work_context<T, Machine>;

  /// Every member of worker `number`, one of `workers`, calls. They need not all be running at once.
  template <class Group, class Function>
  WARPRING_HOST_DEVICE static void run(const Group& group, u32 number, u32 workers, const context& more,
                                       const Function& function) {
    run_board& board = *more.board_;
    const bool leads = group.rank() == 0;
    cell<sizeof(T)> own{};
    u64 handled = 0;
    u32 idle = 0;
    for (bool holds = false, busy = false;; ++number) {
      if (leads) more.count().store(0, relaxed);
      group.sync();

      // These loads are on their way while the function runs.
      news heard{};
      if (leads) heard = {context::word(board.outstanding).load(relaxed), context::word(board.stop).load(relaxed)};
      if (holds) function(as_item<T>(own), more);
      handled += holds ? 1 : 0;
      heard = group.broadcast(heard);

      const u32 made = smaller(more.count().load(relaxed), more.room_);
      const u32 kept = heard.stop != 0 ? 0 : made <= group.size() ? made : smaller(group.size(), (made + 1) / 2);
      for (u32 next = kept; next < made; next += group.size()) {
        const bool wanted = next + group.rank() < made;
        if (wanted) own = Machine::read(more.items_[next + group.rank()]);
        more.share(group, as_item<T>(own), wanted);
      }
      holds = group.rank() < kept;
      if (holds) own = Machine::read(more.items_[group.rank()]);
      if (kept != 0 && heard.outstanding % run_board::one_busy == 0) {
        group.sync();
        continue;
      }
      if (heard.stop != 0 && leads) context::word(board.stopped).store(1, relaxed);
      if (heard.stop != 0 || (!busy && heard.outstanding == 0)) break;

      bool got = false;
      if (should_pop(heard.outstanding, kept, group.size(), number, workers)) {
        auto item = as_item<T>(own);
        got = more.queue_.try_pop(group, item, !holds) == status::ok;
        own = to_bits<cell<sizeof(T)>>(item);
      }
      holds = holds || got;
      const u32 popped = group.ballot(got).total;
      const u64 change = (kept + popped != 0 ? run_board::one_busy : 0) - (busy ? run_board::one_busy : 0) - popped;
      if (leads && change != 0) context::word(board.outstanding).fetch_add(change, relaxed);
      busy = kept + popped != 0;
      idle = busy ? 0 : smaller(idle + 1, longest_rest);
      if (busy) continue;
      Machine::pause(idle);
      Machine::stand_back(idle / 4);
    }
    warp_counter<u64, cuda::thread_scope_device, Machine>{&board.handled}.add_by(group, handled);
  }

 private:
  static constexpr u32 longest_rest = 20;

  struct news {
    u64 outstanding;
    u64 stop;
  };

  /// A half-empty worker tops up only if the idle ones cannot take all there is. Idle ones take turns, so that a few
  /// items do not draw thousands to the queue.
  WARPRING_HOST_DEVICE static bool should_pop(u64 outstanding, u32 kept, u32 size, u32 turn, u32 workers) {
    const auto queued = static_cast<u32>(outstanding % run_board::one_busy);
    const u32 idle = workers - static_cast<u32>(outstanding / run_board::one_busy);
    if (queued == 0) return false;
    if (kept != 0) return kept <= size / 2 && queued > idle * size;
    return turn % (idle + 1) < 4 * (queued / size + 1);
  }
};

}  // namespace detail
}  // namespace warpring
