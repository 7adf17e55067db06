// What the stress suites do not reach: blocks of two and three dimensions, and every kind of memory.
#include <catch2/generators/catch_generators.hpp>
#include <warpring/warpring.h>

#include "tests/support/gpu.cuh"

using namespace warpring;
using namespace warpring::testing;
namespace cg = cooperative_groups;

namespace {

/// Two of every three threads take a number from each counter: in a branch, by block, and by amount.
__global__ void take_numbers(int* counters, int* numbers, int threads) {
  const int me = thread_index();
  const bool takes = me % 3 != 0;
  int* const mine = numbers + me;
  if (takes) mine[0] = warp_counter<int>::fetch_add<2>(counters, true) / 2;
  mine[threads] = warp_counter{counters + 1}.fetch_add(cg::this_thread_block(), takes);
  mine[std::ptrdiff_t{2} * threads] = -warp_counter{counters + 2}.fetch_sub_by(takes ? 5 : 0) / 5;
  warp_counter{counters + 3}.sub<7>(cg::this_thread_block(), takes);
}

__global__ void fill_to_limit(unsigned long long* counter, reply* replies) {
  const auto got = warp_counter{counter}.try_add(3, 100);
  replies[thread_index()] = {got.granted ? status::ok : status::full, static_cast<int>(got.before / 3)};
}

/// Passes each pointer through a marked word in memory, and writes through what comes back.
__global__ void round_trip(int* global, int* pinned, marked_ptr<int, 2>* word, int* intact) {
  __shared__ int shared;
  auto* const highest = reinterpret_cast<int*>((std::uintptr_t{1} << 57) - 4);
  const atomic_marked_view view{*word};
  for (int* const pointer : {global, pinned, &shared, highest}) {
    view.store(marked_ptr<int, 2>{pointer});
    if (view.attempt_mark(pointer, 3) && view.load().pointer() == pointer && view.load().marks() == 3) ++*intact;
    if (pointer != highest) *view.load().pointer() = 7;
  }
  if (shared == 7 && *global == 7 && *pinned == 7) ++*intact;
}

}  // namespace

GPU_TEST("counters give each number once, in blocks of any shape") {
  const dim3 shape = GENERATE(dim3{33}, dim3{5, 9}, dim3{7, 3, 5});
  const int threads = static_cast<int>(2 * shape.x * shape.y * shape.z);
  const int takers = threads / 3 * 2;
  const auto counters = array<int>(4);
  const auto taken = array<int>(std::size_t{3} * threads);
  launch({2, shape}, take_numbers, counters.data(), taken.data(), threads);
  CHECK(counters.read() == std::vector{2 * takers, takers, -5 * takers, -7 * takers});

  const std::vector<int> seen = taken.read();
  for (int form = 0; form < 3; ++form) {
    std::vector<int> given;
    for (int thread = 0; thread < threads; ++thread) {
      if (thread % 3 != 0) given.push_back(seen[form * threads + thread]);
    }
    CHECK(sorted(given) == numbers(takers));
  }
}

GPU_TEST("a bounded counter grants all that fits and no more") {
  const auto counter = array<unsigned long long>(1);
  const auto replies = array<reply>(std::size_t{4} * 45);
  launch({4, {5, 9}}, fill_to_limit, counter.data(), replies.data());
  CHECK(items_of(replies.read()) == numbers(33));
  CHECK(counter.read().front() == 99);
}

GPU_TEST("pointers to global, host and shared memory, and of 57 bits, come back intact") {
  const auto global = array<int>(1);
  const detail::buffer pinned{stream, sizeof(int), detail::erase_resource(pinned_memory_resource{})};
  const auto word = array<marked_ptr<int, 2>>(1);
  const auto intact = array<int>(1);
  launch({1, 1}, round_trip, global.data(), reinterpret_cast<int*>(pinned.data()), word.data(), intact.data());
  CHECK(intact.read().front() == 5);
}
