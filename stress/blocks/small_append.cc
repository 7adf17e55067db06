// append_buffer's small programs. The letter 1 is a `try_push`, and 2 a `try_push_n` of two items.
#include <warpring/queue/append_buffer.h>

#include <set>

#include "stress/blocks/small_suites.h"

namespace warpring::stress {
namespace {

using appended = item<12>;
using small_buffer = append_buffer_ref<appended, cuda::thread_scope_device, sim::machine>;

/// Of each call: how many items it brought, and how many were admitted. Call c's are numbered from 2c.
using append_notes = std::array<std::pair<std::uint32_t, std::uint32_t>, most_small_calls>;

std::vector<small_case> append_cases() { return all_small_cases("12", 3); }

void judge_buffer(small_buffer buffer, const append_notes& calls, trial& result) {
  std::multiset<std::uint32_t> admitted;
  for (std::uint32_t call = 0; call < calls.size(); ++call) {
    for (std::uint32_t i = 0; i < calls[call].second; ++i) admitted.insert(2 * call + i);
    result.refused += calls[call].first - calls[call].second;
  }
  result.successful = admitted.size();
  if (result.refused != 0) result.reached |= at_full;

  buffer.seal();
  std::multiset<std::uint32_t> sealed;
  for (const appended& each : std::span{buffer.data(), buffer.size()}) {
    sealed.insert(each.is(each.number(~0U), ~0U) ? each.number(~0U) : ~0U);
  }
  if (admitted.size() != std::min(result.successful + result.refused, buffer.capacity())) {
    result.failure = std::to_string(admitted.size()) + " items were admitted, and that is not all that fit";
  } else if (sealed != admitted) {
    result.failure = "the sealed array does not hold just the items that were admitted";
  } else if (buffer.refused() != result.refused) {
    result.failure = "refused() is not the count of the items that were told full";
  }
}

trial run_append_case(const small_case& plan, sim::schedule& turns, bool /*stamped*/) {
  sim::steady_heap heap;
  const auto storage = shared_storage(heap, small_buffer::storage_bytes(plan.capacity), turns);
  const small_buffer buffer{storage.data(), storage.size(), plan.capacity};
  append_notes calls{};

  trial result;
  result.summary = plan.summary();
  result.failure = plan.launch(turns, [&](sim::lane_id lane, std::size_t round, char letter) {
    const auto call = static_cast<std::uint32_t>(lane * plan.lanes[0].size() + round);
    const std::array items{appended::numbered(2 * call, ~0U), appended::numbered(2 * call + 1, ~0U)};
    const std::size_t admitted = letter == '2'                             ? buffer.try_push_n(items.data(), 2).count
                                 : buffer.try_push(items[0]) == status::ok ? 1
                                                                           : 0;
    calls.at(call) = {letter - '0', admitted};
    sim_place::note(calls.at(call).second);
  });
  if (result.failure.empty()) judge_buffer(buffer, calls, result);
  return result;
}

}  // namespace

small_scenarios small_append_buffer() { return listing<append_cases, run_append_case>(); }

}  // namespace warpring::stress
