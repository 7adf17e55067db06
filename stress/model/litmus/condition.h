// A litmus test's final condition.
#pragma once

#include "stress/model/litmus/tokens.h"

namespace warpring::litmus {

/// Reads a word's name, a register's ("P1:r0" or "1:r0") or a constant.
operand read_state_operand(tokens& text);

/// Reads comparisons, joined by `/\`, `\/`, `~` and brackets, up to a `;` or the end.
std::vector<term> read_condition(tokens& text);

bool satisfies(const state& final, const std::vector<term>& condition);

}  // namespace warpring::litmus
