#include "stress/blocks/bank_suite.h"

#include <bit>

namespace warpring::stress {
namespace {

void deal_to_rings(const bench& setup, stamp launch, const std::vector<record>& notes, std::vector<history>& rings,
                   trial& result) {
  for (std::uint32_t at = 0; at < notes.size(); ++at) {
    const record& entry = notes[at];
    if (entry.state == 0) continue;
    std::vector<operation>& calls = rings.at(entry.extra / 4).operations;
    operation op = operation_of(entry, at / setup.rounds);
    op.kind = entry.extra % 4 == bank_suite::pop ? call::pop : call::push;
    op.overwrites = entry.extra % 4 == bank_suite::overwrite;
    if (!setup.stamped) unstamp(op, launch, calls);
    calls.push_back(op);
    count(result, op);
  }
}

}  // namespace

trial bank_suite::run(std::uint64_t number, extent size, const launcher& launch) {
  dice random{dice{number}.next()};
  bench many = draw_bench(random, size);
  if (size == extent::tiny) many.rounds = 2;
  constexpr std::uint32_t most_threads = 32'768;  // Each ring passes its calls through one CAS.
  many.blocks = std::min(many.blocks, most_threads / many.block_threads);
  const std::uint32_t threads = many.threads();
  const std::uint32_t capacity = threads > 16 ? random.pick({1U, 3U, 64U}) : random.between(1, 3);
  const std::uint32_t count = threads > 1024 ? random.pick({32U, 200U}) : random.between(2, threads > 16 ? 40 : 3);
  const bool large = random.one_in(2);
  // A crowd's history with overwrites is often left unproved, and a lost item may then pass for a dropped one.
  const bool overwrites = threads <= 128 || random.one_in(4);

  trial result;
  result.summary = std::to_string(count) + " rings of " + std::to_string(capacity) + ", " + describe(many) +
                   (large ? ", 12-byte items" : ", 4-byte items") + (overwrites ? ", overwrites" : "");
  result.stamped = many.stamped;
  shared_bytes shared{bank_offset + (large ? bank_ref<12>::storage_bytes({count, capacity})
                                           : bank_ref<4>::storage_bytes({count, capacity}))};
  std::vector<history> rings(count, {.capacity = capacity, .operations = {}, .full_counts_calls = large});

  // After the crowd, one thread keeps items moving, whatever became of the others. Then each ring is emptied.
  const std::array benches{many, bench{~many.seed, 1, 1, size == extent::freeze ? 12U : 1U},
                           bench{many.seed, 1, 1, count * (capacity + 1)}};
  for (const auto kind : {crowd, alone, drain}) {
    bench setup = benches.at(kind);
    setup.capacity = capacity;
    setup.stamped = many.stamped;
    setup.mode = std::bit_cast<std::uint32_t>(plan{static_cast<std::uint8_t>(count), large, overwrites, kind});
    if (result.failure.empty()) {
      deal_to_rings(setup, kind, launch_for_notes<record>(launch, setup, shared.span(), result), rings, result);
    }
  }
  if (reinterpret_cast<const std::uint32_t*>(shared.span().data())[1] != 0) result.failure = "a torn item was popped";

  const std::size_t search_states = size < extent::threads ? 4'000 : default_search_states / count;
  verdict weakest;
  for (history& ring : rings) {
    result.calls = std::move(ring);
    // The search for a long history's order finds no violation, so it is in vain once another ring is unproved.
    const bool is_in_vain = weakest.found == finding::inconclusive && result.calls.operations.size() > longest_search;
    judge(result, is_in_vain ? 0 : search_states);
    if (result.judged.found == finding::violation) return result;
    if (result.judged.found == finding::inconclusive) weakest = result.judged;
  }
  result.judged = weakest;
  return result;
}

}  // namespace warpring::stress
