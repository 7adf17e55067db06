// Turns a crowd's requests for tickets into one.
//
// Callers line up here, each adding what it wants to `asked`. The first in line leads: it reserves for all who have
// lined up by then, and publishes one answer, from which each takes its share. The next leader overwrites that once all
// have heard it. Everybody waits only for threads that are inside a call.
#pragma once

#include <warpring/queue/detail/ticket_counters.h>

namespace warpring::detail {

template <cuda::thread_scope Scope, class Machine>
class request_combiner {
  /// A place in the line, in tickets wanted. It may wrap: the line waits for all in it, so no two in use are far apart.
  using place = std::conditional_t<is_for_shared_memory(Scope), u32, u64>;

  struct answer {
    place begin;  ///< Where its leader stood.
    grant granted;
  };

  /// The crowd adds to the first two, and polls the third.
  struct words {
    place asked;
    place heard;
    std::byte apart[hot_word_stride<Scope>];
    place answered;
    answer latest;
  };

 public:
  /// They start as zeros.
  static constexpr std::size_t bytes = round_up(sizeof(words), larger<std::size_t>(hot_word_stride<Scope>, 16));

  WARPRING_HOST_DEVICE explicit request_combiner(std::byte* storage) : words_{reinterpret_cast<words*>(storage)} {}

  /// The caller's share of what some leader's `reserve(total)` has granted. If it gets none, it has that refusal.
  template <class Reserve>
  [[nodiscard]] WARPRING_HOST_DEVICE grant request(u32 wanted, Reserve reserve) const {
    const place mine = asked().fetch_add(wanted, release);  // (5) Pairs with (6).
    if (await_answer_or_lead(mine)) lead(mine, reserve);
    const answer told = Machine::read(words_->latest);
    heard().fetch_add(wanted, release);  // (1) Pairs with (2): the answer has been read.

    const place before = mine - told.begin;
    const u32 share = clamp_to(i64{told.granted.count} - static_cast<i64>(before), wanted);
    return {told.granted.first + before, share, told.granted.refusal};
  }

  [[nodiscard]] WARPRING_HOST_DEVICE bool looks_empty() const {
    return asked().load(relaxed) == answered().load(relaxed);
  }

 private:
  /// Returns whether the caller is first in line.
  [[nodiscard]] WARPRING_HOST_DEVICE bool await_answer_or_lead(place mine) const {
    for (backoff<Machine> wait{"another call to draw its ticket"};; wait.pause()) {
      const place end = answered().load(acquire);  // (3) Pairs with (4).
      if (static_cast<std::make_signed_t<place>>(end - mine) >= 0) return end == mine;
    }
  }

  template <class Reserve>
  WARPRING_HOST_DEVICE void lead(place begin, Reserve reserve) const {
    const place end = asked().load(acquire);  // (6) Pairs with (5): the leader sees all that those in line have seen.
    const grant granted = reserve(static_cast<u32>(smaller<place>(end - begin, ~u32{0})));
    backoff<Machine> wait{"another call to draw its ticket"};
    while (heard().load(acquire) != begin) wait.pause();  // (2) Pairs with (1).
    Machine::write(words_->latest, answer{begin, granted});
    answered().store(end, release);  // (4) Pairs with (3): the answer, and the counters that it rests on.
  }

  [[nodiscard]] WARPRING_HOST_DEVICE auto asked() const { return atomic_at<Machine, Scope>(words_->asked); }
  [[nodiscard]] WARPRING_HOST_DEVICE auto heard() const { return atomic_at<Machine, Scope>(words_->heard); }
  [[nodiscard]] WARPRING_HOST_DEVICE auto answered() const { return atomic_at<Machine, Scope>(words_->answered); }

  words* words_;
};

}  // namespace warpring::detail
