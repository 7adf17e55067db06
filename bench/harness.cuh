// How every benchmark is timed and verified.
#pragma once

#include <benchmark/benchmark.h>

#include <exception>
#include <string>

#include "tools/support/gpu.cuh"

namespace warpring::bench {

/// Set once any benchmark has failed, for the exit code.
inline bool& any_failed() {
  static bool failed = false;
  return failed;
}

/// Times `run` between two CUDA events, after one warm-up. `prepare` and `verify` are not timed.
/// Every run is verified, and a wrong one ends the benchmark with no figure.
template <class Prepare, class Run, class Verify>
void measure(benchmark::State& state, cudaStream_t stream, Prepare prepare, Run run, Verify verify) {
  const support::event start;
  const support::event stop;
  const auto seconds_of_one_run = [&] {
    prepare();
    start.record(stream);
    run();
    stop.record(stream);
    WARPRING_CUDA(cudaEventSynchronize(stop));
    if (!verify()) throw std::runtime_error{"the result is wrong"};
    float milliseconds = 0;
    WARPRING_CUDA(cudaEventElapsedTime(&milliseconds, start, stop));
    return milliseconds * 1e-3;
  };
  seconds_of_one_run();
  while (state.KeepRunning()) state.SetIterationTime(seconds_of_one_run());
}

/// Registers `body(state)` under `name`.
template <class Body>
void add(const std::string& name, Body body) {
  const auto guarded = [body](benchmark::State& state) {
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
