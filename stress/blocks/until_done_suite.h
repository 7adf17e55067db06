// A run until done, on a tree of items. Each must be handled at most once, and be accounted for if it is not. No worker
// may leave as if the run were done while work remains.
#pragma once

#include <warpring/queue/work_context.h>

#include "stress/blocks/suite.h"

namespace warpring::stress {

struct until_done_suite {
  static constexpr bool lock_free = false;

  enum launch : std::uint8_t { seeding, working, counting };

  /// The shared bytes are this, a buffer for each block, a count of visits for each item, and the queue.
  struct alignas(16) tree {
    [[nodiscard]] WARPRING_HOST_DEVICE std::uint32_t children(std::uint32_t node) const {
      return detail::clamp_to(std::int64_t{nodes} - 1 - std::int64_t{node} * fan, fan);
    }

    detail::run_board board;
    std::uint32_t nodes;
    std::uint32_t fan;
    std::uint32_t cancelling_node;
    std::uint32_t workers;
    std::uint32_t queue_bytes;
    std::uint32_t visited;
    std::uint32_t left_too_soon;
    std::uint32_t left_in_queue;
  };

  /// So small that pushes overflow it.
  using buffer = detail::work_buffer<std::uint32_t, 7>;

  WARPRING_HOST_DEVICE static std::size_t visits_offset(const tree& work) {
    return sizeof(tree) + work.workers * sizeof(buffer);
  }
  WARPRING_HOST_DEVICE static std::size_t queue_offset(const tree& work) {
    return detail::round_up(visits_offset(work) + work.nodes * sizeof(std::uint32_t), 16);
  }

  static trial run(std::uint64_t number, extent size, const launcher& launch);

  template <class Machine, class Place>
  WARPRING_HOST_DEVICE static void work(const Place& place, const bench& setup) {
    using context = work_context<std::uint32_t, Machine>;
    const auto add = [](auto& word, std::uint32_t amount) {
      return detail::atomic_at<typename Place::machine, cuda::thread_scope_device>(word).fetch_add(amount,
                                                                                                   detail::relaxed);
    };
    tree& work = *reinterpret_cast<tree*>(setup.shared);
    const work_queue_ref<std::uint32_t, cuda::thread_scope_device, Machine> queue{setup.shared + queue_offset(work),
                                                                                  work.queue_bytes, setup.capacity};
    if (setup.mode == seeding) work.board.outstanding = queue.try_push(0) == status::ok ? 1 : 0;
    if (setup.mode == counting) work.left_in_queue = static_cast<std::uint32_t>(queue.size());
    if (setup.mode != working) return;

    auto* const visits = reinterpret_cast<std::uint32_t*>(setup.shared + visits_offset(work));
    const auto handle = [&](std::uint32_t node, const context& more) {
      add(visits[node], 1);
      for (std::uint32_t k = 1; k <= work.children(node); ++k) more.push(node * work.fan + k);
      if (node == work.cancelling_node) more.cancel();
      add(work.visited, 1);
    };
    const std::uint32_t worker = place.thread() / setup.block_threads;
    buffer& own = reinterpret_cast<buffer*>(setup.shared + sizeof(tree))[worker];
    detail::run_worker<std::uint32_t, Machine>::run(detail::as_group(place.block()), worker, setup.blocks,
                                                    context{queue, work.board, own}, handle);
    if (add(work.board.stop, 0) == 0 && add(work.visited, 0) != work.nodes) add(work.left_too_soon, 1);
  }
};

}  // namespace warpring::stress
