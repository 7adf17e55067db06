// Where a call that has run out of patience posts a request, so that every other call works on it too.
//
//     census   [ requests ever posted : 40 | those whose callers are still here : 24 ]
//     held     a bit for each record, set while a caller has it
//     extent   how many words of `held` have ever had a bit set
//     record   [ the request's number : 61 | its stage : 3 ]   [ its ticket : 32 | a push's item : 32 ]
//
// A request changes only by a CAS from one stage to the next, which anybody may make (helped_ring.h has the stages). A
// record never shows the same open request twice, so a helper that has fallen behind changes nothing there.
//
// A record belongs to a request, and not to a thread. So any kernels and any grids can share the board, while at most
// `records` threads are inside calls at once.
#pragma once

#include <warpring/core/machine.h>

#include <cuda/std/bit>

namespace warpring::detail {

/// The first four end a request.
enum class stage : std::uint8_t { empty, closed, placed, won, offering, seeking, trying, missed };

struct request {
  stage at;
  u64 number;  ///< A position; but a ticket while `seeking`, and 0 once `empty` or `closed`.

  [[nodiscard]] WARPRING_HOST_DEVICE bool is_open() const { return at >= stage::offering; }
  [[nodiscard]] WARPRING_HOST_DEVICE u64 bits() const { return number << 3 | static_cast<u64>(at); }
  friend WARPRING_HOST_DEVICE bool operator==(request a, request b) { return a.bits() == b.bits(); }
};

template <cuda::thread_scope Scope, class Machine>
class request_board {
 public:
  /// As many threads as a block or a cluster can have, or more than any GPU holds.
  static constexpr u32 records =
      tuned<Machine>(Scope == cuda::thread_scope_block ? 1024 : 1U << (Scope == thread_scope_cluster ? 14 : 19), 72);

  // For the caller with a request: `enter`, `post`, `complete` and `leave`.

  struct seat {
    u32 record;
    u64 ticket;  ///< Tells this request from the others that use the record.
  };

  [[nodiscard]] WARPRING_HOST_DEVICE seat enter() const {
    const u32 record = take_record();
    extent().fetch_max(record / records_per_word + 1, relaxed);
    return {record, census().fetch_add(one_request + 1, relaxed) / one_request};
  }

  WARPRING_HOST_DEVICE void post(seat own, request first, u32 item) const {
    note(own.record).store(own.ticket << 32 | item, relaxed);
    state(own.record).store(first.bits(), release);  // (1) Pairs with (3): the item, and all before it.
  }

  /// Returns how the request has ended. `step(record, request)` works on it, and returns what it may become.
  template <class Step>
  [[nodiscard]] WARPRING_HOST_DEVICE request complete(seat own, Step step) const {
    for (;;) {
      const request now = read(own.record);
      if (!now.is_open()) return now;
      advance(own.record, now, step(own.record, now));
    }
  }

  WARPRING_HOST_DEVICE void leave(seat own) const {
    census().fetch_sub(1, relaxed);
    held(own.record / records_per_word).fetch_and(~bit_of(own.record), release);  // (4) Pairs with (5).
  }

  // For all other calls.

  [[nodiscard]] WARPRING_HOST_DEVICE bool has_requests() const { return census().load(relaxed) % one_request != 0; }

  /// When it returns, every request that it could see at its start has ended.
  template <class Step>
  WARPRING_HOST_DEVICE void help_all(Step step) const {
    const u64 words = extent().load(relaxed);
    for (u32 word = 0; word < words; ++word) {
      for (u64 bits = held(word).load(relaxed); bits != 0; bits &= bits - 1) {
        help(word * records_per_word + static_cast<u32>(cuda::std::countr_zero(bits)), step);
      }
    }
  }

  [[nodiscard]] WARPRING_HOST_DEVICE request read(u32 record) const {
    const u64 bits = state(record).load(acquire);  // (3) Pairs with (1) and (2).
    return {static_cast<stage>(bits % 8), bits / 8};
  }

  /// Moves another call's request on, unless it is no longer `from`.
  WARPRING_HOST_DEVICE void advance_for_other(u32 record, request from, request to) const {
    if (advance(record, from, to) && !to.is_open()) helped().fetch_add(1, relaxed);
  }

  [[nodiscard]] WARPRING_HOST_DEVICE u32 item_of(u32 record) const {
    return static_cast<u32>(note(record).load(relaxed));
  }

  /// How many requests another call has ended.
  [[nodiscard]] WARPRING_HOST_DEVICE u64 helped_count() const { return helped().load(relaxed); }

 private:
  static constexpr u64 one_request = u64{1} << 24;
  static constexpr u32 records_per_word = tuned<Machine>(64, 2);

  WARPRING_HOST_DEVICE static u64 bit_of(u32 record) { return u64{1} << record % records_per_word; }

  /// Whoever reads `to` sees all that has led to it.
  WARPRING_HOST_DEVICE bool advance(u32 record, request from, request to) const {
    if (from == to) return false;
    u64 expected = from.bits();
    return state(record).compare_exchange_strong(expected, to.bits(), release, relaxed);  // (2) Pairs with (3).
  }

  /// Tries the records from the first on, and passes one only while another caller has it. So of n callers, none
  /// gets beyond the n-th (Moir and Anderson 1995). If there are more callers than records, it waits for one.
  [[nodiscard]] WARPRING_HOST_DEVICE u32 take_record() const {
    for (u32 record = 0;;) {
      const u64 seen = held(record / records_per_word).fetch_or(bit_of(record), acquire);  // (5) Pairs with (4).
      const auto taken_in_a_row = static_cast<u32>(cuda::std::countr_one(seen >> record % records_per_word));
      if (taken_in_a_row == 0) return record;
      record = (record + taken_in_a_row) % records;
    }
  }

  /// Works on one request. Without the ticket, it could go on with the record's later ones for ever.
  template <class Step>
  WARPRING_HOST_DEVICE void help(u32 record, Step step) const {
    for (const u64 first_note = note(record).load(relaxed); note(record).load(relaxed) == first_note;) {
      const request now = read(record);
      if (!now.is_open()) return;
      advance_for_other(record, now, step(record, now));
    }
  }

  // Memory: the census, which every call loads; then the rest. All zeros is a board with no request.

  static constexpr u32 held_words = records / records_per_word;
  static constexpr u32 first_record_word = 2 + held_words;

 public:
  static constexpr std::size_t bytes =
      hot_bytes<Scope>(1) + round_up((first_record_word + 2 * records) * sizeof(u64), 16);

  WARPRING_HOST_DEVICE explicit request_board(std::byte* storage) : storage_{storage} {}

 private:
  [[nodiscard]] WARPRING_HOST_DEVICE auto word(u32 index) const {
    return atomic_at<Machine, Scope>(reinterpret_cast<u64*>(storage_ + hot_bytes<Scope>(1))[index]);
  }

  [[nodiscard]] WARPRING_HOST_DEVICE auto census() const { return hot_atomic<Machine, Scope>(storage_, 0); }
  [[nodiscard]] WARPRING_HOST_DEVICE auto extent() const { return word(0); }
  [[nodiscard]] WARPRING_HOST_DEVICE auto helped() const { return word(1); }
  [[nodiscard]] WARPRING_HOST_DEVICE auto held(u32 index) const { return word(2 + index); }
  [[nodiscard]] WARPRING_HOST_DEVICE auto state(u32 record) const { return word(first_record_word + 2 * record); }
  [[nodiscard]] WARPRING_HOST_DEVICE auto note(u32 record) const { return word(first_record_word + 2 * record + 1); }

  std::byte* storage_;
};

}  // namespace warpring::detail
