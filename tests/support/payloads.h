// Items that are hard on a queue, for the host's tests and the device's.
#pragma once

#include <cstddef>

namespace warpring::testing {

/// Its last four bytes are padding, in which `traced_ray` keeps a member.
template <std::size_t Lengths>
struct ray {
  double lengths[Lengths] = {};
  int pixel = 0;
};

template <std::size_t Lengths>
struct traced_ray : ray<Lengths> {
  int bounces = 7;
};

static_assert(sizeof(traced_ray<1>) == sizeof(ray<1>));

/// The same with an item that shares its slot's word.
struct shade {
  short level = 0;
  char channel = 0;
};

struct tagged_shade : shade {
  char tag = 7;
};

static_assert(sizeof(tagged_shade) == sizeof(shade));

}  // namespace warpring::testing
