// What the host does in every inlined run: it draws a route, watches the kernels, and reads the totals.
#pragma once

#include "stress/executors/gpu_executor.cuh"
#include "stress/inlined/ledger.h"
#include "stress/inlined/wanderer.cuh"

namespace warpring::stress::inlined {

class outing {
 public:
  /// A subject that is slow under contention gets `slowdown` times fewer blocks.
  outing(dice& random, std::uint32_t slowdown, const run_options& options)
      : patience_{options.patience},
        footprints_{stream_, deepest_dawdle + 1},
        totals_{stream_, 1},
        way_{.seed = random.next(),
             .blocks = std::max(random.pick({16U, 128U, 128U}) / slowdown, 2U),
             .block_threads = random.pick({64U, most_block_threads, most_block_threads}),
             .longest_nap_ns = random.pick({0U, 2'000U, 8'000U, 8'000U}),
             .footprints = footprints_.data()} {}

  [[nodiscard]] cudaStream_t stream() const { return stream_; }
  [[nodiscard]] const route& way() const { return way_; }
  [[nodiscard]] totals* counted() const { return totals_.data(); }

  /// Waits for the stream. If its kernels finish, and the totals show no fault, `audit()` says what else is wrong.
  template <class Audit>
  [[nodiscard]] trial judge(const std::string& workload, Audit audit) const {
    trial result;
    result.stamped = false;
    result.summary = workload + ", " + std::to_string(way_.blocks) + " x " + std::to_string(way_.block_threads) +
                     " threads, naps of up to " + std::to_string(way_.longest_nap_ns) + " ns";
    result.failure = wait_for_kernels();

    const totals last = totals_so_far();
    result.successful = last.successful;
    result.refused = last.refused;
    result.reached = last.reached;
    if (result.failure.empty()) result.failure = audit_totals(last);
    if (result.failure.empty()) result.failure = audit();
    return result;
  }

 private:
  /// Returns the report of a hang, or nothing.
  [[nodiscard]] std::string wait_for_kernels() const {
    watchdog guard{patience_};
    while (!finishes_within(stream_, guard.interval())) {
      const totals so_far = totals_so_far();
      if (guard.hung(std::size_t{so_far.successful} + so_far.refused, 2 * std::size_t{way_.most_visits()})) {
        return guard.report();
      }
    }
    return {};
  }

  /// Copies on the second stream go on beside a kernel that hangs.
  [[nodiscard]] totals totals_so_far() const { return totals_.read(side_stream_).front(); }

  std::chrono::milliseconds patience_;
  support::stream stream_;
  support::stream side_stream_;
  support::device_array<std::uint32_t> footprints_;
  support::device_array<totals> totals_;
  route way_;
};

/// Counts a call that has returned: it must have said `ok` or `refusal`, or `skipped` to a member that sat it out.
__device__ __forceinline__ void count_call(totals& counted, bool wanted, status answer, status refusal) {
  if (wanted && answer == status::ok) {
    atomicAdd(&counted.successful, 1);
  } else if (wanted && answer == refusal) {
    atomicAdd(&counted.refused, 1);
    atomicOr(&counted.reached, refusal == status::timeout ? at_timeout : refusal == status::full ? at_full : at_empty);
  } else if (wanted || answer != status::skipped) {
    atomicAdd(&counted.wrong_answers, 1);
  }
}

/// For the initialiser of a variable at namespace scope.
inline bool enrol_inlined(const std::string& name, guarantees traits, trial (*run)(std::uint64_t, const run_options&)) {
  return enrol(subject{"inlined_" + name, "gpu", "", traits, support::missing_gpu, run});
}

}  // namespace warpring::stress::inlined
