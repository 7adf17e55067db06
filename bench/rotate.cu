// rotate/N/WAY: each of 2^20 vectors meets every rotation of a shared one, in a dot product and an axpy.
// An item is one floating-point operation.
#include <warpring/warpring.h>

#include <cmath>

#include "bench/harness.cuh"

namespace warpring::bench::rotate {
namespace {

constexpr u32 vectors = 1U << 20;
constexpr u32 threads = 64;
constexpr float gain = -1e-3F;

/// `own` is this lane's part of a vector, and `other(slot)` the same part of the rotation. The dot product
/// has 2 or 4 `Chains` of additions, whichever is faster for that way and size.
template <unsigned Chains, class Own, class Other>
__device__ void meet(Own& own, Other other) {
  float sums[4] = {};
  Own::for_each_slot([&](unsigned slot) { sums[slot % Chains] += own[slot] * other(slot); });
  const float sum = Chains == 2 ? sums[0] + sums[1] : sums[0] + sums[1] + (sums[2] + sums[3]);
  const float dot = Own::reduce_lanes(sum, [](float a, float b) { return a + b; });
  Own::for_each_slot([&](unsigned slot) { own[slot] += gain * dot * other(slot); });
}

template <unsigned Steps, unsigned Chains>
struct in_registers {
  template <class Own>
  __device__ static void rotate(Own& own, const float* shared) {
    Own ring;
    ring.load(shared);
    ring.template for_each_rotation<Steps>(
        [&](const Own& turned, unsigned /*k*/) { meet<Chains>(own, [&](unsigned slot) { return turned[slot]; }); });
  }
};

struct by_head {
  template <class Own>
  __device__ static void rotate(Own& own, const float* shared) {
    using ring_type = shared_ring<float, Own::size>;
    __shared__ typename ring_type::storage bytes;
    ring_type ring{bytes};
    ring.load(cooperative_groups::this_thread_block(), shared);
    ring.rotate_left(Own::index_of(0));
    ring.for_each_rotation(
        [&](const ring_type& turned, unsigned /*k*/) { meet<2>(own, [&](unsigned slot) { return turned[slot]; }); });
  }
};

/// The baseline. The block moves the vector by one in shared memory, and each lane reloads its part, 16 bytes at a
/// time.
struct behind_barriers {
  template <class Own>
  __device__ static void rotate(Own& own, const float* shared) {
    constexpr u32 size = Own::size;
    constexpr u32 part = Own::slots / 4 * 4 + 4;  // Padded against bank conflicts.
    constexpr u32 each = (size + threads - 1) / threads;
    constexpr u32 lanes = size / Own::slots;
    static_assert(size % Own::slots == 0);
    __shared__ alignas(16) float ring[lanes * part];
    const auto at = [&](u32 index) -> float& { return ring[index / Own::slots * part + index % Own::slots]; };
    for (u32 i = threadIdx.x; i < size; i += threads) at(i) = shared[i];
    __syncthreads();
#pragma unroll 1
    for (u32 k = 0; k < size; ++k) {
      float loaded[Own::slots];
      float moved[each];
      Own::for_each_slot([&](unsigned slot) { loaded[slot] = ring[threadIdx.x % lanes * part + slot]; });
      for (u32 j = 0; j < each; ++j) moved[j] = at((threadIdx.x + j * threads + 1) % size);
      __syncthreads();
      for (u32 j = 0; j < each; ++j) {
        if (threadIdx.x + j * threads < size) at(threadIdx.x + j * threads) = moved[j];
      }
      meet<2>(own, [&](unsigned slot) { return loaded[slot]; });
      __syncthreads();
    }
  }
};

/// A block's vectors lie slot by slot, so that loads and stores are coalesced.
template <class Way, unsigned N, unsigned Lanes>
__global__ void __launch_bounds__(threads) meet_rotations(const float* shared, float* all) {
  register_ring<float, N, Lanes, 32> own;
  float* const home = all + blockIdx.x * own.slots * threads + threadIdx.x;
  own.for_each_slot([&](unsigned slot) { own[slot] = home[std::size_t{slot} * threads]; });
  Way::rotate(own, shared);
  own.for_each_slot([&](unsigned slot) { home[std::size_t{slot} * threads] = own[slot]; });
}

__host__ __device__ float noise(u32 index) { return static_cast<float>(mix(index) % 1000) * 1e-3F; }

__global__ void make_noise(float* all) { all[thread_number()] = noise(thread_number()); }

/// Recomputes one vector in 1,021, with no rotation but that of an index. The sums differ in their order.
template <unsigned N, unsigned Lanes>
struct sample_is_right {
  __device__ static u32 place(u32 vector, u32 index) {
    u32 lane = 0;
    for (u32 held = 0; index >= (held = N / Lanes + (lane + 1 <= N % Lanes ? 1 : 0)); ++lane) index -= held;
    const u32 thread = vector * Lanes + lane;
    return (thread / threads * ((N + Lanes - 1) / Lanes) + index) * threads + thread % threads;
  }

  __device__ bool operator()(u32 sample) const {
    const u32 vector = sample * 1021;
    double own[N];
    for (u32 i = 0; i < N; ++i) own[i] = noise(place(vector, i));
#pragma unroll 1
    for (u32 k = 0; k < N; ++k) {
      double dot = 0;
#pragma unroll 1
      for (u32 i = 0; i < N; ++i) dot += own[i] * noise((i + k) % N);
#pragma unroll 1
      for (u32 i = 0; i < N; ++i) own[i] += gain * dot * noise((i + k) % N);
    }
    bool close = true;
    for (u32 i = 0; i < N; ++i) close = close && fabs(own[i] - all[place(vector, i)]) < 2e-5;
    return close;
  }
  const float* all;
};

template <class Way, unsigned N, unsigned Lanes>
void add_rotation(const std::string& name) {
  add("rotate/" + std::to_string(N) + '/' + name, [](benchmark::State& state) {
    const support::stream stream;
    const support::device_array<float> shared{stream, block_threads};
    const support::device_array<float> all{stream, detail::round_up(N, Lanes) * vectors};
    const auto kernel = meet_rotations<Way, N, Lanes>;
    support::launch(stream, grid_of(block_threads), make_noise, shared.data());
    measure(
        state, stream, [&] { support::launch(stream, grid_of(static_cast<u32>(all.size())), make_noise, all.data()); },
        [&] { support::launch(stream, {vectors * Lanes / threads, threads}, kernel, shared.data(), all.data()); },
        [&] { return all_right(stream, vectors / 1021, sample_is_right<N, Lanes>{all.data()}); });
    state.SetItemsProcessed(state.iterations() * 4 * N * N * vectors);
    state.counters["lanes"] = Lanes;
    report_registers(state, kernel);
  });
}

template <unsigned N, unsigned Lanes, class InRegisters>
void add_size() {
  add_rotation<behind_barriers, N, Lanes>("barriers");
  add_rotation<by_head, N, Lanes>("shared_ring");
  add_rotation<InRegisters, N, Lanes>("register_ring");
}

[[maybe_unused]] const bool registered = [] {
  add_size<64, 1, in_registers<8, 4>>();
  add_size<128, 2, in_registers<16, 2>>();
  add_size<130, 2, in_registers<10, 4>>();
  return true;
}();

}  // namespace
}  // namespace warpring::bench::rotate
