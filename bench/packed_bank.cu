// pairs/packed_bank/thread/THREADS: the pairs workload on 65,536 rings of 64, with a random ring for each pair.
#include <warpring/bank/packed_bank.h>

#include "bench/payload.cuh"

namespace warpring::bench::many_rings {
namespace {

using item = payload<4>;
constexpr u32 rings = 1U << 16;
constexpr u32 pairs = 200;

__global__ void FULL_OCCUPANCY pairs_in_bank(packed_bank_ref<item> bank, u64* balances) {
  u64 balance = 0;
  for (u32 number = thread_number() * pairs, end = number + pairs; number < end; ++number) {
    const auto ring = bank[mix(number) % rings];
    const item in = item::numbered(number);
    item out{};
    bool went = ring.try_push(in) == status::ok;
    went &= ring.try_pop(out) == status::ok;
    balance += out.digest() - in.digest() + (went ? 0 : 1);
  }
  balances[thread_number()] = balance;
}

[[maybe_unused]] const bool registered = [] {
  for (const u32 threads : {32'768U, 262'144U}) {
    add("pairs/packed_bank/thread/" + std::to_string(threads), [threads](benchmark::State& state) {
      const support::stream stream;
      packed_bank<item> bank{stream, rings, 64};
      const balance_sheet balances{stream, threads};
      measure(
          state, stream, [&] { balances.spoil(); },
          [&] { support::launch(stream, grid_of(threads), pairs_in_bank, bank.ref(), balances.data()); },
          [&] { return balances.even(); });
      state.SetItemsProcessed(state.iterations() * 2 * threads * pairs);
      report_registers(state, pairs_in_bank);
    });
  }
  return true;
}();

}  // namespace
}  // namespace warpring::bench::many_rings
