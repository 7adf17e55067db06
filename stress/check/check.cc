#include "stress/check/check.h"

#include <algorithm>

#include "stress/check/conditions.h"
#include "stress/history/format.h"

namespace warpring::stress {
namespace {

/// What in the history the fast check cannot decide, as a list for a sentence.
std::string undecided(const history& calls, std::span<const life> lives) {
  const auto any = [&](auto predicate) { return std::ranges::any_of(calls.operations, predicate); };
  std::string list;
  const auto add = [&](const char* what) { list += (list.empty() ? "" : ", ") + std::string{what}; };
  if (any(&operation::found_full)) {
    add(calls.capacity ? "full" : "full (no capacity is given)");
  } else if (calls.capacity && capacity_can_bind(lives, *calls.capacity)) {
    add("the capacity");
  }
  if (any([](const operation& op) { return op.is(call::close, outcome::ok) || op.result == outcome::closed; })) {
    add("close");
  }
  if (any([](const operation& op) { return op.is(call::peek, outcome::ok); })) add("peek");
  if (calls.loose_refusals && calls.order != discipline::bag) add("the order");
  if (any(&operation::overwrites)) add("overwrite");
  if (any([](const operation& op) { return op.kind == call::inspect; })) add("snapshots");
  if (any(&operation::follows)) add("each caller's own order");
  return list;
}

verdict check_conditions(const history& calls, bool seeks_witness) {
  const auto paired = pair_up(calls);
  if (const auto* early = std::get_if<verdict>(&paired)) return *early;
  const auto& lives = std::get<std::vector<life>>(paired);

  // Most long histories have nothing but these, and each further condition would read all the calls again.
  const auto is_plain = [](const operation& op) {
    const bool moves = op.kind == call::push || op.kind == call::pop;
    return moves && !op.follows && !op.overwrites && (op.may_take_effect() || op.result == outcome::empty);
  };
  const bool fifo = calls.order == discipline::queue;
  if (failure found = fifo ? check_overtaking(lives) : std::nullopt) return *found;
  if (failure found = (calls.loose_refusals ? check_loose_refusals : check_empties)(calls, lives)) return *found;
  if (fifo && !calls.capacity && !calls.loose_refusals && std::ranges::all_of(calls.operations, is_plain)) return {};
  if (failure found = check_closing(calls, lives)) return *found;
  if (failure found = fifo && std::ranges::any_of(calls.operations, &operation::follows) ? check_chains(calls, lives)
                                                                                         : std::nullopt)
    return *found;
  if (failure found = check_peeks(calls, lives)) return *found;
  if (failure found = check_inspections(calls)) return *found;
  if (calls.capacity) {
    if (failure found = check_capacity(lives, *calls.capacity)) return *found;
    if (failure found = calls.loose_refusals ? std::nullopt : check_fulls(calls, lives, *calls.capacity)) return *found;
  }
  if (failure found =
          calls.order == discipline::stack && !calls.loose_refusals ? check_lifo(calls, lives) : std::nullopt)
    return *found;

  const std::string open = undecided(calls, lives);
  if (open.empty() || (seeks_witness && has_witness(calls, lives))) return {};
  return {finding::inconclusive, "only necessary conditions were checked for " + open, {}};
}

}  // namespace

verdict check_fast(const history& calls) { return check_conditions(calls, false); }
verdict check_with_witness(const history& calls) { return check_conditions(calls, true); }

verdict check(const history& calls, std::size_t states) {
  const bool is_short = calls.operations.size() <= longest_search;
  verdict found = check_conditions(calls, !is_short && states != 0);
  const bool blames_all = calls.order == discipline::stack && found.culprits.size() == calls.operations.size();
  if (found.found == finding::violation && blames_all) {
    narrow(calls, found, [](const history& part) { return check_fast(part).found; });
  }
  if (found.found != finding::inconclusive || !is_short) return found;

  verdict exact = check_by_search(calls, states);
  const auto searched = [&](const history& part) { return check_by_search(part, states).found; };
  if (exact.found == finding::violation && narrow(calls, exact, searched))
    exact.reason = "no order of these calls fits";
  if (exact.found != finding::inconclusive) return exact;
  return states != 0 ? check_with_witness(calls) : std::move(found);
}

std::size_t count_pending(const history& calls) {
  return static_cast<std::size_t>(std::ranges::count(calls.operations, outcome::pending, &operation::result));
}

std::string describe(const verdict& result, const history& calls) {
  if (result.found == finding::linearizable) return "linearizable";
  std::string text = (result.found == finding::violation ? "violation (" : "inconclusive (") + result.reason + ')';
  constexpr std::size_t most_shown = 12;
  for (std::size_t i = 0; i < std::min(result.culprits.size(), most_shown); ++i) {
    text += "\n    " + to_string(calls.operations[result.culprits[i]], calls);
  }
  if (result.culprits.size() > most_shown) {
    text += "\n    and " + std::to_string(result.culprits.size() - most_shown) + " more";
  }
  return text;
}

}  // namespace warpring::stress
