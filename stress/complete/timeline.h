// When the calls of a launch begin and end, relative to each other.
//
// A program may order two lanes' calls by synchronisation of its own, and a queue must respect that order. Stamps from
// a shared counter would show each such order, but multiply the executions by about fifty. So the search leaves the
// calls unordered, and asks afterwards which orders an execution could have been given.
#pragma once

#include "stress/model/execution.h"

namespace warpring::complete {

/// For each lane, a number for the start and one for the end of each of its calls.
using call_marks = std::vector<std::vector<std::uint16_t>>;

struct timeline {
  call_marks stamps;

  /// A bit for each two calls of different lanes: whether the first ends before the second starts.
  std::uint64_t precedences = 0;

  [[nodiscard]] bool demands_all_of(const timeline& other) const { return (other.precedences & ~precedences) == 0; }
};

/// Every way to order so many marks, of at most eight calls. Those that demand less come first.
std::vector<timeline> all_timelines(const call_marks& shape);

/// Whether the execution is still allowed if each call happens before those that start after it has ended. `places`
/// count the events of a lane before each of its marks.
bool allows(model::execution graph, const call_marks& places, const timeline& order);

}  // namespace warpring::complete
