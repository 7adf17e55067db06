// Every way in which a small simulated program can end.
#pragma once

#include <warpring/core/machine.h>

#include <set>
#include <string>

#include "stress/sim/machine.h"

namespace warpring::testing {

using detail::acquire;
using detail::relaxed;
using detail::release;

using outcomes = std::set<std::string>;

/// What the lanes of a test share. They leave what they saw in `result`.
struct scratch {
  int x = 0;
  int y = 0;
  int data = 0;
  int result = 0;
};

template <cuda::thread_scope Scope = cuda::thread_scope_device>
sim::atomic_ref<int, Scope> atomic(int& word) {
  return sim::atomic_ref<int, Scope>{word};
}

/// Each is a `result`, or a failure up to its colon.
template <class Body>
outcomes explore(std::uint32_t blocks, sim::lane_id block_lanes, Body body, std::uint32_t bound = 4) {
  outcomes seen;
  sim::exhaustive_scheduler decides{bound};
  do {
    scratch shared;
    sim::schedule turns{decides};
    const std::string failure = sim::launch(turns, blocks, block_lanes, [&](sim::lane_id lane) { body(lane, shared); });
    seen.insert(failure.empty() ? std::to_string(shared.result) : failure.substr(0, failure.find(':')));
  } while (decides.advance());
  return seen;
}

}  // namespace warpring::testing
