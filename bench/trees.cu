// tree/SHAPE/WAY: the trees of docs/examples/trees.cuh. An item is one node.
// run/SEEDS/WAY: what a run costs whose seeds are all leaves.
#include "bench/levels.cuh"
#include "docs/examples/trees.cuh"

namespace warpring::bench::forests {
namespace {

constexpr std::size_t queue_capacity = 1 << 22;

/// A block gathers its threads' children in shared memory, and reserves their places with one `atomicAdd`.
template <class Shape>
struct staged_by_block {
  struct stage {
    __device__ void push(trees::node child) const { children[atomicAdd(count, 1)] = child; }
    trees::node* children;
    u32* count;
  };

  __device__ void operator()(const level<trees::node>& now) const {
    __shared__ trees::node children[8 * block_threads];
    __shared__ u32 count;
    __shared__ u32 place;
    for (u32 first = blockIdx.x * blockDim.x; first < now.size; first += gridDim.x * blockDim.x) {
      if (threadIdx.x == 0) count = 0;
      __syncthreads();
      if (first + threadIdx.x < now.size) grow(now.items[first + threadIdx.x], stage{children, &count});
      __syncthreads();
      const u32 made = count;
      if (threadIdx.x == 0 && made != 0) place = atomicAdd(now.next_size, made);
      __syncthreads();
      for (u32 k = threadIdx.x; k < made; k += blockDim.x) now.next[place + k] = children[k];
    }
  }

  trees::grow<Shape> grow;
};

/// Each way must count as many nodes as the other.
template <class Shape>
void add_tree(const std::string& name, Shape shape, std::size_t widest, bool by_levels) {
  add("tree/" + name + (by_levels ? "/level_by_level" : "/work_queue"), [=](benchmark::State& state) {
    const support::stream stream;
    work_queue<trees::node> queue{stream, queue_capacity};
    const level_search<trees::node> levels{stream, widest, trees::root};
    const staged_by_block<Shape> expand{{shape}};
    const auto reset = [&] { levels.reset(); };
    const support::launch_shape grid = levels.best_grid(reset, expand);

    const trees::node seeds[] = {trees::root};
    const auto count_nodes = [&](bool in_levels) {
      return in_levels ? levels.run(grid, expand) : handled_by(run_until_done(stream, queue, seeds, expand.grow));
    };
    reset();
    const u64 expected = count_nodes(!by_levels);
    u64 nodes = 0;
    measure(state, stream, reset, [&] { nodes = count_nodes(by_levels); }, [&] { return nodes == expected; });
    state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(nodes));
    state.counters["nodes"] = static_cast<double>(nodes);
  });
}

struct count_leaf {
  template <class... More>
  __device__ void operator()(trees::node /*leaf*/, const More&... /*more*/) const {
    atomicAdd(count, 1);
  }
  u32* count;
};

__global__ void visit_leaves(const trees::node* leaves, u32 size, count_leaf visit) {
  if (thread_number() < size) visit(leaves[thread_number()]);
}

/// The other way is a plain kernel with a thread for each seed. The host waits for either.
void add_leaves(const std::string& name, u32 leaves, u32 runs, bool plainly) {
  add("run/" + name + (plainly ? "/launch" : "/work_queue"), [=](benchmark::State& state) {
    const support::stream stream;
    work_queue<trees::node> queue{stream, queue_capacity};
    const support::device_array<trees::node> seeds{stream, leaves};
    const support::device_array<u32> count{stream, 1};
    const count_leaf visit{count.data()};
    const auto run_once = [&] {
      if (!plainly) return void(handled_by(run_until_done(stream, queue, {seeds.data(), leaves}, visit)));
      support::launch(stream, grid_of(leaves), visit_leaves, seeds.data(), leaves, visit);
      WARPRING_CUDA(cudaStreamSynchronize(stream));
    };
    measure(
        state, stream, [&] { count.zero(); },
        [&] {
          for (u32 run = 0; run < runs; ++run) run_once();
        },
        [&] { return count.read().front() == runs * leaves; });
    state.SetItemsProcessed(state.iterations() * runs * leaves);
    report_time_of_each(state, runs);
  });
}

[[maybe_unused]] const bool registered = [] {
  for (const bool rival : {false, true}) {
    add_tree("binomial", trees::binomial{64}, 1 << 20, rival);
    add_tree("geometric", trees::geometric{13, 1}, 1 << 27, rival);
    add_tree("geometric_heavy", trees::geometric{13, 64}, 1 << 27, rival);
    add_leaves("one_item", 1, 200, rival);
    add_leaves("many_seeds", 1 << 22, 1, rival);
  }
  return true;
}();

}  // namespace
}  // namespace warpring::bench::forests
