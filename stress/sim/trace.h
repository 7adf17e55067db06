// A run, step by step, for people.
#pragma once

#include <deque>
#include <functional>
#include <string>
#include <vector>

#include "stress/sim/access.h"

namespace warpring::sim {

/// "counted_ring.h:41"
std::string to_string(const site& where);

/// "0 2 3"
std::string to_string(const lane_set& lanes);

const char* to_string(verb what);

/// "lane 2's store at counted_ring.h:41"
std::string to_string(const author& made);

std::string describe_race(const author& later, const author& earlier);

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
  /// A line is put into words only if it is shown: a livelock has a million, and few of them are.
  using line = std::function<std::string()>;

  void keep(line next);
  [[nodiscard]] std::string place_of(const void* address) const;

  std::vector<region> regions_;
  std::vector<line> head_;
  std::deque<line> tail_;
  std::size_t lines_ = 0;
};

}  // namespace warpring::sim
