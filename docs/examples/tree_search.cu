// Counts the nodes of two random trees: see trees.cuh. The wide one has far more leaves than its queue has room.
#include <cstdio>
#include <vector>

#include "docs/examples/trees.cuh"

namespace {

/// What `grow` pushes to, on the CPU.
struct stack_ref {
  __host__ __device__ void push(trees::node found) const { nodes[(*size)++] = found; }
  trees::node* nodes;
  std::size_t* size;
};

/// Depth first, so the queue's capacity is ample.
template <class Shape>
std::uint64_t count_on_cpu(Shape shape, std::size_t capacity) {
  std::vector<trees::node> nodes(capacity, trees::root);
  std::uint64_t count = 0;
  for (std::size_t size = 1; size != 0; ++count)
    trees::grow<Shape>{shape}(nodes[--size], stack_ref{nodes.data(), &size});
  return count;
}

template <class Shape>
bool search(Shape shape, std::size_t capacity) {
  cudaStream_t stream = cudaStreamPerThread;
  warpring::work_queue<trees::node> queue{stream, capacity};
  const trees::node seeds[] = {trees::root};
  const warpring::run_result result = warpring::run_until_done(stream, queue, seeds, trees::grow<Shape>{shape});
  std::printf("%zu nodes, and at most %zu in the queue\n", std::size_t{result.handled}, std::size_t{result.high_water});
  return result.outcome == warpring::run_outcome::done && result.handled == count_on_cpu(shape, capacity);
}

}  // namespace

int main() { return search(trees::geometric{12, 1}, 1 << 21) && search(trees::binomial{1}, 1 << 16) ? 0 : 1; }
