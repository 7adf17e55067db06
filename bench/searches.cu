// bfs/GRAPH/WAY and sssp/GRAPH/WAY: the searches of docs/examples/bfs.cuh and paths.cuh. An item is one vertex.
#include "bench/levels.cuh"
#include "docs/examples/bfs.cuh"
#include "docs/examples/paths.cuh"

namespace warpring::bench::searches {
namespace {

/// Times `run`, which returns how many items it has handled.
template <class Reset, class Run, class Verify>
void time_search(benchmark::State& state, cudaStream_t stream, u32 vertices, Reset reset, Run run, Verify verify) {
  u64 handled = 0;
  measure(state, stream, reset, [&] { handled = run(); }, verify);
  state.SetItemsProcessed(state.iterations() * vertices);
  state.counters["visits_per_vertex"] = static_cast<double>(handled) / vertices;
}

struct by_cell {
  struct appender {
    __device__ void push(bfs::visit found) const { now.next[atomicAdd(now.next_size, 1)] = found.vertex; }
    const level<u32>& now;
  };

  __device__ void operator()(const level<u32>& now) const {
    for (u32 k = thread_number(); k < now.size; k += gridDim.x * blockDim.x)
      expand({now.items[k], now.number}, appender{now});
  }

  bfs::expand expand;
};

struct depth_is_right {
  __device__ bool operator()(u32 vertex) const {
    return grid.depths[vertex] == vertex % grid.side + vertex / grid.side;
  }
  bfs::expand grid;
};

void add_cells(const std::string& way, bool by_levels) {
  add("bfs/grid/" + way, [by_levels](benchmark::State& state) {
    constexpr u32 side = 4096;
    const support::stream stream;
    bfs::search search{stream, side};
    const level_search<u32> levels{stream, side, 0};
    time_search(
        state, stream, side * side,
        [&] {
          search.reset();
          levels.reset();
        },
        [&] { return by_levels ? levels.run({64, 64}, by_cell{search.function()}) : handled_by(search.run()); },
        [&] { return all_right(stream, side * side, depth_is_right{search.function()}); });
  });
}

/// A warp shares the edges of a vertex. A vertex joins the next level once, however often it is improved.
struct by_warp {
  __device__ void operator()(const level<u32>& now) const {
    for (u32 k = thread_number() / 32; k < now.size; k += gridDim.x * blockDim.x / 32) {
      const u32 vertex = now.items[k];
      const u32 distance = map.best(vertex).load(cuda::memory_order_relaxed);
      const u32 last = map.starts[vertex + 1];
      for (u32 index = map.starts[vertex] + threadIdx.x % 32; index < last; index += 32) {
        const graphs::edge edge = map.edges[index];
        if (!map.improves({edge.to, distance + edge.length})) continue;
        if (joined != nullptr && atomicExch(&joined[edge.to], now.number + 1) == now.number + 1) continue;
        now.next[atomicAdd(now.next_size, 1)] = edge.to;
      }
    }
  }

  paths::relax map;
  u32* joined;  ///< The last level of each vertex. A breadth-first search needs none.
};

struct problem {
  problem(graphs::graph of, bool has_lengths) : map{std::move(of)}, weighted{has_lengths} {}

  graphs::graph map;
  bool weighted;
  std::vector<u32> distances = graphs::dijkstra(map);
};

template <u32 Longest>
const problem& power_law() {
  static const problem made{graphs::power_law(20, Longest), Longest > 1};
  return made;
}

const problem& weighted_grid() {
  static const problem made{graphs::grid(2048, 255), true};
  return made;
}

/// With priorities in steps of `delta`, unless that is zero.
void add_run(const std::string& name, const problem& (*given)(), u32 delta) {
  add(name, [given, delta](benchmark::State& state) {
    const support::stream stream;
    paths::search search{stream, given().map};
    time_search(
        state, stream, given().map.vertices(), [&] { search.reset(); },
        [&] { return handled_by(delta != 0 ? search.nearest_first(delta) : search.in_any_order()); },
        [&] { return search.has_found(given().distances); });
  });
}

void add_levels(const std::string& name, const problem& (*given)()) {
  add(name, [given](benchmark::State& state) {
    const u32 vertices = given().map.vertices();
    const support::stream stream;
    paths::search search{stream, given().map};
    const support::device_array<u32> joined{stream, vertices};
    const level_search<u32> levels{stream, vertices, 0};
    const by_warp expand{search.function(), given().weighted ? joined.data() : nullptr};
    const auto reset = [&] {
      search.reset();
      joined.zero();
      levels.reset();
    };
    const support::launch_shape grid = levels.best_grid(reset, expand);
    time_search(
        state, stream, vertices, reset, [&] { return levels.run(grid, expand); },
        [&] { return search.has_found(given().distances); });
  });
}

[[maybe_unused]] const bool registered = [] {
  add_cells("work_queue", false);
  add_cells("level_by_level", true);
  add_run("bfs/power_law/work_queue", power_law<1>, 0);
  add_levels("bfs/power_law/level_by_level", power_law<1>);
  add_run("sssp/power_law/work_queue", power_law<255>, 0);
  add_run("sssp/power_law/priority", power_law<255>, 32);
  add_levels("sssp/power_law/level_by_level", power_law<255>);
  add_run("sssp/grid/work_queue", weighted_grid, 0);
  add_run("sssp/grid/priority", weighted_grid, 2000);
  return true;
}();

}  // namespace
}  // namespace warpring::bench::searches
