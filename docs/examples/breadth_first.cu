// Searches a grid and a power-law graph, both ways, against the CPU. The searches are in bfs.cuh.
#include "docs/examples/bfs.cuh"

namespace {

template <class Graph>
bool both_ways_agree(cudaStream_t stream, Graph graph, const std::vector<unsigned>& expected) {
  bfs::search<Graph> search{stream, graph};
  search.reset();
  if (search.with_queue().outcome != warpring::run_outcome::done || search.depths.read() != expected) return false;
  search.reset();
  search.level_by_level(8, 128);
  return search.depths.read() == expected;
}

}  // namespace

int main() {
  const warpring::support::stream stream;
  constexpr bfs::grid grid{200};

  constexpr unsigned vertices = 20'000;
  const bfs::power_law rows{vertices};
  const bfs::device_array<unsigned> starts{stream, rows.starts};
  const bfs::device_array<unsigned> targets{stream, rows.targets};
  const auto depths = bfs::on_cpu(bfs::sparse_graph{vertices, rows.starts.data(), rows.targets.data()});

  return both_ways_agree(stream, grid, bfs::on_cpu(grid)) &&
                 both_ways_agree(stream, bfs::sparse_graph{vertices, starts.data(), targets.data()}, depths)
             ? 0
             : 1;
}
