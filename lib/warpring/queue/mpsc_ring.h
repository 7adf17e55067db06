// mpsc_ring: many producers and one consumer, which draws no tickets. Blocking.
//
// Producers take tickets at the gate (gate.h), and write their slots. The consumer reads a run of slots side by side,
// and moves the head once. With a single producer, nobody makes a read-modify-write.
//
// Invariant. head <= tail <= claims, and tail - head <= capacity. The queue is the items at head to tail - 1.
//
// Linearization. A push takes effect at its ticket, or just before a close that comes between that and its look at
// `closing`. A pop takes effect when it has read its item, and `empty` where it sees claims = head. `full` counts the
// claims of pushes in progress, and the items of a pop that has not moved the head.
//
// A push that says `full` has written the claims and then reads the head, and a pop that says `empty` does the reverse.
// Each fences in between. Otherwise both could read old values, and no one order would explain the two answers.
#pragma once

#include <warpring/core/basic_queue.h>
#include <warpring/core/detail/calls_at_rest.h>
#include <warpring/queue/detail/gate.h>
#include <warpring/queue/detail/stamped_slots.h>

namespace warpring {

namespace detail {

template <class T, cuda::thread_scope Scope, class Machine, bool Sole>
class mpsc_algorithm {
  using gate_type = gate<Sole, Scope, Scope, Machine>;
  using slots_type = stamped_slots<T, Scope, Machine>;
  static constexpr std::size_t header_bytes = hot_bytes<Scope>(gate_type::words + 1);

 public:
  using value_type = T;
  using machine = Machine;
  static constexpr cuda::thread_scope scope = Scope;
  static constexpr guarantees traits{.linearizable_fifo = true, .single_producer = Sole, .single_consumer = true};
  static constexpr std::size_t max_capacity = std::size_t{1} << 30;

  WARPRING_HOST_DEVICE static constexpr std::size_t state_bytes(u32 capacity) { return storage_bytes(capacity); }
  WARPRING_HOST_DEVICE static constexpr std::size_t storage_bytes(u32 capacity) {
    return header_bytes + slots_type::bytes(capacity);
  }

  mpsc_algorithm() = default;
  WARPRING_HOST_DEVICE mpsc_algorithm(std::byte* storage, u32 capacity) : storage_{storage}, capacity_{capacity} {}

  [[nodiscard]] WARPRING_HOST_DEVICE std::byte* storage() const { return storage_; }
  [[nodiscard]] WARPRING_HOST_DEVICE u32 capacity() const { return capacity_; }
  [[nodiscard]] WARPRING_HOST_DEVICE u32 size() const { return entrance().size(head()); }
  WARPRING_HOST_DEVICE void close() const { entrance().close(); }

  template <class Side>
  [[nodiscard]] WARPRING_HOST_DEVICE bool worth_retrying(Side /*side*/) const {
    return size() != (Side::pushes ? capacity_ : 0) || entrance().looks_closed();
  }

  template <class Group, class Count>
  WARPRING_HOST_DEVICE bulk_result transfer(pushing /*side*/, const Group& group, const T* items, Count count) const {
    return entrance().push(group, slot_array(), items, count, [&](bool fresh) {
      if (fresh) static_cast<void>(entrance().survey());  // For its fence.
      if (fresh && !Sole) latest(head());                 // Another producer's claim may come after a later head.
      return head().load(acquire);                        // (1) Pairs with (2): the slots' old words come first.
    });
  }

  template <class Group, class Count>
  WARPRING_HOST_DEVICE bulk_result transfer(popping /*side*/, const Group& group, T* out, Count count) const {
    return in_batches(group, count, [&](tally demand, std::size_t done, u32 wanted) -> bulk_result {
      const u64 first = head().load(relaxed);
      const u64 mine = first + demand.before;
      std::size_t got = 0;
      if constexpr (slots_type::batch != 0 && !std::is_same_v<Count, bool>) {
        while (wanted - got >= slots_type::batch && slot_array().try_read_batch(mine + got, out + done + got))
          got += slots_type::batch;
      }
      got += slot_array().read_run(mine + got, out + done + got, wanted - got);

      // A slot that is claimed and not yet written has its producer inside a call.
      typename gate_type::extent known{};
      u32 served = demand.total;
      bool expects = got < wanted;
      for (backoff<Machine> wait{"another call to finish with its slot"}; group.ballot(expects).total != 0;
           wait.pause()) {
        known = by_leader(group, [&] { return entrance().survey(); });
        const u32 claimed = clamp_to(static_cast<i64>(known.end - mine), wanted);
        if (got < claimed) got += slot_array().read_run(mine + got, out + done + got, claimed - got);
        expects = got < claimed;
        served = group.scan(static_cast<u32>(got)).total;
      }

      if (group.rank() == 0 && served != 0) move_head(first, served);
      group.sync();
      return {got, got == wanted ? status::ok : known.closed ? status::closed : status::empty};
    });
  }

  struct calls_at_rest {
    template <class Side>
    WARPRING_HOST_DEVICE static run_at_rest plan(const mpsc_algorithm& ring, Side /*side*/, u32 count) {
      if (!Side::pushes) return {ring.head().load(relaxed), smaller(count, ring.size())};
      const u32 room = ring.entrance().looks_closed() ? 0 : ring.capacity() - ring.size();
      return {ring.entrance().claims().load(relaxed), smaller(count, room)};
    }

    template <class Side, class Item>
    WARPRING_HOST_DEVICE static void move(const mpsc_algorithm& ring, Side /*side*/, u64 position, Item& item) {
      if constexpr (Side::pushes) ring.slot_array().write(position, item);
      if constexpr (!Side::pushes) ring.slot_array().read_run(position, cuda::std::addressof(item), 1);
    }

    template <class Side>
    WARPRING_HOST_DEVICE static void commit(const mpsc_algorithm& ring, Side /*side*/, run_at_rest run) {
      if (!Side::pushes) return ring.move_head(run.first, run.count);
      ring.entrance().claims().store(run.first + run.count, relaxed);
      ring.entrance().tail().store(run.first + run.count, relaxed);
    }
  };

  WARPRING_HOST_DEVICE void wrap_after(u64 pushes) const { entrance().wrap_after(pushes, slot_array(), head()); }

 private:
  /// A store would do for the slots. But `latest(head())` may go in before a store, even one that another producer's
  /// claim has already relied on, and its push would then be told `full` with room to spare.
  WARPRING_HOST_DEVICE void move_head(u64 first, u32 count) const {
    if constexpr (Sole) {
      head().store(first + count, release);  // (2) Pairs with (1).
    } else {
      head().fetch_add(count, release);  // (2) Pairs with (1).
    }
  }

  [[nodiscard]] WARPRING_HOST_DEVICE gate_type entrance() const { return {storage_, capacity_}; }
  [[nodiscard]] WARPRING_HOST_DEVICE auto head() const { return entrance().word(gate_type::words); }
  [[nodiscard]] WARPRING_HOST_DEVICE slots_type slot_array() const { return {storage_ + header_bytes, capacity_}; }

  std::byte* storage_;
  u32 capacity_;
};

}  // namespace detail

template <class T, cuda::thread_scope Scope = cuda::thread_scope_device, class Machine = native_machine>
using mpsc_ring_ref = basic_queue_ref<detail::mpsc_algorithm<T, Scope, Machine, false>>;

template <class T, cuda::thread_scope Scope = cuda::thread_scope_device>
using mpsc_ring = basic_queue<mpsc_ring_ref<T, Scope>>;

/// With the single-producer setting.
template <class T, cuda::thread_scope Scope = cuda::thread_scope_device, class Machine = native_machine>
using spsc_ring_ref = basic_queue_ref<detail::mpsc_algorithm<T, Scope, Machine, true>>;

template <class T, cuda::thread_scope Scope = cuda::thread_scope_device>
using spsc_ring = basic_queue<spsc_ring_ref<T, Scope>>;

}  // namespace warpring
