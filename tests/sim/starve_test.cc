// The starvation test on somebody's own queue, and the count of helped requests.
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_exception.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "stress/executors/sim_executor.h"
#include "stress/own/own_ref.h"
#include "stress/queues/impatient.h"

using namespace warpring;
using namespace warpring::stress;
using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::MessageMatches;

namespace {

using step_bound = double (*)(std::size_t, std::size_t);

/// Holds one item, in one word. A push takes one step, and a pop one or two.
template <step_bound Bound>
class mailbox {
 public:
  static constexpr guarantees traits{.lock_free = true, .wait_free = true, .step_bound = Bound};
  static std::size_t storage_bytes(std::size_t /*capacity*/) { return sizeof(std::uint64_t); }
  static std::size_t round_capacity(std::size_t /*wanted*/) { return 1; }

  mailbox(void* storage, std::size_t /*capacity*/) : word_{*static_cast<std::uint64_t*>(storage)} {}

  bool try_push(const item<4>& in) const {
    std::uint64_t vacant = 0;
    return word_.compare_exchange_strong(vacant, full | in.words[0], cuda::memory_order_seq_cst);
  }

  bool try_pop(item<4>& out) const {
    if (word_.load(cuda::memory_order_seq_cst) == 0) return false;
    const std::uint64_t taken = word_.exchange(0, cuda::memory_order_seq_cst);
    if (taken != 0) out.words[0] = static_cast<std::uint32_t>(taken);
    return taken != 0;
  }

 private:
  static constexpr std::uint64_t full = std::uint64_t{1} << 32;
  sim::atomic_ref<std::uint64_t, cuda::thread_scope_device> word_;
};

template <int Steps>
constexpr double at_most(std::size_t /*threads*/, std::size_t /*capacity*/) {
  return Steps;
}

template <step_bound Bound>
subject starved_mailbox() {
  return sim_subject(simulate<own_ref<mailbox<Bound>, item<4>, sim::machine>>("mailbox"), "starve");
}

/// Of 1,000 runs of a queue, those in which one call has ended another's request.
template <class Ref>
int helped_runs() {
  const subject who = sim_subject(simulate<Ref>("queue"), "random");
  int helped = 0;
  for (std::uint64_t number = 0; number < 1000; ++number) {
    const trial run = who.run(number, {});
    CAPTURE(run.failure);
    CHECK(run.failure.empty());
    helped += (run.reached & at_help) != 0 ? 1 : 0;
  }
  return helped;
}

}  // namespace

TEST_CASE("the starvation test holds a queue to the very bound that it declares") {
  int slow_runs = 0;
  for (std::uint64_t number = 0; number < 50; ++number) {
    const trial honest = starved_mailbox<at_most<2>>().run(number, {});
    const trial boastful = starved_mailbox<at_most<1>>().run(number, {});
    CHECK(honest.failure.empty());
    CHECK(boastful.failure.starts_with("starvation: lane 0's try_pop") == (honest.longest_call == 2));
    slow_runs += honest.longest_call == 2 ? 1 : 0;
  }
  CHECK(slow_runs > 0);
}

TEST_CASE("a queue that declares itself wait-free must give its bound") {
  CHECK_THROWS_MATCHES(starved_mailbox<nullptr>().run(0, {}), std::invalid_argument,
                       MessageMatches(ContainsSubstring("step_bound")));
}

TEST_CASE("calls on a wait_free_ring really end each other's requests") {
  CHECK(helped_runs<impatient_ring<item<4>, cuda::thread_scope_device, sim::machine>>() >= 100);
  CHECK(helped_runs<wait_free_ring_ref<item<4>, cuda::thread_scope_device, sim::machine>>() >= 1);
}
