#include "stress/complete/races.h"

#include "stress/sim/trace.h"

namespace warpring::complete {
namespace {

bool overlap(const touch& a, const touch& b) {
  const auto first = reinterpret_cast<std::uintptr_t>(a.address);
  const auto second = reinterpret_cast<std::uintptr_t>(b.address);
  return first < second + b.bytes && second < first + a.bytes;
}

bool conflict(const model::execution& graph, const touch& a, const touch& b) {
  if (!overlap(a, b) || a.at.lane == b.at.lane || !(a.writes || b.writes)) return false;
  return sim::is_plain(a.who.what) || sim::is_plain(b.who.what) || !graph.in_scope(a.at, b.at);
}

bool happens_before(const model::causality& order, const touch& earlier, const touch& later) {
  if (!sim::is_plain(later.who.what)) return order.before(later.at).contains(earlier.at);
  return later.at.place != 0 && order.before(model::previous(later.at)).contains(earlier.at);
}

}  // namespace

std::string first_race(const model::execution& graph, std::span<const touch> touches) {
  if (graph.lanes.size() == 1) return {};
  const model::causality order{graph};
  const bool one_block = graph.lanes.front().block == graph.lanes.back().block;
  const model::scope wide_enough = one_block ? model::scope::block : model::scope::device;
  for (const touch& suspect : touches) {
    if (!sim::is_plain(suspect.who.what) && graph[suspect.at].reach >= wide_enough) continue;
    for (const touch& other : touches) {
      if (!conflict(graph, suspect, other)) continue;
      const auto [earlier, later] = std::minmax({&suspect, &other});
      if (!happens_before(order, *earlier, *later)) return sim::describe_race(later->who, earlier->who);
    }
  }
  return {};
}

}  // namespace warpring::complete
