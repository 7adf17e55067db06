// Why mpsc_ring and its slots need some of their less obvious steps.
#include <catch2/catch_template_test_macros.hpp>
#include <warpring/queue/mpsc_ring.h>

#include <numeric>

#include "tests/interleavings/stage.h"

using namespace warpring;
using namespace warpring::testing;

TEST_CASE("a claim that has been given back at the gate does not make a later push say full") {
  stage play;
  staged_queue<mpsc_ring_ref<int, cuda::thread_scope_device, sim::machine>> queue{1};
  actor& refused = play.cast([&] { return queue.push(1); });
  refused.runs_until(at(sim::verb::add));
  REQUIRE(queue.push(0) == status::ok);
  refused.runs_until(at(sim::verb::subtract));

  actor& later = play.cast([&] { return queue.push(2); });
  later.keeps_seeing(queue.word(0));
  REQUIRE(refused.finishes() == status::full);
  REQUIRE(queue.pop() == status::ok);
  CHECK(later.finishes() == status::ok);
}

TEMPLATE_TEST_CASE_SIG("a stamped slot gives an item only once every word of it has arrived", "",
                       ((std::size_t Bytes), Bytes), 11, 301) {
  using item = std::array<std::uint8_t, Bytes>;
  using slots_type = detail::stamped_slots<item, cuda::thread_scope_device, sim::machine>;
  stage play;
  std::vector<std::uint64_t> words(slots_type::bytes(1) / sizeof(std::uint64_t));
  const slots_type slots{reinterpret_cast<std::byte*>(words.data()), 1};
  item sent;
  std::iota(sent.begin(), sent.end(), 1);
  item got{};
  const auto read = [&] { return slots.read_run(0, &got, 1) == 1 ? status::ok : status::empty; };

  actor& reader = play.cast(read);
  actor& looker = play.cast([&] { return slots.has_arrived(0) ? status::ok : status::empty; });
  reader.keeps_seeing(words[1]);
  looker.keeps_seeing(words[1]);
  slots.write(0, sent);
  CHECK(looker.finishes() == status::empty);
  CHECK(reader.finishes() == status::empty);
  CHECK(got == item{});

  CHECK(slots.has_arrived(0));
  CHECK(read() == status::ok);
  CHECK(got == sent);
}
