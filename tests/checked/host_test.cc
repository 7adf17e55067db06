// The checked mode on host threads.
#include <warpring/warpring.h>

#include <future>

#include "tests/checked/child.h"

using namespace warpring;
using namespace warpring::testing;
using namespace std::chrono_literals;

TEST_CASE("a ref that refers to nothing, or whose owner is gone, is named") {
  expect_mistake("this ref refers to nothing", [] { return queue_ref<int>{}.size() == 0; });
  expect_mistake("a ref is used after its owner is gone", [] {
    const auto orphan = counted_ring<int>{host, 1}.ref();
    return orphan.try_push(1) == status::ok;
  });
  expect_mistake("a ref is used after its owner is gone", [] {
    const auto orphan = ring_bank<int>{host, 1, 1}.ref();
    return orphan[0].empty();
  });
}

TEST_CASE("a ref over the caller's bytes must be initialised, even if they are zeros") {
  using pool_ref = bump_pool_ref<int>;
  alignas(pool_ref::storage_alignment) std::byte bytes[pool_ref::storage_bytes(4)] = {};
  const pool_ref pool{bytes, sizeof bytes, 4};
  expect_mistake("a ref is used before initialize", [&] { return pool.used() == 0; });
  pool.initialize();
  CHECK(pool.used() == 0);
}

TEST_CASE("a second consumer of a ring that allows one is named") {
  expect_mistake("two pops are in progress", [] {
    const mpsc_ring<int> owner{host, 1};
    const auto pop = [&] {
      int item = 0;
      return owner.ref().pop(item) == status::ok;
    };
    auto other = std::async(std::launch::async, pop);
    return pop() && other.get();
  });
}

TEST_CASE("a long wait is reported, and goes on") {
  expect_report("a call has waited 3 s for an item in an empty queue", [] {
    const counted_ring<int> owner{host, 1};
    int item = 0;
    return owner.ref().pop_for(item, 3500ms) == status::timeout;
  });
}
