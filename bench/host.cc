// host_pairs/QUEUE/THREADS and host_split/QUEUE/THREADS: host threads on a queue of capacity 2^16, beside packaged
// peers. In a split, half of the threads push and half pop. An item is one successful push or pop. It needs no GPU.
#include <benchmark/benchmark.h>
#include <boost/lockfree/queue.hpp>

#include <atomic>
#include <barrier>
#include <chrono>
#include <string>
#include <thread>
#include <vector>

#include "bench/command.h"
#include "tools/support/variants.h"

#if __has_include(<concurrentqueue/concurrentqueue.h>)
#include <concurrentqueue/concurrentqueue.h>
#endif

namespace warpring::bench::host {
namespace {

using detail::u32;
using detail::u64;

constexpr u32 capacity = 1U << 16;
constexpr u32 items = 1U << 18;

template <class Variant>
struct ours {
  bool try_push(u32 item) { return ref.try_push(item) == status::ok; }
  bool try_pop(u32& out) { return ref.try_pop(out) == status::ok; }
  variants::owner_of<Variant, u32> owner{warpring::host, capacity};
  variants::ref_of<Variant, u32> ref = owner.ref();
};

/// It is built for its waiting calls.
struct our_tickets : ours<variants::ticket_ring> {
  bool try_push(u32 item) { return ref.push(item) == status::ok; }
  bool try_pop(u32& out) { return ref.pop(out) == status::ok; }
};

struct boost_lockfree {
  bool try_push(u32 item) { return queue.bounded_push(item); }
  bool try_pop(u32& out) { return queue.pop(out); }
  boost::lockfree::queue<u32> queue{capacity};
};

#if __has_include(<concurrentqueue/concurrentqueue.h>)
/// It keeps an order only for each producer, and allocates rather than refuse.
struct moody_camel {
  bool try_push(u32 item) { return queue.enqueue(item); }
  bool try_pop(u32& out) { return queue.try_dequeue(out); }
  moodycamel::ConcurrentQueue<u32> queue{capacity};
};
#endif

template <class Attempt>
void insist(Attempt attempt) {
  for (detail::backoff<native_machine> wait{"a turn"}; !attempt();) wait.pause();
}

/// Returns the squares of what it popped less those of what it pushed.
template <class Queue>
u64 work(Queue& queue, u32 first, u32 count, bool pushes, bool pops) {
  u64 balance = 0;
  for (u32 number = first; number < first + count; ++number) {
    u32 out = 0;
    if (pushes) insist([&] { return queue.try_push(number); });
    if (pops) insist([&] { return queue.try_pop(out); });
    balance += u64{out} * out - (pushes ? u64{number} * number : 0);
  }
  return balance;
}

bool any_wrong = false;

template <class Queue>
void time_threads(benchmark::State& state, bool split) {
  using clock = std::chrono::steady_clock;
  const auto threads = static_cast<u32>(state.range());
  const u32 each = items / (split ? threads / 2 : threads);
  Queue queue;
  while (state.KeepRunning()) {
    std::atomic<u64> balance = 0;
    std::vector<clock::time_point> marks;
    marks.reserve(2);
    std::barrier together{threads, [&]() noexcept { marks.push_back(clock::now()); }};
    std::vector<std::jthread> all;
    all.reserve(threads);
    for (u32 thread = 0; thread < threads; ++thread) {
      all.emplace_back([&, thread] {
        together.arrive_and_wait();
        balance += work(queue, thread * each, each, !split || thread % 2 == 0, !split || thread % 2 == 1);
        together.arrive_and_wait();
      });
    }
    all.clear();
    state.SetIterationTime(std::chrono::duration<double>{marks.back() - marks.front()}.count());
    any_wrong = any_wrong || balance != 0;
    if (balance != 0) state.SkipWithError("the result is wrong");
  }
  state.SetItemsProcessed(state.iterations() * 2 * items);
}

template <class Queue>
void add(const std::string& name) {
  for (const bool split : {false, true}) {
    benchmark::RegisterBenchmark((split ? "host_split/" : "host_pairs/") + name, time_threads<Queue>, split)
        ->RangeMultiplier(2)
        ->Range(split ? 2 : 1, 16)
        ->UseManualTime()
        ->Unit(benchmark::kMillisecond);
  }
}

int run(int argc, char** argv) {
  note_command({argv + 1, argv + argc});
  benchmark::AddCustomContext("compiler", __VERSION__);
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  variants::for_each([]<class V>(V /*variant*/) {
    using queue = std::conditional_t<std::is_same_v<V, variants::ticket_ring>, our_tickets, ours<V>>;
    if constexpr (!variants::ref_of<V, u32>::traits.single_consumer) add<queue>(V::name);
  });
  add<boost_lockfree>("boost_lockfree");
#if __has_include(<concurrentqueue/concurrentqueue.h>)
  add<moody_camel>("moodycamel");
#else
  benchmark::AddCustomContext("moodycamel", "left out, because it is not installed");
#endif
  const std::size_t matched = benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  if (matched == 0) return 2;
  return any_wrong ? 1 : 0;
}

}  // namespace
}  // namespace warpring::bench::host

int main(int argc, char** argv) { return warpring::bench::host::run(argc, argv); }
