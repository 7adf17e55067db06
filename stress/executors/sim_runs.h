// The simulator's four kinds of run: random, pct, exhaustive and freeze.
#pragma once

#include "stress/sim/world.h"
#include "stress/trial/subject.h"

namespace warpring::stress {

struct simulated_variant {
  std::string name;
  guarantees traits;
  std::function<scenario(std::uint64_t number, extent size)> draw;
  trial (*run)(const scenario&, sim::schedule&);
  std::function<void(sim::access&)> tamper;
  bool freezes = true;  ///< Whether it says anything of progress, for the freeze test to check.
};

/// `scheduler` is one of the four.
subject sim_subject(const simulated_variant& variant, const std::string& scheduler);

/// The library's variants that are linked into this program, for mutants to tamper with.
std::vector<simulated_variant>& simulated_variants();

/// For the initialiser of a variable at namespace scope.
bool enrol(const simulated_variant& variant);

}  // namespace warpring::stress
