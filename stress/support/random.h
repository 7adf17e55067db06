// Seeded draws that come out the same with every compiler and standard library.
#pragma once

#include <warpring/core/config.h>

#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <span>
#include <string_view>

namespace warpring::stress {

/// SplitMix64 (Steele, Lea and Flood, 2014).
class dice {
 public:
  WARPRING_HOST_DEVICE explicit dice(std::uint64_t seed) : state_{seed} {}

  WARPRING_HOST_DEVICE std::uint64_t next() {
    std::uint64_t bits = state_ += 0x9E3779B97F4A7C15;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31);
  }

  WARPRING_HOST_DEVICE std::uint32_t below(std::uint64_t limit) {
    return static_cast<std::uint32_t>(((next() >> 32) * limit) >> 32);
  }
  std::uint32_t between(std::uint32_t least, std::uint32_t most) { return least + below(most - least + 1); }
  WARPRING_HOST_DEVICE bool one_in(std::uint32_t odds) { return below(odds) == 0; }
  double fraction() { return static_cast<double>(next() >> 11) * 0x1p-53; }
  bool chance(double probability) { return fraction() < probability; }

  template <class T>
  T pick(std::initializer_list<T> choices) {
    return *std::next(choices.begin(), below(choices.size()));
  }

 private:
  std::uint64_t state_;
};

/// A hash of some numbers, in their order.
template <class... Numbers>
std::uint64_t mixed(Numbers... numbers) {
  std::uint64_t hash = 0;
  ((hash = dice{hash ^ static_cast<std::uint64_t>(numbers)}.next()), ...);
  return hash;
}

inline std::uint64_t mixed_with_bytes(std::uint64_t hash, std::span<const std::byte> bytes) {
  return mixed(hash, std::hash<std::string_view>{}({reinterpret_cast<const char*>(bytes.data()), bytes.size()}));
}

}  // namespace warpring::stress
