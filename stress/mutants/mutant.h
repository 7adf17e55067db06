// Planted bugs, and the hunt that shows that the suites find each one.
#pragma once

#include <iosfwd>

#include "stress/campaign/campaign.h"

namespace warpring::stress {

/// Subjects whose `variant` is the name of a bug. Each executor that can see a bug has a subject for it.
std::vector<subject> all_mutants();

/// For the initialiser of a variable at namespace scope. `make` is called once the library's variants are enrolled.
bool enrol_mutants(std::function<std::vector<subject>()> make);

/// Runs each subject until it fails, and prints a table. Returns whether every bug was caught by some executor.
/// The calling process must not have used CUDA, since each hunt has a child process of its own.
bool hunt_mutants(const campaign& plan, std::span<const subject> chosen, std::ostream& out);

}  // namespace warpring::stress
