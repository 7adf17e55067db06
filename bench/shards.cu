// What sharding costs. stray/work_queue: how far from FIFO it is. one_producer/VARIANT: one block feeds the whole GPU.
#include <warpring/warpring.h>

#include "bench/payload.cuh"

namespace warpring::bench::shards {
namespace {

using item = payload<4>;
constexpr u32 count = 1U << 22;

/// Block 0 pushes 0, 1, 2 and so on, and closes. With `arrivals`, the others note in which order the items come out.
template <class Ref>
__global__ void __launch_bounds__(1024) feed(Ref queue, u64* balances, u32* arrivals) {
  u64 balance = 0;
  if (blockIdx.x == 0) {
    for (u32 number = threadIdx.x; number < count; number += blockDim.x) {
      if (queue.push(item::numbered(number)) == status::ok) balance -= item::numbered(number).digest();
      if (arrivals != nullptr) __syncthreads();
    }
    __syncthreads();
    queue.close();
  } else {
    const auto block = cooperative_groups::this_thread_block();
    for (status result = status::ok; __syncthreads_or(result != status::closed);) {
      item got{};
      result = queue.try_pop(block, got);
      if (result != status::ok) continue;
      balance += got.digest();
      if (arrivals != nullptr) arrivals[got.words[0]] = atomicAdd(&arrivals[count], 1);
    }
  }
  balances[thread_number()] = balance;
}

template <class Ref>
void add_feeding(const std::string& name, bool notes_order) {
  add(name, [notes_order](benchmark::State& state) {
    const support::stream stream;
    const auto blocks = static_cast<u32>(support::device_properties().multiProcessorCount);
    basic_queue<Ref> queue{stream, 1U << 20};
    const balance_sheet balances{stream, std::size_t{blocks} * 1024};
    const support::device_array<u32> arrivals{stream, count + 1};
    const auto prepare = [&] {
      queue.clear_async(stream);
      arrivals.zero();
      balances.spoil();
    };
    measure(
        state, stream, prepare,
        [&] {
          support::launch(stream, {blocks, 1024}, feed<Ref>, queue.ref(), balances.data(),
                          notes_order ? arrivals.data() : nullptr);
        },
        [&] { return balances.even(); });
    state.SetItemsProcessed(state.iterations() * count);
    if (!notes_order) return;

    std::vector<u32> strays = arrivals.read();
    strays.pop_back();
    for (u32 number = 0; number < count; ++number)
      strays[number] = std::max(strays[number], number) - std::min(strays[number], number);
    std::sort(strays.begin(), strays.end());
    state.counters["median"] = strays[count / 2];
    state.counters["p99"] = strays[std::size_t{count} / 100 * 99];
    state.counters["worst"] = strays.back();
  });
}

[[maybe_unused]] const bool registered = [] {
  for (const bool notes_order : {false, true}) {
    const std::string workload = notes_order ? "stray/" : "one_producer/";
    add_feeding<work_queue_ref<item>>(workload + "work_queue", notes_order);
    add_feeding<counted_ring_ref<item>>(workload + "counted_ring", notes_order);
  }
  return true;
}();

}  // namespace
}  // namespace warpring::bench::shards
