#include "stress/blocks/pool_suite.h"

#include <algorithm>
#include <numeric>

namespace warpring::stress {
namespace {

void transcribe(const bench& setup, stamp launch, const std::vector<record>& notes, trial& result) {
  for (std::uint32_t thread = 0; thread < setup.threads(); ++thread) {
    for (std::uint32_t round = 0; round < setup.rounds; ++round) {
      const record& entry = notes[thread * setup.rounds + round];
      if (entry.state == 0) continue;
      operation op = operation_of(entry, thread);
      op.kind = setup.mode == draining || round % 2 == 0 ? call::pop : call::push;
      if (!setup.stamped) unstamp(op, launch, result.calls.operations);
      result.calls.operations.push_back(op);
      count(result, op);
    }
  }
}

}  // namespace

void stock_pool(std::span<std::byte> shared, std::uint32_t capacity, history& calls) {
  std::iota(tokens_of(shared.data()), tokens_of(shared.data()) + capacity, 0);
  for (std::uint32_t token = capacity; token-- > 0;) {
    calls.operations.push_back({.value = token, .start = -1 - stamp{token}, .end = -1 - stamp{token}});
  }
}

trial run_pool_suite(pool_kind kind, std::uint64_t number, extent size, const launcher& launch) {
  dice random{dice{number}.next()};
  bench crowd = draw_bench(random, size);
  // A stack passes every call through one CAS, and the check of its order is slow on a crowd.
  constexpr std::uint32_t most_at_a_stack = 8192;
  if (kind.order == discipline::stack) crowd.blocks = std::min(crowd.blocks, most_at_a_stack / crowd.block_threads);
  const std::uint32_t threads = crowd.threads();
  crowd.capacity = threads > 16 ? random.pick({1U, 3U, threads / 4, threads, 2 * threads}) : random.between(1, 4);

  trial result;
  result.summary = "capacity " + std::to_string(crowd.capacity) + ", " + describe(crowd);
  result.stamped = crowd.stamped;
  result.calls.order = kind.order;
  shared_bytes shared{pool_offset(crowd.capacity) + kind.storage_bytes(crowd.capacity)};
  stock_pool(shared.span(), crowd.capacity, result.calls);

  // Then one thread keeps objects moving, whatever became of the others; and then all that is free is taken.
  const bench alone{crowd.seed, 1, 1, 6, crowd.capacity, 2, crowd.stamped};
  const std::uint32_t drainers = size == extent::gpu ? std::min(crowd.capacity, 1024U) : 1;
  const bench drain{crowd.seed, 1, drainers, crowd.capacity / drainers + 1, crowd.capacity, draining, crowd.stamped};
  stamp launches = 0;
  for (const bench& setup : {crowd, alone, drain}) {
    if (result.failure.empty())
      transcribe(setup, launches++, launch_for_notes<record>(launch, setup, shared.span(), result), result);
  }

  judge(result, size < extent::threads ? 4'000 : default_search_states);
  if (result.failure.empty() && (result.reached & at_empty) == 0) result.failure = "the pool was never exhausted";
  return result;
}

}  // namespace warpring::stress
