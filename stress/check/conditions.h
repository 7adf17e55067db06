// The parts of the fast check. Each condition is necessary, and returns the violation if it fails.
//
// The FIFO conditions are also sufficient: see Henzinger, Sezgin and Vafeiadis, "Aspect-oriented
// linearizability proofs" (2013), and Bouajjani, Emmi, Enea and Hamza, "On reducing linearizability to
// state reachability" (2015).
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <variant>

#include "stress/check/check.h"

namespace warpring::stress {

inline constexpr std::size_t no_operation = ~std::size_t{0};

/// A value that entered the queue. It is surely present strictly between `push_end` and `pop_start`,
/// and possibly present from `push_start` to `pop_end`. If it was never popped, both of those are `never`.
struct life {
  stamp push_start;
  stamp push_end;
  stamp pop_start;
  stamp pop_end;
  std::size_t push;
  std::size_t pop;
};

using failure = std::optional<verdict>;

inline verdict violation(std::string reason, std::vector<std::size_t> culprits) {
  std::erase(culprits, no_operation);
  return {finding::violation, std::move(reason), std::move(culprits)};
}

/// Pairs pushes with pops and settles the pending calls, or gives the verdict that prevents it. The
/// lives are sorted by `push_end`, as every condition expects.
std::variant<std::vector<life>, verdict> pair_up(const history& calls);

failure check_overtaking(std::span<const life> lives);

/// Exact, unless it is `inconclusive`. Its culprits are all the calls.
failure check_lifo(const history& calls, std::span<const life> lives);

failure check_empties(const history& calls, std::span<const life> lives);

failure check_capacity(std::span<const life> lives, std::uint64_t capacity);
failure check_fulls(const history& calls, std::span<const life> lives, std::uint64_t capacity);

/// Whether more than `capacity` values are possibly present at some instant.
bool capacity_can_bind(std::span<const life> lives, std::uint64_t capacity);

failure check_loose_refusals(const history& calls, std::span<const life> lives);
failure check_closing(const history& calls, std::span<const life> lives);
failure check_chains(const history& calls, std::span<const life> lives);

failure check_peeks(const history& calls, std::span<const life> lives);
failure check_inspections(const history& calls);

/// Whether an order is found that proves the history linearizable.
bool has_witness(const history& calls, std::span<const life> lives);

/// Replaces the culprits by a part of the history that `decide` still finds a violation, if parts can be judged alone.
bool narrow(const history& calls, verdict& found, const std::function<finding(const history&)>& decide);

}  // namespace warpring::stress
