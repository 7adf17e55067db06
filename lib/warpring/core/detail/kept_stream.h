// A stream that an object keeps for later, when another host thread may be the one that uses it.
#pragma once

#include <warpring/core/config.h>

#include <atomic>

struct CUstream_st;

namespace warpring::detail {

/// Unlike a `std::thread::id`, it is never given to a later thread.
inline u64 this_thread_number() {
  static std::atomic<u64> threads{0};
  static thread_local const u64 own = threads.fetch_add(1, std::memory_order_relaxed);
  return own;
}

/// `cudaStreamPerThread` names another stream in each host thread, and so does the null stream in a program that is
/// built with `--default-stream per-thread`. CUDA has no handle for another thread's. But the legacy default stream
/// waits for all of them, so it stands in: it is idle, and its work begins, no sooner than the stream that was meant.
class kept_stream {
 public:
  /// `cudaStreamLegacy` and `cudaStreamPerThread`, named without the CUDA runtime's headers.
  static constexpr std::uintptr_t legacy = 1;
  static constexpr std::uintptr_t per_thread = 2;

  explicit kept_stream(CUstream_st* stream) : stream_{stream} {}

  /// Whether the calling thread can name the stream itself.
  [[nodiscard]] bool is_at_hand() const {
    return thread_ == this_thread_number() || reinterpret_cast<std::uintptr_t>(stream_) > per_thread;
  }

  [[nodiscard]] CUstream_st* handle() const { return is_at_hand() ? stream_ : reinterpret_cast<CUstream_st*>(legacy); }

 private:
  CUstream_st* stream_;
  u64 thread_ = this_thread_number();
};

}  // namespace warpring::detail
