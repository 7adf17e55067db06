// Litmus tests: the simulator allows what the C++ model allows, within its limits, and no more.
#include <catch2/catch_test_macros.hpp>

#include "tests/sim/explore.h"

using namespace warpring;
using namespace warpring::testing;
using sim::lane_id;
using sim::machine;

namespace {

constexpr auto seq_cst = cuda::memory_order_seq_cst;
constexpr auto block = cuda::thread_scope_block;
constexpr auto device = cuda::thread_scope_device;

/// Lane 0 writes 7 and raises a flag. Lane 1 reads it if it sees the flag.
template <class Raise, class Look>
outcomes pass_message(std::uint32_t blocks, Raise raise, Look look) {
  return explore(blocks, 2 / blocks, [&](lane_id lane, scratch& shared) {
    if (lane == 0) {
      machine::write(shared.data, 7);
      raise(shared.x);
    } else if (look(shared.x) == 1) {
      shared.result = machine::read(shared.data);
    }
  });
}

template <cuda::thread_scope Writer = device, cuda::thread_scope Reader = device>
outcomes by_flag(cuda::memory_order store, cuda::memory_order load, std::uint32_t blocks = 2) {
  return pass_message(
      blocks, [&](int& flag) { atomic<Writer>(flag).store(1, store); },
      [&](int& flag) { return atomic<Reader>(flag).load(load); });
}

outcomes by_fences(cuda::thread_scope writer, cuda::thread_scope reader, std::uint32_t blocks = 2) {
  return pass_message(
      blocks,
      [&](int& flag) {
        machine::fence(release, writer);
        atomic(flag).store(1, relaxed);
      },
      [&](int& flag) {
        const int seen = atomic(flag).load(relaxed);
        machine::fence(acquire, reader);
        return seen;
      });
}

const outcomes ordered{"0", "7"};
const outcomes racy{"0", "data race"};

}  // namespace

TEST_CASE("stores that nothing orders may take effect in either order") {
  const auto last_of_two = [](cuda::memory_order raise, cuda::memory_order look) {
    return explore(2, 1, [=](lane_id lane, scratch& shared) {
      if (lane == 0) {
        atomic(shared.result).store(1, relaxed);
        atomic(shared.x).store(1, raise);
      } else if (atomic(shared.x).load(look) == 1) {
        atomic(shared.result).store(2, relaxed);
        atomic(shared.result).fetch_add(10, relaxed);
      }
    });
  };
  CHECK(last_of_two(release, acquire) == outcomes{"1", "12"});
  CHECK(last_of_two(relaxed, relaxed) == outcomes{"1", "11", "12"});
}

TEST_CASE("a plain access needs both a release and an acquire") {
  CHECK(by_flag(release, acquire) == ordered);
  CHECK(by_flag(relaxed, acquire) == racy);
  CHECK(by_flag(release, relaxed) == racy);
}

TEST_CASE("atomic accesses race if a scope is too narrow for the two lanes") {
  const outcomes always_racy{"data race"};
  CHECK(by_flag<block, block>(release, acquire, 1) == ordered);
  CHECK(by_flag<block, device>(release, acquire) == always_racy);
  CHECK(by_flag<device, block>(release, acquire) == always_racy);
  CHECK(by_flag<cuda::thread_scope_thread, device>(release, acquire, 1) == always_racy);
}

TEST_CASE("an atomic access races with a plain one, unless something orders them") {
  const auto mix = [](bool plain_writes, cuda::memory_order look) {
    return explore(2, 1, [=](lane_id lane, scratch& shared) {
      if (lane == 0) {
        atomic(shared.data).store(7, relaxed);
        atomic(shared.x).store(1, release);
      } else if (atomic(shared.x).load(look) == 1) {
        if (plain_writes) machine::write(shared.data, 8);
        shared.result = plain_writes ? atomic(shared.data).load(relaxed) - 1 : machine::read(shared.data);
      }
    });
  };
  for (const bool plain_writes : {false, true}) {
    CHECK(mix(plain_writes, acquire) == ordered);
    CHECK(mix(plain_writes, relaxed) == racy);
  }
}

TEST_CASE("a shuffle orders no memory") {
  CHECK(explore(1, 2, [](lane_id lane, scratch& shared) {
          if (lane == 0) machine::write(shared.data, 7);
          machine::shuffle<2, 2>(lane, 0);
          if (lane == 1) shared.result = machine::read(shared.data);
        }) == outcomes{"data race"});
}

TEST_CASE("fences order relaxed accesses, within their scope") {
  CHECK(by_fences(device, device) == ordered);
  CHECK(by_fences(block, block, 1) == ordered);
  CHECK(by_fences(block, device) == racy);
  CHECK(by_fences(device, block) == racy);
}

TEST_CASE("a read-modify-write carries a release on, and a store does not") {
  const auto relay = [](bool modifies) {
    return explore(3, 1, [&](lane_id lane, scratch& shared) {
      if (lane == 0) {
        machine::write(shared.data, 7);
        atomic(shared.x).store(1, release);
      } else if (lane == 1 && atomic(shared.x).load(relaxed) == 1) {
        if (modifies) atomic(shared.x).fetch_add(1, relaxed);
        if (!modifies) atomic(shared.x).store(2, relaxed);
      } else if (lane == 2 && atomic(shared.x).load(acquire) == 2) {
        shared.result = machine::read(shared.data);
      }
    });
  };
  CHECK(relay(true) == ordered);
  CHECK(relay(false) == racy);
}

TEST_CASE("a group's sync orders its members' accesses, and a write races with an earlier read") {
  const auto exchange = [](bool syncs) {
    return explore(1, 2, [&](lane_id lane, scratch& shared) {
      if (lane == 0) shared.result = machine::read(shared.data);
      if (syncs) sim::group{sim::world::current()->block()}.sync();
      if (lane == 1) machine::write(shared.data, 7);
    });
  };
  CHECK(exchange(true) == outcomes{"0"});
  CHECK(exchange(false) == outcomes{"data race"});
}

TEST_CASE("store buffering: both loads may be stale, unless they are sequentially consistent") {
  const auto buffer = [](cuda::memory_order store, cuda::memory_order load, bool fenced) {
    return explore(2, 1, [&](lane_id lane, scratch& shared) {
      atomic(lane == 0 ? shared.x : shared.y).store(1, store);
      if (fenced) machine::fence(seq_cst, device);
      const int seen = atomic(lane == 0 ? shared.y : shared.x).load(load);
      shared.result += seen;
    });
  };
  CHECK(buffer(release, acquire, false) == outcomes{"0", "1", "2"});
  CHECK(buffer(seq_cst, seq_cst, false) == outcomes{"1", "2"});
  CHECK(buffer(relaxed, relaxed, true) == outcomes{"1", "2"});
}

TEST_CASE("a load is never older than what happens before it") {
  const auto publish = [](cuda::memory_order load) {
    return explore(2, 1, [&](lane_id lane, scratch& shared) {
      if (lane == 0) {
        atomic(shared.y).store(1, relaxed);
        atomic(shared.x).store(1, release);
      } else if (atomic(shared.x).load(load) == 1) {
        shared.result = 10 + atomic(shared.y).load(relaxed);
      }
    });
  };
  CHECK(publish(acquire) == outcomes{"0", "11"});
  CHECK(publish(relaxed) == outcomes{"0", "10", "11"});
}

TEST_CASE("two loads of one word never go backwards") {
  CHECK(explore(2, 1, [](lane_id lane, scratch& shared) {
          for (const int value : {1, 2}) {
            if (lane == 0) atomic(shared.x).store(value, relaxed);
            if (lane == 1) shared.result = 10 * shared.result + atomic(shared.x).load(relaxed);
          }
        }) == outcomes{"0", "1", "2", "11", "12", "22"});
}

TEST_CASE("a weak CAS may fail for no reason, and a strong one does not") {
  CHECK(explore(1, 1, [](lane_id, scratch& shared) {
          shared.result = atomic(shared.x).compare_exchange_weak(shared.data, 1, relaxed) ? 1 : 0;
        }) == outcomes{"0", "1"});
  CHECK(explore(1, 1, [](lane_id, scratch& shared) {
          shared.result = atomic(shared.x).compare_exchange_strong(shared.data, 1, relaxed) ? 1 : 0;
        }) == outcomes{"1"});
}

TEST_CASE("a spin on a relaxed load ends, however stale the scheduler would have it") {
  struct stalest final : sim::scheduler {
    std::uint32_t answer(const sim::question& asked) override {
      return asked.about == sim::topic::staleness ? asked.answers - 1 : 0;
    }
  } decides;
  int flag = 0;
  int polls = 0;
  sim::schedule turns{decides};
  const auto spin = [&](lane_id lane) {
    if (lane == 0) atomic(flag).store(1, relaxed);
    while (atomic(flag).load(relaxed) == 0) ++polls;
  };
  CHECK(sim::launch(turns, 2, 1, spin).empty());
  CHECK(polls == 4);
}
