// The kernels of the queues. In each, a group picks a queue, pushes, drifts apart, and pops.
//
// Waiting calls go through a relay, so that both have something to wait for: the push goes to a small inbox, from which
// a further block moves each item to an outbox with room for all. Whoever waits for room waits for that block, which
// never waits for room itself. Whoever waits for an item has pushed one. For other calls, inbox and outbox are the
// same.
#pragma once

#include "stress/inlined/manners.cuh"
#include "stress/inlined/outing.cuh"
#include "stress/worker/item.h"

namespace warpring::stress::inlined {

/// Where a side allows one call at a time: how many members of the group that is making it have yet to return.
struct seats {
  std::uint32_t producer;
  std::uint32_t consumer;
};

/// What a kernel is told. Its addresses are in device memory.
template <class Ref>
struct queue_job {
  route way;
  std::uint32_t queues;
  const Ref* inboxes;
  const Ref* outboxes;
  seats* seated;  ///< For each queue.
  item_fate* fates;
  std::uint32_t items;  ///< All numbers are below it.
  totals* counted;
  std::uint32_t* blocks_done;
};

template <class Manner>
inline constexpr bool is_relayed = std::is_same_v<Manner, waiting>;

/// Calls `call()`, unless the side is for one caller and another group has its seat.
template <bool Sole, class Group, class Call>
__device__ __forceinline__ void if_seated(std::uint32_t& seat, const Group& group, Call call) {
  if constexpr (Sole) {
    const cuda::atomic_ref<std::uint32_t, cuda::thread_scope_device> inside{seat};
    const auto members = detail::as_group(group);
    const bool taken = detail::by_leader(members, [&] {
      std::uint32_t nobody = 0;
      return inside.compare_exchange_strong(nobody, members.size(), detail::acquire, detail::relaxed);
    });
    if (!taken) return;
    call();
    inside.fetch_sub(1, detail::release);
  } else {
    call();
  }
}

/// Counts a call that was to move `count` items, and returns how many it did.
__device__ __forceinline__ std::uint32_t count_transfer(totals& counted, std::uint32_t count, bulk_result answer,
                                                        status refusal) {
  count_call(counted, count != 0, answer.status, refusal);
  const bool is_complete = answer.status == status::ok || answer.status == status::skipped;
  if (is_complete ? answer.count == count : answer.count < count) return static_cast<std::uint32_t>(answer.count);
  atomicAdd(&counted.wrong_answers, 1);
  return 0;
}

template <class Ref>
__device__ __forceinline__ void note_pop(const queue_job<Ref>& job, const typename Ref::value_type& popped,
                                         std::uint32_t queue) {
  const std::uint32_t number = popped.number(0);
  if (number >= job.items || !popped.is(number, 0)) {
    atomicAdd(&job.counted->torn_items, 1);
    return;
  }
  atomicAdd(&job.fates[number].pops, 1);
  atomicExch(&job.fates[number].popped_from, queue);
}

/// Pushes the items that are numbered from `first` on, and returns how many went.
template <class Manner, class Ref, class Group>
__device__ __forceinline__ std::uint32_t push_items(const queue_job<Ref>& job, const Group& group, std::uint32_t queue,
                                                    std::uint32_t first, std::uint32_t count) {
  typename Ref::value_type items[Manner::most_items];
  for (std::uint32_t i = 0; i < Manner::most_items; ++i) items[i] = Ref::value_type::numbered(first + i, 0);
  const Ref inbox = job.inboxes[queue];
  const bulk_result answer =
      call_as(group, [&](const auto&... by) { return Manner::push(inbox, items, count, by...); });
  const std::uint32_t pushed = count_transfer(*job.counted, count, answer, Manner::no_room);
  for (std::uint32_t i = 0; i < pushed; ++i) {
    job.fates[first + i].pushes = 1;
    job.fates[first + i].pushed_to = queue;
  }
  return pushed;
}

template <class Manner, class Ref, class Group>
__device__ __forceinline__ void pop_items(const queue_job<Ref>& job, const Group& group, std::uint32_t queue,
                                          std::uint32_t count) {
  if (is_alone<Group> && count == 0) return;
  typename Ref::value_type items[Manner::most_items]{};
  const Ref outbox = job.outboxes[queue];
  const bulk_result answer =
      call_as(group, [&](const auto&... by) { return Manner::pop(outbox, items, count, by...); });
  const std::uint32_t popped = count_transfer(*job.counted, count, answer, Manner::no_item);
  for (std::uint32_t i = 0; i < popped; ++i) note_pop(job, items[i], queue);
}

/// Moves items from an inbox to its outbox, until the inbox is closed.
template <class Ref>
__device__ __noinline__ void relay(Ref inbox, Ref outbox, totals& counted) {
  if (threadIdx.x >= (Ref::traits.single_consumer || Ref::traits.single_producer ? 1 : warp_lanes)) return;
  for (typename Ref::value_type moved{}; inbox.pop(moved) == status::ok;) {
    if (outbox.push(moved) != status::ok) atomicAdd(&counted.wrong_answers, 1);
  }
}

/// The last block to get here closes the inboxes, which ends the relays.
template <class Ref>
__device__ __noinline__ void end_relays_if_last(const queue_job<Ref>& job) {
  const cuda::atomic_ref<std::uint32_t, cuda::thread_scope_device> done{*job.blocks_done};
  if (threadIdx.x != 0 || done.fetch_add(1, cuda::memory_order_acq_rel) + 1 != job.way.blocks) return;
  for (std::uint32_t queue = 0; queue < job.queues; ++queue) job.inboxes[queue].close();
}

/// With relays, the grid has a further block for each queue, and all blocks must run at once.
template <class Ref, class Team, class Manner>
__global__ void __launch_bounds__(most_block_threads) push_and_pop(const __grid_constant__ queue_job<Ref> job) {
  if constexpr (is_relayed<Manner>) {
    if (blockIdx.x >= job.way.blocks) {
      const std::uint32_t queue = blockIdx.x - job.way.blocks;
      return relay(job.inboxes[queue], job.outboxes[queue], *job.counted);
    }
  }

  wanderer<Team> self{job.way};
  self.roam([&](const auto& group, std::uint32_t visit) {
    const std::uint32_t queue = self.pick(group, job.queues);
    const std::uint32_t count = self.amount(group, Manner::most_items);
    std::uint32_t pushed = 0;
    if_seated<Ref::traits.single_producer>(job.seated[queue].producer, group, [&] {
      pushed = push_items<Manner>(job, group, queue, visit * Manner::most_items, count);
    });
    self.dawdle();
    if_seated<Ref::traits.single_consumer>(job.seated[queue].consumer, group, [&] {
      pop_items<Manner>(job, group, queue, is_relayed<Manner> ? pushed : count);
    });
  });
  if constexpr (is_relayed<Manner>) end_relays_if_last(job);
}

/// A block for each queue pops what is left in its outbox.
template <class Ref>
__global__ void __launch_bounds__(most_block_threads) pop_the_rest(const __grid_constant__ queue_job<Ref> job) {
  const Ref outbox = job.outboxes[blockIdx.x];
  const auto block = cooperative_groups::this_thread_block();
  for (bool got = true; detail::block_group::ballot(got).total != 0;) {
    typename Ref::value_type popped{};
    got = outbox.try_pop(block, popped) == status::ok;
    if (got) note_pop(job, popped, blockIdx.x);
  }
}

}  // namespace warpring::stress::inlined
