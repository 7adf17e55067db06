// What the suites of the building blocks share.
//
// A suite has `work<Machine>(place, bench)`, which every thread runs, and `run(number, size, launcher)`, which sets
// up, launches and judges. Threads draw their calls for themselves, from the launch's seed.
#pragma once

#include <warpring/core/group.h>
#include <warpring/core/machine.h>

#include <functional>
#include <span>
#include <vector>

#include "stress/trial/trial.h"

namespace warpring::stress {

/// What a thread is told. Its addresses are in the executor's memory.
struct bench {
  std::uint64_t seed = 0;
  std::uint32_t blocks = 1;
  std::uint32_t block_threads = 1;
  std::uint32_t rounds = 1;
  std::uint32_t capacity = 1;
  std::uint32_t mode = 0;  ///< The suite's own.
  bool stamped = true;

  std::byte* shared = nullptr;  ///< What is being tested. It lasts through the launches of a run.
  std::byte* notes = nullptr;   ///< One note for each thread and round.

  [[nodiscard]] WARPRING_HOST_DEVICE std::uint32_t threads() const { return blocks * block_threads; }

  template <class Note>
  [[nodiscard]] WARPRING_HOST_DEVICE Note& note(std::uint32_t thread, std::uint32_t round) const {
    return reinterpret_cast<Note*>(notes)[thread * rounds + round];
  }

  /// Draws that are the same for all of a block, and draws of a thread's own.
  [[nodiscard]] WARPRING_HOST_DEVICE dice block_dice(std::uint32_t thread, std::uint32_t round) const {
    return dice{dice{seed ^ (std::uint64_t{thread / block_threads} << 32 | round)}.next()};
  }
  [[nodiscard]] WARPRING_HOST_DEVICE dice thread_dice(std::uint32_t thread) const {
    return dice{dice{~seed + thread}.next()};
  }
};

/// Runs one suite's `work` on one executor. Returns why the launch did not finish, or nothing.
using launcher = std::function<std::string(bench, std::span<std::byte> shared, std::span<std::byte> notes)>;

/// No watchdog can see into these launches, so each may take so many times its patience in all.
inline constexpr int launch_patience = 6;

/// A grid, a number of rounds and a seed that suit the executor.
bench draw_bench(dice& random, extent size);

/// "2 x 33 threads, 4 rounds"
std::string describe(const bench& setup);

/// Zeroed bytes, aligned for any ref.
class shared_bytes {
 public:
  explicit shared_bytes(std::size_t size) : chunks_((size + sizeof(chunk) - 1) / sizeof(chunk)) {}
  [[nodiscard]] std::span<std::byte> span() { return as_writable_bytes(std::span{chunks_}); }

 private:
  struct alignas(16) chunk {
    std::uint64_t words[2];
  };
  std::vector<chunk> chunks_;
};

template <class Note>
std::vector<Note> launch_for_notes(const launcher& launch, const bench& setup, std::span<std::byte> shared,
                                   trial& result) {
  std::vector<Note> notes(std::size_t{setup.threads()} * setup.rounds);
  result.failure = launch(setup, shared, as_writable_bytes(std::span{notes}));
  return notes;
}

/// Who makes a round's call: drawn first from its `block_dice`.
struct company {
  WARPRING_HOST_DEVICE explicit company(dice& common)
      : by{static_cast<form>(common.below(4))}, tile_lanes{1U << common.below(6)} {}

  /// Calls `call(group)`, or `call()` for a per-thread call, which only a thread that `wants` to makes.
  template <class Place, class Call>
  WARPRING_HOST_DEVICE void make(const Place& place, std::uint32_t key, bool wants, Call call) const {
    if (by == form::thread) {
      if (wants) call();
    } else if (by == form::block) {
      call(place.block());
    } else {
      call(by == form::tile ? place.tile(tile_lanes) : place.coalesced(key));
    }
  }

  form by;
  std::uint32_t tile_lanes;
};

/// Stamps a call as the queues' worker does.
template <class Machine>
struct stopwatch {
  WARPRING_HOST_DEVICE void begin(record& entry) const {
    entry.start = stamped ? word().fetch_add(1, detail::acquire) : 0;
    entry.state = 1 + static_cast<std::uint32_t>(outcome::pending);
  }

  WARPRING_HOST_DEVICE void finish(record& entry, outcome result) const {
    entry.end = stamped ? word().fetch_add(1, detail::release) : 0;
    entry.state = 1 + static_cast<std::uint32_t>(result);
  }

  [[nodiscard]] WARPRING_HOST_DEVICE auto word() const {
    return detail::atomic_at<Machine, cuda::thread_scope_device>(*clock);
  }

  std::uint32_t* clock;
  bool stamped;
};

/// The stamps and the result of a record that has begun.
operation operation_of(const record& entry, std::uint32_t thread);

/// Without stamps, all that is known of time is the launch and each thread's own order. `earlier` lists thread by
/// thread.
void unstamp(operation& op, stamp launch, const std::vector<operation>& earlier);

}  // namespace warpring::stress
