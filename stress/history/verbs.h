// The words of the stamped format.
#pragma once

#include <array>
#include <string_view>

#include "stress/history/history.h"

namespace warpring::stress {

inline constexpr int format_version = 1;

struct verb {
  std::string_view name;
  call kind;
  outcome result;
  bool overwrites = false;
};

/// A value of -1 makes `deq` and `peek` empty, and an end of `-` makes any call that is `ok` here pending.
inline constexpr std::array verbs{
    verb{"enq", call::push, outcome::ok},
    verb{"deq", call::pop, outcome::ok},
    verb{"push", call::push, outcome::ok},
    verb{"pop", call::pop, outcome::ok},
    verb{"close", call::close, outcome::ok},
    verb{"full", call::push, outcome::full},
    verb{"enq_closed", call::push, outcome::closed},
    verb{"deq_closed", call::pop, outcome::closed},
    verb{"enq_timeout", call::push, outcome::timeout},
    verb{"deq_timeout", call::pop, outcome::timeout},
    verb{"peek", call::peek, outcome::ok},
    verb{"peek_closed", call::peek, outcome::closed},
    verb{"overwrite", call::push, outcome::ok, true},
    verb{"overwrite_full", call::push, outcome::full, true},
    verb{"overwrite_closed", call::push, outcome::closed, true},
    verb{"inspect", call::inspect, outcome::ok},
};

inline constexpr std::array<std::string_view, 3> disciplines{"queue", "stack", "bag"};

inline bool reads_item(const operation& op) { return op.is(call::pop, outcome::ok) || op.is(call::peek, outcome::ok); }
inline bool has_value(const operation& op) { return op.kind == call::push || reads_item(op); }

}  // namespace warpring::stress
