#include "stress/complete/timeline.h"

#include <bit>
#include <stdexcept>

#include "stress/complete/ordering.h"
#include "stress/model/axioms.h"

namespace warpring::complete {
namespace {

constexpr std::size_t most_calls = 8;

struct marked_call {
  std::uint16_t lane;
  std::uint16_t start;
  std::uint16_t end;
};

std::vector<marked_call> calls_of(const call_marks& marks) {
  std::vector<marked_call> calls;
  for (std::uint16_t lane = 0; lane < static_cast<std::uint16_t>(marks.size()); ++lane) {
    for (std::size_t end = 1; end < marks[lane].size(); end += 2)
      calls.push_back({lane, marks[lane][end - 1], marks[lane][end]});
  }
  if (calls.size() > most_calls) throw std::invalid_argument{"a timeline has at most eight calls"};
  return calls;
}

std::uint64_t precedence(std::size_t first, std::size_t second) {
  return std::uint64_t{1} << (first * most_calls + second);
}

/// `turns` says whose mark comes next.
timeline timeline_of(const std::vector<std::size_t>& turns, std::size_t lanes) {
  timeline made{call_marks(lanes)};
  std::uint16_t stamp = 0;
  for (const std::size_t lane : turns) made.stamps[lane].push_back(stamp++);
  const std::vector<marked_call> calls = calls_of(made.stamps);
  for (std::size_t first = 0; first < calls.size(); ++first) {
    for (std::size_t second = 0; second < calls.size(); ++second) {
      const bool precedes = calls[first].lane != calls[second].lane && calls[first].end < calls[second].start;
      if (precedes) made.precedences |= precedence(first, second);
    }
  }
  return made;
}

}  // namespace

std::vector<timeline> all_timelines(const call_marks& shape) {
  std::vector<std::size_t> turns;
  for (std::size_t lane = 0; lane < shape.size(); ++lane) turns.insert(turns.end(), shape[lane].size(), lane);
  std::vector<timeline> all;
  do {
    timeline next = timeline_of(turns, shape.size());
    if (std::ranges::count(all, next.precedences, &timeline::precedences) == 0) all.push_back(std::move(next));
  } while (std::ranges::next_permutation(turns).found);
  std::ranges::stable_sort(all, {}, [](const timeline& each) { return std::popcount(each.precedences); });
  return all;
}

bool allows(model::execution graph, const call_marks& places, const timeline& order) {
  const std::vector<marked_call> calls = calls_of(places);
  for (std::size_t first = 0; first < calls.size(); ++first) {
    for (std::size_t second = 0; second < calls.size(); ++second) {
      const marked_call& earlier = calls[first];
      const marked_call& later = calls[second];
      if ((order.precedences & precedence(first, second)) == 0 || earlier.end == 0 || later.start == later.end)
        continue;
      graph.links.push_back({model::previous({earlier.lane, earlier.end}), {later.lane, later.start}});
    }
  }
  return can_be_ordered(graph) && model::is_allowed(graph);
}

}  // namespace warpring::complete
