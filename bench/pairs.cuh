// The pairs workload: every thread pushes and then pops, 200 times, on a queue of capacity 2^20.
//
// An item is one successful push or pop. A variant that has a line of its own for waiters is timed with its waiting
// calls, and any other with its `try_` calls.
#pragma once

#include <warpring/core/basic_queue.h>

#include <string>

#include "bench/harness.cuh"
#include "bench/payload.cuh"

namespace warpring::bench {

inline constexpr u32 pairs_capacity = 1U << 20;

template <class Ref>
constexpr bool has_line =
    requires(Ref queue) { detail::access::algorithm(queue).join_line(detail::pushing{}, solo_group{}, true); };

/// A user's own queue has only `try_push` and `try_pop`.
template <class Ref>
constexpr bool is_whole = requires(Ref queue) { queue.close(); };

template <class Ref>
__global__ void set_up(Ref queue) {
  queue.set_up();
}

/// `group` is nothing for the per-thread calls.
template <class Ref, class... Group>
__device__ void run_pairs(Ref queue, u32 pairs, u64* balances, const Group&... group) {
  using item = typename Ref::value_type;
  const u32 thread = blockIdx.x * blockDim.x + threadIdx.x;
  u64 balance = 0;
  for (u32 pair = 0; pair < pairs; ++pair) {
    const item in = item::numbered(thread * pairs + pair);
    item out{};
    bool went = false;
    if constexpr (has_line<Ref>) {
      went = queue.push(group..., in) == status::ok;
      went &= queue.pop(group..., out) == status::ok;
    } else {
      went = queue.try_push(group..., in) == status::ok;
      went &= queue.try_pop(group..., out) == status::ok;
    }
    balance += out.digest() - in.digest() + (went ? 0 : 1);
  }
  balances[thread] = balance;
}

template <class Ref>
__global__ void FULL_OCCUPANCY pairs_by_thread(Ref queue, u32 pairs, u64* balances) {
  run_pairs(queue, pairs, balances);
}

template <class Ref>
__global__ void FULL_OCCUPANCY pairs_by_block(Ref queue, u32 pairs, u64* balances) {
  run_pairs(queue, pairs, balances, cooperative_groups::this_thread_block());
}

template <class Ref>
void time_pairs(benchmark::State& state, void (*kernel)(Ref, u32, u64*), u32 threads, u32 pairs) {
  const support::stream stream;
  std::conditional_t<is_whole<Ref>, basic_queue<Ref>, basic_owner<Ref>> queue{stream, pairs_capacity};
  const balance_sheet balances{stream, threads};
  measure(
      state, stream,
      [&] {
        queue.clear_async(stream);
        if constexpr (!is_whole<Ref>) support::launch(stream, {1, 1}, set_up<Ref>, queue.ref());
        balances.spoil();
      },
      [&] { support::launch(stream, grid_of(threads), kernel, queue.ref(), pairs, balances.data()); },
      [&] { return balances.even(); });
  state.SetItemsProcessed(state.iterations() * 2 * threads * pairs);
  report_registers(state, kernel);
}

/// Registers PREFIX/thread/THREADS, and with `ByBlock` PREFIX/block/THREADS. A `slow` queue makes one pair a thread.
template <class Ref, bool ByBlock>
void add_pairs(const std::string& prefix, bool slow) {
  const auto add_call = [&](const char* call, void (*kernel)(Ref, u32, u64*)) {
    for (const u32 threads : {32'768U, 262'144U}) {
      add(prefix + call + std::to_string(threads),
          [=](benchmark::State& state) { time_pairs(state, kernel, threads, slow ? 1 : 200); });
    }
  };
  add_call("/thread/", pairs_by_thread<Ref>);
  if constexpr (ByBlock) add_call("/block/", pairs_by_block<Ref>);
}

}  // namespace warpring::bench
