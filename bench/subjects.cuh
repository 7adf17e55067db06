// The queues of the study: the variants that any thread may push to and pop from, and the baselines.
#pragma once

#include <string>

#include "bench/baselines.cuh"
#include "bench/pairs.cuh"
#include "tools/support/variants.h"

namespace warpring::bench {

template <template <class, cuda::thread_scope, class> class Queue, u32 Slowdown = 1>
struct baseline {
  static constexpr u32 slowdown = Slowdown;

  template <class T, cuda::thread_scope Scope, class Machine>
  using ref = baselines::calls<Queue<T, Scope, Machine>>;
};

struct broker : baseline<baselines::broker> {
  static constexpr const char* name = "broker";
};
struct scogland_feng : baseline<baselines::scogland_feng> {
  static constexpr const char* name = "scogland_feng";
};
struct cas_ring : baseline<baselines::cas_ring, 1024> {
  static constexpr const char* name = "cas_ring";
};
struct spin_lock : baseline<baselines::spin_lock, 2048> {
  static constexpr const char* name = "spin_lock";
};

template <class Visit>
bool for_each_subject(Visit visit) {
  variants::for_each([&]<class V>(V variant) {
    if constexpr (!variants::ref_of<V, int>::traits.single_consumer) visit(variant);
  });
  std::apply([&](auto... each) { (visit(each), ...); }, std::tuple<broker, scogland_feng, cas_ring, spin_lock>{});
  return true;
}

/// Registers `body(state, threads)` as WORKLOAD/QUEUE/THREADS: for a light load, and for a full GPU if the queue
/// scales.
template <class Subject, class Body>
void add_loads(const std::string& workload, const Body& body) {
  for (const u32 threads : {4'096U, 262'144U}) {
    add(workload + '/' + Subject::name + '/' + std::to_string(threads),
        [=](benchmark::State& state) { body(state, threads); });
    if (Subject::slowdown != 1) break;
  }
}

}  // namespace warpring::bench
