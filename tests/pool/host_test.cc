// The pools, one call at a time. The stress suites test them under contention.
#include <catch2/catch_template_test_macros.hpp>
#include <warpring/warpring.h>

#include <set>

#include "tests/support/matchers.h"

using namespace warpring;

namespace {

struct alignas(64) line {
  char bytes[64];
};

}  // namespace

TEMPLATE_TEST_CASE("a pool gives each object once, and exhaustion harms nothing", "", index_pool<line>,
                   free_list<line>) {
  TestType owner{host, 5};
  const auto pool = owner.ref();
  CHECK(reinterpret_cast<std::uintptr_t>(pool.data()) % alignof(line) == 0);
  for (int lap = 0; lap < 1000; ++lap) {
    std::set<std::uint32_t> given;
    std::uint32_t index = 0;
    while (pool.try_allocate(index) == status::ok) REQUIRE(given.insert(index).second);
    REQUIRE(given == std::set<std::uint32_t>{0, 1, 2, 3, 4});
    index = 77;
    REQUIRE(pool.try_allocate(index) == status::exhausted);
    REQUIRE(index == 77);
    for (const std::uint32_t each : given) pool[each] = line{{1}};
    if (lap % 100 == 0) {
      owner.clear(host);
    } else {
      for (const std::uint32_t each : given) pool.free(each);
    }
  }
  std::uint32_t unused = 0;
  CHECK(pool.try_allocate(solo_group{}, unused, false) == status::skipped);
  CHECK_REFUSED(pool.free(5), argument_error, "index 5 is not below the capacity 5");
  CHECK_REFUSED((TestType{host, 0}), argument_error, "capacity 0");
}

TEST_CASE("a bump pool serves smaller requests after refusing a large one") {
  const bump_pool<int> owner{host, 10};
  const auto pool = owner.ref();
  std::size_t first = 99;
  CHECK(pool.try_allocate(~std::size_t{0}, first) == status::exhausted);
  CHECK(first == 99);
  CHECK((pool.try_allocate(4, first) == status::ok && first == 0));
  CHECK(pool.try_allocate(7, first) == status::exhausted);
  CHECK(pool.used() == 4);
  CHECK((pool.try_allocate(5, first) == status::ok && first == 4));
  CHECK(pool.try_allocate(2, first) == status::exhausted);
  CHECK((pool.try_allocate(1, first) == status::ok && first == 9));
  CHECK(pool.try_allocate(0, first) == status::ok);
  CHECK(pool.used() == 10);
  pool.reset();
  CHECK((pool.try_allocate(10, first) == status::ok && first == 0));
}
