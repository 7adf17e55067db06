// Histories as text. docs/histories.md defines the format.
#pragma once

#include <iosfwd>
#include <stdexcept>
#include <string>

#include "stress/history/history.h"

namespace warpring::stress {

class format_error : public std::runtime_error {
 public:
  format_error(std::size_t line, const std::string& cause)
      : std::runtime_error{"line " + std::to_string(line) + ": " + cause} {}
};

/// The operation's line, without a newline.
std::string to_string(const operation& op);

void write_history(std::ostream& out, const history& calls);

/// Throws `format_error`.
history read_history(std::istream& in);

}  // namespace warpring::stress
