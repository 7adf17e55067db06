// The ticket counters, at values that no test could count up to.
#include <warpring/queue/detail/to_host_algorithm.h>
#include <warpring/warpring.h>

#include "tests/support/matchers.h"

using namespace warpring;
using detail::ticket;

TEST_CASE("tickets compare across the wrap, whatever their seals") {
  const ticket last = ticket::numbered((std::uint64_t{1} << 63) - 1);
  CHECK((last + 3).number() == 2);
  CHECK((last + 3) - last == 3);
  CHECK(last - (last + 3) == -3);
  CHECK(ticket{last.word | 1} - last == 0);
  CHECK((ticket{last.word | 1} + 1).sealed());
}

TEST_CASE("wrap_after really makes the counters wrap") {
  const counted_ring<int> owner{host, 4};
  const auto queue = owner.ref();
  const auto& ring = detail::access::algorithm(queue);
  ring.wrap_after(2);
  CHECK(queue.push(1) == status::ok);
  CHECK(ring.counters().peek(detail::pushing{}).word == ~std::uint64_t{1});
  CHECK(queue.push(2) == status::ok);
  CHECK(ring.counters().peek(detail::pushing{}).word == 0);
}

TEST_CASE("pops on a closed ticket_ring never come round to the turn of its last item") {
  const ticket_ring<int> owner{host, 1};
  const auto queue = owner.ref();
  int out = 0;
  CHECK(queue.push(7) == status::ok);
  queue.close();
  CHECK(queue.pop(out) == status::ok);
  static_cast<void>(detail::access::algorithm(queue).counters().draw(detail::popping{}, (1U << 31) - 1));
  CHECK(queue.pop(out) == status::closed);
}

TEST_CASE("the host's close of a channel finds no message that was never sent, where the stamps wrap") {
  using channel = detail::to_host_algorithm<int, native_machine>;
  alignas(128) std::byte on_device[channel::device_bytes]{};
  alignas(128) std::byte pinned[channel::pinned_bytes(2)]{};
  const channel idle{on_device, pinned, 2};
  idle.wrap_after(GENERATE(0U, 1U, 2U));
  idle.close_from_host();
  int out = 0;
  CHECK(idle.receive(&out, 1) == bulk_result{0, status::closed});
}
