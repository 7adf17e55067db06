// What the host's ends of the two channels share: their memory, and its end.
#pragma once

#include <warpring/core/basic_ref.h>
#include <warpring/core/detail/device_lifetime.cuh>
#include <warpring/core/detail/payload.h>
#include <warpring/core/detail/recycled_pinned.cuh>
#include <warpring/core/guarantees.h>
#include <warpring/queue/detail/stream_watch.cuh>

namespace warpring::detail {

/// Device memory that is ready now, whatever is running on `stream`, and is freed on that. A copy zeroes it, since that
/// needs no multiprocessor.
inline buffer zeroed_at_once(cudaStream_t stream, std::size_t bytes) {
  const device_scope on_device{stream};
  const uncaptured_scope uncaptured;
  const side_stream side;
  buffer made = stream_buffer(side, bytes);
  copy(side, made.data(), std::vector<std::byte>(bytes).data(), bytes);
  made.free_on(stream);
  return made;
}

/// Move-only. One thread at a time may move messages, and any may close.
template <class Algorithm, class Ref>
class basic_channel {
  static_assert(check_payload<typename Algorithm::value_type>());

 public:
  using value_type = typename Algorithm::value_type;
  using ref_type = Ref;
  static constexpr std::size_t max_capacity = Algorithm::max_capacity;
  static constexpr guarantees traits = Algorithm::traits;

  /// The kernels that use it must run on `stream`, which must outlive it. It is ready at once.
  basic_channel(cudaStream_t stream, std::size_t capacity)
      : parts_{std::make_unique<parts>(stream, checked_capacity(capacity, max_capacity))} {}

  [[nodiscard]] Ref ref() const { return Ref{ends(), own().checks}; }
  [[nodiscard]] std::size_t capacity() const { return ends().capacity(); }

  /// What is behind a `kernel_faulted`.
  [[nodiscard]] cudaError_t fault() const { return parts_ ? parts_->watch.fault() : cudaSuccess; }

  /// Refuses all later pushes, and releases the waiters of both sides. It waits for no kernel, and makes no CUDA call.
  void close() { ends().close_from_host(); }

 protected:
  [[nodiscard]] const Algorithm& ends() const { return own().ends; }
  [[nodiscard]] stream_watch& watch() const { return own().watch; }

  /// For the result of each attempt to move messages.
  bulk_result noted(bulk_result result) const {
    watch().note_call(result.count != 0);
    return result;
  }

 private:
  using checks_type = checks_of<Algorithm>;

  struct parts {
    parts(cudaStream_t stream, u32 capacity)
        : pinned{pinned_buffer(stream, Algorithm::pinned_bytes(capacity) + sizeof(introduction))},
          device{zeroed_at_once(stream, Algorithm::device_bytes + checks_type::trailer_bytes)},
          life{device_lifetime(stream)},
          ends{device.data(), pinned.data(), capacity},
          watch{stream, desk()} {
      checks.lay_trailer_at(device.data() + Algorithm::device_bytes);
      checks.belong_to({life.gone(), residence::device, desk()});
    }
    parts(const parts&) = delete;
    parts& operator=(const parts&) = delete;

    /// Does not wait for the kernel: the memory lasts until the stream has passed this point.
    ~parts() { ends.close_from_host(); }

    [[nodiscard]] introduction* desk() const {
      return reinterpret_cast<introduction*>(pinned.data() + pinned.size()) - 1;
    }

    buffer pinned;
    buffer device;
    lifetime<> life;
    Algorithm ends;
    checks_type checks{};
    stream_watch watch;
  };

  [[nodiscard]] parts& own() const {
    if (!parts_) fail(argument_error{"this channel has been moved from"});
    return *parts_;
  }

  std::unique_ptr<parts> parts_;
};

}  // namespace warpring::detail
