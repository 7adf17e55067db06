// A user's queue with waiting, timed, bulk and group calls, `close` and `size`, behind one lock.
//
// On the host, the environment's FAULT plants a bug in one of those calls.
#pragma once

#include <warpring/core/machine.h>
#include <warpring/core/status.h>
#include <warpring/core/time_limit.h>

#include <cstdlib>
#include <string_view>

template <class T, class Machine>
class rich_ring {
  using status = warpring::status;
  using word = std::uint32_t;

 public:
  WARPRING_HOST_DEVICE static constexpr std::size_t storage_bytes(std::size_t capacity) {
    return sizeof(header) + capacity * sizeof(T);
  }

  WARPRING_HOST_DEVICE rich_ring(void* zeroed, std::size_t capacity)
      : header_{static_cast<header*>(zeroed)}, capacity_{static_cast<word>(capacity)} {}

  WARPRING_HOST_DEVICE status try_push(const T& item) const {
    return locked([&](state& now) {
      if (now.closed != 0 && !has_fault("close")) return status::closed;
      if (now.tail - now.head == capacity_) return status::full;
      Machine::write(cell(now.tail++), item);
      return status::ok;
    });
  }

  WARPRING_HOST_DEVICE status try_pop(T& out) const {
    return locked([&](state& now) {
      if (now.tail == now.head) return now.closed != 0 ? status::closed : status::empty;
      out = Machine::read(cell(now.head++));
      return status::ok;
    });
  }

  template <class Group>
  WARPRING_HOST_DEVICE status try_push(const Group& group, const T& item, bool wanted) const {
    return together(group, wanted, [&] { return has_fault("group") ? status::ok : try_push(item); });
  }

  template <class Group>
  WARPRING_HOST_DEVICE status try_pop(const Group& group, T& out, bool wanted) const {
    return together(group, wanted, [&] { return try_pop(out); });
  }

  WARPRING_HOST_DEVICE status push(const T& item) const {
    return has_fault("waiting") ? try_push(item) : retry(status::full, INT64_MAX, [&] { return try_push(item); });
  }
  WARPRING_HOST_DEVICE status pop(T& out) const {
    return retry(status::empty, INT64_MAX, [&] { return try_pop(out); });
  }

  template <class Group>
  WARPRING_HOST_DEVICE status push(const Group& group, const T& item, bool wanted) const {
    return has_fault("group_waiting") ? try_push(group, item, wanted)
                                      : together(group, wanted, [&] { return push(item); });
  }
  template <class Group>
  WARPRING_HOST_DEVICE status pop(const Group& group, T& out, bool wanted) const {
    return together(group, wanted, [&] { return pop(out); });
  }

  WARPRING_HOST_DEVICE warpring::bulk_result try_push_n(const T* items, std::size_t count) const {
    return one_by_one(count, [&](std::size_t i) { return try_push(items[has_fault("bulk") ? 0 : i]); });
  }
  WARPRING_HOST_DEVICE warpring::bulk_result try_pop_n(T* out, std::size_t count) const {
    return one_by_one(count, [&](std::size_t i) { return try_pop(out[i]); });
  }

  WARPRING_HOST_DEVICE status push_for(const T& item, warpring::time_limit limit) const {
    return retry(status::full, Machine::now() + limit.nanoseconds(), [&] { return try_push(item); });
  }
  WARPRING_HOST_DEVICE status pop_for(T& out, warpring::time_limit limit) const {
    if (has_fault("timed")) return status::timeout;
    return retry(status::empty, Machine::now() + limit.nanoseconds(), [&] { return try_pop(out); });
  }

  WARPRING_HOST_DEVICE void close() const {
    locked([](state& now) { return now.closed = 1; });
  }

  [[nodiscard]] WARPRING_HOST_DEVICE std::size_t size() const {
    return locked([](state& now) { return has_fault("size") ? 0 : now.tail - now.head; });
  }

 private:
  struct state {
    word head;
    word tail;
    word closed;
  };

  struct alignas(16) header {
    word lock;
    word outlook;  ///< The size as of the last unlock, or `closed_outlook`.
    state guarded;
  };

  static constexpr word closed_outlook = ~word{0};

  WARPRING_HOST_DEVICE static bool has_fault([[maybe_unused]] const char* call) {
#ifdef __CUDA_ARCH__
    return false;
#else
    static const char* const planted = std::getenv("FAULT");
    return planted != nullptr && std::string_view{planted} == call;
#endif
  }

  [[nodiscard]] WARPRING_HOST_DEVICE T& cell(word position) const {
    return reinterpret_cast<T*>(header_ + 1)[position % capacity_];
  }

  [[nodiscard]] WARPRING_HOST_DEVICE auto lock() const {
    return typename Machine::template atomic_ref<word, cuda::thread_scope_device>{header_->lock};
  }

  [[nodiscard]] WARPRING_HOST_DEVICE auto outlook() const {
    return typename Machine::template atomic_ref<word, cuda::thread_scope_device>{header_->outlook};
  }

  template <class Action>
  WARPRING_HOST_DEVICE auto locked(Action action) const {
    for (word losses = 0; lock().load(cuda::memory_order_relaxed) != 0 ||
                          lock().exchange(1, cuda::memory_order_acquire) != 0;) {  // (1) Pairs with (2).
      Machine::pause(losses);
      Machine::stand_back(losses++);
    }
    state now = Machine::read(header_->guarded);
    const auto result = action(now);
    Machine::write(header_->guarded, now);
    outlook().store(now.closed != 0 ? closed_outlook : now.tail - now.head, cuda::memory_order_relaxed);
    lock().store(0, cuda::memory_order_release);  // (2) Pairs with (1).
    return result;
  }

  /// It waits for all members first. Otherwise one could take the last place while another still waits for one in an
  /// earlier call, and neither would ever go on.
  template <class Group, class Call>
  WARPRING_HOST_DEVICE static status together(const Group& group, bool wanted, Call call) {
    if (!has_fault("early_member")) group.sync();
    const status result = wanted ? call() : status::skipped;
    group.sync();
    return result;
  }

  template <class Call>
  WARPRING_HOST_DEVICE static warpring::bulk_result one_by_one(std::size_t count, Call call) {
    for (std::size_t done = 0; done < count; ++done) {
      if (const status result = call(done); result != status::ok) return {done, result};
    }
    return {count, status::ok};
  }

  /// It takes the lock again only when that may help: a crowd that polled through it would slow those that it waits
  /// for.
  template <class Attempt>
  WARPRING_HOST_DEVICE status retry(status refusal, std::int64_t deadline, Attempt attempt) const {
    const word hopeless = refusal == status::full ? capacity_ : 0;
    for (word polls = 0;; Machine::pause(polls++)) {
      if (polls == 0 || outlook().load(cuda::memory_order_relaxed) != hopeless) {
        if (const status result = attempt(); result != refusal) return result;
      }
      if (deadline != INT64_MAX && Machine::now() >= deadline) return status::timeout;
      Machine::stand_back(polls);
    }
  }

  header* header_;
  word capacity_;
};
