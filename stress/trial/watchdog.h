// Turns a hang into a report.
#pragma once

#include <algorithm>
#include <chrono>
#include <iostream>
#include <span>
#include <string>

#include "stress/scenario/program.h"

namespace warpring::stress {

/// Calls a phase hung when none of its calls has finished for a while. A slow phase is not hung, and says how
/// far it has got.
class watchdog {
 public:
  using clock = std::chrono::steady_clock;

  explicit watchdog(std::chrono::milliseconds patience, std::ostream& progress = std::clog)
      : patience_{patience}, progress_{&progress} {}

  /// How often to call `hung`.
  [[nodiscard]] clock::duration interval() const { return clock::duration{patience_} / 10; }

  [[nodiscard]] bool hung(std::span<const record> records) {
    const auto finished = std::ranges::count_if(records, [](const record& entry) {
      return entry.state != 0 && entry.state != 1 + static_cast<std::uint32_t>(outcome::pending);
    });
    // A kernel may wait for the GPU behind other runs'. Its patience begins with its first call, or after a long while.
    if (!has_begun_) {
      has_begun_ = std::ranges::any_of(records, [](const record& entry) { return entry.state != 0; }) ||
                   clock::now() - launched_ > longest_wait_in_patiences * patience_;
      last_change_ = clock::now();
    }
    return hung(static_cast<std::size_t>(finished), records.size());
  }

  /// The same, for threads that only count their calls.
  [[nodiscard]] bool hung(std::size_t finished, std::size_t most) {
    if (finished != finished_) last_change_ = clock::now();
    finished_ = finished;
    if (last_change_ - last_shown_ > patience_) {
      last_shown_ = last_change_;
      *progress_ << "a slow phase: " << finished << " of up to " << most << " calls have finished\n";
    }
    return clock::now() - last_change_ > patience_;
  }

  [[nodiscard]] std::string report() const {
    return "hang: no call has finished for " + std::to_string(patience_.count()) + " ms";
  }

 private:
  static constexpr int longest_wait_in_patiences = 30;

  std::chrono::milliseconds patience_;
  std::ostream* progress_;
  clock::time_point launched_ = clock::now();
  clock::time_point last_change_ = launched_;
  clock::time_point last_shown_ = last_change_;
  std::size_t finished_ = 0;
  bool has_begun_ = false;
};

}  // namespace warpring::stress
