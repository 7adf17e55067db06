// Every execution of a few enqueues and dequeues at one slot of an scq_ring, over several cycles.
#include <catch2/catch_template_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <warpring/detail/scq/scq_slots.h>

#include "stress/complete/explorer.h"
#include "stress/sim/machine.h"

using namespace warpring;

namespace {

/// With one slot, each position is a cycle.
template <class T>
class one_slot {
 public:
  /// `f1` fills position 1, `r1` fills it and tries to revoke that, and `v1` visits it. Each is a thread.
  void call(const std::string& name) {
    const auto position = static_cast<std::size_t>(name[1] - '0');
    const sim::atomic_ref<std::uint64_t, cuda::thread_scope_device> drawn{drawn_.at(position)};
    if (name[0] == 'v') {
      drawn.fetch_add(1, detail::relaxed);
      const auto consume = [&](auto found) { slots().consume(found, taken_.at(position)); };
      note(slots().visit(position, [](std::uint32_t) { return false; }, consume));
      return;
    }
    const auto item = static_cast<T>(position + 1);
    const detail::fill kind = name[0] == 'r' ? detail::fill::revocable : detail::fill::final;
    const bool filled = slots().try_fill(position, item, kind, [&] { return detail::latest(drawn) != 0; });
    const bool stands = filled && !(kind == detail::fill::revocable && slots().revoke(position));
    if (stands) given_.at(position) = item;
    note(stands);
  }

  [[nodiscard]] const std::array<T, 3>& given() const { return given_; }
  [[nodiscard]] const std::array<T, 3>& taken() const { return taken_; }

 private:
  static void note(bool result) { sim::world::current()->note(std::as_bytes(std::span{&result, 1})); }
  detail::scq_slots<T, cuda::thread_scope_device, sim::machine> slots() { return {storage_.data(), 0}; }

  alignas(16) std::array<std::byte, 256> storage_{};
  std::array<std::uint64_t, 3> drawn_{};
  std::array<T, 3> given_{};
  std::array<T, 3> taken_{};
};

}  // namespace

TEMPLATE_TEST_CASE("a position's dequeue gets its item exactly if the fill stands", "", std::uint32_t, std::uint64_t) {
  using calls = std::vector<std::string>;
  const calls threads = GENERATE(calls{"f0", "v0", "f1", "v1"}, calls{"r0", "v0", "r1", "v1"},
                                 calls{"r0", "v0", "f1", "v1"}, calls{"f0", "v0", "v1", "f2", "v2"});
  CAPTURE(threads);
  std::size_t deliveries = 0;
  complete::explorer all;
  do {
    one_slot<TestType> slot;
    sim::schedule turns = all.next_schedule();
    const auto lanes = static_cast<std::uint32_t>(threads.size());
    const std::string failure = sim::launch(turns, lanes, 1, [&](sim::lane_id lane) { slot.call(threads[lane]); });
    if (all.was_cut()) continue;
    REQUIRE(failure.empty());
    REQUIRE(slot.taken() == slot.given());
    if (slot.taken().front() != 0) ++deliveries;
  } while (all.advance());
  CHECK(deliveries > 0);
}
