// A wavefront path tracer on append_buffers: see path_tracer.cuh.
#include <thrust/host_vector.h>

#include <cmath>

#include "docs/examples/path_tracer.cuh"

int main() {
  cudaStream_t stream = cudaStreamPerThread;
  tracer::studio set{stream, 512};
  tracer::pipeline lists{set};
  lists.trace_async();

  // Nearly every ray hits something, and 85 in 100 go on from there.
  double hits = 0;
  for (const tracer::exposure& pixel : thrust::host_vector<tracer::exposure>(set.film)) hits += pixel.hits;
  const double expected = (1 - std::pow(0.85, tracer::bounces)) / (1 - 0.85);
  std::printf("%.2f hits for each pixel\n", hits / set.pixels());
  return std::abs(hits / set.pixels() / expected - 1) < 0.1 && lists.rays.refused(stream) == 0 ? 0 : 1;
}
