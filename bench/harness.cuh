// How every benchmark is timed and verified.
#pragma once

#include <benchmark/benchmark.h>

#include <algorithm>
#include <exception>
#include <string>
#include <vector>

#include "tools/support/gpu.cuh"

namespace warpring::bench {

using detail::u32;
using detail::u64;

inline constexpr u32 block_threads = 256;

// 2,048 threads to a multiprocessor, where the architecture has room: 262,144 threads then fill an H100.
#if defined(__CUDA_ARCH__) && (__CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000)
#define FULL_OCCUPANCY __launch_bounds__(block_threads, 8)
#define TWO_WIDEST_BLOCKS __launch_bounds__(1024, 2)
#else
#define FULL_OCCUPANCY __launch_bounds__(block_threads)
#define TWO_WIDEST_BLOCKS __launch_bounds__(1024)
#endif

inline support::launch_shape grid_of(u32 threads) {
  return {(threads + block_threads - 1) / block_threads, std::min(threads, block_threads)};
}

__host__ __device__ inline u32 mix(u32 x) {
  x *= 0x9E3779B1;
  x = (x ^ x >> 15) * 0x85EBCA6B;
  return x ^ x >> 13;
}

__device__ inline u32 thread_number() { return blockIdx.x * blockDim.x + threadIdx.x; }

template <class Kernel>
void report_registers(benchmark::State& state, Kernel kernel) {
  const cudaFuncAttributes attributes = detail::kernel_attributes(kernel);
  state.counters["registers"] = attributes.numRegs;
  state.counters["stack"] = static_cast<double>(attributes.localSizeBytes);
}

/// For a run that does something `count` times in a row.
inline void report_time_of_each(benchmark::State& state, double count) {
  state.counters["each"] = {count, benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert};
}

template <class Number>
void report_percentiles(benchmark::State& state, std::vector<Number> samples) {
  std::ranges::sort(samples);
  for (const auto& [name, permille] : {std::pair{"p50", 500U}, {"p99", 990U}, {"p999", 999U}, {"worst", 1000U}}) {
    state.counters[name] = static_cast<double>(samples[(samples.size() - 1) * permille / 1000]);
  }
}

/// Set once any benchmark has failed, for the exit code.
inline bool& any_failed() {
  static bool failed = false;
  return failed;
}

/// Between two CUDA events.
template <class Run>
double seconds_of(cudaStream_t stream, Run run) {
  const support::event start;
  const support::event stop;
  start.record(stream);
  run();
  stop.record(stream);
  WARPRING_CUDA(cudaEventSynchronize(stop));
  float milliseconds = 0;
  WARPRING_CUDA(cudaEventElapsedTime(&milliseconds, start, stop));
  return milliseconds * 1e-3;
}

/// The setting at which a baseline is at its best.
template <class SecondsWith>
u32 fastest(std::initializer_list<u32> settings, SecondsWith seconds_with) {
  std::vector<std::pair<double, u32>> timed;
  for (const u32 setting : settings) timed.emplace_back(seconds_with(setting), setting);
  return std::ranges::min(timed).second;
}

/// Times `run`, after one warm-up. `prepare` and `verify` are not timed.
/// Every run is verified, and a wrong one ends the benchmark with no figure.
template <class Prepare, class Run, class Verify>
void measure(benchmark::State& state, cudaStream_t stream, Prepare prepare, Run run, Verify verify) {
  const auto seconds_of_one_run = [&] {
    prepare();
    const double seconds = seconds_of(stream, run);
    if (!verify()) throw std::runtime_error{"the result is wrong"};
    return seconds;
  };
  seconds_of_one_run();
  while (state.KeepRunning()) state.SetIterationTime(seconds_of_one_run());
}

template <class IsRight>
__global__ void count_wrong(u32 count, IsRight is_right, u32* wrong) {
  if (thread_number() < count && !is_right(thread_number())) atomicAdd(wrong, 1);
}

/// Whether the device function `is_right(i)` holds for every i below `count`.
template <class IsRight>
bool all_right(cudaStream_t stream, u32 count, IsRight is_right) {
  const support::device_array<u32> wrong{stream, 1};
  support::launch(stream, grid_of(count), count_wrong<IsRight>, count, is_right, wrong.data());
  return wrong.read().front() == 0;
}

/// Registers `body(state)` under `name`.
template <class Body>
void add(const std::string& name, const Body& body) {
  const auto guarded = [body = std::decay_t<Body>{body}](benchmark::State& state) {
    try {
      body(state);
    } catch (const std::exception& failure) {
      any_failed() = true;
      state.SkipWithError(failure.what());
    }
  };
  benchmark::RegisterBenchmark(name, guarded)->UseManualTime()->Unit(benchmark::kMicrosecond);
}

}  // namespace warpring::bench
