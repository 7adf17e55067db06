// The one owner of every queue: its memory, and what the host can do to it.
#pragma once

#include <warpring/core/basic_queue_ref.h>
#include <warpring/core/buffer.h>
#include <warpring/core/device_state.h>

#include <cuda/std/span>

#ifdef __CUDACC__
#include <warpring/core/stream_calls.cuh>
#else
namespace warpring::detail {
template <class Ref>
class stream_calls {
  static_assert(never<Ref>, "warpring: a call that takes a stream launches kernels: compile this file with nvcc");
};
}  // namespace warpring::detail
#endif

namespace warpring {

/// Owns a queue. Use it through a variant's alias, such as `ticket_ring<T>`, and hand `ref()` to
/// the threads that push and pop.
///
/// Calls named `_async` neither synchronise nor allocate, so a CUDA graph can capture them. The other
/// calls on a stream wait for it. Every call but a clear may overlap with kernels that use the queue,
/// unless its scope is one block: these calls run in a block of their own.
template <class Ref>
class basic_queue {
 public:
  using ref_type = Ref;
  using value_type = typename Ref::value_type;

  static constexpr cuda::thread_scope scope = Ref::scope;
  static constexpr guarantees traits = Ref::traits;
  static constexpr std::size_t max_capacity = Ref::max_capacity;

  /// A queue in device memory, ready for work on `stream` and for work ordered after it. Its memory
  /// is freed on `stream` too, which must outlive it: see `free_on`.
  basic_queue(stream_t stream, std::size_t capacity)
      : basic_queue{stream, capacity, typename calls::default_resource{}} {}

  template <memory_resource Resource>
  basic_queue(stream_t stream, std::size_t capacity, Resource resource)
      : basic_queue{buffer{stream, owned_bytes(capacity), detail::erase_resource(std::move(resource))}, capacity} {
    auto* left_out = reinterpret_cast<std::uint64_t*>(storage_.data() + storage_.size()) - 1;
    device_ = calls::set_up(stream, ref_, left_out);
  }

  /// A queue for host threads. `resource` must outlive it.
  basic_queue(host_t /*host*/, std::size_t capacity,
              std::pmr::memory_resource& resource = *std::pmr::get_default_resource())
      : basic_queue{buffer{nullptr, owned_bytes(capacity), detail::erase_resource(detail::host_resource{&resource})},
                    capacity} {
    clear(host);
  }

  /// Valid until the memory is freed. Moving the owner does not move the memory.
  [[nodiscard]] Ref ref() const {
    if (storage_.data() == nullptr) throw argument_error{"this queue has been moved from"};
    return ref_;
  }

  [[nodiscard]] std::size_t capacity() const { return ref().capacity(); }

  /// Has the memory freed on `stream` instead. Name the stream on which the queue is last used.
  void free_on(stream_t stream) { storage_.free_on(stream); }

  // On a stream, without waiting. Items and results must be in memory that the device can reach.

  /// Empties and reopens the queue. No call may be in progress when the stream gets there.
  void clear_async(stream_t stream) { on(stream).clear_async(); }

  void close_async(stream_t stream) { on(stream).close_async(); }

  void size_async(stream_t stream, std::size_t* out) const { on(stream).size_async(out); }

  /// Pushes `items` in order, up to the first that is refused. With no `result` to tell of that, the
  /// kernel prints a message and the owner's next call that waits throws `overflow_error`.
  void push_async(stream_t stream, cuda::std::span<const value_type> items, bulk_result* result = nullptr) {
    on(stream).template transfer_async<detail::pushing>(items.data(), items.size(), result);
  }

  /// Pops into `out` in order, until it is filled or the queue is empty.
  void pop_async(stream_t stream, cuda::std::span<value_type> out, bulk_result* result = nullptr) {
    on(stream).template transfer_async<detail::popping>(out.data(), out.size(), result);
  }

  // On a stream, waiting for it. Items may be in any memory.

  /// Waits for `stream`, and throws `overflow_error`, once, for what `push_async` has left out since the
  /// last such call. The calls below begin with this, so one that throws it has done nothing.
  void synchronize(stream_t stream) const { on(stream).synchronize(); }

  void clear(stream_t stream) {
    synchronize(stream);
    clear_async(stream);
    synchronize(stream);
  }

  [[nodiscard]] std::size_t size(stream_t stream) const { return on(stream).size(); }

  bulk_result push(stream_t stream, cuda::std::span<const value_type> items) {
    return on(stream).template transfer<detail::pushing>(items.data(), items.size());
  }

  bulk_result pop(stream_t stream, cuda::std::span<value_type> out) {
    return on(stream).template transfer<detail::popping>(out.data(), out.size());
  }

  // On the calling host thread.

  void clear(host_t /*host*/) { host_ref().initialize(); }

  [[nodiscard]] std::size_t size(host_t /*host*/) const { return host_ref().size(); }

  bulk_result push(host_t /*host*/, cuda::std::span<const value_type> items) {
    return host_ref().try_push_n(items.data(), items.size());
  }

  bulk_result pop(host_t /*host*/, cuda::std::span<value_type> out) {
    return host_ref().try_pop_n(out.data(), out.size());
  }

 private:
  using buffer = detail::buffer;
  using calls = detail::stream_calls<Ref>;

  /// The queue's storage, then a word that counts the items of unreported overflows.
  static std::size_t owned_bytes(std::size_t capacity) { return Ref::storage_bytes(capacity) + sizeof(std::uint64_t); }

  basic_queue(buffer storage, std::size_t capacity)
      : storage_{std::move(storage)}, ref_{storage_.data(), storage_.size(), capacity} {}

  [[nodiscard]] calls on(stream_t stream) const {
    const Ref queue = ref();
    if (device_.left_out == nullptr)
      throw argument_error{"this queue is for host threads: pass warpring::host, not a stream"};
    return calls{stream, queue, device_};
  }

  [[nodiscard]] Ref host_ref() const {
    const Ref queue = ref();
    if (device_.left_out != nullptr && !device_.shared_with_host)
      throw argument_error{"this queue is for the device: pass a stream, not warpring::host"};
    return queue;
  }

  buffer storage_;
  Ref ref_;
  detail::device_state device_{};  ///< All null for a queue made with `warpring::host`.
};

}  // namespace warpring
