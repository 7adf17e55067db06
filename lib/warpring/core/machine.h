// The memory seam: all that an algorithm knows of the machine it runs on.
//
// Algorithms take a `Machine` parameter and reach shared memory, other lanes and time only through
// it. `native_machine` is the GPU in device code and the CPU in host code. A simulator supplies a
// type with the same members.
#pragma once

#include <warpring/core/detail/unmerged_atomic_ref.h>
#include <warpring/core/error.h>
#include <warpring/core/group.h>
#include <warpring/core/scopes.h>

#include <cuda/atomic>
#include <cuda/std/chrono>

#ifndef __CUDACC_RTC__
#include <atomic>
#include <chrono>
#include <thread>
#endif

#ifdef __CUDACC__
#include <warpring/core/detail/cluster_groups.cuh>
#include <warpring/core/detail/device_groups.cuh>
#endif

namespace warpring {

struct native_machine {
  /// Atomic access to a word.
  template <class Word, cuda::thread_scope Scope>
  using atomic_ref = detail::unmerged_atomic_ref<Word, detail::scope_of_atomics(Scope)>;

  /// Where a call is made from. A wrapper of atomics passes its caller's on, for a simulator's traces.
  struct site {
    WARPRING_HOST_DEVICE static constexpr site current() { return {}; }
  };

  template <class Atomic>
  WARPRING_HOST_DEVICE static Atomic from(site /*where*/, Atomic word) {
    return word;
  }

  WARPRING_HOST_DEVICE static void fence(cuda::memory_order order, cuda::thread_scope scope) {
    cuda::atomic_thread_fence(order, detail::scope_of_atomics(scope));
  }

  /// The order of a store that a fence has already released. ThreadSanitizer is blind to fences, so the host says it
  /// again.
  WARPRING_HOST_DEVICE static constexpr cuda::memory_order after_fence() {
#ifdef __CUDA_ARCH__
    return cuda::memory_order_relaxed;
#else
    return cuda::memory_order_release;
#endif
  }

  /// Plain access to memory that other threads use too, which atomics must keep free of races.
  template <class Cell>
  WARPRING_HOST_DEVICE static Cell read(const Cell& cell) {
    return cell;
  }

  template <class Cell>
  WARPRING_HOST_DEVICE static void write(Cell& cell, const Cell& value) {
    cell = value;
  }

  /// The lanes that happen to be here together with the same `key`. Any subset would be as right.
#ifdef __CUDA_ARCH__
  __device__ static detail::lane_group converged(std::uintptr_t key) { return detail::lane_group::converged(key); }
#else
  WARPRING_HOST_DEVICE static solo_group converged(std::uintptr_t /*key*/) { return {}; }
#endif

  /// A number that tends to differ between warps, and between host threads.
  WARPRING_HOST_DEVICE static std::uint32_t neighbourhood() {
#ifdef __CUDA_ARCH__
    return blockIdx.x + blockIdx.y + detail::block_group::rank() / detail::warp_lanes;
#else
    static std::atomic<std::uint32_t> threads{0};
    static thread_local const std::uint32_t own = threads.fetch_add(1, std::memory_order_relaxed);
    return own;
#endif
  }

  /// A tile is `Lanes` aligned lanes of a warp. The host has no warps, and so only tiles of one.
  template <unsigned Lanes>
  WARPRING_HOST_DEVICE static std::uint32_t tile_rank() {
#ifdef __CUDA_ARCH__
    return detail::lane_id() % Lanes;
#else
    if (Lanes != 1) detail::refuse("lane count", Lanes, "is above the host's", 1);
    return 0;
#endif
  }

  /// The value of the tile's lane `source` % `Lanes`. All of the surrounding tile of `Callers` must call. It orders no
  /// memory.
  template <unsigned Lanes, unsigned Callers, class V>
  WARPRING_HOST_DEVICE static V shuffle(V value, [[maybe_unused]] std::uint32_t source) {
#ifdef __CUDA_ARCH__
    if constexpr (Lanes != 1) {
      const std::uint32_t mask = detail::tile_mask<Callers>();
      return detail::shuffle_words(value, [&](std::uint32_t word) { return __shfl_sync(mask, word, source, Lanes); });
    }
#endif
    return value;
  }

  /// Whether algorithms should make their thresholds tiny, so that short runs cross them.
  static constexpr bool miniature = false;

  /// Lets others run after a wait has failed `polls` + 1 times in a row.
  WARPRING_HOST_DEVICE static void pause(std::uint32_t polls) {
    constexpr std::uint32_t eager_polls = 16;
    if (polls < eager_polls) return;
#ifdef __CUDA_ARCH__
    constexpr std::uint32_t longest_ns = 1024;
    __nanosleep(detail::smaller(polls, longest_ns / 4) * 4);
#else
    constexpr std::uint32_t polls_before_sleep = 4096;
    constexpr std::chrono::microseconds nap{50};
    if (polls < polls_before_sleep) {
      std::this_thread::yield();
    } else {
      std::this_thread::sleep_for(nap);
    }
#endif
  }

  /// Thins out the crowd at a contended word: waits a random, bounded time that grows with the `losses` in a row.
  WARPRING_HOST_DEVICE static void stand_back([[maybe_unused]] std::uint32_t losses) {
#ifdef __CUDA_ARCH__
    constexpr std::uint32_t first_ns = 256;
    constexpr std::uint32_t doublings = 7;
    sleep_up_to(first_ns << detail::smaller(losses, doublings));
#endif
  }

  /// Thins out a crowd of waiters. A poll takes long only if it queues behind others, and so do the calls that they all
  /// wait for. After such a poll, `rest` sleeps for a few times as long, and asks for at most a quarter of a
  /// millisecond.
  class pacer {
   public:
    WARPRING_HOST_DEVICE void rest() {
#ifdef __CUDA_ARCH__
      constexpr std::uint32_t unhindered_cycles = 4096;
      constexpr std::uint32_t longest_cycles = 1U << 16;
      const std::uint32_t took = cycles() - poll_began_;
      if (took > unhindered_cycles) sleep_up_to(4 * (detail::smaller(took, longest_cycles) - unhindered_cycles));
      poll_began_ = cycles();
#endif
    }

   private:
    std::uint32_t poll_began_ = cycles();
  };

  /// Nanoseconds since some fixed instant. Only one thread's readings are ever compared.
  WARPRING_HOST_DEVICE static std::int64_t now() {
#ifdef __CUDA_ARCH__
    return cuda::std::chrono::nanoseconds{cuda::std::chrono::system_clock::now().time_since_epoch()}.count();
#else
    return std::chrono::nanoseconds{std::chrono::steady_clock::now().time_since_epoch()}.count();
#endif
  }

 private:
#ifdef __CUDA_ARCH__
  __device__ static std::uint32_t cycles() { return static_cast<std::uint32_t>(clock()); }
  __device__ static void sleep_up_to(std::uint32_t ns) { __nanosleep(__umulhi(cycles() * 0x9e37'79b9U, ns)); }
#else
  WARPRING_HOST_DEVICE static std::uint32_t cycles() { return 0; }
#endif
};

namespace detail {

inline constexpr auto relaxed = cuda::memory_order_relaxed;
inline constexpr auto acquire = cuda::memory_order_acquire;
inline constexpr auto release = cuda::memory_order_release;
inline constexpr auto acq_rel = cuda::memory_order_acq_rel;
inline constexpr auto seq_cst = cuda::memory_order_seq_cst;

template <class Machine>
WARPRING_HOST_DEVICE constexpr u32 tuned(u32 real, u32 miniature) {
  return Machine::miniature ? miniature : real;
}

/// How far apart words lie that many threads update. Atomics on nearby lines queue at one slice of
/// the L2 cache; at this distance they run side by side. Shared memory has no such cost.
template <cuda::thread_scope Scope>
inline constexpr std::size_t hot_word_stride = is_for_shared_memory(Scope) ? sizeof(u64) : 4224;

template <class Machine, cuda::thread_scope Scope, class Word>
WARPRING_HOST_DEVICE auto atomic_at(Word& word) {
  return typename Machine::template atomic_ref<Word, Scope>{word};
}

/// Storage begins with an algorithm's hot words.
template <cuda::thread_scope Scope>
WARPRING_HOST_DEVICE u64& hot_word(std::byte* storage, u32 index) {
  return *reinterpret_cast<u64*>(storage + index * hot_word_stride<Scope>);
}

template <class Machine, cuda::thread_scope Scope>
WARPRING_HOST_DEVICE auto hot_atomic(std::byte* storage, u32 index) {
  return atomic_at<Machine, Scope>(hot_word<Scope>(storage, index));
}

/// The lanes that happen to be making the same `call`, one of up to 16, on one `storage`, which is aligned to 8.
template <class Machine>
WARPRING_HOST_DEVICE auto lanes_making(u32 call, const std::byte* storage) {
  return Machine::converged(reinterpret_cast<std::uintptr_t>(storage) << 1 | call);
}

/// One `neighbourhood` for all of a group. A block has its own, which spares it a broadcast.
template <class Machine, class Group>
WARPRING_HOST_DEVICE u32 neighbourhood_of(const Group& group) {
  if constexpr (requires { group.neighbourhood(); }) {
    return group.neighbourhood();
  } else {
    return group.broadcast(Machine::neighbourhood());
  }
}

/// A load may be stale. A read-modify-write never is, even one that changes nothing.
template <class Atomic>
WARPRING_HOST_DEVICE u64 latest(Atomic word) {
  return word.fetch_add(0, relaxed);
}

template <cuda::thread_scope Scope>
WARPRING_HOST_DEVICE constexpr std::size_t hot_bytes(u32 words) {
  return round_up(words * hot_word_stride<Scope>, 16);
}

}  // namespace detail
}  // namespace warpring
