// load/QUEUE and drain/QUEUE: an owner moves an array of 2^24 four-byte items into a queue that is at rest, or out of
// it. load_overlapping and drain_overlapping are the forms that other calls may overlap, and copy is cudaMemcpyAsync.
#include <warpring/warpring.h>

#include "bench/harness.cuh"

namespace warpring::bench::loads {
namespace {

constexpr u32 most_items = 1U << 24;

__global__ void number_items(u32* items) { items[thread_number()] = thread_number(); }

/// Whether each number is there once, and in its place if the queue keeps an order.
bool is_whole(const support::device_array<u32>& items, bool in_order) {
  std::vector<bool> seen(items.size());
  u32 place = 0;
  return std::ranges::all_of(items.read(), [&](u32 item) {
    const bool is_right = item < seen.size() && !seen[item] && (!in_order || item == place++);
    if (is_right) seen[item] = true;
    return is_right;
  });
}

/// `form` is `at_rest`, or nothing.
template <class Queue, class... Form>
void time_transfer(benchmark::State& state, bool loading, u32 count, Form... form) {
  const support::stream stream;
  Queue queue{stream, count};
  const support::device_array<u32> in{stream, count};
  const support::device_array<u32> out{stream, count};
  support::launch(stream, grid_of(count), number_items, in.data());
  const auto load = [&] { queue.push_async(stream, form..., in.span()); };
  const auto drain = [&] { queue.pop_async(stream, form..., out.span()); };
  const auto prepare = [&] {
    out.zero();
    if (!loading) load();
  };
  const auto verify = [&] {
    if (loading) drain();
    return is_whole(out, Queue::traits.linearizable_fifo);
  };
  measure(state, stream, prepare, [&] { loading ? load() : drain(); }, verify);
  state.SetItemsProcessed(state.iterations() * count);
}

void time_copy(benchmark::State& state) {
  const support::stream stream;
  const support::device_array<u32> in{stream, most_items};
  const support::device_array<u32> out{stream, most_items};
  support::launch(stream, grid_of(most_items), number_items, in.data());
  const auto copy = [&] {
    WARPRING_CUDA(cudaMemcpyAsync(out.data(), in.data(), most_items * sizeof(u32), cudaMemcpyDefault, stream));
  };
  measure(state, stream, [&] { out.zero(); }, copy, [&] { return is_whole(out, true); });
  state.SetItemsProcessed(state.iterations() * most_items);
}

/// The overlapping forms are slow, and get fewer items.
template <class Queue>
void add_queue(const std::string& name, u32 count, u32 overlapping_count = 1U << 20) {
  for (const bool loading : {true, false}) {
    add((loading ? "load/" : "drain/") + name,
        [=](benchmark::State& state) { time_transfer<Queue>(state, loading, count, at_rest); });
    add((loading ? "load_overlapping/" : "drain_overlapping/") + name,
        [=](benchmark::State& state) { time_transfer<Queue>(state, loading, overlapping_count); });
  }
}

[[maybe_unused]] const bool registered = [] {
  add_queue<ticket_ring<u32>>("ticket_ring", most_items);
  add_queue<counted_ring<u32>>("counted_ring", most_items);
  add_queue<cycle_ring<u32>>("cycle_ring", most_items);
  add_queue<work_queue<u32>>("work_queue", most_items);
  add_queue<packed_ring<u32>>("packed_ring", 1U << 21, 1U << 12);
  add("load/copy", time_copy);
  add("drain/copy", time_copy);
  return true;
}();

}  // namespace
}  // namespace warpring::bench::loads
