// The slots of a helped_ring. They are those of scq_slots.h, with two more states that let one call act for another.
//
// Position p uses slot p mod 2^shift, in cycle p / 2^shift + 1.
//
//     vacant     [          | cycle  | unsafe | 0 ]
//     full       [ item     | cycle  | unsafe | 1 ]
//     reserved   [ record   | cycle  | unsafe | 2 ]   for the push that has that record on the board (request_board.h)
//     promised   [ item     | record | unsafe | 3 ]   to the pop that has it. Its request knows the cycle
//                     32        29       1      2
//
// A reservation holds if the request is, or can still become, `placed` at that position. Otherwise a helper that had
// fallen behind made it, and it is lost. The record decides, so all agree, and whoever meets one can settle it at once.
//
// A promise is final. It competes for the item with the pop that has drawn the position, and one CAS decides.
//
// Invariant. Once a pop has left a position with nothing, no item appears there. So it first voids a vacant slot, by
// moving it on to its own cycle, or marks an occupied one `unsafe`. A push uses an unsafe slot only after seeing that
// the head has not yet come to its position.
#pragma once

#include <warpring/detail/helping/request_board.h>

namespace warpring::detail {

template <cuda::thread_scope Scope, class Machine>
class helped_slots {
  static constexpr u32 vacant = 0, full = 1, reserved = 2, promised = 3;
  static constexpr u32 state_bits = 3, unsafe = 4, one_cycle = 8;

 public:
  // For a call that has drawn the position.

  /// Returns false if the position is a hole, or another push's. `head_has_come()` says whether the head is at the
  /// position or beyond it.
  template <class Ask>
  [[nodiscard]] WARPRING_HOST_DEVICE bool try_fill(u64 position, u32 item, Ask head_has_come) const {
    // Usually the last cycle has left the slot clean. Guessing so saves a load, and a CAS that fails corrects `seen`.
    u64 seen = cycle_of(position) - one_cycle;
    const u64 filled = word_of(item, cycle_of(position) | full);
    return publish(position, seen, filled) ||
           (may_fill(seen, position, head_has_come) && publish(position, seen, filled));
  }

  using found_item = u32;

  /// Takes the item and calls `found(item)`, or returns false: the position is a hole, or its item is promised. While
  /// the slot could yet be filled, `stay(polls)` may have it look again first.
  template <class Stay, class Found>
  [[nodiscard]] WARPRING_HOST_DEVICE bool visit(u64 position, Stay stay, Found found) const {
    for (;;) {
      u64 seen = find_item(position, stay);
      if (seen == no_item) return false;
      if (!word(position).compare_exchange_strong(seen, vacated(seen), relaxed)) continue;
      found(upper_half(seen));
      return true;
    }
  }

  // For a push with a request, and for its helpers.

  enum class reservation : std::uint8_t { made, impossible, undecided };

  template <class Ask>
  [[nodiscard]] WARPRING_HOST_DEVICE reservation try_reserve(u64 position, u32 record, Ask head_has_come) const {
    const u64 wanted = word_of(record, cycle_of(position) | reserved);
    u64 seen = look(position);
    if (without_mark(seen) == wanted) return reservation::made;
    if (state_of(seen) == reserved && !holds(seen, position)) {
      clear(position, seen);
      return reservation::undecided;
    }
    if (!may_fill(seen, position, head_has_come)) return reservation::impossible;
    return publish(position, seen, wanted) ? reservation::made : reservation::undecided;
  }

  /// For the caller whose request is `placed`: puts its item in, since the record is about to be another's.
  WARPRING_HOST_DEVICE void fulfil(u64 position) const {
    for (u64 seen = look(position); is_at(seen, position, reserved); seen = look(position))
      fill_from_record(position, seen);
  }

  /// For the same caller, instead. Returns false if a pop has put the item in already.
  [[nodiscard]] WARPRING_HOST_DEVICE bool revoke(u64 position) const {
    for (u64 seen = look(position); is_at(seen, position, reserved); seen = look(position)) {
      if (clear(position, seen)) return true;
    }
    return false;
  }

  // For a pop with a request, and for its helpers.

  /// If it returns false, the position never will have one.
  [[nodiscard]] WARPRING_HOST_DEVICE bool has_item(u64 position) const {
    return find_item(position, [](u32 /*polls*/) { return false; }) != no_item;
  }

  /// For a position that has had an item. Returns whether that is now promised to this record.
  [[nodiscard]] WARPRING_HOST_DEVICE bool promise(u64 position, u32 record) const {
    const u32 to_record = record * one_cycle | promised;
    for (;;) {
      u64 seen = look(position);
      if (!is_at(seen, position, full)) return static_cast<u32>(without_mark(seen)) == to_record;
      if (word(position).compare_exchange_strong(seen, word_of(upper_half(seen), to_record | mark_of(seen)), relaxed))
        return true;
    }
  }

  /// For the caller whose request has `won`. Only the mark can change meanwhile, and it stays.
  [[nodiscard]] WARPRING_HOST_DEVICE u32 redeem(u64 position) const {
    const u64 seen = look(position);
    word(position).fetch_xor(without_mark(seen) ^ cycle_of(position), relaxed);
    return upper_half(seen);
  }

  [[nodiscard]] WARPRING_HOST_DEVICE request_board<Scope, Machine> board() const {
    return request_board<Scope, Machine>{storage_};
  }

 private:
  static constexpr u64 no_item = 0;

  /// Returns the slot's word with the position's item in it, or makes sure that there never will be one.
  template <class Stay>
  [[nodiscard]] WARPRING_HOST_DEVICE u64 find_item(u64 position, Stay stay) const {
    for (u32 polls = 0;; ++polls) {
      const u64 seen = look(position);
      if (is_at(seen, position, full)) return seen;
      if (is_at(seen, position, reserved)) {
        settle(position, seen);
      } else if (has_passed(seen, position) || (!stay(polls) && bar(position, seen))) {
        return no_item;
      }
    }
  }

  WARPRING_HOST_DEVICE void settle(u64 position, u64 seen) const {
    if (holds(seen, position)) {
      fill_from_record(position, seen);
    } else {
      clear(position, seen);
    }
  }

  /// For a slot that was seen in an earlier cycle, or promised. Returns false if it has changed in a way that matters.
  [[nodiscard]] WARPRING_HOST_DEVICE bool bar(u64 position, u64 seen) const {
    // A void slot keeps its mark, which a later cycle's pop may have left.
    if (state_of(seen) == vacant)
      return word(position).compare_exchange_strong(seen, cycle_of(position) | mark_of(seen), relaxed);

    // A CAS could fail for ever here, since promises of all later cycles look alike.
    const u64 marked = word(position).fetch_or(unsafe, relaxed);
    return !is_fillable(marked, position) && !is_at(marked, position, full) && !is_at(marked, position, reserved);
  }

  /// Decides the reservation `seen`, which is in the slot of `position`, but may be of any cycle.
  [[nodiscard]] WARPRING_HOST_DEVICE bool holds(u64 seen, u64 position) const {
    const u32 record = upper_half(seen);
    const u64 own_position = position - (static_cast<u64>(lag_of(seen, position) / i32{one_cycle}) << shift_);
    const request offering{stage::offering, own_position};
    const request placed{stage::placed, own_position};
    if (board().read(record) == offering) board().advance_for_other(record, offering, placed);
    return board().read(record) == placed;
  }

  /// If the record has gone to another request, the item is a wrong one. But then the slot has changed too: the
  /// record's last caller has seen that, by (2), and this CAS releases the load before it, by (1).
  WARPRING_HOST_DEVICE void fill_from_record(u64 position, u64 seen) const {
    publish(position, seen, word_of(board().item_of(upper_half(seen)), vacated(seen) | full));
  }

  WARPRING_HOST_DEVICE bool clear(u64 position, u64 seen) const {
    return word(position).compare_exchange_strong(seen, vacated(seen), relaxed);
  }

  WARPRING_HOST_DEVICE bool publish(u64 position, u64& seen, u64 next) const {
    return word(position).compare_exchange_strong(seen, next, release, relaxed);  // (1) Pairs with (2).
  }

  [[nodiscard]] WARPRING_HOST_DEVICE u64 look(u64 position) const {
    return word(position).load(acquire);  // (2) Pairs with (1): an item and all before it, or a reservation's request.
  }

  // Reading a slot's word.

  WARPRING_HOST_DEVICE static u64 word_of(u32 upper, u32 lower) { return u64{upper} << 32 | lower; }
  WARPRING_HOST_DEVICE static u32 upper_half(u64 seen) { return static_cast<u32>(seen >> 32); }
  WARPRING_HOST_DEVICE static u32 state_of(u64 seen) { return seen & state_bits; }
  WARPRING_HOST_DEVICE static u32 mark_of(u64 seen) { return seen & unsafe; }
  WARPRING_HOST_DEVICE static u64 without_mark(u64 seen) { return seen & ~u64{unsafe}; }
  WARPRING_HOST_DEVICE static u32 vacated(u64 seen) { return static_cast<u32>(seen) & ~u32{state_bits}; }

  /// As it stands in a slot's word. The first is 1, so that a slot of zeros is one cycle behind.
  [[nodiscard]] WARPRING_HOST_DEVICE u32 cycle_of(u64 position) const {
    return (static_cast<u32>(position >> shift_) + 1) * one_cycle;
  }

  /// Positive if the slot, which is not promised, is in an earlier cycle than `position`.
  [[nodiscard]] WARPRING_HOST_DEVICE i32 lag_of(u64 seen, u64 position) const {
    return static_cast<i32>(cycle_of(position) - vacated(without_mark(seen)));
  }

  [[nodiscard]] WARPRING_HOST_DEVICE bool is_at(u64 seen, u64 position, u32 state) const {
    return state_of(seen) == state && lag_of(seen, position) == 0;
  }

  [[nodiscard]] WARPRING_HOST_DEVICE bool has_passed(u64 seen, u64 position) const {
    return state_of(seen) != promised && lag_of(seen, position) <= 0;
  }

  [[nodiscard]] WARPRING_HOST_DEVICE bool is_fillable(u64 seen, u64 position) const {
    return state_of(seen) == vacant && lag_of(seen, position) > 0;
  }

  template <class Ask>
  [[nodiscard]] WARPRING_HOST_DEVICE bool may_fill(u64 seen, u64 position, Ask head_has_come) const {
    return is_fillable(seen, position) && (mark_of(seen) == 0 || !head_has_come());
  }

  // Memory: the board, and then the words.

  static constexpr std::size_t board_bytes = request_board<Scope, Machine>::bytes;

 public:
  static constexpr u32 cycle_bits = 29;

  WARPRING_HOST_DEVICE static constexpr std::size_t word_bytes(u32 shift) {
    return board_bytes + (sizeof(u64) << shift);
  }
  WARPRING_HOST_DEVICE static constexpr std::size_t bytes(u32 shift) { return word_bytes(shift); }

  WARPRING_HOST_DEVICE helped_slots(std::byte* storage, u32 shift) : storage_{storage}, shift_{shift} {}

  /// For tests: leaves the slot as the pop one cycle before `position` would, in a ring that is not in use.
  WARPRING_HOST_DEVICE void prepare(u64 position) const {
    word(position).store(cycle_of(position) - one_cycle, relaxed);
  }

 private:
  [[nodiscard]] WARPRING_HOST_DEVICE auto word(u64 position) const {
    const u32 index = static_cast<u32>(position) & ((1U << shift_) - 1);
    return atomic_at<Machine, Scope>(reinterpret_cast<u64*>(storage_ + board_bytes)[index]);
  }

  std::byte* storage_;
  u32 shift_;
};

}  // namespace warpring::detail
