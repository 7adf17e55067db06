// A cuda::atomic_ref whose 64-bit additions each lane makes for itself.
//
// Where ptxas can see that all lanes add one amount at one address, it has one of them add for all, and shuffles the
// result. For 64 bits at a generic address the add is in a branch, and nothing checks that its lane is back before the
// shuffle. In a warp that has fallen apart it sometimes is not, and another lane gets 0 for the word's value
// (ptxas 13.0, on an H100). Narrower additions are merged with no branch, which is safe.
#pragma once

#include <warpring/core/config.h>

#include <cuda/atomic>

namespace warpring::detail {

template <class Word, cuda::thread_scope Scope>
class unmerged_atomic_ref : public cuda::atomic_ref<Word, Scope> {
  using base = cuda::atomic_ref<Word, Scope>;

 public:
  WARPRING_HOST_DEVICE explicit unmerged_atomic_ref(Word& word) : base{word} {}

  WARPRING_HOST_DEVICE Word fetch_add(Word amount, cuda::memory_order order = cuda::memory_order_seq_cst) const {
    return base::fetch_add(by_lane(amount), order);
  }

  WARPRING_HOST_DEVICE Word fetch_sub(Word amount, cuda::memory_order order = cuda::memory_order_seq_cst) const {
    return base::fetch_sub(by_lane(amount), order);
  }

 private:
  /// The same amount, but it seems to depend on the lane. Reading the mask afresh each time spares a register.
  WARPRING_HOST_DEVICE static Word by_lane(Word amount) {
#ifdef __CUDA_ARCH__
    if constexpr (sizeof(Word) == sizeof(u64)) {
      u32 lanes_before = 0;
      asm volatile("mov.u32 %0, %%lanemask_lt;" : "=r"(lanes_before));
      amount += static_cast<Word>(lanes_before >> 31);  // No lane comes after lane 31.
    }
#endif
    return amount;
  }
};

}  // namespace warpring::detail
