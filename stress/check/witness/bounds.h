// How many values must have been pushed and popped by each moment, and how many may have been, if they keep one order.
#pragma once

#include <algorithm>

#include "stress/check/witness/puzzle.h"

namespace warpring::stress::witness {

using counts = by_side<std::int64_t>;

/// Each value's place in the order.
using ranks = std::vector<std::int64_t>;

struct bounds {
  bounds(const puzzle& given, const ranks& order)
      : must(given.end + 1), may(given.end + 1, {std::ssize(order), std::ssize(order)}) {
    for (value_number value = 0; value < order.size(); ++value) {
      for (const std::size_t side : sides) {
        const auto [first, last] = given.values[value].when[side];
        must[last][side] = std::max(must[last][side], order[value] + 1);
        if (first > 0) may[first - 1][side] = std::min(may[first - 1][side], order[value]);
      }
    }
    for (const std::size_t side : sides) {
      for (moment at = 1; at <= given.end; ++at) must[at][side] = std::max(must[at][side], must[at - 1][side]);
      for (moment at = given.end; at-- > 0;) may[at][side] = std::min(may[at][side], may[at + 1][side]);
    }
  }

  std::vector<counts> must;
  std::vector<counts> may;
};

/// The least counts from `done` on that meet `must`, and that the queue can have.
inline counts raised(const puzzle& given, counts done, const counts& must) {
  for (const std::size_t side : sides) done[side] = std::max(done[side], must[side]);
  for (const std::size_t side : sides) done[other(side)] = std::max(done[other(side)], done[side] - given.lead(side));
  return done;
}

/// The greatest counts up to `done` that keep to `may`, and that the queue can have.
inline counts lowered(const puzzle& given, counts done, const counts& may) {
  for (const std::size_t side : sides) done[side] = std::min(done[side], may[side]);
  for (const std::size_t side : sides) done[side] = std::min(done[side], done[other(side)] + given.lead(side));
  return done;
}

/// How many calls of its side come before a refusal, at the least.
inline std::int64_t needed_by(const refusal& call, const ranks& order) {
  return call.follows != no_value ? order[call.follows] + 1 : 0;
}

}  // namespace warpring::stress::witness
