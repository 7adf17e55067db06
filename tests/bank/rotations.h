// Every kind of rotation in turn, and the std::rotate that they are held against.
#pragma once

#include <warpring/warpring.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "stress/support/random.h"

namespace warpring::testing {

inline constexpr unsigned random_turns = 6;

/// The states that `turn_registers` writes, of N elements each.
template <unsigned N>
inline constexpr unsigned states_of = 4 + random_turns + N + 1;

WARPRING_HOST_DEVICE inline int element_of(unsigned seed, unsigned index) {
  return static_cast<int>(seed * 1000 + index);
}

template <class Ring>
WARPRING_HOST_DEVICE void turn_registers(unsigned seed, int* states) {
  constexpr unsigned n = Ring::size;
  stress::dice random{seed};
  Ring ring;
  Ring::for_each_slot([&](unsigned slot) { ring[slot] = element_of(seed, Ring::index_of(slot)); });
  const auto show = [&](const Ring& shown) {
    shown.store(states);
    states += n;
  };
  ring.template rotate_left<1>();
  show(ring);
  ring.template rotate_right<1>();
  show(ring);
  ring.template rotate_left<n / 2 + 2 * n>();
  show(ring);
  ring.template rotate_right<n / 3>();
  show(ring);
  WARPRING_NO_UNROLL
  for (unsigned turn = 0; turn < random_turns; ++turn) {
    const unsigned amount = random.below(3UL * n);
    turn % 2 == 0 ? ring.rotate_left(amount) : ring.rotate_right(amount);
    show(ring);
  }
  ring.template for_each_rotation<4>(
      [&](const Ring& turned, unsigned k) { turned.store(states + std::size_t{k} * n); });
  states += std::size_t{n} * n;
  const unsigned from = random.below(n);
  ring.set(random.below(n), ring.get(from) + ring.reduce([](int a, int b) { return a + b; }));
  show(ring);
}

template <unsigned N>
std::vector<int> expected_turns(unsigned seed) {
  stress::dice random{seed};
  std::vector<int> ring(N);
  std::iota(ring.begin(), ring.end(), element_of(seed, 0));
  std::vector<int> states;
  const auto show = [&] { states.insert(states.end(), ring.begin(), ring.end()); };
  const auto left = [&](unsigned amount) { std::rotate(ring.begin(), ring.begin() + amount % N, ring.end()); };
  const auto right = [&](unsigned amount) { std::rotate(ring.rbegin(), ring.rbegin() + amount % N, ring.rend()); };
  left(1), show();
  right(1), show();
  left(N / 2), show();
  right(N / 3), show();
  for (unsigned turn = 0; turn < random_turns; ++turn) {
    turn % 2 == 0 ? left(random.below(3UL * N)) : right(random.below(3UL * N));
    show();
  }
  for (unsigned k = 0; k < N; ++k) show(), left(1);
  const unsigned from = random.below(N);
  ring[random.below(N)] = ring[from] + std::reduce(ring.begin(), ring.end());
  show();
  return states;
}

/// Each member turns the ring by amounts of its own, and writes all rotations of the result: N * N elements.
template <class Ring, class Group>
WARPRING_HOST_DEVICE void turn_shared(const Group& group, unsigned member, typename Ring::storage& shared,
                                      const int* items, int* states) {
  Ring ring{shared};
  ring.load(group, items);
  ring.rotate_left(3 * member + 5);
  ring.rotate_right(member);
  ring.for_each_rotation([&](const Ring& turned, unsigned k) {
    for (unsigned i = 0; i < Ring::size; ++i) states[(member * Ring::size + k) * Ring::size + i] = turned[i];
  });
}

inline std::vector<int> expected_shared(const std::vector<int>& items, unsigned members) {
  std::vector<int> states;
  for (unsigned member = 0; member < members; ++member) {
    for (std::size_t k = 0; k < items.size(); ++k) {
      const auto left = static_cast<std::ptrdiff_t>((2 * member + 5 + k) % items.size());
      std::rotate_copy(items.begin(), items.begin() + left, items.end(), std::back_inserter(states));
    }
  }
  return states;
}

}  // namespace warpring::testing
