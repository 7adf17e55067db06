// Kernels whose machine code compiled_test.sh reads.
#include <warpring/core/machine.h>

namespace {

constexpr auto scope = cuda::thread_scope_device;
constexpr auto relaxed = cuda::memory_order_relaxed;

/// All lanes name one word, at a generic address.
template <class Atomic, class Word>
__device__ void modify(std::uintptr_t address, Word amount, Word* results) {
  const Atomic word{*reinterpret_cast<Word*>(address)};  // NOLINT(performance-no-int-to-ptr): it hides the space.
  results += 10 * std::size_t{threadIdx.x};
  results[0] = word.fetch_add(0, relaxed);
  results[1] = word.fetch_add(amount, relaxed);
  results[2] = word.fetch_sub(amount, relaxed);
  results[3] = word.fetch_or(amount, relaxed);
  results[4] = word.fetch_and(amount, relaxed);
  results[5] = word.fetch_xor(amount, relaxed);
  results[6] = word.fetch_max(amount, relaxed);
  results[7] = word.exchange(amount, relaxed);
  results[8] = word.fetch_add(1, relaxed);
  results[9] = word.fetch_sub(1, relaxed);
}

/// Some lanes take a branch between two barriers.
template <class Barrier>
__device__ void branch_between(Barrier barrier, const std::uint32_t* links, std::uint32_t* results) {
  barrier();
  std::uint32_t at = results[threadIdx.x];
  if (at > 3) at = 77 / links[at] + links[std::size_t{at} * at] + links[links[at]];
  barrier();
  results[threadIdx.x] = at + links[threadIdx.x];
}

}  // namespace

extern "C" __global__ void barriers(const std::uint32_t* links, std::uint32_t* results) {
  using block = warpring::detail::block_group;
  branch_between([] { block::sync(); }, links, results);
  branch_between([&] { results += block::ballot(*results != 0).total; }, links, results);
  branch_between([&] { results += block::scan(*results).total; }, links, results);
  branch_between([&] { results += block::relay(*results).total; }, links, results);
  branch_between([&] { results += block::broadcast(*results); }, links, results);
}

extern "C" __global__ void plain_barriers(const std::uint32_t* links, std::uint32_t* results) {
  branch_between([] { __syncthreads(); }, links, results);
}

extern "C" __global__ void wide(std::uintptr_t address, std::uint64_t amount, std::uint64_t* results) {
  modify<warpring::native_machine::atomic_ref<std::uint64_t, scope>>(address, amount, results);
}

extern "C" __global__ void narrow(std::uintptr_t address, std::uint32_t amount, std::uint32_t* results) {
  modify<warpring::native_machine::atomic_ref<std::uint32_t, scope>>(address, amount, results);
}

extern "C" __global__ void unprotected(std::uintptr_t address, std::uint64_t amount, std::uint64_t* results) {
  modify<cuda::atomic_ref<std::uint64_t, scope>>(address, amount, results);
}
