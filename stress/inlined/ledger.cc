#include "stress/inlined/ledger.h"

#include <map>
#include <string_view>

#include "stress/support/table.h"

namespace warpring::stress::inlined {
namespace {

/// "items lost: 3, the first being number 17; items duplicated: ...". `fault_of(number)` is empty for a sound one.
template <class FaultOf>
std::string list_faults(std::size_t count, FaultOf fault_of) {
  struct cases {
    std::size_t first;
    std::size_t count;
  };
  std::map<std::string_view, cases> found;
  for (std::size_t number = 0; number < count; ++number) {
    const std::string_view fault = fault_of(number);
    if (!fault.empty()) ++found.try_emplace(fault, cases{number, 0}).first->second.count;
  }

  std::string list;
  for (const auto& [fault, seen] : found) {
    list += (list.empty() ? "" : "; ") + std::string{fault} + ": " + with_commas(seen.count) +
            ", the first being number " + std::to_string(seen.first);
  }
  return list;
}

}  // namespace

std::string audit_totals(const totals& counted) {
  if (counted.torn_items != 0) return "torn items: " + with_commas(counted.torn_items);
  if (counted.wrong_answers != 0) return "answers that the call cannot give: " + with_commas(counted.wrong_answers);
  return counted.successful == 0 ? "no call succeeded" : "";
}

std::string audit_items(std::span<const item_fate> fates) {
  return list_faults(fates.size(), [&](std::size_t number) {
    const item_fate& fate = fates[number];
    if (fate.pops < fate.pushes) return "items lost";
    if (fate.pops > fate.pushes) return fate.pushes == 0 ? "items popped but never pushed" : "items duplicated";
    return fate.popped_from != fate.pushed_to ? "items from the wrong queue" : "";
  });
}

std::string audit_places(std::span<const std::uint32_t> holders, std::size_t used) {
  if (used > holders.size()) return with_commas(used) + " places are used, of " + with_commas(holders.size());
  return list_faults(holders.size(), [&](std::size_t place) {
    if (holders[place] > 1) return "places with several holders";
    if (place < used) return holders[place] == 0 ? "places lost" : "";
    return holders[place] != 0 ? "places held beyond those used" : "";
  });
}

}  // namespace warpring::stress::inlined
