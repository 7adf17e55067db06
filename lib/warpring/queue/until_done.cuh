// Runs a device function on every item of a work_queue, and on all that it pushes, in one launch.
#pragma once

#include <dlfcn.h>
#include <warpring/core/detail/recycled_pinned.cuh>
#include <warpring/queue/detail/run/launch.cuh>

#include <memory>
#include <optional>

namespace warpring {
namespace detail {

/// A pointer to a device function can only come from the device. One that the host has taken lies in the program's
/// own code, and a kernel would fault on it.
template <class Function>
void refuse_host_address([[maybe_unused]] const Function& function) {
  if constexpr (is_prioritised<Function>) {
    refuse_host_address(function.priority);
    refuse_host_address(function.function);
  } else if constexpr (std::is_pointer_v<Function>) {
    if (Dl_info found{}; dladdr(reinterpret_cast<const void*>(function), &found) != 0) {
      detail::fail(
          argument_error{"the function of a run is a host address: pass an object with a __device__ operator()"});
    }
  }
}

/// In pinned memory.
struct run_mailbox {
  static constexpr u64 no_result = ~u64{0};

  [[nodiscard]] bool has_result() const { return result.high_water != no_result; }

  std::byte few_seeds[256] = {};  ///< First, where they are aligned for any item.
  run_result result{run_outcome::done, 0, 0, no_result};
  u64 stop = 0;
};

/// Seeds from any memory, where the current device can reach them.
template <class T>
class reachable_seeds {
 public:
  reachable_seeds(cudaStream_t stream, cuda::std::span<const T> seeds, run_mailbox& mail) : seeds_{seeds} {
    if (seeds.empty()) return;
    const bool pageable = attributes_of(seeds.data()).type == cudaMemoryTypeUnregistered;
    // Pageable memory is read at once, and earlier work on the stream may still be writing it.
    if (pageable) check_cuda(cudaStreamSynchronize(stream), "cudaStreamSynchronize");
    if (pageable && seeds.size_bytes() <= sizeof mail.few_seeds) {
      seeds_ = {static_cast<const T*>(std::memcpy(mail.few_seeds, seeds.data(), seeds.size_bytes())), seeds.size()};
    } else if (pageable || !device_can_reach(seeds.data())) {
      T* const staged = aligned_in<T>(staging_.emplace(scratch(stream, seeds.size_bytes() + alignof(T))));
      check_cuda(cudaMemcpyAsync(staged, seeds.data(), seeds.size_bytes(), cudaMemcpyDefault, stream),
                 "cudaMemcpyAsync");
      seeds_ = {staged, seeds.size()};
    }
  }

  [[nodiscard]] cuda::std::span<const T> span() const { return seeds_; }

 private:
  cuda::std::span<const T> seeds_;
  std::optional<buffer> staging_;
};

}  // namespace detail

/// A run in progress. Nothing else may use the queue meanwhile.
///
/// One that is made during a capture runs whenever the graph does, and its calls then speak of the latest launch.
class work_run {
 public:
  /// Starts on the items that are in `queue` when the stream gets there, with as many blocks as the GPU holds at once.
  /// `function(const T& item, const work_context<T>& more)` is called by single threads, in any order.
  template <class T, class Function>
  work_run(cudaStream_t stream, work_queue_ref<T> queue, Function function) : work_run{stream, queue, {}, function} {}

  /// Adds `seeds` first, which must be in device or pinned memory. If they do not all fit, nothing is run.
  template <class T, class Function>
  work_run(cudaStream_t stream, work_queue_ref<T> queue, std::type_identity_t<cuda::std::span<const T>> seeds,
           Function function)
      : stream_{stream} {
    const detail::device_scope on_device{stream};
    detail::refuse_host_address(function);
    if (!seeds.empty()) detail::require_reach(stream, seeds.data(), "the seeds");
    cudaGraph_t graph = detail::captured_graph(stream);
    state_ = std::make_shared<shared_state>(stream, graph != nullptr);
    if (graph != nullptr) detail::after_graph(graph, [kept = state_]() mutable { kept.reset(); });

    detail::launch_run(stream, queue, seeds, function, {&mail().result, &mail().stop, nullptr});
    const unsigned flags = graph != nullptr ? cudaEventRecordExternal : cudaEventRecordDefault;
    detail::check_cuda(cudaEventRecordWithFlags(state_->ended, stream, flags), "cudaEventRecordWithFlags");
  }

  work_run(work_run&&) = default;
  work_run& operator=(work_run&&) = default;

  /// From any host thread. It makes no CUDA call, and does not wait for the run to end. It holds until a wait has
  /// returned a result.
  void cancel() const { stop().store(1, detail::relaxed); }

  /// From any host thread. Waits for the run, and for the rest of the stream unless that is another thread's own, or
  /// was being captured.
  run_result wait() const {
    detail::check_cuda(cudaEventSynchronize(state().ended), "the run");
    if (!state().captured && stream_.is_at_hand())
      detail::check_cuda(cudaStreamSynchronize(stream_.handle()), "the run's stream");
    return result();
  }

  /// From any host thread. Waits for the run alone, and returns nothing if it is still going when `limit` has passed.
  [[nodiscard]] std::optional<run_result> wait_for(time_limit limit) const {
    const detail::deadline<native_machine> end{limit};
    const detail::uncaptured_scope uncaptured;
    for (detail::backoff<native_machine> wait{"a run to end"};; wait.pause()) {
      const bool late = end.passed();
      if (const cudaError_t code = cudaEventQuery(state().ended); code != cudaErrorNotReady) {
        detail::check_cuda(code, "the run");
        return result();
      }
      if (late) return std::nullopt;
    }
  }

 private:
  /// A graph shares it, and may outlive this object.
  struct shared_state {
    shared_state(cudaStream_t stream, bool in_capture)
        : pinned{in_capture ? detail::unordered_pinned_buffer(sizeof(detail::run_mailbox))
                            : detail::pinned_buffer(stream, sizeof(detail::run_mailbox))},
          mail{new (pinned.data()) detail::run_mailbox},
          captured{in_capture} {}

    detail::buffer pinned;
    detail::run_mailbox* mail;
    detail::event ended;
    bool captured;
  };

  [[nodiscard]] const shared_state& state() const {
    if (state_ == nullptr) detail::fail(argument_error{"this run has been moved from"});
    return *state_;
  }

  [[nodiscard]] detail::run_mailbox& mail() const { return *state().mail; }

  [[nodiscard]] native_machine::atomic_ref<std::uint64_t, cuda::thread_scope_system> stop() const {
    return detail::atomic_at<native_machine, cuda::thread_scope_system>(mail().stop);
  }

  /// Once the run has ended.
  run_result result() const {
    if (!mail().has_result())
      detail::fail(argument_error{"this run was captured, and its graph has not been launched"});
    stop().store(0, detail::relaxed);
    return mail().result;
  }

  detail::kept_stream stream_;
  std::shared_ptr<shared_state> state_;
};

/// Adds `seeds`, which may be in any memory, runs, and waits. If they do not all fit, nothing is run.
template <class T, class Function>
run_result run_until_done(cudaStream_t stream, basic_queue<work_queue_ref<T>>& queue,
                          std::type_identity_t<cuda::std::span<const T>> seeds, const Function& function) {
  static_assert(!std::is_function_v<Function>,
                "warpring: the host cannot hand a plain function to a kernel: pass an object with a __device__ "
                "operator(), or a __device__ lambda");
  detail::refuse_host_address(function);
  const std::uint64_t* const left_out = detail::access::left_out(queue);
  if (detail::captured_graph(stream) != nullptr)
    detail::fail(argument_error{"run_until_done waits, and so cannot be captured: make a work_run instead"});

  const detail::device_scope on_device{stream};
  const detail::buffer pinned = detail::unordered_pinned_buffer(sizeof(detail::run_mailbox));
  detail::run_mailbox& mail = *new (pinned.data()) detail::run_mailbox;
  const detail::reachable_seeds<T> reachable{stream, seeds, mail};
  detail::launch_run(stream, queue.ref(), reachable.span(), function, {&mail.result, nullptr, left_out});
  detail::check_cuda(cudaStreamSynchronize(stream), "the run");
  if (!mail.has_result()) queue.synchronize(stream);  // It throws for what push_async has left out.
  return mail.result;
}

}  // namespace warpring
