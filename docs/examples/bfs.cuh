// Breadth-first search, with a work_queue and level by level. A graph has `vertices` and `for_neighbours(v, visit)`.
#pragma once

#include <warpring/warpring.h>

#include <queue>
#include <random>
#include <vector>

#include "tools/support/gpu.cuh"

namespace bfs {

using warpring::support::device_array;
inline constexpr unsigned unreached = ~0U;

struct grid {
  [[nodiscard]] __host__ __device__ unsigned vertices() const { return side * side; }

  /// Up to four of the neighbours, from the `first` on. Returns how many there are in all.
  __host__ __device__ unsigned neighbours(unsigned vertex, unsigned /*first*/, unsigned (&found)[4]) const {
    const unsigned x = vertex % side;
    found[0] = x + 1 < side ? vertex + 1 : unreached;
    found[1] = vertex + side < vertices() ? vertex + side : unreached;
    found[2] = x > 0 ? vertex - 1 : unreached;
    found[3] = vertex >= side ? vertex - side : unreached;
    return 4;
  }

  unsigned side;
};

/// Compressed rows.
struct sparse_graph {
  [[nodiscard]] __host__ __device__ unsigned vertices() const { return count; }

  __host__ __device__ unsigned neighbours(unsigned vertex, unsigned first, unsigned (&found)[4]) const {
    const unsigned degree = starts[vertex + 1] - starts[vertex];
    for (unsigned k = 0; k < 4; ++k) found[k] = first + k < degree ? targets[starts[vertex] + first + k] : unreached;
    return degree;
  }

  unsigned count;
  const unsigned* starts;
  const unsigned* targets;
};

/// By preferential attachment (Barabási and Albert, 1999): each vertex joins four earlier ones.
struct power_law {
  explicit power_law(unsigned vertices) : starts(vertices + 1) {
    std::minstd_rand random{1};
    std::vector<unsigned> ends{0, 1};
    for (unsigned edge = 8; edge < 4 * vertices; ++edge)
      ends.insert(ends.end(), {ends[random() % ends.size()], edge / 4});
    for (const unsigned end : ends) ++starts[end];
    for (unsigned vertex = 0; vertex < vertices; ++vertex) starts[vertex + 1] += starts[vertex];
    targets.resize(ends.size());
    for (std::size_t i = 0; i < ends.size(); ++i) targets[--starts[ends[i]]] = ends[i ^ 1];
  }

  std::vector<unsigned> starts;
  std::vector<unsigned> targets;
};

/// Offers `depth` to the neighbours, four at a time so that the atomics overlap, and calls `improved` on those it
/// helps.
template <class Graph, class Improved>
__device__ void relax(const Graph& graph, unsigned* depths, unsigned vertex, unsigned depth, Improved improved) {
  for (unsigned first = 0, degree = 1; first < degree; first += 4) {
    unsigned next[4];
    unsigned before[4];
    degree = graph.neighbours(vertex, first, next);
    for (unsigned k = 0; k < 4; ++k) before[k] = next[k] != unreached ? atomicMin(&depths[next[k]], depth) : 0;
#pragma unroll
    for (unsigned k = 0; k < 4; ++k) {
      if (before[k] > depth) improved(next[k]);
    }
  }
}

struct visit {
  unsigned vertex;
  unsigned depth;
};

/// There are no levels, so a vertex may be reached by a longer path first, and is then visited again.
template <class Graph>
struct expand {
  __device__ void operator()(visit at, const warpring::work_context<visit>& more) const {
    relax(graph, depths, at.vertex, at.depth + 1, [&](unsigned next) { more.push({next, at.depth + 1}); });
  }

  Graph graph;
  unsigned* depths;
};

/// The baseline is one cooperative launch, with a grid barrier between levels and no trip to the host. Three sizes take
/// turns: this level's, the next one's, and one that is being cleared.
template <class Graph>
__global__ void expand_levels(Graph graph, unsigned* depths, unsigned* frontiers, unsigned* sizes) {
  const auto all = cooperative_groups::this_grid();
  for (unsigned level = 0, size = 1; size != 0; size = sizes[++level % 3]) {
    const unsigned* const from = frontiers + level % 2 * graph.vertices();
    unsigned* const to = frontiers + (1 - level % 2) * graph.vertices();
    if (all.thread_rank() == 0) sizes[(level + 2) % 3] = 0;
    for (auto i = static_cast<unsigned>(all.thread_rank()); i < size; i += all.num_threads()) {
      relax(graph, depths, from[i], level + 1,
            [&](unsigned next) { to[atomicAdd(&sizes[(level + 1) % 3], 1)] = next; });
    }
    all.sync();
  }
}

/// Both ways to search from vertex 0. Call `reset` before each.
template <class Graph>
struct search {
  search(cudaStream_t on, Graph of) : stream{on}, graph{of} {}

  void reset() const {
    WARPRING_CUDA(cudaMemsetAsync(depths.data(), 0xFF, depths.size() * sizeof(unsigned), stream));
    for (unsigned* first : {depths.data(), frontiers.data()})
      WARPRING_CUDA(cudaMemsetAsync(first, 0, sizeof(unsigned), stream));
    sizes.zero();
  }

  warpring::run_result with_queue() {
    const visit source{0, 0};
    return warpring::run_until_done(stream, queue, {&source, 1}, expand<Graph>{graph, depths.data()});
  }

  void level_by_level(unsigned blocks, unsigned threads) {
    unsigned* arrays[] = {depths.data(), frontiers.data(), sizes.data()};
    void* arguments[] = {&graph, static_cast<void*>(&arrays[0]), static_cast<void*>(&arrays[1]),
                         static_cast<void*>(&arrays[2])};
    WARPRING_CUDA(cudaLaunchCooperativeKernel(expand_levels<Graph>, blocks, threads, arguments, 0, stream));
  }

  cudaStream_t stream;
  Graph graph;
  device_array<unsigned> depths{stream, graph.vertices()};
  device_array<unsigned> frontiers{stream, 2 * std::size_t{graph.vertices()}};
  device_array<unsigned> sizes{stream, 3};
  warpring::work_queue<visit> queue{stream, 4 * std::size_t{graph.vertices()}};
};

template <class Graph>
std::vector<unsigned> on_cpu(const Graph& graph) {
  std::vector<unsigned> depths(graph.vertices(), unreached);
  depths[0] = 0;
  for (std::queue<unsigned> waiting{{0}}; !waiting.empty(); waiting.pop()) {
    for (unsigned first = 0, degree = 1; first < degree; first += 4) {
      unsigned found[4];
      degree = graph.neighbours(waiting.front(), first, found);
      for (const unsigned next : found) {
        if (next == unreached || depths[next] != unreached) continue;
        depths[next] = depths[waiting.front()] + 1;
        waiting.push(next);
      }
    }
  }
  return depths;
}

}  // namespace bfs
