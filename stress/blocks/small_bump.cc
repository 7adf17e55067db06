// bump_pool's small programs. A letter is the number of objects to ask for.
#include "stress/blocks/bump_suite.h"
#include "stress/blocks/small_suites.h"

namespace warpring::stress {
namespace {

std::vector<small_case> bump_cases() { return all_small_cases("12", 4); }

trial run_bump_case(const small_case& plan, sim::schedule& turns, bool /*stamped*/) {
  sim::steady_heap heap;
  const auto storage = shared_storage(heap, bump_pool_ref<std::byte>::storage_bytes(plan.capacity), turns);
  const auto pool = bump_suite::pool_over<sim::machine>(storage.data(), plan.capacity);
  std::array<bump_suite::range, most_small_calls> ranges{};

  trial result;
  result.summary = plan.summary();
  result.failure = plan.launch(turns, [&](sim::lane_id lane, std::size_t round, char letter) {
    const auto count = static_cast<std::uint32_t>(letter - '0');
    std::size_t first = 0;
    const bool granted = pool.try_allocate(count, first) == status::ok;
    ranges.at(lane * plan.lanes[0].size() + round) = {static_cast<std::uint32_t>(first), count, granted};
    sim_place::note(granted ? static_cast<std::uint32_t>(first) : ~0U);
  });
  if (result.failure.empty()) bump_suite::judge_ranges({ranges.begin(), ranges.end()}, storage, plan.capacity, result);
  return result;
}

}  // namespace

small_scenarios small_bump_pool() { return listing<bump_cases, run_bump_case>(); }

}  // namespace warpring::stress
