// The words, one call at a time; and how many atomics a counter makes. The stress suites test them under contention.
#include <warpring/warpring.h>

#include <limits>

#include "stress/sim/machine.h"
#include "tests/support/matchers.h"

using namespace warpring;

namespace {

struct head : field<20> {};
struct size : field<9> {};
struct flags : field<3> {};
struct whole : field<64> {};
using state = packed_word<std::uint32_t, head, size, flags>;

template <class P>
constexpr bool can_be_dereferenced = requires(P pointer) { *pointer; } || requires(P pointer) { pointer.operator->(); };

template <class Counter, class Argument>
constexpr bool adds = requires(Counter counter, Argument argument) { counter.add(argument); };

}  // namespace

static_assert(sizeof(state) == 4 && std::is_trivial_v<state> && std::is_trivial_v<marked_ptr<int>>);
static_assert(!can_be_dereferenced<marked_ptr<int>> && can_be_dereferenced<int*>);
static_assert(adds<warp_counter<int>, bool> && !adds<warp_counter<int>, int>,
              "an amount must not pass for a predicate");

TEST_CASE("a value that is too wide for its field never reaches a neighbour") {
  constexpr state some = state{}.with<head>(0xABCDE).with<size>(0x101).with<flags>(5);
  CHECK(some.bits() == (0xABCDEU | 0x101U << 20 | 5U << 29));
  CHECK(some.with<size>(~0ULL) == some.with<size>(state::max<size>));
  CHECK(some.plus<head>(state::max<head> + 2) == some.with<head>(0xABCDF));
  CHECK(some.with<size>(0).minus<size>(1) == some.with<size>(511));
  CHECK((state::fits<flags>(7) && !state::fits<flags>(8) && !state::fits<flags>(1ULL << 32)));
  CHECK(packed_word<std::uint64_t, whole>{}.minus<whole>(1).get<whole>() == ~0ULL);
}

TEST_CASE("an atomic view loads, compares and updates") {
  state word{};
  const atomic_view view{word};
  state expected = state{}.with<size>(1);
  CHECK_FALSE(view.compare_exchange(expected, state{}.with<size>(2)));
  CHECK(expected == state{});
  CHECK(view.compare_exchange(expected, state{}.with<size>(1)));

  const auto pop = [](state seen) -> cuda::std::optional<state> {
    if (seen.get<size>() == 0) return {};
    return seen.plus<head>(1).minus<size>(1);
  };
  const auto first = view.update(pop, cuda::memory_order_release);
  CHECK((first.changed && first.before.get<size>() == 1));
  CHECK_FALSE(view.update(pop).changed);
  CHECK(view.load() == state{}.with<head>(1));
}

TEST_CASE("a tagged index that comes back is not the same, until its tag wraps") {
  using small = tagged_index<std::uint32_t, 28, 2>;
  static_assert(small::tag_bits == 2 && tagged_index<std::uint64_t, 32>::tag_bits == 32);
  const small first{small::max_index, 0, 3};
  small later = first;
  for (std::uint32_t changes = 1; changes <= 4; ++changes) {
    later = later.successor(small::max_index, 3);
    CHECK((later == first) == (changes == 4));
    CHECK((later.index() == small::max_index && later.marks() == 3 && later.tag() == changes % 4));
  }
}

TEST_CASE("a marked pointer keeps all 57 bits of an address, and refuses what does not fit") {
  auto* const high = reinterpret_cast<std::uint64_t*>((std::uintptr_t{1} << 57) - 8);
  const marked_ptr<std::uint64_t, 3> marked{high, 7};
  CHECK((marked.pointer() == high && marked.marks() == 7 && marked.is_marked()));
  CHECK_FALSE(marked.with_marks(0).is_marked());
  CHECK_REFUSED(marked.with_marks(8), argument_error, "mark value 8 is above 7");
  CHECK_REFUSED(marked_ptr<std::uint64_t>{reinterpret_cast<std::uint64_t*>(std::uintptr_t{12})}, argument_error,
                "address 12 is not a multiple of 8");
}

TEST_CASE("a marked pointer is set only if both parts are as expected, and marked if the pointer is") {
  int one = 1;
  int other = 2;
  marked_ptr<int> word{&one};
  const atomic_marked_view view{word};
  CHECK_FALSE(view.attempt_mark(&other, 1));
  CHECK(view.attempt_mark(&one, 1));
  CHECK(view.attempt_mark(&one, 1));
  CHECK_FALSE(view.compare_and_set(&one, &other, 0, 0));
  CHECK(view.compare_and_set(&one, &other, 1, 0));
  CHECK(view.load() == marked_ptr<int>{&other});
}

TEST_CASE("a bounded counter reaches its bounds exactly, at the ends of its type too") {
  constexpr int most = std::numeric_limits<int>::max();
  int word = -5;
  const warp_counter counter{&word};
  CHECK_FALSE(counter.try_sub(1).granted);
  CHECK_FALSE(counter.try_add(-1, most).granted);
  CHECK(counter.try_add(most, most).before == -5);
  CHECK_FALSE(counter.try_add(6, most).granted);
  CHECK(counter.try_add(5, most).granted);
  CHECK(counter.try_add(0, 0).granted);
  CHECK(counter.try_sub(most).granted);
  CHECK(word == 0);
}

TEST_CASE("a warp makes one atomic for each counter, and none if no lane takes part") {
  struct all_together final : sim::scheduler {
    std::uint32_t answer(const sim::question& asked) override { return asked.about == sim::topic::gather ? 1 : 0; }
  } decides;
  using counter = warp_counter<int, cuda::thread_scope_device, sim::machine>;
  const auto atomics_of = [&](auto body) {
    int atomics = 0;
    sim::schedule turns{decides};
    turns.tamper = [&](sim::access& /*made*/) { ++atomics; };
    CHECK(sim::launch(turns, 1, 32, body).empty());
    return atomics;
  };
  std::array<int, 2> words{};
  CHECK(atomics_of([&](sim::lane_id lane) { counter::add<3>(words.data(), lane % 2 == 0); }) == 1);
  CHECK(atomics_of([&](sim::lane_id lane) { counter::sub(&words.at(lane % 2), true); }) == 2);
  CHECK(atomics_of([&](sim::lane_id) { static_cast<void>(counter::fetch_add(words.data(), false)); }) == 0);
  CHECK(atomics_of([&](sim::lane_id) { counter{words.data()}.add_by(0); }) == 0);
  CHECK(words == std::array{32, -16});

  // Lanes from two branches may meet, and must not share a vote.
  CHECK(atomics_of([&](sim::lane_id lane) {
          lane < 8 ? counter::add<2>(words.data(), true) : counter::add<5>(words.data(), true);
        }) == 2);
  CHECK(words[0] == 32 + 8 * 2 + 24 * 5);
}
