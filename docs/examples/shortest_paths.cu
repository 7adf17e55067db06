// Shortest paths on a grid and on a graph with hubs, with and without priorities: see paths.cuh.
#include <cstdio>

#include "docs/examples/paths.cuh"

namespace {

bool agrees_with_dijkstra(const graphs::graph& map, unsigned delta) {
  cudaStream_t stream = cudaStreamPerThread;
  paths::search search{stream, map};
  const std::vector<unsigned> expected = graphs::dijkstra(map);
  for (const bool with_priorities : {false, true}) {
    search.reset();
    const warpring::run_result result = with_priorities ? search.nearest_first(delta) : search.in_any_order();
    std::printf("%.1f items for each vertex\n", static_cast<double>(result.handled) / map.vertices());
    if (result.outcome != warpring::run_outcome::done || !search.has_found(expected)) return false;
  }
  return true;
}

}  // namespace

int main() {
  return agrees_with_dijkstra(graphs::grid(200, 255), 1000) && agrees_with_dijkstra(graphs::power_law(14, 255), 32) ? 0
                                                                                                                    : 1;
}
