// The algorithms of the two channels. Each has words in device memory, which only the GPU changes, and words and slots
// in pinned host memory. Across the bus go only loads and stores, and a message is its own flag (stamped_slots.h).
#pragma once

#include <warpring/core/guarantees.h>
#include <warpring/queue/detail/gate.h>
#include <warpring/queue/detail/stamped_slots.h>

namespace warpring::detail {

inline constexpr cuda::thread_scope across = cuda::thread_scope_system;

template <class T, class Machine>
class channel_memory {
 public:
  using value_type = T;
  using machine = Machine;
  using slots_type = stamped_slots<T, across, Machine>;
  static constexpr cuda::thread_scope scope = across;
  static constexpr std::size_t max_capacity = std::size_t{1} << 30;

  static constexpr std::size_t device_bytes = hot_bytes<across>(5);
  static constexpr std::size_t pinned_header = hot_bytes<across>(4);

  /// The header, the slots, and a receipt for each slot.
  WARPRING_HOST_DEVICE static constexpr std::size_t pinned_bytes(u32 capacity) {
    return pinned_header + slots_type::bytes(capacity) + round_up(sizeof(u32) << slots_type::shift_for(capacity), 16);
  }

  channel_memory() = default;
  WARPRING_HOST_DEVICE channel_memory(std::byte* device, std::byte* pinned, u32 capacity)
      : device_{device}, pinned_{pinned}, capacity_{capacity} {}

  [[nodiscard]] WARPRING_HOST_DEVICE std::byte* storage() const { return device_; }
  [[nodiscard]] WARPRING_HOST_DEVICE u32 capacity() const { return capacity_; }

  /// No hint is cheaper than the call.
  template <class Side>
  [[nodiscard]] WARPRING_HOST_DEVICE static bool worth_retrying(Side /*side*/) {
    return true;
  }

 protected:
  [[nodiscard]] WARPRING_HOST_DEVICE slots_type slots() const { return {pinned_ + pinned_header, capacity_}; }
  [[nodiscard]] WARPRING_HOST_DEVICE auto device_word(u32 index) const {
    return atomic_at<Machine, cuda::thread_scope_device>(hot_word<across>(device_, index));
  }
  [[nodiscard]] WARPRING_HOST_DEVICE auto pinned_word(u32 index) const {
    return atomic_at<Machine, across>(hot_word<across>(pinned_, index));
  }

  std::byte* device_;
  std::byte* pinned_;
  u32 capacity_;
};

/// Kernels take tickets at a gate in device memory. The host reads slots, and publishes its head, of which the GPU
/// keeps a copy. It cannot see the tickets, so a closer tells it the final count.
template <class T, class Machine>
class to_host_algorithm : public channel_memory<T, Machine> {
  using memory = channel_memory<T, Machine>;

 public:
  using gate_type = gate<false, cuda::thread_scope_device, across, Machine>;
  using memory::memory;
  static constexpr guarantees traits{.keeps_order = true, .single_consumer = true};

  template <class Group, class Count>
  WARPRING_HOST_DEVICE bulk_result transfer(pushing /*side*/, const Group& group, const T* items, Count count) const {
    return entrance().push(group, this->slots(), items, count, [&](bool fresh) {
      if (fresh) refresh();
      return known_head().load(acquire);  // (1) Pairs with (2).
    });
  }

  /// For the host.
  WARPRING_HOST_DEVICE bulk_result receive(T* out, std::size_t count) const {
    const u64 first = head().load(relaxed);
    const std::size_t got = this->slots().read_run(first, out, count);
    if (got != 0) head().store(first + got, release);  // (3) Pairs with (4): the slots' old words come first.
    if (got == count) return {got, status::ok};
    const bool drained = ending().load(acquire) == first + got + 1;  // (5) Pairs with (2) in gate.h.
    return {got, drained ? status::closed : status::empty};
  }

  /// Waits for the pushes that are between their claim and their ticket.
  WARPRING_HOST_DEVICE void close() const {
    entrance().close();
    for (backoff<Machine> wait;; wait.pause()) {
      const u64 end = entrance().survey().end;
      if (entrance().tail().load(relaxed) == end) return announce_end(end);
    }
  }

  /// The fence in `survey` has released what the closer wrote.
  WARPRING_HOST_DEVICE void announce_end(u64 end) const { ending().store(end + 1, Machine::after_fence()); }

  [[nodiscard]] WARPRING_HOST_DEVICE u32 size() const { return entrance().size(head()); }

  WARPRING_HOST_DEVICE void wrap_after(u64 pushes) const {
    entrance().wrap_after(pushes, this->slots(), head(), known_head());
  }

 private:
  /// One group at a time asks across the bus. Thousands that all asked would slow the messages, and the host.
  WARPRING_HOST_DEVICE void refresh() const {
    if (asking().exchange(1, relaxed) != 0) return;
    const u64 latest = head().load(acquire);  // (4) Pairs with (3).
    known_head().fetch_max(latest, release);  // (2) Pairs with (1).
    asking().exchange(0, relaxed);
  }

  [[nodiscard]] WARPRING_HOST_DEVICE gate_type entrance() const { return {this->device_, this->capacity_}; }
  [[nodiscard]] WARPRING_HOST_DEVICE auto known_head() const { return this->device_word(gate_type::words); }
  [[nodiscard]] WARPRING_HOST_DEVICE auto asking() const { return this->device_word(gate_type::words + 1); }
  [[nodiscard]] WARPRING_HOST_DEVICE auto head() const { return this->pinned_word(0); }
  [[nodiscard]] WARPRING_HOST_DEVICE auto ending() const { return this->pinned_word(1); }  ///< 1 + the final count.
};

/// The host passes a gate in pinned memory. A group copies the slots at the head, and wins them with a CAS in device
/// memory. It then leaves a receipt at each: stores of the head itself could arrive out of order.
template <class T, class Machine>
class to_device_algorithm : public channel_memory<T, Machine> {
  using memory = channel_memory<T, Machine>;
  using gate_type = gate<true, across, across, Machine>;

 public:
  using memory::memory;
  static constexpr guarantees traits{.keeps_order = true, .single_producer = true};

  /// For the host.
  WARPRING_HOST_DEVICE bulk_result send(const T* items, std::size_t count) const {
    return entrance().push(solo_group{}, this->slots(), items, count, [&](bool fresh) {
      u64 left = receipted().load(relaxed);
      if (!fresh) return left;
      while (receipt(left).load(relaxed) == this->slots().stamp(left)) ++left;
      receipted().store(left, relaxed);
      return left;
    });
  }

  template <class Group, class Count>
  WARPRING_HOST_DEVICE bulk_result transfer(popping /*side*/, const Group& group, T* out, Count count) const {
    return one_at_a_time(group, out, count, [&](T* item, bool wanted) { return take(group, item, wanted); });
  }

  WARPRING_HOST_DEVICE void close() const {
    entrance().close();
    static_cast<void>(entrance().survey());  // For its fence: no later receipt may reach the host before the close.
  }

  [[nodiscard]] WARPRING_HOST_DEVICE u32 size() const { return entrance().size(head()); }

  WARPRING_HOST_DEVICE void wrap_after(u64 pushes) const {
    entrance().wrap_after(pushes, this->slots(), head(), receipted());
    for (u32 i = 1; i <= this->slots().count(); ++i) sign(head().load(relaxed) - i);
  }

 private:
  template <class Group>
  WARPRING_HOST_DEVICE status take(const Group& group, T* out, bool wanted) const {
    const tally demand = group.ballot(wanted);
    if (demand.total == 0) return status::ok;
    for (;;) {
      u64 turn = 0;
      const u64 first = by_leader(group, [&] { return await_turn(turn); });
      const bool closing = group.rank() == 0 && entrance().looks_closed();  // On its way while the slots are read.
      typename memory::slots_type::copy item{};
      const bool whole = wanted && this->slots().read_run(first + demand.before, &item, 1) == 1;
      const bool leads = group.ballot(wanted && !whole).before == 0 && whole;
      const u32 count = group.ballot(leads).total;

      const status rest = by_leader(group, [&] {
        u64 expected = first;
        const bool won = head().compare_exchange_strong(expected, first + count, relaxed);
        turns_ended().store(turn + 1, relaxed);
        if (!won) return status::skipped;
        if (!closing || count == demand.total) return status::empty;
        return entrance().survey().end == first + count ? status::closed : status::empty;
      });
      if (rest == status::skipped) continue;
      if (!leads) return rest;
      sign(first + demand.before);
      from_bits(item, *out);
      return status::ok;
    }
  }

  /// Groups read across the bus one at a time, since only one could win and reads of one line queue there. The turns
  /// order nothing: the CAS does. Returns the head.
  [[nodiscard]] WARPRING_HOST_DEVICE u64 await_turn(u64& mine) const {
    mine = turns_begun().fetch_add(1, relaxed);
    for (backoff<Machine> wait;; wait.pause()) {
      const u64 ended = turns_ended().load(relaxed);
      const u64 first = head().load(relaxed);
      if (ended == mine) return first;
    }
  }

  WARPRING_HOST_DEVICE void sign(u64 position) const {
    receipt(position).store(this->slots().stamp(position), relaxed);
  }

  [[nodiscard]] WARPRING_HOST_DEVICE auto receipt(u64 position) const {
    std::byte* const receipts = this->pinned_ + memory::pinned_header + memory::slots_type::bytes(this->capacity_);
    return atomic_at<Machine, across>(reinterpret_cast<u32*>(receipts)[this->slots().index(position)]);
  }

  [[nodiscard]] WARPRING_HOST_DEVICE gate_type entrance() const { return {this->pinned_, this->capacity_}; }
  [[nodiscard]] WARPRING_HOST_DEVICE auto receipted() const { return this->pinned_word(gate_type::words); }
  [[nodiscard]] WARPRING_HOST_DEVICE auto head() const { return this->device_word(0); }
  [[nodiscard]] WARPRING_HOST_DEVICE auto turns_begun() const { return this->device_word(1); }
  [[nodiscard]] WARPRING_HOST_DEVICE auto turns_ended() const { return this->device_word(2); }
};

}  // namespace warpring::detail
