// Banks and rotating rings on the host.
#include <catch2/catch_template_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "tests/bank/rotations.h"
#include "tests/bank/script.h"
#include "tests/support/matchers.h"
#include "tests/support/payloads.h"

using namespace warpring;
using namespace warpring::testing;

namespace {

std::string text_of(const auto& ring) {
  std::string text;
  ring.for_each([&](char letter) { text += letter; });
  return text;
}

}  // namespace

TEMPLATE_LIST_TEST_CASE("every layout behaves as a deque", "", settings) {
  using item = typename TestType::item;
  const bank_shape shape{GENERATE(1U, 33U), GENERATE(1U, 2U, 7U, 8U, 16U, 17U, 70U)};
  ring_bank<item, typename TestType::layout> bank{host, shape.rings, shape.capacity};
  deque_bank<item> model{shape};
  for (std::uint32_t round = 0; round < 12; ++round) {
    CAPTURE(shape.rings, shape.capacity, round);
    REQUIRE(play_on_host<item>(bank.ref(), round) == play_on_host<item>(model, round));
    if (round % 5 != 4) continue;
    bank.realign(host);
    CHECK(bank.drift(host) == 0);
  }
}

TEMPLATE_TEST_CASE("a ring is right just as it fills", "", slot_major, cached_front<slot_major>, sector_per_ring) {
  const ring_bank<char, TestType> bank{host, 3, 4};
  const auto rings = bank.ref();
  for (const char letter : {'a', 'b', 'c', 'd'}) CHECK(rings[1].push_overwrite(letter) == status::ok);
  char front = 0;
  CHECK(text_of(rings[1]) == "abcd");
  CHECK((rings[1].front(front) == status::ok && front == 'a'));
  CHECK(rings[1].try_push('e') == status::full);
  CHECK(rings[1].push_overwrite('e') == status::overwrote);
  CHECK(text_of(rings[1]) == "bcde");
  CHECK((rings[1].front(front) == status::ok && front == 'b'));
  CHECK(rings[0].front(front) == status::empty);
  CHECK(front == 'b');
}

TEST_CASE("heads and sizes beyond 16 bits are kept") {
  const std::size_t capacity = GENERATE(65'535U, 65'536U, 70'000U);
  const ring_bank<std::size_t> bank{host, 2, capacity};
  for (std::size_t i = 0; i < 2 * capacity - 1; ++i) bank.ref()[1].push_overwrite(i);
  CHECK(bank.ref()[1].size() == capacity);
  CHECK(bank.ref()[1].get(0) == capacity - 1);
  CHECK(bank.ref()[0].empty());
}

TEST_CASE("drift is the share of neighbours with different heads, and an emptied ring has none") {
  ring_bank<int> bank{host, 5, 8};
  bank.prefill(host, 2, 7);
  CHECK(bank.drift(host) == 0);
  CHECK(bank.ref()[4].try_pop() == status::ok);
  CHECK(bank.drift(host) == 0.25F);
  CHECK(bank.ref()[4].try_pop() == status::ok);
  CHECK(bank.ref()[4].try_push(1) == status::ok);
  CHECK(bank.drift(host) == 0);
}

TEST_CASE("a copy goes on as its source does") {
  using item = blob<4>;
  ring_bank<item, cached_front<slot_major>> source{host, 9, 5};
  ring_bank<item, cached_front<slot_major>> copy{host, 9, 5};
  play_on_host<item>(source.ref(), 0);
  copy.copy_from(host, source);
  CHECK(play_on_host<item>(copy.ref(), 1) == play_on_host<item>(source.ref(), 1));
  CHECK_REFUSED(copy.copy_from(host, {host, 8, 5}), argument_error, "ring count 8 is not 9");
  CHECK_REFUSED(copy.copy_from(host, {host, 9, 6}), argument_error, "capacity 6 is not 5");
}

TEST_CASE("bad shapes and counts are refused") {
  CHECK_REFUSED(ring_bank<int>(host, 0, 4), argument_error, "ring count 0 is outside 1 to");
  CHECK_REFUSED(ring_bank<int>(host, ~std::size_t{0}, 4), argument_error, "ring count");
  CHECK_REFUSED(ring_bank<int>(host, 4, 0), argument_error, "capacity 0 is outside");
  CHECK_REFUSED(packed_bank<int>(host, 4, 1 << 22), argument_error, "capacity 4194304 is outside");
  ring_bank<int> bank{host, 2, 4};
  bank.prefill(host, 1, 9);
  CHECK_REFUSED(bank.prefill(host, 5, 0), argument_error, "prefill count 5 is above the capacity 4");
  CHECK(bank.ref()[0].get(0) == 9);
}

TEST_CASE("an index out of range is caught in a debug build") {
  const ring_bank<int> bank{host, 2, 4};
  CHECK_REFUSED(bank.ref()[2].size(), argument_error, "ring 2 is not below 2");
  CHECK_REFUSED(bank.ref()[1].get(0), argument_error, "item 0 is not below 0");
  CHECK_REFUSED(bank.ref()[1].set(0, 1), argument_error, "item 0 is not below 0");
  CHECK_REFUSED(packed_bank<int>(host, 2, 4).ref()[2], argument_error, "ring 2 is not below 2");
  CHECK_REFUSED((register_ring<int, 3>{}.get(3)), argument_error, "element 3 is not below 3");
  CHECK_REFUSED((register_ring<int, 3>{}[3]), argument_error, "slot 3 is not below 3");
  shared_ring<int, 3>::storage bytes{};
  CHECK_REFUSED((shared_ring<int, 3>{bytes}[3]), argument_error, "element 3 is not below 3");
}

TEST_CASE("the rings of a packed_bank have 8 bytes of state each, and are independent") {
  const packed_bank<int> bank{host, 3, 2};
  const auto rings = bank.ref();
  CHECK(detail::access::algorithm(rings[2]).storage() - detail::access::algorithm(rings[1]).storage() == 8);
  for (const int item : {1, 2, 3}) CHECK(rings[1].push_overwrite(item) == status::ok);
  rings[2].close();
  CHECK(rings[0].snapshot() == ring_snapshot{});
  CHECK(rings[1].snapshot() == ring_snapshot{1, 2, 0, false, true});
  CHECK(rings[2].try_push(4) == status::closed);
}

TEMPLATE_TEST_CASE_SIG("one lane's register_ring rotates as std::rotate does", "", ((unsigned N), N), 1, 2, 13, 64) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    std::vector<int> states(states_of<N> * N);
    turn_registers<register_ring<int, N>>(seed, states.data());
    REQUIRE(states == expected_turns<N>(seed));
  }
}

TEST_CASE("so does a shared_ring") {
  const std::vector items{3, 1, 4, 5, 9, 2, 6};
  shared_ring<int, 7>::storage bytes{};
  std::vector<int> states(49);
  turn_shared<shared_ring<int, 7>>(solo_group{}, 0, bytes, items.data(), states.data());
  CHECK(states == expected_shared(items, 1));
}

TEST_CASE("the host refuses a register_ring of several lanes") {
  CHECK_REFUSED((register_ring<int, 8, 2>{}.get(0)), argument_error, "lane count 2");
}

TEMPLATE_TEST_CASE_SIG("a ring's calls leave alone what lies in the item's tail padding", "",
                       ((std::size_t Lengths), Lengths), 1, 40) {
  using item = ray<Lengths>;
  const ring_bank<item, cached_front<slot_major>> bank{host, 1, 2};
  auto ring = bank.ref()[0];
  for (const int pixel : {0, 1, 2}) ring.push_overwrite(item{.pixel = pixel});
  ring.realign();
  std::array<traced_ray<Lengths>, 4> seen;
  CHECK(ring.front(seen[0]) == status::ok);
  CHECK(ring.back(seen[1]) == status::ok);
  CHECK(ring.push_overwrite(item{}, seen[2]) == status::overwrote);
  CHECK(ring.try_pop(seen[3]) == status::ok);
  CHECK(std::array{seen[0].pixel, seen[1].pixel, seen[2].pixel, seen[3].pixel} == std::array{1, 2, 1, 2});
  for (const auto& each : seen) CHECK(each.bounces == 7);
}
