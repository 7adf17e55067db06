// The simulator's kinds of run: random, pct, exhaustive, freeze, starve and complete.
#pragma once

#include "stress/sim/world.h"
#include "stress/trial/subject.h"

namespace warpring::stress {

/// Runs one that is explored completely. Only one of its launches has several lanes. They mark their calls with
/// `sim_place::mark_call`, and the history is judged by the stamps that they get only if `stamped`.
using small_scenario = std::function<trial(sim::schedule&, bool stamped)>;

/// Numbered from 0.
struct small_scenarios {
  std::uint64_t (*count)();
  small_scenario (*get)(std::uint64_t number);
};

/// A new queue of one flavour, with nothing but its `try_` calls.
struct bare_queue {
  std::string summary;
  std::uint32_t capacity;
  guarantees traits;
  std::function<bool(bool pushes)> call;  ///< Returns whether it went through.
  std::function<unsigned()> reached;      ///< The boundaries that only the queue knows of.
};

struct simulated_variant {
  std::string name;
  guarantees traits;
  std::function<scenario(std::uint64_t number, extent size)> draw;
  trial (*run)(const scenario&, sim::schedule&);
  std::function<void(sim::access&)> tamper;
  bool freezes = true;  ///< Whether it says anything of progress, for the freeze test to check.
  std::optional<small_scenarios> small = {};
  std::vector<bare_queue (*)(std::uint32_t capacity)> bare_queues = {};  ///< If it is wait-free.
};

/// `scheduler` is one of those kinds.
subject sim_subject(const simulated_variant& variant, const std::string& scheduler);

/// The library's variants that are linked into this program, for mutants to tamper with.
std::vector<simulated_variant>& simulated_variants();

/// For the initialiser of a variable at namespace scope.
bool enrol(const simulated_variant& variant);

}  // namespace warpring::stress
