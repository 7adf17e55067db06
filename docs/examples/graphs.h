// Weighted graphs to search, and the right answers, on the host.
#pragma once

#include <cstdint>
#include <functional>
#include <numeric>
#include <queue>
#include <random>
#include <utility>
#include <vector>

namespace graphs {

inline constexpr unsigned unreached = ~0U;

struct alignas(8) edge {
  unsigned to;
  unsigned length;
};

/// Compressed rows: the edges of vertex v are those from `starts[v]` up to `starts[v + 1]`.
struct graph {
  using link = std::pair<unsigned, unsigned>;

  /// Each link becomes an edge each way, with a random length from 1 to `longest`.
  graph(unsigned vertices, const std::vector<link>& links, unsigned longest)
      : starts(vertices + 1), edges(2 * links.size()) {
    for (const auto& [a, b] : links) {
      ++starts[a];
      ++starts[b];
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::minstd_rand random{1};
    for (const auto& [a, b] : links) {
      const auto length = static_cast<unsigned>(random() % longest + 1);
      edges[--starts[a]] = {b, length};
      edges[--starts[b]] = {a, length};
    }
  }

  [[nodiscard]] unsigned vertices() const { return static_cast<unsigned>(starts.size() - 1); }

  std::vector<unsigned> starts;
  std::vector<edge> edges;
};

/// Like a road map: few edges at a vertex, and long paths.
inline graph grid(unsigned side, unsigned longest) {
  std::vector<graph::link> links;
  for (unsigned vertex = 0; vertex < side * side; ++vertex) {
    if (vertex % side + 1 < side) links.emplace_back(vertex, vertex + 1);
    if (vertex + side < side * side) links.emplace_back(vertex, vertex + side);
  }
  return {side * side, links, longest};
}

/// Like a social network: hubs, and short paths. It is R-MAT (Chakrabarti, Zhan and Faloutsos, 2004), with the
/// parameters of Graph 500 and 2^`scale` vertices. Vertex 0 is the largest hub.
inline graph power_law(unsigned scale, unsigned longest) {
  const unsigned vertices = 1U << scale;
  const auto scattered = [&](unsigned vertex) { return vertex * 0x9E3779B1 % vertices; };
  std::vector<graph::link> links(std::size_t{16} * vertices);
  std::mt19937_64 random{1};
  for (auto& [a, b] : links) {
    std::uint64_t draws = 0;
    for (unsigned bit = 0; bit < scale; ++bit, draws >>= 16) {
      if (bit % 4 == 0) draws = random();
      const std::uint64_t percent = (draws & 0xFFFF) * 100 >> 16;
      const unsigned quadrant = unsigned{percent >= 57} + unsigned{percent >= 76} + unsigned{percent >= 95};
      a = 2 * a + quadrant / 2;
      b = 2 * b + quadrant % 2;
    }
    a = scattered(a);
    b = scattered(b);
  }
  return {vertices, links, longest};
}

/// The distances from vertex 0, by Dijkstra's algorithm.
inline std::vector<unsigned> dijkstra(const graph& map) {
  using entry = std::pair<unsigned, unsigned>;
  std::vector<unsigned> distances(map.vertices(), unreached);
  std::priority_queue<entry, std::vector<entry>, std::greater<>> nearest;
  distances[0] = 0;
  nearest.emplace(0, 0);
  while (!nearest.empty()) {
    const auto [distance, vertex] = nearest.top();
    nearest.pop();
    if (distance > distances[vertex]) continue;
    for (unsigned index = map.starts[vertex]; index < map.starts[vertex + 1]; ++index) {
      const auto [to, length] = map.edges[index];
      if (distance + length >= distances[to]) continue;
      distances[to] = distance + length;
      nearest.emplace(distance + length, to);
    }
  }
  return distances;
}

}  // namespace graphs
