// The launch around the workers, which //stress checks.
#include <warpring/warpring.h>

#include <optional>

#include "tests/support/gpu.cuh"

using namespace warpring;
using namespace warpring::testing;

namespace {

/// Item n pushes 2n and 2n + 1, if they are below `end`.
struct branch {
  __device__ void operator()(int node, const work_context<int>& more) const {
    if (node == cancels_at) more.cancel();
    for (int child = 2 * node; child < end && child < 2 * node + 2; ++child) more.push(child);
  }
  int end;
  int cancels_at;
};

/// Every item pushes two. A `branch` would not do: its tree ends, and a worker that goes deep soon gets there.
struct doubling {
  __device__ void operator()(int item, const work_context<int>& more) const {
    more.push(item);
    more.push(item);
  }
};

struct endless {
  __device__ void operator()(int item, const work_context<int>& more) const { more.push(item); }
};

/// Item n hands over the n indices from `first` on. Each is counted, and so is its block.
template <class Index>
struct mark_indices {
  __device__ index_range<Index> operator()(int length, const work_context<int>& /*more*/) const {
    return {first, static_cast<Index>(first + length)};
  }
  __device__ void each(int /*length*/, Index index, const work_context<int>& /*more*/) const {
    atomicAdd(&marks[index - first], 1);
    atomicOr(&blocks[blockIdx.x], 1);
  }
  Index first;
  int* marks;
  int* blocks;
};

/// A tree of fan-out 4, whose items are their heights.
struct by_height {
  __device__ void operator()(int height, const work_context<int>& more) const {
    for (int child = 0; height != 0 && child < 4; ++child) more.push(height - 1);
  }
};

struct thousands {
  __device__ unsigned operator()(int item) const { return static_cast<unsigned>(item) / 1000; }
};

/// Writes each item down as it comes.
struct log_items {
  __device__ void operator()(int item, const work_context<int>& /*more*/) const { log[atomicAdd(length, 1)] = item; }
  int* log;
  int* length;
};

/// Leaves its run little of what a block may declare.
struct hog_shared_memory {
  __device__ void operator()(int node, const work_context<int>& more) const {
    __shared__ int words[12'000];
    atomicAdd(&words[node % 12'000], node);
    branch{end, 0}(node, more);
    if (node == end) *sink = words[threadIdx.x];
  }
  int end;
  int* sink;
};

constexpr int root[] = {1};

}  // namespace

GPU_TEST("a run handles every item, and one that is cancelled can be taken up again") {
  const int end = in_slow_motion() ? 1 << 12 : 1 << 22;
  work_queue<int> queue{stream, static_cast<std::size_t>(end)};
  const run_result first = run_until_done(stream, queue, root, branch{end, 5});
  CHECK(first.outcome == run_outcome::cancelled);
  CHECK(queue.size(stream) > 0);
  const run_result second = run_until_done(stream, queue, {}, branch{end, 0});
  CHECK(second.outcome == run_outcome::done);
  CHECK(first.handled + second.handled == static_cast<std::uint64_t>(end - 1));
  CHECK(run_until_done(stream, queue, {}, branch{end, 0}).handled == 0);
}

GPU_TEST("work that outgrows the queue ends the run, and says so") {
  work_queue<int> queue{stream, 10};
  const run_result grown = run_until_done(stream, queue, root, doubling{});
  CHECK(grown.outcome == run_outcome::overflowed);
  CHECK(1 + 2 * grown.handled == grown.handled + grown.dropped + queue.size(stream));
}

GPU_TEST("where the seeds do not all fit, the first are stored and nothing is run") {
  for (const std::size_t capacity : {100U, 5'000U}) {
    work_queue<int> queue{stream, capacity};
    REQUIRE(queue.push(stream, numbers(7)).status == status::ok);
    const run_result seeded = run_until_done(stream, queue, numbers(2 * capacity, 7), endless{});
    CHECK((seeded.outcome == run_outcome::overflowed && seeded.dropped == capacity + 7 && seeded.handled == 0));
    CHECK((sorted(drain(stream, queue)) == numbers(capacity)));
  }
}

GPU_TEST("pageable seeds are read when the stream gets there") {
  work_queue<int> queue{stream, 8};
  int seed = 7;
  const auto plant_root = [](void* place) {
    std::this_thread::sleep_for(std::chrono::milliseconds{20});
    *static_cast<int*>(place) = 1;
  };
  WARPRING_CUDA(cudaLaunchHostFunc(stream, plant_root, &seed));
  CHECK(run_until_done(stream, queue, {&seed, 1}, branch{8, 0}).handled == 7);
}

GPU_TEST("the host cancels a run that fills the GPU and would never end") {
  needs_running_kernel();
  work_queue<int> queue{stream, 1 << 20};
  REQUIRE(queue.push(stream, numbers(1 << 19)).status == status::ok);
  const work_run run{stream, queue.ref(), endless{}};
  std::this_thread::sleep_for(std::chrono::milliseconds{5});
  run.cancel();
  CHECK(run.wait().outcome == run_outcome::cancelled);
  CHECK((sorted(drain(stream, queue)) == numbers(1 << 19)));
}

GPU_TEST("a timed wait gives up on a run, and returns its result once it has ended") {
  needs_running_kernel();
  work_queue<int> queue{stream, 8};
  REQUIRE(queue.push(stream, root).status == status::ok);
  const work_run run{stream, queue.ref(), endless{}};
  CHECK(!run.wait_for(std::chrono::milliseconds{2}));
  run.cancel();
  const std::optional<run_result> result = run.wait_for(std::chrono::seconds{20});
  REQUIRE(result);
  CHECK(result.value_or(run_result{}).outcome == run_outcome::cancelled);
}

GPU_TEST("every index of a range is visited once, and a long range by many blocks") {
  constexpr int length = 1 << 21;
  work_queue<int> queue{stream, 8};
  const auto check_from = [&](auto first) {
    const auto marks = array<int>(length);
    const auto blocks = array<int>(detail::census::most_workers);
    const int seeds[] = {length, 0, -5, 3};
    const auto [outcome, handled, dropped] =
        run_until_done(stream, queue, seeds, mark_indices<decltype(first)>{first, marks.data(), blocks.data()});
    CHECK((outcome == run_outcome::done && handled == 4 && dropped == 0));
    std::vector<int> expected(length, 1);
    std::fill_n(expected.begin(), 3, 2);
    CHECK((marks.read() == expected));
    CHECK(std::ranges::count(blocks.read(), 1) > 1);
  };
  check_from(-1000);
  check_from(std::uint64_t{1} << 40);
}

GPU_TEST("a wide tree needs room for its depth, and the result says how much") {
  const int height = in_slow_motion() ? 9 : 14;
  constexpr std::size_t capacity = 1 << 22;
  work_queue<int> queue{stream, capacity};
  const run_result result = run_until_done(stream, queue, {&height, 1}, by_height{});
  CHECK(result.outcome == run_outcome::done);
  CHECK(result.handled == (std::uint64_t{4} << 2 * height) / 3);
  CHECK((result.high_water > 1 && result.high_water < capacity));
}

GPU_TEST("items run in the order of their priorities") {
  constexpr int count = 20'000;
  std::vector<int> seeds = numbers(count);
  std::ranges::reverse(seeds);
  work_queue<int> queue{stream, std::size_t{32} * count};  // One shard holds all, so the order is strict.
  const auto log = array<int>(count);
  const auto length = array<int>(1);
  const run_result result =
      run_until_done(stream, queue, seeds, lowest_first{thousands{}, log_items{log.data(), length.data()}});
  CHECK((result.outcome == run_outcome::done && result.handled == count && result.high_water >= count));
  CHECK(std::ranges::is_sorted(log.read(), {}, [](int item) { return item / 1000; }));
  CHECK((sorted(log.read()) == numbers(count)));
}

GPU_TEST("seeds come from any memory, few or many, and join what the queue holds") {
  for (const std::size_t count : {1U, 100U, 257U, 50'000U}) {
    const std::vector<int> pageable = numbers(count, 1);
    const support::device_array<int> on_device{stream, pageable};
    work_queue<int> queue{stream, count + 1};
    for (const int* seeds : {pageable.data(), static_cast<const int*>(on_device.data())}) {
      const auto log = array<int>(count + 1);
      const auto length = array<int>(1);
      REQUIRE(queue.push(stream, numbers(1)).status == status::ok);
      CHECK(run_until_done(stream, queue, {seeds, count}, log_items{log.data(), length.data()}).handled == count + 1);
      CHECK((sorted(log.read()) == numbers(count + 1)));
    }
  }
}

GPU_TEST("a run is captured in a graph, and runs at each launch") {
  work_queue<int> queue{stream, 1 << 12};
  const support::device_array<int> seeds{stream, std::vector{1}};
  const support::device_array<int> lengths{stream, std::vector{5'000}};
  const auto marks = array<int>(5'000);
  const auto blocks = array<int>(detail::census::most_workers);
  std::optional<work_run> last;
  const support::captured graph{stream, [&] {
                                  const mark_indices<int> mark{0, marks.data(), blocks.data()};
                                  const work_run first{stream, queue.ref(), {lengths.data(), 1}, mark};
                                  last = work_run{stream, queue.ref(), {seeds.data(), 1}, branch{1 << 12, 0}};
                                }};
  const work_run& run = last.value();  // NOLINT(bugprone-unchecked-optional-access)
  CHECK_REFUSED(run.wait(), argument_error, "has not been launched");
  for (int launches = 1; launches <= 3; ++launches) {
    graph.launch();
    CHECK(run.wait().handled == (1 << 12) - 1);
    CHECK((marks.read() == std::vector(5'000, launches)));
  }
}

GPU_TEST("a run does nothing while its queue has an overflow to report") {
  work_queue<int> queue{stream, 4};
  const support::device_array<int> items{stream, numbers(6, 100)};
  queue.push_async(stream, {items.data(), items.size()});
  CHECK_THROWS_AS(run_until_done(stream, queue, {}, branch{0, 0}), overflow_error);
  CHECK(run_until_done(stream, queue, {}, branch{0, 0}).handled == 4);
}

GPU_TEST("a run's function may declare nearly all the shared memory that a block can") {
  work_queue<int> queue{stream, 1 << 14};
  const auto sink = array<int>(1);
  CHECK(run_until_done(stream, queue, root, hog_shared_memory{1 << 14, sink.data()}).handled == (1 << 14) - 1);
}
