// reserve/KIND/THREADS: counters and pools, beside what CUDA offers. And ceiling/cas, which bounds the rest.
#include <warpring/warpring.h>

#include <numeric>
#include <vector>

#include "bench/harness.cuh"

namespace warpring::bench::reserve {
namespace {

constexpr u32 threads = 262'144;
constexpr u32 keys = 4;
constexpr std::size_t key_stride = detail::hot_word_stride<cuda::thread_scope_device> / sizeof(u32);

constexpr u64 sum_below(u64 count) { return count * (count - 1) / 2; }

/// Each thread sums what `step(round)` returns.
template <class Step>
__global__ void repeat(Step step, u32 rounds, u64* sums) {
  u64 sum = 0;
  for (u32 round = 0; round < rounds; ++round) sum += step(round);
  sums[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

struct workload {
  u32 rounds;
  u64 expected_sum;
  u32 items_per_round = 1;
  support::launch_shape shape{threads / block_threads, block_threads};
};

template <class Step, class Reset>
void time_steps(benchmark::State& state, cudaStream_t stream, const workload& load, Step step, Reset reset) {
  const support::device_array<u64> sums{stream, std::size_t{load.shape.blocks.x} * load.shape.threads.x};
  measure(
      state, stream,
      [&] {
        reset();
        sums.zero();
      },
      [&] { support::launch(stream, load.shape, repeat<Step>, step, load.rounds, sums.data()); },
      [&] {
        const std::vector<u64> seen = sums.read();
        return std::reduce(seen.begin(), seen.end()) == load.expected_sum;
      });
  state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(sums.size()) * load.rounds *
                          load.items_per_round);
}

// Counters. A warp's lanes name four of them, chosen at run time; or one, as the compiler can see.

__device__ u32* key_of(u32* words, u32 round) { return words + (threadIdx.x + round) % keys * key_stride; }

struct keyed {
  __device__ u32 operator()(u32 round) const { return warp_counter<u32>::fetch_add<1>(key_of(words, round), true); }
  u32* words;
};

struct keyed_atomic_add {
  __device__ u32 operator()(u32 round) const { return atomicAdd(key_of(words, round), 1); }
  u32* words;
};

struct uniform {
  __device__ u32 operator()(u32 /*round*/) const { return warp_counter<u32>::fetch_add<1>(words, true); }
  u32* words;
};

struct uniform_atomic_add {
  __device__ u32 operator()(u32 /*round*/) const { return atomicAdd(words, 1); }
  u32* words;
};

struct bounded {
  __device__ u32 operator()(u32 /*round*/) const { return warp_counter<u32>{words}.try_add(1, ~0U).before; }
  u32* words;
};

template <class Word>
struct cas_increment {
  __device__ Word operator()(u32 /*round*/) const {
    const cuda::atomic_ref<Word, cuda::thread_scope_device> word{*reinterpret_cast<Word*>(words)};
    Word seen = word.load(detail::relaxed);
    while (!word.compare_exchange_strong(seen, seen + 1, detail::relaxed)) {
    }
    return seen;
  }
  u32* words;
};

template <class Step>
void add_counter(const std::string& name, u32 rounds, u32 counters, support::launch_shape shape = workload{}.shape) {
  add(name, [=](benchmark::State& state) {
    const support::stream stream;
    const support::device_array<u32> words{stream, keys * key_stride};
    const u64 each = u64{shape.blocks.x} * shape.threads.x * rounds / counters;
    time_steps(state, stream, {rounds, counters * sum_below(each), 1, shape}, Step{words.data()},
               [&] { words.zero(); });
  });
}

// Pools. An item is one allocation, or one free.

struct bump {
  __device__ u64 operator()(u32 /*round*/) const {
    std::size_t first = 0;
    return pool.try_allocate(1, first) == status::ok ? first : ~u64{0};
  }
  bump_pool_ref<std::byte> pool;
};

/// Returns 1 if the object was nobody else's. Each holds a count that only its owner changes, from even to odd and
/// back.
template <class Ref>
struct allocate_then_free {
  __device__ u32 operator()(u32 /*round*/) const {
    u32 index = 0;
    if (pool.try_allocate(index) != status::ok) return 0;
    const u32 uses = cuda::atomic_ref<u32, cuda::thread_scope_device>{pool[index]}.fetch_add(1, detail::relaxed);
    cuda::atomic_ref<u32, cuda::thread_scope_device>{pool[index]}.store(uses + 2, detail::relaxed);
    pool.free(index);
    return 1 - uses % 2;
  }
  Ref pool;
};

struct malloc_then_free {
  __device__ u32 operator()(u32 /*round*/) const {
    void* const object = malloc(sizeof(u32));
    free(object);
    return object != nullptr ? 1 : 0;
  }
};

template <class Pool>
void add_pool(const std::string& name, u32 rounds) {
  add(name, [rounds](benchmark::State& state) {
    const support::stream stream;
    Pool pool{stream, 1U << 20};
    time_steps(state, stream, {rounds, u64{threads} * rounds, 2},
               allocate_then_free<typename Pool::ref_type>{pool.ref()}, [&] {
                 pool.clear_async(stream);
                 WARPRING_CUDA(cudaMemsetAsync(pool.ref().data(), 0, pool.capacity() * sizeof(u32), stream));
               });
  });
}

[[maybe_unused]] const bool registered = [] {
  constexpr u32 rounds = 200;
  add_counter<cas_increment<u32>>("ceiling/cas32/132", 32, 1, {132, 1});
  add_counter<cas_increment<u64>>("ceiling/cas64/132", 32, 1, {132, 1});
  add_counter<keyed>("reserve/keyed/262144", rounds, keys);
  add_counter<keyed_atomic_add>("reserve/keyed_atomic_add/262144", rounds, keys);
  add_counter<uniform>("reserve/uniform/262144", rounds, 1);
  add_counter<uniform_atomic_add>("reserve/uniform_atomic_add/262144", rounds, 1);
  add_counter<bounded>("reserve/bounded/262144", 1, 1);

  add("reserve/bump_pool/262144", [](benchmark::State& state) {
    const support::stream stream;
    bump_pool<std::byte> pool{stream, std::size_t{threads} * rounds};
    time_steps(state, stream, {rounds, sum_below(pool.capacity())}, bump{pool.ref()},
               [&] { pool.clear_async(stream); });
  });
  add_pool<index_pool<u32>>("reserve/index_pool/262144", rounds);
  add_pool<free_list<u32>>("reserve/free_list/262144", 1);
  add("reserve/malloc/32768", [](benchmark::State& state) {
    const support::stream stream;
    constexpr u32 fewer = 32'768;
    time_steps(state, stream, {1, fewer, 2, {fewer / block_threads, block_threads}}, malloc_then_free{}, [] {});
  });
  return true;
}();

}  // namespace
}  // namespace warpring::bench::reserve
