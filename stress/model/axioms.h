// Whether PTX allows an execution.
//
// The axioms are those of Lustig, Sahasrabuddhe and Giroux, "A Formal Analysis of the NVIDIA PTX Memory Consistency
// Model" (2019). No-Thin-Air is not here, since a graph does not show dependencies: whoever builds one must see that no
// value in it justifies itself.
//
// PTX orders only those writes to a word that are in scope of each other, or of which one causes the other. The ranks
// say which way round each such pair goes, and mean nothing for other pairs.
#pragma once

#include "stress/model/causality.h"

namespace warpring::model {

/// Whether the accesses to one word obey the axioms. An execution that was allowed needs no other check when it gains
/// accesses to that word at the ends of its lanes.
bool is_allowed_at(const execution& run, const causality& order, word_id word);

bool is_allowed(const execution& run);

}  // namespace warpring::model
