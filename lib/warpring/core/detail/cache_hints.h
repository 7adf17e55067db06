// What a ring knows of its slots' future, told to a GPU's L2 cache. It matters where they do not all fit there.
#pragma once

#include <warpring/core/machine.h>

namespace warpring::detail {

/// For a word that an atomic will soon change. One that misses the cache holds up the atomics behind it, also those on
/// the hot words.
template <cuda::thread_scope Scope>
WARPRING_HOST_DEVICE void prefetch([[maybe_unused]] const void* word) {
#ifdef __CUDA_ARCH__
  if constexpr (Scope == cuda::thread_scope_device) asm volatile("prefetch.L2 [%0];" ::"l"(word));
#endif
}

/// As `Machine::read`, for a piece that nobody will read again. The cache gives up its line first.
template <class Machine, class Piece>
WARPRING_HOST_DEVICE Piece read_for_the_last_time(const Piece& piece) {
#ifdef __CUDA_ARCH__
  if constexpr (sizeof(Piece) >= sizeof(u32)) {
    Piece copy;
    u32* const words = copy.pieces;
    if constexpr (sizeof(Piece) == 4) {
      asm volatile("ld.cs.u32 %0, [%1];" : "=r"(words[0]) : "l"(&piece) : "memory");
    } else if constexpr (sizeof(Piece) == 8) {
      asm volatile("ld.cs.v2.u32 {%0, %1}, [%2];" : "=r"(words[0]), "=r"(words[1]) : "l"(&piece) : "memory");
    } else {
      asm volatile("ld.cs.v4.u32 {%0, %1, %2, %3}, [%4];"
                   : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
                   : "l"(&piece)
                   : "memory");
    }
    return copy;
  } else {
    return piece;
  }
#else
  return Machine::read(piece);
#endif
}

}  // namespace warpring::detail
