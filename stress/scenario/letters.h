// Calls on a queue, spelt as letters: a string for each lane.
//
//     +  try_push     >  push     !  push_overwrite     x  close
//     -  try_pop      <  pop      ?  try_peek
#pragma once

#include <span>
#include <string>

#include "stress/scenario/program.h"

namespace warpring::stress {

/// Each lane is a block of its own. Where the queue is not `packed`, `!` and `?` stand for `+` and `-`.
phase phase_of(std::span<const std::string> lanes, bool packed);

const char* name_of_call(char letter);

inline bool pushes(char letter) { return letter == '+' || letter == '>' || letter == '!'; }
inline bool pops(char letter) { return letter == '-' || letter == '<' || letter == '?'; }

}  // namespace warpring::stress
