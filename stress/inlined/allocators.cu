// The pools and warp_counter. A coalesced group picks one of two, calls it, drifts apart, and calls it again.
//
// All of them hand out places, and whoever gets one adds itself to that place's holders.
#include <warpring/warpring.h>

#include "stress/inlined/outing.cuh"
#include "stress/inlined/ref_array.cuh"

namespace warpring::stress::inlined {
namespace {

constexpr std::uint32_t allocators = 2;
constexpr std::uint32_t longest_range = 3;

/// What a kernel is told. Its addresses are in device memory.
struct places_job {
  route way;
  std::uint32_t capacity;
  std::uint32_t* holders;  ///< `capacity` for each allocator.
  std::uint32_t* used;     ///< For each allocator, when all is over: its first so many places must be held.
  totals* counted;

  /// Changes the holders of a place, and returns how many it had.
  __device__ std::uint32_t add_holders(std::uint32_t allocator, std::size_t place, int change) const {
    if (place < capacity)
      return atomicAdd(holders + std::size_t{allocator} * capacity + place, static_cast<std::uint32_t>(change));
    atomicAdd(&counted->wrong_answers, 1);
    return 0;
  }

  /// Counts a request for a range, and holds the range if it was granted.
  __device__ void hold_range(std::uint32_t allocator, std::uint32_t count, bool granted, std::size_t first,
                             status refusal = status::exhausted) const {
    if (count != 0) count_call(*counted, true, granted ? status::ok : refusal, refusal);
    for (std::uint32_t i = 0; granted && i < count; ++i) add_holders(allocator, first + i, 1);
  }
};

/// The memory and the verdict of a run.
class places_run {
 public:
  /// Unless `may_run_out`, there are places for all that the threads can ask for.
  places_run(std::uint64_t number, std::uint32_t slowdown, bool may_run_out, const run_options& options)
      : random_{dice{number}.next()},
        trip_{random_, slowdown, options},
        capacity_{may_run_out && random_.one_in(2) ? random_.pick({33U, 1'000U})
                                                   : 2 * longest_range * trip_.way().most_visits()},
        holders_{stream(), std::size_t{allocators} * capacity_},
        used_{stream(), allocators} {}

  [[nodiscard]] cudaStream_t stream() const { return trip_.stream(); }
  [[nodiscard]] support::launch_shape crowd() const { return {trip_.way().blocks, trip_.way().block_threads}; }
  [[nodiscard]] places_job job() const {
    return {trip_.way(), capacity_, holders_.data(), used_.data(), trip_.counted()};
  }

  [[nodiscard]] trial judge(const std::string& calls) const {
    return trip_.judge(calls + ' ' + coalesced_lanes::name + ", capacity " + std::to_string(capacity_),
                       [&] { return audit(); });
  }

 private:
  [[nodiscard]] std::string audit() const {
    const std::vector<std::uint32_t> holders = holders_.read();
    const std::vector<std::uint32_t> used = used_.read();
    std::string faults;
    for (std::size_t i = 0; i < allocators && faults.empty(); ++i) {
      faults = audit_places(std::span{holders}.subspan(i * capacity_, capacity_), used[i]);
    }
    return faults;
  }

  dice random_;
  outing trip_;
  std::uint32_t capacity_;
  support::device_array<std::uint32_t> holders_;
  support::device_array<std::uint32_t> used_;
};

// index_pool and free_list.

template <class Ref>
__global__ void __launch_bounds__(most_block_threads) allocate_and_free(const Ref* pools, places_job job) {
  wanderer<coalesced_lanes> self{job.way};
  self.roam([&](const auto& group, std::uint32_t /*visit*/) {
    const std::uint32_t which = self.pick(group, allocators);
    const bool wanted = self.amount(group, 1) != 0;
    const Ref pool = pools[which];
    std::uint32_t index = 0;
    const status answer = pool.try_allocate(group, index, wanted);
    count_call(*job.counted, wanted, answer, status::exhausted);
    const bool is_own = answer == status::ok && job.add_holders(which, index, 1) == 0 && index < job.capacity;
    self.dawdle();
    if (is_own) job.add_holders(which, index, -1);  // A second holder stays, for the audit to find.
    pool.free(group, index, is_own);
  });
}

/// A block for each pool takes all that is free, which must be every object.
template <class Ref>
__global__ void __launch_bounds__(most_block_threads) allocate_all(const Ref* pools, places_job job) {
  for (std::uint32_t index = 0; pools[blockIdx.x].try_allocate(index) == status::ok;) {
    job.add_holders(blockIdx.x, index, 1);
  }
  if (threadIdx.x == 0) job.used[blockIdx.x] = job.capacity;
}

template <class Ref, std::uint32_t Slowdown>
trial run_object_pools(std::uint64_t number, const run_options& options) {
  const places_run run{number, Slowdown, true, options};
  const ref_array<Ref> pools{run.stream(), allocators, run.job().capacity};
  preload(allocate_all<Ref>);  // Loading it behind a kernel that hangs would hang too.
  support::launch(run.stream(), run.crowd(), allocate_and_free<Ref>, pools.data(), run.job());
  support::launch(run.stream(), {allocators, most_block_threads}, allocate_all<Ref>, pools.data(), run.job());
  return run.judge("try_allocate and free");
}

// bump_pool.

using bump_ref = bump_pool_ref<std::uint32_t>;

__global__ void __launch_bounds__(most_block_threads) allocate_two_ranges(const bump_ref* pools, places_job job) {
  wanderer<coalesced_lanes> self{job.way};
  self.roam([&](const auto& group, std::uint32_t /*visit*/) {
    const std::uint32_t which = self.pick(group, allocators);
    const auto allocate = [&](std::uint32_t count) {
      std::size_t first = 0;
      const bool granted = pools[which].try_allocate(group, count, first) == status::ok;
      job.hold_range(which, count, granted, first);
    };
    allocate(self.amount(group, 1));
    self.dawdle();
    allocate(self.amount(group, longest_range));
  });
}

__global__ void note_used(const bump_ref* pools, places_job job) {
  job.used[blockIdx.x] = static_cast<std::uint32_t>(pools[blockIdx.x].used());
}

trial run_bump_pools(std::uint64_t number, const run_options& options) {
  const places_run run{number, 1, true, options};
  const ref_array<bump_ref> pools{run.stream(), allocators, run.job().capacity};
  preload(note_used);
  support::launch(run.stream(), run.crowd(), allocate_two_ranges, pools.data(), run.job());
  support::launch(run.stream(), {allocators, 1}, note_used, pools.data(), run.job());
  return run.judge("try_allocate twice");
}

// warp_counter, which counts in `used` itself.

template <bool Bounded>
__global__ void __launch_bounds__(most_block_threads) count_off_twice(places_job job) {
  wanderer<coalesced_lanes> self{job.way};
  self.roam([&](const auto& group, std::uint32_t /*visit*/) {
    const std::uint32_t which = self.pick(group, allocators);
    const warp_counter<std::uint32_t> counter{job.used + which};
    const std::uint32_t count = self.amount(group, longest_range);
    if constexpr (Bounded) {
      const bounded_result<std::uint32_t> range = counter.try_add(group, count, job.capacity);
      job.hold_range(which, count, range.granted, range.before, status::full);
      self.dawdle();
      const bounded_result<std::uint32_t> single = counter.try_add(group, 1, job.capacity);
      job.hold_range(which, 1, single.granted, single.before, status::full);
    } else {
      job.hold_range(which, count, true, counter.fetch_add_by(group, count));
      self.dawdle();
      job.hold_range(which, count != 0 ? 1 : 0, true, counter.fetch_add(group, count != 0));
    }
  });
}

trial run_counters(std::uint64_t number, const run_options& options) {
  const bool bounded = number % 2 == 1;
  const places_run run{number, bounded ? 64U : 1U, bounded, options};
  support::launch(run.stream(), run.crowd(), bounded ? count_off_twice<true> : count_off_twice<false>, run.job());
  return run.judge(bounded ? "try_add twice" : "fetch_add_by and fetch_add");
}

[[maybe_unused]] const bool allocators_enrolled =
    enrol_inlined("index_pool", {.lock_free = true}, run_object_pools<index_pool_ref<std::uint32_t>, 1>) &&
    enrol_inlined("free_list", {.lock_free = true}, run_object_pools<free_list_ref<std::uint32_t>, 64>) &&
    enrol_inlined("bump_pool", {}, run_bump_pools) && enrol_inlined("warp_counter", {}, run_counters);

}  // namespace
}  // namespace warpring::stress::inlined
