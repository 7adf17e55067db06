// Breadth-first search of a square grid from a corner, as a run until done.
#pragma once

#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/fill.h>
#include <warpring/warpring.h>

namespace bfs {

struct visit {
  unsigned vertex;
  unsigned depth;
};

/// The function of the run. There are no levels, so a vertex may be reached by a longer path first, and is then visited
/// again.
struct expand {
  template <class More>
  __device__ void operator()(visit at, const More& more) const {
    const unsigned x = at.vertex % side;
    const unsigned next[] = {at.vertex + 1, at.vertex + side, at.vertex - 1, at.vertex - side};
    const bool exists[] = {x + 1 < side, at.vertex + side < side * side, x != 0, at.vertex >= side};

    // All four atomics are on their way before the first result is needed.
    unsigned before[4];
    for (unsigned k = 0; k < 4; ++k) before[k] = exists[k] ? atomicMin(&depths[next[k]], at.depth + 1) : 0;
#pragma unroll
    for (unsigned k = 0; k < 4; ++k) {
      if (before[k] > at.depth + 1) more.push({next[k], at.depth + 1});
    }
  }

  unsigned side;
  unsigned* depths;
};

/// A grid on the GPU. Call `reset` before each search.
struct search {
  search(cudaStream_t on, unsigned of_side) : stream{on}, side{of_side}, depths(std::size_t{side} * side) {}

  void reset() {
    thrust::fill(thrust::cuda::par.on(stream), depths.begin() + 1, depths.end(), ~0U);  // The first stays 0.
  }

  [[nodiscard]] expand function() { return {side, depths.data().get()}; }

  warpring::run_result run() {
    const visit corner[] = {{0, 0}};
    return warpring::run_until_done(stream, queue, corner, function());
  }

  cudaStream_t stream;
  unsigned side;
  thrust::device_vector<unsigned> depths;
  warpring::work_queue<visit> queue{stream, 4 * depths.size()};
};

}  // namespace bfs
