// The user's own code around the calls: nested branches and loops that sleep, so that the lanes of a warp part,
// overtake each other, and meet again in other company.
#pragma once

#include "stress/inlined/teams.cuh"
#include "stress/support/random.h"

namespace warpring::stress::inlined {

/// What the threads of one launch are told of their way.
struct route {
  static constexpr std::uint32_t rounds = 4;
  static constexpr std::uint32_t most_laps = 4;  ///< In a round.

  std::uint64_t seed;
  std::uint32_t blocks;  ///< The first so many wander.
  std::uint32_t block_threads;
  std::uint32_t longest_nap_ns;  ///< With 0, only the library sleeps.
  std::uint32_t* footprints;     ///< A word for each depth of `dawdle`, which keeps its branches from being removed.

  [[nodiscard]] std::uint32_t most_visits() const { return blocks * block_threads * rounds * most_laps; }
};

inline constexpr int deepest_dawdle = 3;

/// One thread on its way. All of a block make theirs together.
template <class Team>
class wanderer {
 public:
  __device__ explicit wanderer(const route& way)
      : way_{way},
        own_{dice{way.seed + thread()}.next()},
        common_{dice{~way.seed + std::uint64_t{blockIdx.x} * most_block_threads + threadIdx.x / Team::span}.next()} {}

  /// Now and then gathers the team, and calls `visit(group, number)`. No other visit of any thread has that number.
  template <class Visit>
  __device__ __forceinline__ void roam(Visit visit) {
    std::uint32_t number = thread() * route::rounds * route::most_laps;
    for (std::uint32_t round = 0; round < route::rounds; ++round) {
      if (!common_.one_in(4)) {
        for (std::uint32_t laps = 1 + common_.below(route::most_laps); laps > 0; --laps) {
          sometimes_nap();
          if (!common_.one_in(4)) visit(team_.gather(), number++);
          atomicAdd(way_.footprints, 1);
        }
      }
      __syncthreads();
    }
  }

  /// Has the members of a group drift apart, between two calls that they make together.
  template <int Depth = deepest_dawdle>
  __device__ __forceinline__ void dawdle() {
    if (!own_.one_in(32)) {
      sometimes_nap();
      atomicAdd(way_.footprints + Depth, 1);
      if constexpr (Depth > 0) dawdle<Depth - 1>();
      sometimes_nap();
    }
    atomicAdd(way_.footprints + Depth, 1);
  }

  /// A number below `limit`, the same for all members.
  template <class Group>
  __device__ __forceinline__ std::uint32_t pick(const Group& group, std::uint32_t limit) {
    return agree_on(group, common_.below(limit));
  }

  /// From 1 to `most`, or 0 for the odd member that sits the call out. A lone thread always takes part.
  template <class Group>
  __device__ __forceinline__ std::uint32_t amount(const Group& /*group*/, std::uint32_t most) {
    return !is_alone<Group> && own_.one_in(8) ? 0 : 1 + own_.below(most);
  }

 private:
  __device__ static std::uint32_t thread() { return blockIdx.x * blockDim.x + threadIdx.x; }

  __device__ __forceinline__ void sometimes_nap() {
    if (own_.one_in(8) && way_.longest_nap_ns != 0) __nanosleep(own_.below(way_.longest_nap_ns));
  }

  route way_;
  Team team_;
  dice own_;
  dice common_;  ///< The same draws for each `span` neighbouring threads.
};

}  // namespace warpring::stress::inlined
