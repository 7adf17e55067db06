// Whole simulated runs: replay, shrinking, and the freeze test in both directions.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <warpring/warpring.h>

#include "stress/executors/shrink.h"
#include "stress/executors/sim_executor.h"

using namespace warpring;
using namespace warpring::stress;
using Catch::Matchers::ContainsSubstring;

namespace {

simulated_variant tickets() {
  return simulate<ticket_ring_ref<item<8>, cuda::thread_scope_device, sim::machine>>("tickets");
}

/// Plainly lock-free: all of it is one word. That holds a closed bit, a count, and three 16-bit item numbers.
class word_queue {
 public:
  using value_type = item<4>;
  using machine = sim::machine;
  static constexpr cuda::thread_scope scope = cuda::thread_scope_device;
  static constexpr guarantees traits{.linearizable_fifo = true, .lock_free = true, .exact_full = true};
  static constexpr std::size_t max_capacity = 3;
  static constexpr std::size_t storage_bytes(std::uint32_t /*capacity*/) { return 16; }
  static constexpr std::size_t state_bytes(std::uint32_t /*capacity*/) { return 16; }

  word_queue() = default;
  word_queue(std::byte* storage, std::uint32_t capacity) : storage_{storage}, capacity_{capacity} {}

  [[nodiscard]] std::byte* storage() const { return storage_; }
  [[nodiscard]] std::uint32_t capacity() const { return capacity_; }
  [[nodiscard]] std::uint64_t size() const { return word().load(both) & 3; }
  void close() const { word().fetch_or(closed, both); }
  static void wrap_after(std::uint64_t /*pushes*/) {}

  bulk_result transfer(auto side, const auto& /*group*/, auto* items, std::size_t count) const {
    for (std::size_t done = 0; done < count; ++done) {
      if (const status result = move(side, items[done]); result != status::ok) return {done, result};
    }
    return {count, status::ok};
  }

 private:
  static constexpr auto both = cuda::memory_order_seq_cst;
  static constexpr std::uint64_t closed = 4;

  [[nodiscard]] sim::atomic_ref<std::uint64_t, scope> word() const {
    return sim::atomic_ref<std::uint64_t, scope>{*reinterpret_cast<std::uint64_t*>(storage_)};
  }

  /// The items of a run differ only in their low bits, so the high ones are kept once.
  [[nodiscard]] sim::atomic_ref<std::uint32_t, scope> high_bits() const {
    return sim::atomic_ref<std::uint32_t, scope>{*reinterpret_cast<std::uint32_t*>(storage_ + 8)};
  }

  [[nodiscard]] status move(detail::pushing /*side*/, const value_type& in) const {
    high_bits().store(in.words[0] >> 16, both);
    for (std::uint64_t seen = word().load(both);;) {
      if ((seen & closed) != 0) return status::closed;
      if ((seen & 3) == capacity_) return status::full;
      const std::uint64_t entry = std::uint64_t{in.words[0] & 0xFFFF} << 16 * (1 + (seen & 3));
      if (word().compare_exchange_weak(seen, seen + entry + 1, both)) return status::ok;
    }
  }

  status move(detail::popping /*side*/, value_type& out) const {
    for (std::uint64_t seen = word().load(both);;) {
      if ((seen & 3) == 0) return (seen & closed) != 0 ? status::closed : status::empty;
      if (!word().compare_exchange_weak(seen, (seen >> 32 << 16) + (seen & 7) - 1, both)) continue;
      out.words[0] = high_bits().load(both) << 16 | static_cast<std::uint16_t>(seen >> 16);
      return status::ok;
    }
  }

  std::byte* storage_;
  std::uint32_t capacity_;
};

/// Lanes that each push once, into a queue where no CAS ever matches. They count their accesses in `accesses`.
simulated_variant livelocked(std::uint32_t blocks, std::uint64_t& accesses) {
  simulated_variant variant = simulate<basic_queue_ref<word_queue>>("livelocked");
  variant.draw = [blocks](std::uint64_t /*number*/, extent /*size*/) {
    scenario plan;
    plan.add({.blocks = blocks, .steps = std::vector(blocks, step{.count = 1})});
    return plan;
  };
  variant.tamper = [&accesses](sim::access& made) {
    ++accesses;
    if (made.what == sim::verb::weak_cas) made.expected = ~std::uint64_t{0};
  };
  return variant;
}

constexpr std::uint64_t livelock_steps_per_lane = 20'000;

}  // namespace

TEST_CASE("a scenario's number replays its schedule exactly") {
  const subject who = sim_subject(tickets(), GENERATE("random", "pct"));
  std::set<std::vector<std::uint64_t>> distinct;
  for (std::uint64_t number = 0; number < 50; ++number) {
    const trial first = who.run(number, {});
    const trial second = who.run(number, {});
    CHECK(first.failure.empty());
    CHECK(first.schedules == second.schedules);
    distinct.insert(first.schedules);
  }
  CHECK(distinct.size() == 50);
}

TEST_CASE("a failure is shrunk, and traced with lanes, source lines and values") {
  simulated_variant broken = tickets();
  broken.tamper = [](sim::access& made) { made.releases = false; };
  const trial run = sim_subject(broken, "random").run(3, {});
  CHECK_THAT(run.failure, ContainsSubstring("data race") && ContainsSubstring("planes.h"));
  CHECK(run.calls.operations.size() <= 3);
  CHECK_THAT(run.trace,
             Catch::Matchers::Matches(R"([^]*lane \d+ +ticket_counters.h:\d+ +\w+ queue\+\d+[^\n]* -> [^]*)"));
}

TEST_CASE("the freeze test passes a lock-free queue, and does not believe that it blocks") {
  simulated_variant variant = simulate<basic_queue_ref<word_queue>>("word_queue");
  for (std::uint64_t number = 0; number < 20; ++number) {
    const trial run = sim_subject(variant, "freeze").run(number, {});
    CAPTURE(run.failure);
    CHECK(run.failure.empty());
    CHECK((run.reached & (at_freeze | at_block)) == at_freeze);
  }
  variant.traits.lock_free = false;
  CHECK_THAT(sim_subject(variant, "freeze").run(0, {}).failure, ContainsSubstring("blocked nobody"));
}

TEST_CASE("the freeze test finds the block in a blocking ring") {
  simulated_variant variant = tickets();
  CHECK((sim_subject(variant, "freeze").run(0, {}).reached & at_block) != 0);
  variant.traits.lock_free = true;
  const trial run = sim_subject(variant, "freeze").run(0, {});
  CHECK_THAT(run.failure, ContainsSubstring("deadlock"));
  CHECK_THAT(run.trace, ContainsSubstring("block 0 stops for ever"));
}

TEST_CASE("a livelock is reported and traced after a bounded amount of work, under every scheduler") {
  constexpr std::uint32_t lanes = 8;
  std::uint64_t accesses = 0;
  const subject who = sim_subject(livelocked(lanes, accesses), GENERATE("random", "pct", "exhaustive", "freeze"));
  const trial run = who.run(1, {});
  CHECK(run.failure.starts_with("livelock"));
  CHECK_THAT(run.trace, ContainsSubstring("fails") && ContainsSubstring("..."));
  CHECK(std::ranges::count(run.trace, '\n') < 300);
  // Besides shrinking: the run that found it, the try that overdraws, and the one that is traced.
  CHECK(accesses <= most_shrinking_work + 3 * livelock_steps_per_lane * lanes);
}

TEST_CASE("the freeze test excuses a blocking variant only if a block was stopped") {
  std::uint64_t accesses = 0;
  simulated_variant variant = livelocked(2, accesses);
  variant.traits.lock_free = false;
  const trial run = sim_subject(variant, "freeze").run(0, {.shrinks = false});
  CHECK(run.failure.starts_with("livelock"));
  CHECK(run.schedules.size() == 1);
}

TEST_CASE("a sweep stops at its deadline and says so, but still reports a failure") {
  const char* scheduler = GENERATE("exhaustive", "freeze");
  const run_options late{.deadline = std::chrono::steady_clock::time_point::min()};
  simulated_variant variant = tickets();

  const trial whole = sim_subject(variant, scheduler).run(0, {});
  CHECK(whole.schedules.size() > 1);
  CHECK_FALSE(whole.cut_short);

  const trial cut = sim_subject(variant, scheduler).run(0, late);
  CHECK(cut.schedules.size() == 1);
  CHECK(cut.cut_short);
  CHECK(cut.failure.empty());

  variant.tamper = [](sim::access& made) { made.address = nullptr; };
  const trial failed = sim_subject(variant, scheduler).run(0, late);
  CHECK_THAT(failed.failure, ContainsSubstring("wild access"));
  CHECK_THAT(failed.trace, ContainsSubstring("shrunk to"));
}
