// Shortest paths from vertex 0, as a run until done. Where all edges have length 1, it is a breadth-first search.
#pragma once

#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/fill.h>
#include <thrust/host_vector.h>
#include <warpring/warpring.h>

#include "docs/examples/graphs.h"

namespace paths {

/// A way to a vertex has been found.
struct visit {
  unsigned vertex;
  unsigned distance;
};

/// The function of the run.
struct relax {
  /// Hands over the vertex's edges, unless a shorter way to it has been found meanwhile.
  __device__ warpring::index_range<unsigned> operator()(visit at, const warpring::work_context<visit>& /*more*/) const {
    const warpring::index_range<unsigned> own{starts[at.vertex], starts[at.vertex + 1]};
    return {own.first, at.distance <= best(at.vertex).load(cuda::memory_order_relaxed) ? own.last : own.first};
  }

  /// Called for each of those edges, by whichever thread is free.
  __device__ void each(visit from, unsigned index, const warpring::work_context<visit>& more) const {
    const graphs::edge edge = edges[index];
    const visit next{edge.to, from.distance + edge.length};
    if (improves(next)) more.push(next);
  }

  [[nodiscard]] __device__ bool improves(visit at) const {
    return at.distance < best(at.vertex).load(cuda::memory_order_relaxed) &&
           at.distance < best(at.vertex).fetch_min(at.distance, cuda::memory_order_relaxed);
  }

  [[nodiscard]] __device__ cuda::atomic_ref<unsigned, cuda::thread_scope_device> best(unsigned vertex) const {
    return cuda::atomic_ref<unsigned, cuda::thread_scope_device>{distances[vertex]};
  }

  const unsigned* starts;
  const graphs::edge* edges;
  unsigned* distances;
};

/// The priority of delta-stepping (Meyer and Sanders, 2003).
struct in_steps {
  __device__ unsigned operator()(visit at) const { return at.distance / delta; }
  unsigned delta;
};

/// A graph on the GPU. Call `reset` before each search.
struct search {
  search(cudaStream_t on, const graphs::graph& map)
      : stream{on}, starts(map.starts), edges(map.edges), distances(map.vertices()) {}

  void reset() {
    thrust::fill(thrust::cuda::par.on(stream), distances.begin() + 1, distances.end(), ~0U);  // The first stays 0.
  }

  [[nodiscard]] relax function() { return {starts.data().get(), edges.data().get(), distances.data().get()}; }

  warpring::run_result in_any_order() { return warpring::run_until_done(stream, queue, source, function()); }

  warpring::run_result nearest_first(unsigned delta) {
    return warpring::run_until_done(stream, queue, source, warpring::lowest_first{in_steps{delta}, function()});
  }

  /// After a search.
  [[nodiscard]] bool has_found(const std::vector<unsigned>& expected) const {
    return thrust::host_vector<unsigned>(distances) == expected;
  }

  cudaStream_t stream;
  thrust::device_vector<unsigned> starts;
  thrust::device_vector<graphs::edge> edges;
  thrust::device_vector<unsigned> distances;
  warpring::work_queue<visit> queue{stream, 4 * distances.size()};
  visit source[1] = {{0, 0}};
};

}  // namespace paths
