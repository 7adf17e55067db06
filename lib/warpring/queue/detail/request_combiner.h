// Turns a crowd's requests for tickets into one.
//
// Among thousands of contenders, one CAS succeeds in about a microsecond, and the last would wait for many
// milliseconds. So those that lose line up here, each adding what it wants to `asked`. The first in line leads: it
// reserves for all who have lined up by then, and publishes one answer, from which each takes its share. The next
// leader waits until all have heard that. Everybody waits only for threads that are inside a call.
#pragma once

#include <warpring/queue/detail/ticket_counters.h>

namespace warpring::detail {

template <cuda::thread_scope Scope, class Machine>
class request_combiner {
  struct answer {
    u64 begin;  ///< Where in the line its leader stood.
    grant granted;
  };

  /// All three counts are in tickets wanted. The crowd adds to the first two, and polls the third.
  struct words {
    u64 asked;
    u64 heard;
    std::byte apart[hot_word_stride<Scope>];
    u64 answered;
    answer latest;
  };

 public:
  /// They start as zeros.
  static constexpr std::size_t bytes = round_up(sizeof(words), larger<std::size_t>(hot_word_stride<Scope>, 16));

  WARPRING_HOST_DEVICE explicit request_combiner(std::byte* storage) : words_{reinterpret_cast<words*>(storage)} {}

  /// The caller's share of what some leader's `reserve(total)` has granted. If it gets none, it has that refusal.
  template <class Reserve>
  [[nodiscard]] WARPRING_HOST_DEVICE grant request(u32 wanted, Reserve reserve) const {
    const u64 mine = asked().fetch_add(wanted, relaxed);
    if (await_answer_or_lead(mine)) lead(mine, reserve);
    const answer told = Machine::read(words_->latest);
    heard().fetch_add(wanted, release);  // (1) Pairs with (2): the answer has been read.

    const u64 before = mine - told.begin;
    const u32 share = clamp_to(i64{told.granted.count} - static_cast<i64>(before), wanted);
    return {told.granted.first + before, share, told.granted.refusal};
  }

 private:
  /// Returns whether the caller is first in line.
  [[nodiscard]] WARPRING_HOST_DEVICE bool await_answer_or_lead(u64 mine) const {
    for (backoff<Machine> wait{"another call to draw its ticket"};; wait.pause()) {
      const u64 end = answered().load(acquire);  // (3) Pairs with (4).
      if (end >= mine) return end == mine;
    }
  }

  template <class Reserve>
  WARPRING_HOST_DEVICE void lead(u64 begin, Reserve reserve) const {
    backoff<Machine> wait{"another call to draw its ticket"};
    while (heard().load(acquire) != begin) wait.pause();  // (2) Pairs with (1).
    const u64 end = asked().load(relaxed);
    const grant granted = reserve(clamp_to(static_cast<i64>(end - begin), ~u32{0}));
    Machine::write(words_->latest, answer{begin, granted});
    answered().store(end, release);  // (4) Pairs with (3): the answer, and the counters that it rests on.
  }

  [[nodiscard]] WARPRING_HOST_DEVICE auto asked() const { return atomic_at<Machine, Scope>(words_->asked); }
  [[nodiscard]] WARPRING_HOST_DEVICE auto heard() const { return atomic_at<Machine, Scope>(words_->heard); }
  [[nodiscard]] WARPRING_HOST_DEVICE auto answered() const { return atomic_at<Machine, Scope>(words_->answered); }

  words* words_;
};

}  // namespace warpring::detail
