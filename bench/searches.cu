// bfs/GRAPH/WAY: the searches of docs/examples/bfs.cuh. An item is one vertex.
#include "bench/harness.cuh"
#include "docs/examples/bfs.cuh"

namespace warpring::bench::searches {
namespace {

struct depth_is_right {
  __device__ bool operator()(u32 vertex) const { return found[vertex] == expected[vertex]; }
  const unsigned* found;
  const unsigned* expected;
};

/// With no `levels`, it uses the queue.
template <class Graph>
void time_search(benchmark::State& state, cudaStream_t stream, Graph graph, const std::vector<unsigned>& depths,
                 std::optional<support::launch_shape> levels) {
  bfs::search<Graph> search{stream, graph};
  const support::device_array<unsigned> expected{stream, depths};
  run_result result{run_outcome::done, graph.vertices(), 0};
  measure(
      state, stream, [&] { search.reset(); },
      [&] { levels ? search.level_by_level(levels->blocks.x, levels->threads.x) : void(result = search.with_queue()); },
      [&] {
        return result.outcome == run_outcome::done &&
               all_right(stream, graph.vertices(), depth_is_right{search.depths.data(), expected.data()});
      });
  state.SetItemsProcessed(state.iterations() * graph.vertices());
  state.counters["visits_per_vertex"] = static_cast<double>(result.handled) / graph.vertices();
}

void add_grid(const std::string& way, std::optional<support::launch_shape> levels) {
  add("bfs/grid/" + way, [levels](benchmark::State& state) {
    constexpr bfs::grid graph{4096};
    static const std::vector<unsigned> depths = bfs::on_cpu(graph);
    time_search(state, support::stream{}, graph, depths, levels);
  });
}

void add_power_law(const std::string& way, bool by_levels) {
  add("bfs/power_law/" + way, [by_levels](benchmark::State& state) {
    constexpr unsigned vertices = 1U << 20;
    static const bfs::power_law rows{vertices};
    static const std::vector<unsigned> depths =
        bfs::on_cpu(bfs::sparse_graph{vertices, rows.starts.data(), rows.targets.data()});
    const support::stream stream;
    const support::device_array<unsigned> starts{stream, rows.starts};
    const support::device_array<unsigned> targets{stream, rows.targets};
    const support::launch_shape whole_gpu{static_cast<unsigned>(support::device_properties().multiProcessorCount),
                                          1024};
    time_search(state, stream, bfs::sparse_graph{vertices, starts.data(), targets.data()}, depths,
                by_levels ? std::optional{whole_gpu} : std::nullopt);
  });
}

[[maybe_unused]] const bool registered = [] {
  add_grid("work_queue", std::nullopt);
  add_grid("level_by_level", support::launch_shape{64, 64});
  add_power_law("work_queue", false);
  add_power_law("level_by_level", true);
  return true;
}();

}  // namespace
}  // namespace warpring::bench::searches
