#include "stress/blocks/bump_suite.h"

#include <algorithm>

namespace warpring::stress {

trial bump_suite::run(std::uint64_t number, extent size, const launcher& launch) {
  dice random{dice{number}.next()};
  bench setup = draw_bench(random, size);
  setup.mode = random.pick({1U, 3U, 9U});
  setup.capacity = 1 + random.below(std::uint64_t{setup.threads()} * setup.rounds * setup.mode * 2 / 3);

  trial result;
  result.summary = "capacity " + std::to_string(setup.capacity) + ", " + describe(setup);
  shared_bytes shared{bump_pool_ref<std::byte>::storage_bytes(setup.capacity)};
  std::vector<range> ranges = launch_for_notes<range>(launch, setup, shared.span(), result);
  if (result.failure.empty()) judge_ranges(std::move(ranges), shared.span(), setup.capacity, result);
  return result;
}

void bump_suite::judge_ranges(std::vector<range> ranges, std::span<std::byte> storage, std::uint32_t capacity,
                              trial& result) {
  std::erase_if(ranges, [](const range& each) { return each.count == 0; });
  std::ranges::sort(ranges, {}, &range::first);
  std::size_t used = 0;
  std::size_t asked = 0;
  for (const range& each : ranges) {
    asked += each.count;
    ++(each.granted ? result.successful : result.refused);
    if (!each.granted) continue;
    if (each.first != used)
      result.failure = each.first < used ? "two ranges overlap" : "objects between two ranges have leaked";
    used = each.first + each.count;
  }
  if (result.refused != 0) result.reached |= at_empty;

  auto pool = pool_over<native_machine>(storage.data(), capacity);
  detail::access::checks(pool).mark_initialized();
  std::size_t first = used;
  if (used > capacity || pool.used() != used) {
    result.failure = "used() is " + std::to_string(pool.used()) + ", and the ranges end at " + std::to_string(used);
  } else if (result.refused != 0 && asked <= capacity) {
    result.failure = "a request was refused, though there was room for all";
  } else if (used < capacity && (pool.try_allocate(capacity - used, first) != status::ok || first != used)) {
    result.failure = "what is left cannot be allocated";
  } else if (pool.try_allocate(1, first) != status::exhausted) {
    result.failure = "the pool gives more than its capacity";
  }
}

}  // namespace warpring::stress
