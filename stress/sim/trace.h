// A run, step by step, for people.
#pragma once

#include <string>
#include <vector>

#include "stress/sim/access.h"

namespace warpring::sim {

/// "counted_ring.h:41"
std::string to_string(const site& where);

/// "0 2 3"
std::string to_string(const lane_set& lanes);

const char* to_string(verb what);

class trace {
 public:
  /// Addresses in these regions are shown as `name+offset`.
  void begin_launch(std::uint32_t number, std::vector<region> regions);

  void add(lane_id lane, const access& made, const reply& got);
  void add(lane_id lane, const site& where, const std::string& text);
  void remark(const std::string& text);

  /// A long trace loses its middle.
  [[nodiscard]] std::string text() const;

 private:
  [[nodiscard]] std::string place_of(const void* address) const;

  std::vector<region> regions_;
  std::vector<std::string> lines_;
};

}  // namespace warpring::sim
