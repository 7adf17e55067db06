// Memory for one run, at the same addresses in every run. A complete search tells lanes' states apart by their bytes,
// pointers included.
#pragma once

#include <array>
#include <memory_resource>

namespace warpring::sim {

/// Only one may exist at a time.
class steady_heap : public std::pmr::monotonic_buffer_resource {
 public:
  steady_heap() : monotonic_buffer_resource{bytes_.data(), bytes_.size()} {}

 private:
  static inline std::array<std::byte, std::size_t{1} << 20> bytes_;
};

}  // namespace warpring::sim
