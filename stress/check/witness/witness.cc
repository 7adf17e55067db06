// Proves a long bounded history linearizable by finding its order. Failing to find one proves nothing.
//
// Two things are unknown: the order of the values (ranking.h), and how many have been pushed and popped by each moment
// (timetable.h). Either is easy to choose given the other. So the search guesses an order, makes the timetable that
// comes closest to fitting it, moves the values that do not fit, and goes round again. It gives up after
// some rounds: fewer for a long history, since each takes O(n log n).
#include <algorithm>

#include "stress/check/witness/ranking.h"

namespace warpring::stress {
namespace witness {
namespace {

std::vector<effect> spell_out(const puzzle& given, const ranks& order, const timetable& times) {
  std::vector<value_number> by_rank(order.size());
  for (value_number value = 0; value < order.size(); ++value) by_rank[static_cast<std::size_t>(order[value])] = value;

  std::vector<effect> effects;
  counts done{};
  by_side<std::size_t> refused{};
  auto settled = given.settled.begin();
  for (moment now = 0; now < given.end; ++now) {
    const auto add = [&](std::size_t call) {
      if (call != no_operation) effects.push_back({call, given.stamp_of(now)});
    };
    while (done != times.done_by[now]) {
      const std::size_t side = done[pops] < std::min(done[pushes], times.done_by[now][pops]) ? pops : pushes;
      add(given.values[by_rank[static_cast<std::size_t>(done[side]++)]].call[side]);
    }
    for (const std::size_t side : sides) {
      const std::vector<moment>& moments = times.refused_at[side];
      for (std::size_t& next = refused[side]; next < moments.size() && moments[next] == now; ++next) {
        add(given.refusals[side][next].call);
      }
    }
    for (; settled != given.settled.end() && settled->at == now; ++settled) add(settled->call);
  }
  return effects;
}

void change_tastes(const puzzle& given, const timetable& times, by_refusal<taste>& tastes, dice& random) {
  for (const std::size_t side : sides) {
    for (std::size_t i = 0; i < tastes[side].size(); ++i) {
      if (!random.one_in(4) || !times.has_misfit_near(given.refusals[side][i].when)) continue;
      const taste odd{random.one_in(2), random.one_in(2), random.one_in(2) ? random.below(given.end) : 0};
      tastes[side][i] = random.one_in(2) ? odd : taste{};
    }
  }
}

bool find(const history& calls, std::span<const life> lives) {
  const places_held held{calls, lives};
  const puzzle given = make_puzzle(calls, lives, held);
  ranking values{given};
  by_refusal<taste> tastes;
  for (const std::size_t side : sides) tastes[side].resize(given.refusals[side].size());

  dice random{0};
  const std::size_t size = calls.operations.size();
  const std::size_t rounds = std::clamp<std::size_t>(std::min(size, 8'000'000 / size), 12, 400);
  for (std::size_t round = 0; round < rounds; ++round) {
    const timetable times = make_timetable(given, values.order(), tastes, random);
    if (times.misfits.empty()) return replays(calls, held, spell_out(given, values.order(), times));
    values.adapt_to(times, random);
    change_tastes(given, times, tastes, random);
  }
  return false;
}

}  // namespace
}  // namespace witness

bool has_witness(const history& calls, std::span<const life> lives) {
  const auto beyond = [](const operation& op) { return op.overwrites || op.kind > call::close; };
  if (calls.order != discipline::queue || calls.loose_refusals || std::ranges::any_of(calls.operations, beyond))
    return false;
  return witness::find(calls, lives);
}

}  // namespace warpring::stress
