// Why one queue's rate differs between runs.
//
//   placement/QUEUE           pairs by 262,144 threads, with the queue at each of 24 addresses. The counters are the
//   rates waves/cycle_ring/THREADS  pairs by a kernel of which the GPU holds only 6 blocks on a multiprocessor, as it
//   does of one
//                             with 40 registers
#include <warpring/warpring.h>

#include "bench/pairs.cuh"

namespace warpring::bench::placements {
namespace {

constexpr u32 pairs = 200;

template <class Ref>
void time_placements(benchmark::State& state) {
  constexpr u32 threads = 262'144;
  constexpr std::size_t places = 24;
  constexpr std::size_t step = (std::size_t{2} << 20) + std::size_t{37} * 512;
  const support::stream stream;
  const std::size_t size = Ref::storage_bytes(pairs_capacity);
  const support::device_array<std::byte> bytes{stream, size + (places + 1) * step};
  const balance_sheet balances{stream, threads};
  std::vector<double> rates;
  while (state.KeepRunning()) {
    rates.clear();
    double total = 0;
    for (std::size_t place = 0; place <= places; ++place) {
      const Ref queue{bytes.data() + place * step, size, pairs_capacity};
      bytes.zero();
      balances.spoil();
      const double seconds = seconds_of(stream, [&] {
        support::launch(stream, grid_of(threads), pairs_by_thread<Ref>, queue, pairs, balances.data());
      });
      if (!balances.even()) throw std::runtime_error{"the result is wrong"};
      if (place == 0) continue;  // It is the warm-up.
      rates.push_back(2.0 * threads * pairs / seconds);
      total += seconds;
    }
    state.SetIterationTime(total);
  }
  std::ranges::sort(rates);
  state.counters["least"] = rates.front();
  state.counters["median"] = rates[places / 2];
  state.counters["most"] = rates.back();
}

/// Shared memory that it does not use is what keeps further blocks out.
void time_waves(benchmark::State& state, u32 threads) {
  using ref = cycle_ring_ref<payload<4>>;
  const std::size_t shared_bytes = support::device_properties().sharedMemPerMultiprocessor / 7;
  time_traffic<ref>(state, pairs_capacity, threads, u64{2} * threads * pairs,
                    [&](cudaStream_t stream, ref queue, u64* sheet) {
                      support::launch(stream, {threads / block_threads, block_threads, shared_bytes},
                                      pairs_by_thread<ref>, queue, pairs, sheet);
                    });
}

[[maybe_unused]] const bool registered = [] {
  add("placement/ticket_ring", time_placements<ticket_ring_ref<payload<4>>>);
  add("placement/counted_ring", time_placements<counted_ring_ref<payload<4>>>);
  add("placement/cycle_ring", time_placements<cycle_ring_ref<payload<4>>>);
  for (const u32 threads : {202'752U, 262'144U}) {
    add("waves/cycle_ring/" + std::to_string(threads), [=](benchmark::State& state) { time_waves(state, threads); });
  }
  return true;
}();

}  // namespace
}  // namespace warpring::bench::placements
