// The calls that packed_ring adds, for items in the slot's word and for larger ones.
#include <catch2/catch_template_test_macros.hpp>
#include <warpring/queue/packed_ring.h>

#include "tests/support/matchers.h"
#include "tests/support/payloads.h"

using namespace warpring;

TEMPLATE_TEST_CASE("an overwrite drops the oldest item only when the ring is full, and that sticks", "", char, long) {
  packed_ring<TestType> owner{host, 4};
  const auto ring = owner.ref();
  for (const TestType item : std::array<TestType, 4>{'a', 'b', 'c', 'd'})
    CHECK(ring.push_overwrite(item) == status::ok);
  CHECK(ring.snapshot() == ring_snapshot{0, 4, 0, false, false});
  CHECK(ring.try_push('x') == status::full);
  for (TestType item = 'e'; item <= 'z'; ++item) CHECK(ring.push_overwrite(item) == status::ok);

  std::array<TestType, 4> left{};
  CHECK(owner.pop(host, left).count == 4);
  CHECK(left == std::array<TestType, 4>{'w', 'x', 'y', 'z'});
  CHECK(ring.snapshot() == ring_snapshot{26, 0, 0, false, true});
  ring.close();
  CHECK(ring.push_overwrite('a') == status::closed);
  CHECK(ring.push_overwrite(solo_group{}, 'a', false) == status::skipped);
  owner.clear(host);
  CHECK(ring.snapshot() == ring_snapshot{});
}

TEMPLATE_TEST_CASE("a peek leaves the oldest item, and so does a pop_if that rejects it", "", int, double) {
  const packed_ring<TestType> owner{host, 2};
  const auto ring = owner.ref();
  const auto small = [](const TestType& item) { return item < 5; };
  TestType out = -1;
  CHECK(ring.try_peek(out) == status::empty);
  CHECK(ring.pop_if(small, out) == status::empty);
  CHECK(ring.try_push(3) == status::ok);
  CHECK(ring.try_push(7) == status::ok);
  ring.close();

  CHECK(ring.pop_if(small, out) == status::ok);
  CHECK(ring.pop_if(small, out) == status::rejected);
  CHECK(out == 3);
  CHECK(ring.try_peek(out) == status::ok);
  CHECK(out == 7);
  CHECK(ring.try_pop(out) == status::ok);
  CHECK(ring.try_peek(out) == status::closed);
  CHECK(ring.pop_if(small, out) == status::closed);
}

TEST_CASE("the user's flags change alone, and no other bit can be named") {
  const packed_ring<int> owner{host, 1};
  const auto ring = owner.ref();
  CHECK(ring.try_push(1) == status::ok);
  CHECK(ring.set_flags(0b10).flags == 0);
  CHECK(ring.set_flags(0b01).flags == 0b10);
  CHECK(ring.clear_flags(0b10).flags == 0b11);
  CHECK_REFUSED(ring.set_flags(4), argument_error, "flag mask 4 is above 3");
  CHECK_REFUSED(ring.clear_flags(8), argument_error, "flag mask 8 is above 3");
  CHECK(ring.snapshot() == ring_snapshot{0, 1, 0b01, false, false});
}

TEST_CASE("the largest packed_ring fills and overflows without touching a flag") {
  constexpr std::size_t most = packed_ring<char>::max_capacity;
  const packed_ring<char> owner{host, most};
  const auto ring = owner.ref();
  using word = detail::packed_state::word;
  reinterpret_cast<word&>(*detail::access::algorithm(ring).storage()) =
      word{}.with<detail::packed_state::size>(most - 1);
  CHECK(ring.try_push('a') == status::ok);
  CHECK(ring.try_push('b') == status::full);
  CHECK(ring.push_overwrite('c') == status::ok);
  CHECK(ring.snapshot() == ring_snapshot{1, most, 0, false, true});
}

TEST_CASE("a peek and a conditional pop leave alone what lies in the item's tail padding") {
  using ray = testing::ray<1>;
  const packed_ring<ray> owner{host, 1};
  REQUIRE(owner.ref().try_push(ray{.pixel = 3}) == status::ok);
  testing::traced_ray<1> peeked;
  testing::traced_ray<1> popped;
  CHECK(owner.ref().try_peek(peeked) == status::ok);
  CHECK(owner.ref().pop_if([](const ray& each) { return each.pixel == 3; }, popped) == status::ok);
  CHECK(std::array{peeked.pixel, peeked.bounces, popped.pixel, popped.bounces} == std::array{3, 7, 3, 7});
}
