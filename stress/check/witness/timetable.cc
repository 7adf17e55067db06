#include "stress/check/witness/timetable.h"

namespace warpring::stress::witness {
namespace {

/// For each moment that is a brim, its side.
using brim_sides = std::vector<std::optional<std::uint8_t>>;

std::vector<counts> least_counts(const puzzle& given, const bounds& limits, const brim_sides& brims) {
  std::vector<counts> all(given.end + 1);
  counts done{};
  for (moment at = 0; at <= given.end; ++at) {
    done = raised(given, done, limits.must[at]);
    if (const auto side = brims[at]) done[*side] = done[other(*side)] + given.lead(*side);
    all[at] = done;
  }
  return all;
}

std::vector<counts> greatest_counts(const puzzle& given, const bounds& limits, const brim_sides& brims) {
  std::vector<counts> all(given.end + 1);
  counts done = limits.may.back();
  for (moment at = given.end + 1; at-- > 0;) {
    done = lowered(given, done, limits.may[at]);
    if (const auto side = brims[at]) done[other(*side)] = done[*side] - given.lead(*side);
    all[at] = done;
  }
  return all;
}

}  // namespace

bool timetable::has_misfit_near(window when) const {
  constexpr moment margin = 2 * puzzle::per_instant;
  const auto next = std::ranges::lower_bound(misfits, when.first - std::min(when.first, margin));
  return next != misfits.end() && *next <= when.last + margin;
}

timetable make_timetable(const puzzle& given, const ranks& order, const by_refusal<taste>& tastes, dice& random) {
  bounds limits{given, order};
  timetable made{.done_by = {}, .refused_at = choose_brims(given, order, limits, tastes), .misfits = {}};
  brim_sides brims(given.end + 1);
  for (const std::size_t side : sides) {
    for (std::size_t i = 0; const moment at : made.refused_at[side]) {
      brims[at] = static_cast<std::uint8_t>(side);
      limits.must[at][side] = std::max(limits.must[at][side], needed_by(given.refusals[side][i++], order));
    }
  }

  // The capacity and the brims only bound differences of counts, and so they hold in any one blend, rounded one way.
  constexpr int weight_bits = 8;
  const std::int64_t weight = random.between(64, 192);
  const std::int64_t rounding = random.below(1U << weight_bits);
  const std::vector<counts> greatest = greatest_counts(given, limits, brims);
  made.done_by = least_counts(given, limits, brims);
  for (moment at = 0; at <= given.end; ++at) {
    counts& done = made.done_by[at];
    if (done[pushes] > greatest[at][pushes] || done[pops] > greatest[at][pops]) made.misfits.push_back(at);
    for (const std::size_t side : sides)
      done[side] += (weight * (greatest[at][side] - done[side]) + rounding) >> weight_bits;
  }
  return made;
}

}  // namespace warpring::stress::witness
