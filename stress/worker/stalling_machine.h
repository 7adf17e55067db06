// The real machine, with threads that stall now and then just before an atomic access.
//
// Left alone, hardware passes through the windows inside a call too fast for stamps to see into them.
#pragma once

#include <warpring/core/machine.h>

namespace warpring::stress {

struct stalling_machine : native_machine {
  /// Algorithms make a new one for each access.
  template <class Word, cuda::thread_scope Scope>
  struct atomic_ref : native_machine::atomic_ref<Word, Scope> {
    WARPRING_HOST_DEVICE explicit atomic_ref(Word& word) : native_machine::atomic_ref<Word, Scope>{word} {
      sometimes_stall();
    }
  };

  WARPRING_HOST_DEVICE static void sometimes_stall() {
    constexpr std::uint32_t golden = 0x9E3779B1;
#ifdef __CUDA_ARCH__
    // One lane in 32, for up to 16 microseconds. That also pulls warps apart in mid-call.
    const std::uint32_t noise = (static_cast<std::uint32_t>(clock64()) + threadIdx.x * golden) * golden;
    if (noise >> 27 == 0) __nanosleep(noise >> 13);
#else
    static thread_local std::uint32_t noise = static_cast<std::uint32_t>(now());
    noise = noise * golden + 1;
    if (noise >> 27 == 0) std::this_thread::yield();
#endif
  }
};

}  // namespace warpring::stress
