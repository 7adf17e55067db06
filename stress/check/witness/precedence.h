// Which values must pass through the queue before which: by their windows, or as items of one bulk call.
#pragma once

#include "stress/check/witness/puzzle.h"

namespace warpring::stress::witness {

class precedence {
 public:
  explicit precedence(std::vector<passage> values);

  /// The same relation, with time running backwards from `end`.
  [[nodiscard]] precedence reversed(moment end) const;

  /// The values by their `wishes`, except that each waits for those that precede it. Some are missing if they wait in a
  /// circle.
  [[nodiscard]] std::vector<value_number> sorted_by(std::span<const double> wishes) const;

 private:
  std::vector<passage> values_;
  by_side<std::vector<value_number>> by_first_;
  by_side<std::vector<value_number>> by_last_;
};

}  // namespace warpring::stress::witness
