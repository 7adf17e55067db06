// Somebody's own queue, as a ref that has only `try_push` and `try_pop`. docs/your-own-queue.md says what it needs.
#pragma once

#include <warpring/core/basic_ref.h>
#include <warpring/core/guarantees.h>
#include <warpring/core/status.h>

namespace warpring::stress {

template <class Queue, class T, class Machine>
class own_storage {
 public:
  using value_type = T;
  using machine = Machine;
  static constexpr cuda::thread_scope scope = cuda::thread_scope_device;
  static constexpr std::size_t max_capacity = std::size_t{1} << 30;

  WARPRING_HOST_DEVICE static std::size_t state_bytes(std::uint32_t capacity) { return storage_bytes(capacity); }
  WARPRING_HOST_DEVICE static std::size_t storage_bytes(std::uint32_t capacity) {
    return detail::round_up(Queue::storage_bytes(capacity), 16);
  }

  own_storage() = default;
  WARPRING_HOST_DEVICE own_storage(std::byte* storage, std::uint32_t capacity)
      : storage_{storage}, capacity_{capacity} {}

  [[nodiscard]] WARPRING_HOST_DEVICE std::byte* storage() const { return storage_; }
  [[nodiscard]] WARPRING_HOST_DEVICE std::uint32_t capacity() const { return capacity_; }
  [[nodiscard]] WARPRING_HOST_DEVICE Queue queue() const { return Queue(storage_, capacity_); }

 private:
  std::byte* storage_;
  std::uint32_t capacity_;
};

template <class Queue, class T, class Machine = native_machine>
class own_ref : public basic_ref<own_storage<Queue, T, Machine>> {
  static_assert(
      requires(void* storage, std::size_t capacity, T item) {
        Queue::storage_bytes(capacity);
        Queue(storage, capacity).try_push(item);
        Queue(storage, capacity).try_pop(item);
      },
      "warpring: a queue needs storage_bytes(capacity), a constructor from (void* storage, capacity), try_push(item) "
      "and try_pop(out)");

 public:
  using value_type = T;
  using basic_ref<own_storage<Queue, T, Machine>>::basic_ref;

  static constexpr guarantees traits = [] {
    guarantees declared{.linearizable_fifo = true, .exact_full = true};
    if constexpr (requires { Queue::traits; }) declared = Queue::traits;
    return declared;
  }();

  static std::uint32_t usable_capacity(std::uint32_t wanted) {
    if constexpr (requires { Queue::round_capacity(wanted); })
      wanted = static_cast<std::uint32_t>(Queue::round_capacity(wanted));
    return wanted;
  }

  /// One thread calls it, on zeroed storage.
  WARPRING_HOST_DEVICE void set_up() const {
    if constexpr (requires(Queue queue) { queue.initialize(); }) this->algorithm_.queue().initialize();
  }

  WARPRING_HOST_DEVICE status try_push(const T& item) const {
    return as_status(this->algorithm_.queue().try_push(item), status::full);
  }
  WARPRING_HOST_DEVICE status try_pop(T& out) const {
    return as_status(this->algorithm_.queue().try_pop(out), status::empty);
  }

 private:
  WARPRING_HOST_DEVICE static status as_status(bool went, status refusal) { return went ? status::ok : refusal; }
  WARPRING_HOST_DEVICE static status as_status(status result, status /*refusal*/) { return result; }
};

}  // namespace warpring::stress
