// Runs a device function on every item of a work_queue, and on all that it pushes, in one launch.
#pragma once

#include <warpring/core/side_stream.cuh>
#include <warpring/queue/work_context.h>

namespace warpring {

enum class run_outcome : std::uint8_t {
  done,        ///< Every item was handled.
  cancelled,   ///< What was not handled is in the queue, and another run can go on with it.
  overflowed,  ///< Items were dropped, because the queue was full or closed. The run ended then, as if cancelled.
};

struct [[nodiscard]] run_result {
  run_outcome outcome;
  std::uint64_t handled;
  std::uint64_t dropped;
};

namespace detail {

inline constexpr u32 worker_threads = 128;

template <class T>
__global__ void begin_run(work_queue_ref<T> queue, run_board* board) {
  board->outstanding = queue.size();
}

template <class T, class Function>
__global__ void __launch_bounds__(worker_threads, 1)
    run_workers(work_queue_ref<T> queue, run_board* board, Function function) {
  constexpr auto room =
      static_cast<u32>(larger<std::size_t>(smaller<std::size_t>(8192 / sizeof(T), 8UL * worker_threads), 1));
  __shared__ work_buffer<T, room> buffer;
  run_worker<T, native_machine>::run(block_group{}, blockIdx.x, gridDim.x, {queue, *board, buffer}, function);
}

}  // namespace detail

/// A run in progress. Nothing else may use the queue meanwhile.
class work_run {
 public:
  /// Starts on the items that are in `queue` when the stream gets there, with as many blocks as the GPU holds at once.
  /// `function(const T& item, const work_context<T>& more)` is called by single threads, in any order.
  template <class T, class Function>
  work_run(cudaStream_t stream, work_queue_ref<T> queue, Function function)
      : stream_{stream}, storage_{detail::scratch(side_, sizeof(detail::run_board))} {
    const detail::run_board zeros{};
    detail::copy(side_, &board(), &zeros, sizeof zeros);
    storage_.free_on(stream);

    const auto kernel = detail::run_workers<T, Function>;
    int resident = 0;
    detail::check_cuda(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, kernel, detail::worker_threads, 0),
                       "cudaOccupancyMaxActiveBlocksPerMultiprocessor");
    const int blocks = resident * detail::device_attribute(cudaDevAttrMultiProcessorCount);
    detail::launch(stream, {1, 1}, detail::begin_run<T>, queue, &board());
    detail::launch(stream, {static_cast<unsigned>(blocks), detail::worker_threads}, kernel, queue, &board(), function);
  }

  /// From any host thread. It does not wait for the run to end.
  void cancel() const { side_.store(board().stop, 1); }

  /// Waits for the stream.
  run_result wait() const {
    detail::check_cuda(cudaStreamSynchronize(stream_), "the run");
    detail::run_board last{};
    detail::copy(stream_, &last, &board(), sizeof last);
    const run_outcome ended = last.stopped != 0 ? run_outcome::cancelled : run_outcome::done;
    return {last.dropped != 0 ? run_outcome::overflowed : ended, last.handled, last.dropped};
  }

 private:
  [[nodiscard]] detail::run_board& board() const {
    if (storage_.data() == nullptr) throw argument_error{"this run has been moved from"};
    return *reinterpret_cast<detail::run_board*>(storage_.data());
  }

  cudaStream_t stream_;
  detail::side_stream side_;
  detail::buffer storage_;
};

/// Pushes `seeds`, which may be in any memory, runs, and waits. If they do not all fit, nothing is run.
template <class T, class Function>
run_result run_until_done(cudaStream_t stream, basic_queue<work_queue_ref<T>>& queue,
                          std::type_identity_t<cuda::std::span<const T>> seeds, Function function) {
  const bulk_result loaded = queue.push(stream, seeds);
  if (loaded.status != status::ok) return {run_outcome::overflowed, 0, seeds.size() - loaded.count};
  return work_run{stream, queue.ref(), function}.wait();
}

}  // namespace warpring
