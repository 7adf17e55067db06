// How a host thread waits on a channel: how hard it polls, and what it learns from the channel's stream.
#pragma once

#include <warpring/core/detail/cuda_calls.cuh>
#include <warpring/core/detail/kept_stream.h>
#include <warpring/core/detail/ref_checks.h>
#include <warpring/core/detail/waiting.h>

namespace warpring::detail {

class stream_watch {
 public:
  /// Only the checked mode uses the `desk`.
  stream_watch(cudaStream_t stream, introduction* desk) : stream_{stream}, device_{device_of(stream)}, desk_{desk} {}

  /// Repeats `attempt` while it returns `refusal`. When the stream has stopped, one more attempt gets what it left.
  template <class Deadline, class Attempt>
  status wait(status refusal, const Deadline& limit, Attempt attempt) {
    const status result = attempt();
    return result != refusal ? result : keep_waiting(refusal, limit, attempt);
  }

  /// For every host call. A message that has moved ends the silence.
  void note_call(bool moved) {
    if (moved) silent_since_ = 0;
    if constexpr (is_checked<native_machine>) meet_kernel();
  }

  [[nodiscard]] cudaError_t fault() const { return fault_; }

 private:
  /// A channel that has moved a message within this time is busy, and is polled without a break.
  static constexpr i64 busy_ns = 2'000'000;
  static constexpr i64 longest_nap_ns = 1'000'000;

  [[nodiscard]] i64 silence() const { return silent_since_ == 0 ? 0 : native_machine::now() - silent_since_; }

  template <class Deadline, class Attempt>
  status keep_waiting(status refusal, const Deadline& limit, Attempt& attempt) {
    wait_watch<is_checked<native_machine>> watch{refusal == status::empty ? "a message from a channel's kernel"
                                                                          : "a channel's kernel to make room"};
    for (;; rest(limit)) {
      status result = poll(refusal, limit, attempt);
      if (result != refusal) return result;
      const cudaError_t state = query_stream();
      if (state == cudaErrorNotReady) {
        if (silent_since_ == 0) silent_since_ = native_machine::now();
        if (limit.passed()) return status::timeout;
        watch.still_waiting();
        continue;
      }
      if (state == cudaSuccess) await_stray_kernel(limit);
      result = attempt();
      if (result != refusal) return result;
      fault_ = state;
      return state == cudaSuccess ? status::kernel_ended : status::kernel_faulted;
    }
  }

  /// A query takes as long as a hundred polls, so a busy channel is polled many times for each.
  template <class Deadline, class Attempt>
  status poll(status refusal, const Deadline& limit, Attempt& attempt) const {
    for (u32 polls = silence() < busy_ns ? 2048 : 1;;) {
      const status result = attempt();
      if (result != refusal || --polls == 0 || limit.passed()) return result;
    }
  }

  /// A nap is a small part of the silence so far, and so of the time that the next message has taken.
  template <class Deadline>
  void rest(const Deadline& limit) const {
    if (silence() < busy_ns) return std::this_thread::yield();
    const i64 nap = smaller(smaller(silence() / 16, longest_nap_ns), limit.nanoseconds_left());
    std::this_thread::sleep_for(std::chrono::nanoseconds{nap});
  }

  [[nodiscard]] cudaError_t query_stream() const {
    const device_scope on_device{device_};
    return query(stream_.handle());
  }

  /// A kernel that is at the desk both before and after the stream is seen idle does not run on that stream.
  void meet_kernel() {
    const u64 caller = check_word(desk_->caller).load(relaxed);
    if (caller == 0 || caller == check_word(desk_->approved).load(relaxed)) return;
    if (query_stream() == cudaSuccess && check_word(desk_->caller).load(relaxed) == caller) {
      report_mistake("a channel's kernel runs on another stream than the channel's",
                     "launch it on the stream that the channel was built with");
    }
    check_word(desk_->approved).store(caller, relaxed);
    expects_kernel_ = false;
  }

  /// In the checked mode, the first kernel gets some time to show that it was launched elsewhere.
  template <class Deadline>
  void await_stray_kernel([[maybe_unused]] const Deadline& limit) {
    if constexpr (is_checked<native_machine>) {
      const deadline<native_machine> grace{std::chrono::seconds{1}};
      while (expects_kernel_ && !limit.passed()) {
        std::this_thread::sleep_for(std::chrono::milliseconds{1});
        meet_kernel();
        if (grace.passed()) expects_kernel_ = false;
      }
    }
  }

  kept_stream stream_;
  int device_;
  introduction* desk_;
  bool expects_kernel_ = true;
  i64 silent_since_ = 0;  ///< Zero while messages move.
  cudaError_t fault_ = cudaSuccess;
};

}  // namespace warpring::detail
