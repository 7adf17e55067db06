// Histories as text. docs/histories.md defines the formats.
#pragma once

#include <iosfwd>
#include <stdexcept>
#include <string>
#include <string_view>

#include "stress/history/history.h"

namespace warpring::stress {

inline constexpr std::size_t longest_line = 4096;
inline constexpr std::size_t largest_text = std::size_t{1} << 30;

class format_error : public std::runtime_error {
 public:
  format_error(std::size_t line, const std::string& cause)
      : std::runtime_error{"line " + std::to_string(line) + ": " + cause} {}
};

/// Text from a file, made fit to show: the first 40 bytes, with `?` for all but printable ASCII.
std::string printable(std::string_view text);

/// "enq 5", for example.
std::string name_of(const operation& op, const history& calls);

/// The operation's line, without a newline.
std::string to_string(const operation& op, const history& calls);

void write_history(std::ostream& out, const history& calls);

/// Reads either format. Throws `format_error`.
history read_history(std::istream& in);

}  // namespace warpring::stress
