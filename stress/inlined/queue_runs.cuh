// A run of a queue: its number picks a kernel, and draws the queues.
#pragma once

#include <array>

#include "stress/executors/co_resident.cuh"
#include "stress/inlined/queue_kernels.cuh"
#include "stress/inlined/ref_array.cuh"
#include "tools/support/variants.h"

namespace warpring::stress::inlined {

template <class Ref>
struct queue_kernel {
  void (*code)(queue_job<Ref>);
  const char* team;
  const char* manner;
  std::uint32_t most_items;
  bool relayed;
};

template <class Ref, class Team, class Manner>
queue_kernel<Ref> kernel_of() {
  return {push_and_pop<Ref, Team, Manner>, Team::name, Manner::name, Manner::most_items, is_relayed<Manner>};
}

template <class Ref, class Manner, unsigned TileThreads>
std::array<queue_kernel<Ref>, 4> by_each_team() {
  return {kernel_of<Ref, lone_thread, Manner>(), kernel_of<Ref, coalesced_lanes, Manner>(),
          kernel_of<Ref, tile_of<TileThreads>, Manner>(), kernel_of<Ref, whole_block, Manner>()};
}

/// Any 16 consecutive numbers go through every team in every manner.
template <class Ref>
queue_kernel<Ref> kernel_numbered(std::uint64_t number) {
  const std::array all{by_each_team<Ref, trying, 64>(), by_each_team<Ref, waiting, 8>(), by_each_team<Ref, timed, 4>(),
                       by_each_team<Ref, in_bulk, 32>()};
  return all.at(number / 4 % 4).at(number % 4);
}

template <class Ref, std::uint32_t Slowdown>
trial run_queues(std::uint64_t number, const run_options& options) {
  // A waiting crowd passes a small inbox a few items at a time, and must fit on the GPU all at once.
  constexpr std::uint32_t relay_slowdown = 16;
  // With one caller on a side, it takes more queues to keep the groups busy.
  constexpr std::uint32_t queue_factor = Ref::traits.single_producer || Ref::traits.single_consumer ? 4 : 1;

  dice random{dice{number}.next()};
  const queue_kernel<Ref> kernel = kernel_numbered<Ref>(number);
  const outing trip{random, kernel.relayed ? std::max(Slowdown, relay_slowdown) : Slowdown, options};
  const std::uint32_t items = trip.way().most_visits() * kernel.most_items;
  const std::uint32_t queues = random.pick({1U, 2U, 2U}) * queue_factor;
  const std::uint32_t capacity = kernel.relayed ? random.pick({33U, 200U}) : random.pick({33U, 1'000U, items, items});

  const ref_array<Ref> inboxes{trip.stream(), queues, capacity};
  std::optional<ref_array<Ref>> outboxes;
  if (kernel.relayed) outboxes.emplace(trip.stream(), queues, items);
  const support::device_array<seats> seated{trip.stream(), queues};
  const support::device_array<item_fate> fates{trip.stream(), items};
  const support::device_array<std::uint32_t> blocks_done{trip.stream(), 1};
  const queue_job<Ref> job{.way = trip.way(),
                           .queues = queues,
                           .inboxes = inboxes.data(),
                           .outboxes = outboxes ? outboxes->data() : inboxes.data(),
                           .seated = seated.data(),
                           .fates = fates.data(),
                           .items = items,
                           .counted = trip.counted(),
                           .blocks_done = blocks_done.data()};

  preload(pop_the_rest<Ref>);  // Loading it behind a kernel that hangs would hang too.
  if (kernel.relayed) {
    launch_co_resident(trip.stream(), {job.way.blocks + queues, job.way.block_threads}, kernel.code, job);
  } else {
    support::launch(trip.stream(), {job.way.blocks, job.way.block_threads}, kernel.code, job);
  }
  support::launch(trip.stream(), {queues, most_block_threads}, pop_the_rest<Ref>, job);

  return trip.judge(std::string{kernel.manner} + ' ' + kernel.team + ", " + std::to_string(queues) + " x capacity " +
                        std::to_string(capacity),
                    [&] { return audit_items(fates.read()); });
}

/// Enrols every `Parts`th variant, from the one at `Part` on, so that several files can share the compiling.
template <std::size_t Part, std::size_t Parts>
bool enrol_queues() {
  if constexpr (Part < std::tuple_size_v<variants::all>) {
    using variant = std::tuple_element_t<Part, variants::all>;
    using ref = variants::ref_of<variant, item<8>>;
    enrol_inlined(variant::name, ref::traits, run_queues<ref, variant::slowdown>);
    enrol_queues<Part + Parts, Parts>();
  }
  return true;
}

}  // namespace warpring::stress::inlined
