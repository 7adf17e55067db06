#include "stress/sim/collective.h"

namespace warpring::sim {

std::string complete(std::span<member* const> by_lane, lane_id last, trace* log) {
  const member& self = *by_lane[last];
  const member* first = nullptr;
  std::uint32_t total = 0;
  for (lane_id lane = 0; lane < by_lane.size(); ++lane) {
    if (by_lane[lane] == nullptr) continue;
    member& each = *by_lane[lane];
    if (each.waits_in != self.waits_in || each.value.size() != self.value.size()) {
      return "broken collective: " + to_string(author{last, self.waits_in, self.where}) + " meets " +
             to_string(author{lane, each.waits_in, each.where});
    }
    if (first == nullptr) first = &each;
    if (first != &each) std::ranges::copy(first->value, each.value.begin());
    each.sum.before = total;
    total = self.waits_in == verb::relay && each.amount != 0 ? each.amount : total + each.amount;
  }
  for (member* const each : by_lane) {
    if (each != nullptr) each->sum.total = total;
  }
  if (log != nullptr) {
    const bool sums = self.waits_in == verb::ballot || self.waits_in == verb::scan;
    log->add(last, self.where,
             std::string{to_string(self.waits_in)} + " of lanes " + to_string(self.members) +
                 (sums ? " -> " + std::to_string(total) : ""));
  }
  return {};
}

}  // namespace warpring::sim
