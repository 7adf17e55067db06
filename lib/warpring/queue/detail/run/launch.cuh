// The kernel of a run until done, and its launch.
#pragma once

#include <warpring/core/device_memory.cuh>
#include <warpring/queue/detail/run/worker.h>

#include <optional>

namespace warpring::detail {

inline constexpr u32 most_worker_threads = 256;

/// From code that is for the host too, a call of a host function only draws a warning, and then does nothing.
template <class T, class Function>
struct device_calls {
  using job = job_traits<Function, T, native_machine>;

  __device__ auto handle(T& item, const work_context<T>& more) const {
    using returned = decltype(handler_of(function)(static_cast<T&&>(item), more));
    static_assert(
        job::has_ranges || !requires { typename returned::index_type; },
        "warpring: a function that returns an index_range needs a const member each(item, index, more)");
    return handler_of(function)(static_cast<T&&>(item), more);  // An error here: mark your operator() __device__.
  }

  template <class Index>
  __device__ void each(const T& item, Index index, const work_context<T>& more) const {
    handler_of(function).each(item, index, more);
  }

  __device__ u32 priority(const T& item) const {
    using number = std::remove_cvref_t<decltype(function.priority(item))>;
    static_assert(
        std::is_unsigned_v<number> && sizeof(number) <= sizeof(u32),
        "warpring: a priority must be an unsigned integer of up to 32 bits: divide a cost by a step, and cast");
    return function.priority(item);
  }

  const Function& function;
};

/// A run does nothing while its queue's owner has an overflow to report. `left_out` counts that, unless it is null.
__device__ inline bool must_report(const u64* left_out) { return left_out != nullptr && *left_out != 0; }

template <class T>
__global__ void measure_room(work_queue_ref<T> queue) {
  access::checks(queue).check_use(false);
  const common_store<T, native_machine> common{queue, false};
  const u32 queued = common.size(block_group{});
  if (threadIdx.x == 0) common.board().room_for_seeds() = common.room_beside(queued);
}

template <class T>
__global__ void __launch_bounds__(most_worker_threads)
    load_seeds(work_queue_ref<T> queue, const T* seeds, u64 count, const u64* left_out) {
  if (must_report(left_out)) return;
  const common_store<T, native_machine> common{queue, false};
  common.load(block_group{}, seeds, u64{blockIdx.x} * blockDim.x, count, common.board().room_for_seeds());
}

/// A worker with bulky items has `scratch` for its workplace and its members' items. Other items lie in shared memory
/// and in registers.
template <class T, class Function>
__global__ void __launch_bounds__(most_worker_threads, 1)
    run_workers(work_queue_ref<T> queue, run_orders<T> orders, u32 room, std::byte* scratch, const u64* left_out,
                Function function) {
  using job = job_traits<Function, T, native_machine>;
  access::checks(queue).check_use(false);
  if (must_report(left_out)) return;
  const common_store<T, native_machine> common{queue, job::has_priorities};
  const workplace<job> place{blockDim.x, room};
  const device_calls<T, Function> calls{function};
  const block_group block;
  const auto run = [&](std::byte* bytes, item_room<T>& own) {
    run_worker<job, block_group, device_calls<T, Function>>{block, blockIdx.x, common,     orders,
                                                            place, bytes,      own.item(), calls}
        .run();
  };
  if constexpr (is_bulky<T>) {
    auto* const rooms = reinterpret_cast<item_room<T>*>(scratch);
    std::byte* const places = scratch + round_up(sizeof(item_room<T>) * gridDim.x * blockDim.x, 16);
    run(places + blockIdx.x * place.bytes(), rooms[blockIdx.x * blockDim.x + threadIdx.x]);
  } else {
    extern __shared__ uint4 warpring_workplace[];
    item_room<T> own{};
    run(reinterpret_cast<std::byte*>(warpring_workplace), own);
  }
}

/// The most members that leave a pile of two items each in so many `bytes`, and then the tallest useful pile.
template <class Job>
workplace<Job> workplace_in(std::size_t bytes) {
  constexpr std::size_t items_a_member = 20;
  workplace<Job> place{most_worker_threads, 2 * most_worker_threads};
  while (place.members > 1 && place.bytes() > bytes) place = {place.members / 2, place.members};
  const std::size_t spare = bytes - smaller(bytes, place.bytes());
  place.room =
      static_cast<u32>(smaller(place.room + spare / sizeof(typename Job::item), items_a_member * place.members));
  return place;
}

/// The ring through which workers hand each other ranges, in scratch memory that lasts for one launch.
template <class Job>
std::optional<buffer> add_range_ring(cudaStream_t stream, run_orders<typename Job::item>& orders) {
  if constexpr (Job::has_ranges) {
    constexpr std::size_t fitting = (std::size_t{1} << 20) / sizeof(typename workplace<Job>::range);
    orders.ring_capacity = static_cast<u32>(smaller<std::size_t>(larger<std::size_t>(fitting, 2), census::most_ranges));
    buffer storage = scratch(stream, range_ring<Job>::storage_bytes(orders.ring_capacity));
    zero_async(stream, storage.data(), range_ring<Job>::state_bytes(orders.ring_capacity));
    orders.ring_storage = storage.data();
    return storage;
  } else {
    return std::nullopt;
  }
}

/// The grid of a run, on the current device.
template <class Job>
struct crew {
  workplace<Job> place;
  u32 workers;
  std::size_t shared_bytes;   ///< Of each worker.
  std::size_t scratch_bytes;  ///< Of all.
};

/// Registers leave room for about three workers on a multiprocessor. Each gets a third of its shared memory, less what
/// the kernel has `declared`.
inline std::size_t workplace_bytes(std::size_t declared) {
  const int third = device_attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor) / 3 / 1024 * 1024;
  const int spare =
      third - device_attribute(cudaDevAttrReservedSharedMemoryPerBlock) - static_cast<int>(round_up(declared, 16));
  return static_cast<std::size_t>(larger(spare, 8 << 10));
}

/// As many blocks as the device holds at once.
template <class Job, class Kernel>
crew<Job> crew_in_shared_memory(Kernel* kernel) {
  const cudaFuncAttributes attributes = kernel_attributes(kernel);
  const auto place = workplace_in<Job>(workplace_bytes(attributes.sharedSizeBytes));
  if (const auto bytes = static_cast<int>(place.bytes()); bytes > attributes.maxDynamicSharedSizeBytes)
    check_cuda(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes),
               "cudaFuncSetAttribute");
  return {place, smaller(resident_blocks(kernel, place.members, place.bytes()), census::most_workers), place.bytes(),
          0};
}

/// For bulky items: no more blocks than have their scratch in 64 MB, or in as much as the queue's items take.
template <class Job, class Kernel>
crew<Job> crew_in_scratch(Kernel* kernel, std::size_t capacity) {
  using room = item_room<typename Job::item>;
  const auto place = workplace_in<Job>(smaller(std::size_t{4} << 20, sizeof(room) * 4 * most_worker_threads));
  const std::size_t each = place.bytes() + place.members * sizeof(room);
  const std::size_t affordable = larger(std::size_t{64} << 20, capacity * sizeof(room)) / each + 1;
  const u32 resident = smaller(resident_blocks(kernel, place.members), census::most_workers);
  const auto workers = static_cast<u32>(smaller<std::size_t>(resident, affordable));
  return {place, workers, 0, workers * each + 16 + alignof(room)};
}

/// Where a run meets the host. All but the result may be null.
struct run_links {
  run_result* result;
  u64* host_stop;
  const u64* left_out;
};

/// The stream's device is current, and can reach the seeds.
template <class T, class Function>
void launch_run(cudaStream_t stream, work_queue_ref<T> queue, cuda::std::span<const T> seeds, const Function& function,
                run_links links) {
  using job = job_traits<Function, T, native_machine>;
  const auto kernel = run_workers<T, Function>;
  const crew<job> grid =
      is_bulky<T> ? crew_in_scratch<job>(kernel, queue.capacity()) : crew_in_shared_memory<job>(kernel);
  run_orders<T> orders{seeds.data(), 0, links.host_stop, links.result, nullptr, 1, grid.workers};

  const std::optional<buffer> ring = add_range_ring<job>(stream, orders);
  const auto places = is_bulky<T> ? std::optional{scratch(stream, grid.scratch_bytes)} : std::nullopt;
  auto* const rooms = places ? reinterpret_cast<std::byte*>(aligned_in<item_room<T>>(*places)) : nullptr;

  if (seeds.size() <= grid.place.members) {
    orders.seed_count = static_cast<u32>(seeds.size());
  } else {
    const auto blocks = static_cast<unsigned>((seeds.size() - 1) / most_worker_threads + 1);
    launch(stream, {1, 32}, measure_room<T>, queue);
    launch(stream, {blocks, most_worker_threads}, load_seeds<T>, queue, seeds.data(), seeds.size(), links.left_out);
  }
  launch(stream, {grid.workers, grid.place.members, grid.shared_bytes}, kernel, queue, orders, grid.place.room, rooms,
         links.left_out, function);
}

}  // namespace warpring::detail
