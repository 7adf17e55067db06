// Random trees that are known only by growing them, after the Unbalanced Tree Search of Olivier et al. (2006).
#pragma once

#include <warpring/warpring.h>

namespace trees {

struct node {
  std::uint64_t label;
  std::uint64_t depth;
};

inline constexpr node root{3, 0};

/// The step of SplitMix64 (Steele, Lea and Flood, 2014).
__host__ __device__ inline std::uint64_t hash(std::uint64_t x) {
  x += 0x9E3779B97F4A7C15;
  x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9;
  x = (x ^ x >> 27) * 0x94D049BB133111EB;
  return x ^ x >> 31;
}

/// Wide and shallow: a node has up to eight children, down to a fixed depth.
struct geometric {
  [[nodiscard]] __host__ __device__ unsigned children(std::uint64_t draw, std::uint64_t at_depth) const {
    return at_depth >= depth ? 0 : at_depth < 2 ? 4 : static_cast<unsigned>(draw % 9);
  }
  unsigned depth;
  unsigned hashes;  ///< How much work a node is.
};

/// Deep and narrow: below the root, a node has five children or none, and just under one on average.
struct binomial {
  [[nodiscard]] __host__ __device__ static unsigned children(std::uint64_t draw, std::uint64_t at_depth) {
    constexpr auto fertile = static_cast<std::uint64_t>(0.19998 * 0x1p64);
    return at_depth == 0 ? 2000 : draw < fertile ? 5 : 0;
  }
  unsigned hashes;
};

/// The function of a run. It pushes the children of a node.
template <class Shape>
struct grow {
  template <class More>
  __host__ __device__ void operator()(node parent, const More& more) const {
    std::uint64_t draw = parent.label;
    for (unsigned i = 0; i < shape.hashes; ++i) draw = hash(draw);
    const unsigned children = shape.children(draw, parent.depth);
    for (std::uint64_t k = 0; k < children; ++k) more.push({hash(draw + k * 0x1234567 + 1), parent.depth + 1});
  }

  Shape shape;
};

}  // namespace trees
