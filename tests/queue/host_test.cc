// What every variant does on host threads. This program links no CUDA runtime.
#include <catch2/catch_template_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include <array>
#include <chrono>
#include <cstring>
#include <deque>
#include <future>
#include <random>
#include <vector>

#include "tests/support/matchers.h"
#include "tests/support/payloads.h"
#include "tools/support/variants.h"

using namespace std::chrono_literals;
using namespace warpring;
using variants::owner_of;
using variants::ref_of;

namespace {

template <std::size_t Size, std::size_t Alignment>
struct alignas(Alignment) blob {
  std::array<unsigned char, Size> bytes;
  bool operator==(const blob&) const = default;
};

/// No default constructor, no assignment, and no address.
struct awkward {
  explicit awkward(long number) : value{number} {}
  void operator&() const = delete;
  const long value;
};

/// Whether a call is still waiting a moment after it was started. A slow start only makes a test weaker.
bool still_waiting(const std::future<status>& call) { return call.wait_for(20ms) == std::future_status::timeout; }

template <class Variant, class Blob>
bool comes_back_whole() {
  owner_of<Variant, Blob> queue{host, 3};
  std::array<Blob, 3> in{};
  in[1].bytes.fill(0xFF);
  for (std::size_t i = 0; i < in[2].bytes.size(); ++i) in[2].bytes[i] = static_cast<unsigned char>(i + 1);
  std::array<Blob, 3> out{in[2], in[0], in[1]};
  const bulk_result all{3, status::ok};
  return queue.push(host, in) == all && queue.pop(host, out) == all && in == out;
}

/// Pops `in` into the base part of a `Whole`.
template <class Variant, class Whole, class Base>
Whole popped_into(const Base& in) {
  const owner_of<Variant, Base> queue{host, 1};
  Whole whole;
  REQUIRE(queue.ref().try_push(in) == status::ok);
  REQUIRE(queue.ref().try_pop(whole) == status::ok);
  return whole;
}

}  // namespace

TEMPLATE_LIST_TEST_CASE("a ref is trivial, and an owner is move-only", "", variants::all) {
  STATIC_CHECK(std::is_trivially_copyable_v<ref_of<TestType, int>>);
  STATIC_CHECK(std::is_trivially_default_constructible_v<ref_of<TestType, int>>);
  STATIC_CHECK(!std::is_copy_constructible_v<owner_of<TestType, int>> &&
               !std::is_copy_assignable_v<owner_of<TestType, int>>);
  STATIC_CHECK(std::is_nothrow_move_constructible_v<owner_of<TestType, int>> &&
               std::is_nothrow_move_assignable_v<owner_of<TestType, int>>);
}

TEMPLATE_LIST_TEST_CASE("one thread's calls match std::deque, at exactly the capacity and across the wrap", "",
                        variants::all) {
  const std::size_t capacity = GENERATE(1U, 2U, 3U, 4U, 5U, 31U, 33U);
  const std::uint64_t wrap_after = GENERATE(0U, 1U, 100U);
  const owner_of<TestType, int> owner{host, capacity};
  const auto queue = owner.ref();
  detail::access::algorithm(queue).wrap_after(wrap_after);
  std::deque<int> model;
  std::mt19937 random{7};
  int next = 0;

  for (int step = 0; step < 2000; ++step) {
    const bool bulk = random() % 3 == 0;
    std::vector<int> items(bulk ? random() % (capacity + 2) : 1, -1);
    if (random() % 2 == 0) {
      for (int& item : items) item = next++;
      const std::size_t fit = std::min(items.size(), capacity - model.size());
      const status expected = fit == items.size() ? status::ok : status::full;
      if (bulk) {
        REQUIRE(queue.try_push_n(items.data(), items.size()) == bulk_result{fit, expected});
      } else {
        REQUIRE((fit == 1 && step % 2 == 0 ? queue.push(items[0]) : queue.try_push(items[0])) == expected);
      }
      std::copy_n(items.begin(), fit, std::back_inserter(model));
    } else {
      std::vector<int> oldest = items;
      const std::size_t there = std::min(items.size(), model.size());
      const status expected = there == items.size() ? status::ok : status::empty;
      for (std::size_t i = 0; i < there; ++i, model.pop_front()) oldest[i] = model.front();
      if (bulk) {
        REQUIRE(queue.try_pop_n(items.data(), items.size()) == bulk_result{there, expected});
      } else {
        REQUIRE((there == 1 && step % 2 == 0 ? queue.pop(items[0]) : queue.try_pop(items[0])) == expected);
      }
      REQUIRE(items == oldest);
    }
    REQUIRE(queue.size() == model.size());
  }
  CHECK(queue.capacity() == capacity);
}

TEMPLATE_LIST_TEST_CASE("any size and alignment of payload comes back whole, with no reserved value", "",
                        variants::all) {
  CHECK(comes_back_whole<TestType, blob<1, 1>>());
  CHECK(comes_back_whole<TestType, blob<3, 1>>());
  CHECK(comes_back_whole<TestType, blob<6, 2>>());
  CHECK(comes_back_whole<TestType, blob<1001, 1>>());
  CHECK(comes_back_whole<TestType, blob<256, 256>>());
}

TEMPLATE_LIST_TEST_CASE("a payload needs nothing but to be trivially copyable", "", variants::all) {
  const owner_of<TestType, awkward> queue{host, 1};
  awkward out{0};
  CHECK(queue.ref().try_push(awkward{5}) == status::ok);
  CHECK(queue.ref().pop(out) == status::ok);
  CHECK(static_cast<const awkward*>(std::launder(std::addressof(out)))->value == 5);
}

TEMPLATE_LIST_TEST_CASE("a pop leaves alone what lies in its item's tail padding", "", variants::all) {
  using namespace testing;
  const auto small = popped_into<TestType, tagged_shade>(shade{.level = 2, .channel = 3});
  CHECK(std::tuple{small.level, small.channel, small.tag} == std::tuple{2, 3, 7});
  const auto medium = popped_into<TestType, traced_ray<1>>(ray<1>{.pixel = 3});
  CHECK(std::pair{medium.pixel, medium.bounces} == std::pair{3, 7});
  const auto bulky = popped_into<TestType, traced_ray<40>>(ray<40>{.pixel = 3});
  CHECK(std::pair{bulky.pixel, bulky.bounces} == std::pair{3, 7});
}

TEMPLATE_LIST_TEST_CASE("a small queue of large items takes little more than they do", "", variants::all) {
  constexpr std::size_t megabyte = std::size_t{1} << 20;
  CHECK(ref_of<TestType, blob<megabyte, 1>>::storage_bytes(8) < 33 * megabyte);
}

TEMPLATE_LIST_TEST_CASE("a closed queue refuses pushes, delivers what it has, and reopens when cleared", "",
                        variants::all) {
  owner_of<TestType, int> owner{host, 3};
  const auto queue = owner.ref();
  int out = 0;
  CHECK(queue.push(1) == status::ok);
  CHECK(queue.push(2) == status::ok);
  queue.close();
  queue.close();
  CHECK(queue.try_push(3) == status::closed);
  CHECK(queue.push(3) == status::closed);
  CHECK(queue.push_for(3, 1h) == status::closed);
  CHECK(queue.try_push_n(&out, 1) == bulk_result{0, status::closed});
  CHECK(queue.size() == 2);
  CHECK(queue.pop(out) == status::ok);
  CHECK(out == 1);
  std::array<int, 2> rest{};
  CHECK(owner.pop(host, rest) == bulk_result{1, status::closed});
  CHECK(rest[0] == 2);
  CHECK(queue.try_pop(out) == status::closed);
  CHECK(queue.pop(out) == status::closed);
  CHECK(queue.pop_for(out, 1h) == status::closed);
  CHECK(queue.size() == 0);

  owner.clear(host);
  CHECK(queue.try_pop(out) == status::empty);
  CHECK(queue.try_push(4) == status::ok);
  CHECK(owner.size(host) == 1);
}

TEMPLATE_LIST_TEST_CASE("a producer that waits on a full ring is not let in by a pop after close", "", variants::all) {
  const std::size_t capacity = GENERATE(1U, 3U);
  const owner_of<TestType, int> owner{host, capacity};
  const auto queue = owner.ref();
  for (std::size_t i = 0; i < capacity; ++i) REQUIRE(queue.push(1) == status::ok);
  auto waiter = std::async(std::launch::async, [&] { return queue.push(2); });
  CHECK(still_waiting(waiter));
  queue.close();
  CHECK(queue.try_push(3) == status::closed);
  int out = 0;
  for (std::size_t i = 0; i < capacity; ++i) CHECK(queue.pop(out) == status::ok);
  CHECK(waiter.get() == status::closed);
  CHECK(queue.pop(out) == status::closed);
  CHECK(out == 1);
}

TEMPLATE_LIST_TEST_CASE("a waiting pop is released by a push, or by close", "", variants::all) {
  const owner_of<TestType, int> owner{host, 2};
  const auto queue = owner.ref();
  const bool timed = GENERATE(false, true);
  const bool closes = GENERATE(false, true);
  int out = 0;
  auto waiter = std::async(std::launch::async,
                           [&] { return timed ? queue.pop_for(out, std::chrono::hours::max()) : queue.pop(out); });
  CHECK(still_waiting(waiter));
  CHECK(queue.size() == 0);
  if (closes) {
    queue.close();
  } else {
    CHECK(queue.try_push(9) == status::ok);
  }
  CHECK(waiter.get() == (closes ? status::closed : status::ok));
  CHECK(out == (closes ? 0 : 9));
}

TEMPLATE_LIST_TEST_CASE("a timeout comes no sooner than asked, and leaves no trace", "", variants::all) {
  const owner_of<TestType, int> owner{host, 1};
  const auto queue = owner.ref();
  int out = -1;
  const auto start = std::chrono::steady_clock::now();
  CHECK(queue.pop_for(out, 5ms) == status::timeout);
  CHECK(std::chrono::steady_clock::now() - start >= 5ms);
  CHECK(queue.push_for(1, 0s) == status::ok);
  CHECK(queue.push_for(2, -1s) == status::timeout);
  CHECK(queue.push_for(solo_group{}, 2, cuda::std::chrono::microseconds{10}) == status::timeout);
  CHECK(queue.pop_for(solo_group{}, out, 1h, false) == status::skipped);
  CHECK(queue.pop_for(out, 0.5ms) == status::ok);
  CHECK(out == 1);
  CHECK(queue.try_pop(out) == status::empty);
}

TEMPLATE_LIST_TEST_CASE("a capacity of 0, or above the maximum, is refused by name", "", variants::all) {
  constexpr std::size_t most = owner_of<TestType, int>::max_capacity;
  CHECK_REFUSED((owner_of<TestType, int>{host, 0}), argument_error,
                "capacity 0 is outside 1 to " + std::to_string(most));
  CHECK_REFUSED((owner_of<TestType, int>{host, most + 1}), argument_error, "capacity " + std::to_string(most + 1));
  CHECK_REFUSED((owner_of<TestType, int>{host, std::size_t{1} << 32 | 1}), argument_error, "capacity 4294967297");
}

TEMPLATE_LIST_TEST_CASE("a ref can be laid over the caller's bytes, and stays within them", "", variants::all) {
  using ref = ref_of<TestType, blob<5, 1>, cuda::thread_scope_block>;
  constexpr std::size_t needed = ref::storage_bytes(3);
  alignas(ref::storage_alignment) std::array<unsigned char, needed + 1> bytes{};
  bytes.fill(0xAB);
  CHECK_REFUSED((ref{bytes.data(), needed - 1, 3}), argument_error, "is below the needed " + std::to_string(needed));
  CHECK_REFUSED((ref{bytes.data() + 1, needed, 3}), argument_error, "multiple of 16");
  CHECK_REFUSED((ref{nullptr, needed, 3}), argument_error, "null");

  const ref queue{bytes.data(), needed, 3};
  queue.initialize();
  std::array<blob<5, 1>, 4> items{};
  for (int lap = 0; lap < 4; ++lap) {
    CHECK(queue.try_push_n(items.data(), 4) == bulk_result{3, status::full});
    CHECK(queue.try_pop_n(items.data(), 4) == bulk_result{3, status::empty});
  }
  CHECK(bytes.back() == 0xAB);
}
