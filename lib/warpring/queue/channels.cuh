// Channels between a running kernel and one host thread. docs/channels.md has their contract.
//
// While a kernel waits on a channel, the host must not wait for the device: no synchronising call, no cudaFree, and no
// first launch of a kernel. See `preload`.
#pragma once

#include <warpring/core/basic_queue_ref.h>
#include <warpring/core/side_stream.cuh>
#include <warpring/queue/detail/channel_ends.h>

#include <cstring>

namespace warpring {

/// The kernel's end: a queue's pushes, in all their forms.
template <class T>
class to_host_channel_ref : basic_queue_ref<detail::to_host_algorithm<T, native_machine>> {
  using algorithm = detail::to_host_algorithm<T, native_machine>;
  using queue = basic_queue_ref<algorithm>;

 public:
  using value_type = T;
  to_host_channel_ref() = default;
  explicit to_host_channel_ref(const algorithm& ends) : queue{} { this->algorithm_ = ends; }

  using queue::capacity;
  using queue::close;
  using queue::push;
  using queue::push_for;
  using queue::try_push;
  using queue::try_push_n;
};

/// The kernel's end: a queue's pops, in all their forms.
template <class T>
class to_device_channel_ref : basic_queue_ref<detail::to_device_algorithm<T, native_machine>> {
  using algorithm = detail::to_device_algorithm<T, native_machine>;
  using queue = basic_queue_ref<algorithm>;

 public:
  using value_type = T;
  to_device_channel_ref() = default;
  explicit to_device_channel_ref(const algorithm& ends) : queue{} { this->algorithm_ = ends; }

  using queue::capacity;
  using queue::close;
  using queue::pop;
  using queue::pop_for;
  using queue::try_pop;
  using queue::try_pop_n;
};

namespace detail {

/// The host's end. One thread at a time may move messages, and any may close.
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
      : stream_{stream},
        pinned_{stream, Algorithm::pinned_bytes(checked(capacity)), erase_resource(recycled_pinned_resource{})},
        device_{scratch(side_, Algorithm::device_bytes)},
        ends_{device_.data(), pinned_.data(), checked(capacity)} {
    std::memset(pinned_.data(), 0, pinned_.size());
    const std::vector<std::byte> zeros(device_.size());
    copy(side_, device_.data(), zeros.data(), zeros.size());
    device_.free_on(stream);
  }

  [[nodiscard]] Ref ref() const { return Ref{ends()}; }
  [[nodiscard]] std::size_t capacity() const { return ends().capacity(); }

  /// What is behind a `kernel_faulted`.
  [[nodiscard]] cudaError_t fault() const { return fault_; }

 protected:
  [[nodiscard]] bool moved_from() const { return pinned_.data() == nullptr; }

  [[nodiscard]] const Algorithm& ends() const {
    if (moved_from()) throw argument_error{"this channel has been moved from"};
    return ends_;
  }

  /// Repeats `attempt` while it returns `refusal`. When the stream has stopped, one more attempt gets what it left.
  template <class Deadline, class Attempt>
  status wait(status refusal, const Deadline& limit, Attempt attempt) {
    constexpr u32 polls_between_queries = 2048;
    for (backoff<native_machine> rest;; rest.pause()) {
      for (u32 polls = 0; polls < polls_between_queries; ++polls) {
        if (const status result = attempt(); result != refusal) return result;
        if (limit.passed()) return status::timeout;
      }
      const cudaError_t state = cudaStreamQuery(stream_);
      if (state == cudaErrorNotReady) continue;
      if (const status result = attempt(); result != refusal) return result;
      fault_ = state;
      return state == cudaSuccess ? status::kernel_ended : status::kernel_faulted;
    }
  }

  side_stream side_;

 private:
  static u32 checked(std::size_t capacity) { return checked_capacity(capacity, max_capacity); }

  cudaStream_t stream_;
  buffer pinned_;
  buffer device_;
  Algorithm ends_;
  cudaError_t fault_ = cudaSuccess;
};

}  // namespace detail

/// Many threads of kernels send, and one host thread receives. Calls that wait may also return `kernel_ended` or
/// `kernel_faulted`, once every message that arrived has been delivered.
template <class T>
class to_host_channel
    : public detail::basic_channel<detail::to_host_algorithm<T, native_machine>, to_host_channel_ref<T>> {
  using algorithm = detail::to_host_algorithm<T, native_machine>;

 public:
  using detail::basic_channel<algorithm, to_host_channel_ref<T>>::basic_channel;
  to_host_channel(to_host_channel&&) noexcept = default;

  /// Closes it, and does not wait for the kernel: the memory lasts until the stream has passed this point.
  ~to_host_channel() {
    try {
      if (!this->moved_from()) close();
    } catch (const cuda_error& failure) {
      detail::report_cuda(static_cast<cudaError_t>(failure.code()), "closing a channel");
    }
  }

  /// Returns `ok`, `empty`, or `closed` once the channel is closed and drained.
  [[nodiscard]] status try_pop(T& out) { return try_pop_n(cuda::std::addressof(out), 1).status; }
  bulk_result try_pop_n(T* out, std::size_t count) { return this->ends().receive(out, count); }

  [[nodiscard]] status pop(T& out) { return pop_some(cuda::std::addressof(out), 1).status; }
  [[nodiscard]] status pop_for(T& out, time_limit limit) {
    return this->wait(status::empty, detail::deadline<native_machine>{limit}, [&] { return try_pop(out); });
  }

  /// Waits for one message, and takes up to `count`. The status is `ok` if it took any.
  bulk_result pop_some(T* out, std::size_t count) {
    bulk_result got{};
    got.status = this->wait(status::empty, detail::no_deadline{}, [&] {
      got = try_pop_n(out, count);
      return got.count != 0 ? status::ok : got.status;
    });
    return got;
  }

  /// The same steps as a kernel's `close`, with copies for its loads and stores.
  void close() {
    using gate = typename algorithm::gate_type;
    const auto word = [&](unsigned name) -> auto& {
      return detail::hot_word<detail::across>(this->ends().storage(), name);
    };
    this->side_.store(word(gate::closing_word), 1);
    for (;;) {
      const std::uint64_t end = this->side_.load(word(gate::claims_word));
      if (this->side_.load(word(gate::tail_word)) == end) return this->ends().announce_end(end);
    }
  }
};

/// One host thread sends, and many threads of kernels receive. Calls that wait may also return `kernel_ended` or
/// `kernel_faulted`. Messages may be sent before any kernel runs.
template <class T>
class to_device_channel
    : public detail::basic_channel<detail::to_device_algorithm<T, native_machine>, to_device_channel_ref<T>> {
 public:
  using detail::basic_channel<detail::to_device_algorithm<T, native_machine>, to_device_channel_ref<T>>::basic_channel;
  to_device_channel(to_device_channel&&) noexcept = default;

  /// Closes it, and does not wait for the kernel: the memory lasts until the stream has passed this point.
  ~to_device_channel() {
    if (!this->moved_from()) close();
  }

  /// Returns `ok`, `full` or `closed`.
  [[nodiscard]] status try_push(const T& item) { return try_push_n(cuda::std::addressof(item), 1).status; }
  bulk_result try_push_n(const T* items, std::size_t count) { return this->ends().send(items, count); }

  [[nodiscard]] status push(const T& item) { return push_n(cuda::std::addressof(item), 1).status; }
  [[nodiscard]] status push_for(const T& item, time_limit limit) {
    return this->wait(status::full, detail::deadline<native_machine>{limit}, [&] { return try_push(item); });
  }

  /// Waits until all have gone.
  bulk_result push_n(const T* items, std::size_t count) {
    std::size_t done = 0;
    const status result = this->wait(status::full, detail::no_deadline{}, [&] {
      const bulk_result sent = try_push_n(items + done, count - done);
      done += sent.count;
      return sent.status;
    });
    return {done, result};
  }

  void close() { this->ends().close(); }
};

}  // namespace warpring
