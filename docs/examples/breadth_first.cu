// Searches a grid from a corner: see bfs.cuh.
#include <thrust/host_vector.h>

#include "docs/examples/bfs.cuh"

int main() {
  cudaStream_t stream = cudaStreamPerThread;
  constexpr unsigned side = 200;
  bfs::search search{stream, side};
  search.reset();
  if (search.run().outcome != warpring::run_outcome::done) return 1;

  const thrust::host_vector<unsigned> depths = search.depths;
  for (unsigned vertex = 0; vertex < side * side; ++vertex) {
    if (depths[vertex] != vertex % side + vertex / side) return 1;
  }
  return 0;
}
