// The launch around the workers, which //stress checks.
#include <warpring/warpring.h>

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

struct endless {
  __device__ void operator()(int item, const work_context<int>& more) const { more.push(item); }
};

constexpr int root[] = {1};

}  // namespace

GPU_TEST("a run handles every item, and one that is cancelled can be taken up again") {
  const int end = under_sanitizer() ? 1 << 12 : 1 << 22;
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
  const run_result grown = run_until_done(stream, queue, root, branch{1 << 30, 0});
  CHECK(grown.outcome == run_outcome::overflowed);
  CHECK(1 + 2 * grown.handled == grown.handled + grown.dropped + queue.size(stream));

  queue.clear(stream);
  const run_result seeded = run_until_done(stream, queue, numbers(13), endless{});
  CHECK((seeded.outcome == run_outcome::overflowed && seeded.dropped == 3 && seeded.handled == 0));
}

GPU_TEST("the host cancels a run that fills the GPU and would never end") {
  if (under_sanitizer()) SKIP("a kernel must run beside the host");
  work_queue<int> queue{stream, 1 << 20};
  REQUIRE(queue.push(stream, numbers(1 << 19)).status == status::ok);
  const work_run run{stream, queue.ref(), endless{}};
  std::this_thread::sleep_for(std::chrono::milliseconds{5});
  run.cancel();
  CHECK(run.wait().outcome == run_outcome::cancelled);
  CHECK((sorted(drain(stream, queue)) == numbers(1 << 19)));
}
