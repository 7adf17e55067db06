// store/BYTES/WAY: every thread writes four structs, 512 MB in all.
#include <warpring/warpring.h>

#include "bench/payload.cuh"

namespace warpring::bench::structs {
namespace {

constexpr u32 rounds = 4;

template <class T>
constexpr u32 writers = (std::size_t{1} << 29) / sizeof(T) / rounds / block_threads * block_threads;

template <class T>
__global__ void store_fields(cuda::std::span<T> items) {
  for (u32 at = thread_number(); at < rounds * writers<T>; at += writers<T>) items.data()[at] = T::numbered(at);
}

template <class T>
__global__ void store_staged(cuda::std::span<T> items) {
  __shared__ staging<T, 32> stages[block_threads / 32];
  const auto warp = cooperative_groups::tiled_partition<32>(cooperative_groups::this_thread_block());
  for (u32 at = thread_number(); at < rounds * writers<T>; at += writers<T>) {
    stages[threadIdx.x / 32].store(warp, items, at - threadIdx.x % 32, T::numbered(at));
  }
}

template <class T>
__global__ void store_in_bank(ring_bank_ref<T> bank) {
  auto ring = bank[thread_number()];
  for (u32 at = thread_number(); at < rounds * writers<T>; at += writers<T>) ring.push_overwrite(T::numbered(at));
}

template <class T>
struct array_is_right {
  __device__ bool operator()(u32 at) const { return items[at].digest() == T::numbered(at).digest(); }
  const T* items;
};

template <class T>
struct bank_is_right {
  __device__ bool operator()(u32 at) const {
    const auto ring = bank[at % writers<T>];
    return ring.full() && ring.get(at / writers<T>).digest() == T::numbered(at).digest();
  }
  ring_bank_ref<T> bank;
};

template <std::size_t Bytes>
void add_size() {
  using item = payload<Bytes>;
  constexpr u32 count = rounds * writers<item>;
  const std::string prefix = "store/" + std::to_string(Bytes);
  for (const auto& [name, kernel] :
       {std::pair{"/fields", store_fields<item>}, std::pair{"/staging", store_staged<item>}}) {
    add(prefix + name, [store = kernel](benchmark::State& state) {
      const support::stream stream;
      const support::device_array<item> items{stream, count};
      measure(
          state, stream, [&] { items.zero(); },
          [&] { support::launch(stream, grid_of(writers<item>), store, items.span()); },
          [&] { return all_right(stream, count, array_is_right<item>{items.data()}); });
      state.SetBytesProcessed(state.iterations() * count * Bytes);
    });
  }
  add(prefix + "/ring_bank", [](benchmark::State& state) {
    const support::stream stream;
    ring_bank<item> bank{stream, writers<item>, rounds};
    measure(
        state, stream, [&] { bank.clear_async(stream); },
        [&] { support::launch(stream, grid_of(writers<item>), store_in_bank<item>, bank.ref()); },
        [&] { return all_right(stream, count, bank_is_right<item>{bank.ref()}); });
    state.SetBytesProcessed(state.iterations() * count * Bytes);
  });
}

template <std::size_t... Bytes>
bool add_sizes() {
  (add_size<Bytes>(), ...);
  return true;
}

[[maybe_unused]] const bool registered = add_sizes<4, 8, 12, 20, 64, 128>();

}  // namespace
}  // namespace warpring::bench::structs
