// A history as a picture.
#pragma once

#include <iosfwd>
#include <span>
#include <string>

#include "stress/history/history.h"

namespace warpring::stress {

/// An SVG with a lane for each thread: the culprits, marked, and some of the calls around them. With no culprits, it
/// shows the first calls. Stamps are spaced evenly, since only their order matters.
void draw_timeline(std::ostream& out, const history& calls, std::span<const std::size_t> culprits,
                   const std::string& title);

}  // namespace warpring::stress
