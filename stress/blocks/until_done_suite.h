// A run until done, on a forest of items. Each must be handled at most once, and be accounted for if it is not. No
// worker may leave as if the run were done while work remains, and where priorities are strict, none may be overtaken.
#pragma once

#include <warpring/queue/detail/run/worker.h>

#include "stress/blocks/suite.h"

namespace warpring::stress {

struct until_done_suite {
  using u32 = std::uint32_t;

  static constexpr bool lock_free = false;

  enum launch : std::uint8_t { seeding, working, counting };
  enum class manner : std::uint8_t { pushes, ranges, ranges_by_priority };
  enum class sowing : std::uint8_t { by_first_worker, by_loading, by_pushing };

  /// The shared bytes are this, and then the parts at its offsets. The first items are the seeds, and the children of
  /// each follow those of the one before.
  struct alignas(16) forest {
    [[nodiscard]] WARPRING_HOST_DEVICE u32 first_child(u32 node) const {
      return static_cast<u32>(detail::smaller<std::uint64_t>(seeds + std::uint64_t{node} * fan, nodes));
    }
    [[nodiscard]] WARPRING_HOST_DEVICE u32 children(u32 node) const {
      return first_child(node + 1) - first_child(node);
    }

    u32 nodes;
    u32 seeds;
    u32 fan;
    u32 of_one_priority;  ///< So many items in a row share theirs.
    u32 cancelling_node;
    u32 pile_room;
    u32 ring_capacity;
    manner way;
    sowing sown;
    bool host_cancels;  ///< The cancelling node plays the host.

    std::size_t place_bytes;
    std::size_t seeds_offset;
    std::size_t visits_offset;
    std::size_t ring_offset;
    std::size_t queue_offset;
    std::size_t end_offset;

    run_result result;
    std::uint64_t host_stop;
    u32 visited;
    u32 left_too_soon;
    u32 overtook;
    u32 left_in_queue;
    bool board_is_wiped;
  };

  template <class Machine, bool Ranges, bool Priorities>
  struct job {
    using item = u32;
    using machine = Machine;
    using index = u32;
    static constexpr bool has_ranges = Ranges;
    static constexpr bool has_priorities = Priorities;
  };

  /// The suite's own counts are on `Plain`, the executor's machine.
  template <class Machine, class Plain>
  struct visitor {
    using context = work_context<u32, Machine>;

    template <class Word>
    WARPRING_HOST_DEVICE static Word add(Word& word, u32 amount) {
      return detail::atomic_at<Plain, cuda::thread_scope_device>(word).fetch_add(amount, detail::relaxed);
    }

    [[nodiscard]] WARPRING_HOST_DEVICE u32 priority(u32 node) const { return node / work.of_one_priority; }

    /// With ranges, one child is pushed all the same.
    WARPRING_HOST_DEVICE index_range<u32> handle(u32 node, const context& more) const {
      if (add(work.visited, 0) < priority(node) * work.of_one_priority) add(work.overtook, 1);
      add(visits[node], 1);
      const u32 pushed = detail::smaller(work.children(node), work.way == manner::pushes ? ~0U : node % 2);
      for (u32 k = 0; k < pushed; ++k) more.push(work.first_child(node) + k);
      if (node == work.cancelling_node) work.host_cancels ? void(add(work.host_stop, 1)) : more.cancel();
      add(work.visited, 1);
      return {pushed, work.children(node)};
    }

    WARPRING_HOST_DEVICE void each(u32 node, u32 child, const context& more) const {
      more.push(work.first_child(node) + child);
    }

    forest& work;
    u32* visits;
  };

  static trial run(std::uint64_t number, extent size, const launcher& launch);

  template <class Machine, class Place>
  WARPRING_HOST_DEVICE static void work(const Place& place, const bench& setup) {
    forest& work = *reinterpret_cast<forest*>(setup.shared);
    const work_queue_ref<u32, cuda::thread_scope_device, Machine> queue{
        setup.shared + work.queue_offset, work.end_offset - work.queue_offset, setup.capacity};
    if (setup.mode == seeding) {
      sow(place, setup, queue);
    } else if (setup.mode == counting) {
      work.left_in_queue = static_cast<u32>(queue.size());
      const std::byte* const board = detail::access::algorithm(queue).run_board();
      work.board_is_wiped = true;
      for (std::size_t i = 0; i < detail::run_board_bytes; ++i) work.board_is_wiped &= board[i] == std::byte{};
    } else if (work.way == manner::pushes) {
      work_as<job<Machine, false, false>>(place, setup, queue);
    } else if (work.way == manner::ranges) {
      work_as<job<Machine, true, false>>(place, setup, queue);
    } else {
      work_as<job<Machine, true, true>>(place, setup, queue);
    }
  }

 private:
  template <class Machine, class Place>
  WARPRING_HOST_DEVICE static void sow(const Place& place, const bench& setup,
                                       work_queue_ref<u32, cuda::thread_scope_device, Machine> queue) {
    const forest& work = *reinterpret_cast<forest*>(setup.shared);
    const u32* const seeds = detail::part_at<u32>(setup.shared, work.seeds_offset);
    const auto block = detail::as_group(place.block());
    for (u32 first = place.thread() - block.rank(); first < work.seeds; first += setup.threads()) {
      if (work.sown == sowing::by_loading) {
        detail::common_store<u32, Machine>{queue, false}.load(block, seeds, first, work.seeds, setup.capacity);
      } else if (first + block.rank() < work.seeds) {
        static_cast<void>(queue.try_push(first + block.rank()));
      }
    }
  }

  template <class Job, class Place, class Queue>
  WARPRING_HOST_DEVICE static void work_as(const Place& place, const bench& setup, Queue queue) {
    using calls = visitor<typename Job::machine, typename Place::machine>;
    forest& work = *reinterpret_cast<forest*>(setup.shared);
    const detail::run_orders<u32> orders{.seeds = detail::part_at<u32>(setup.shared, work.seeds_offset),
                                         .seed_count = work.sown == sowing::by_first_worker ? work.seeds : 0,
                                         .host_stop = work.host_cancels ? &work.host_stop : nullptr,
                                         .result = &work.result,
                                         .ring_storage = setup.shared + work.ring_offset,
                                         .ring_capacity = work.ring_capacity,
                                         .workers = setup.blocks};
    const auto block = detail::as_group(place.block());
    const u32 number = place.thread() / setup.block_threads;
    const detail::common_store<u32, typename Job::machine> common{queue, Job::has_priorities};
    const calls visit{work, detail::part_at<u32>(setup.shared, work.visits_offset)};
    const detail::workplace<Job> shape{setup.block_threads, work.pile_room};
    std::byte* const bytes = setup.shared + sizeof(forest) + number * work.place_bytes;
    u32 own = 0;
    detail::run_worker<Job, decltype(block), calls>{block, number, common, orders, shape, bytes, own, visit}.run();
    if (calls::add(work.visited, 0) != work.nodes) calls::add(work.left_too_soon, 1);
  }
};

}  // namespace warpring::stress
