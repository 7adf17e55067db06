#include "stress/check/witness/precedence.h"

#include <algorithm>
#include <numeric>
#include <queue>

namespace warpring::stress::witness {

precedence::precedence(std::vector<passage> values) : values_{std::move(values)} {
  const auto by = [&](std::size_t side, moment window::* edge) {
    std::vector<value_number> order(values_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](value_number value) { return values_[value].when[side].*edge; });
    return order;
  };
  for (const std::size_t side : sides) {
    by_first_[side] = by(side, &window::first);
    by_last_[side] = by(side, &window::last);
  }
}

precedence precedence::reversed(moment end) const {
  precedence mirror = *this;
  std::swap(mirror.by_first_, mirror.by_last_);
  for (const std::size_t side : sides) {
    std::ranges::reverse(mirror.by_first_[side]);
    std::ranges::reverse(mirror.by_last_[side]);
    for (passage& value : mirror.values_) value.follower[side] = no_value;
    for (value_number value = 0; value < values_.size(); ++value) {
      const passage& original = values_[value];
      mirror.values_[value].when[side] = {end - original.when[side].last, end - original.when[side].first};
      if (original.follower[side] != no_value) mirror.values_[original.follower[side]].follower[side] = value;
    }
  }
  return mirror;
}

std::vector<value_number> precedence::sorted_by(std::span<const double> wishes) const {
  // A value waits once for each side's earlier calls, and once for each value that it follows.
  constexpr std::uint8_t placed = 0xFF;
  std::vector<std::uint8_t> waits(values_.size(), sides.size());
  for (const passage& value : values_) {
    for (const value_number next : value.follower) {
      if (next != no_value) ++waits[next];
    }
  }

  using entry = std::pair<double, value_number>;
  std::priority_queue<entry, std::vector<entry>, std::greater<>> ready;
  const auto release = [&](value_number value) {
    if (value != no_value && --waits[value] == 0) ready.emplace(wishes[value], value);
  };
  by_side<std::size_t> begun{};
  by_side<std::size_t> over{};
  const auto release_those_begun = [&](std::size_t side) {
    while (waits[by_last_[side][over[side]]] == placed) ++over[side];
    const moment horizon = values_[by_last_[side][over[side]]].when[side].last;
    while (begun[side] < values_.size() && values_[by_first_[side][begun[side]]].when[side].first <= horizon) {
      release(by_first_[side][begun[side]++]);
    }
  };

  std::vector<value_number> order;
  while (order.size() < values_.size()) {
    std::ranges::for_each(sides, release_those_begun);
    if (ready.empty()) break;
    order.push_back(ready.top().second);
    ready.pop();
    waits[order.back()] = placed;
    std::ranges::for_each(values_[order.back()].follower, release);
  }
  return order;
}

}  // namespace warpring::stress::witness
