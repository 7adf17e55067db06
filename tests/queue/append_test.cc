// append_buffer's owner on host threads. //stress checks the algorithm.
#include <catch2/generators/catch_generators.hpp>
#include <warpring/queue/append_buffer.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "tests/support/matchers.h"

using namespace warpring;

TEST_CASE("one thread fills an append_buffer to exactly its capacity, whatever its stripes") {
  const std::size_t capacity = GENERATE(1U, 255U, 2049U, 40'001U);
  std::vector<int> offered(capacity + 3);
  std::iota(offered.begin(), offered.end(), 0);
  append_buffer<int> buffer{host, capacity};

  const std::size_t early_count = capacity / 2;
  CHECK(buffer.ref().try_push_n(offered.data(), early_count) == bulk_result{early_count, status::ok});
  const std::vector<int> early(buffer.items(host).begin(), buffer.items(host).end());
  CHECK(buffer.ref().try_push_n(&offered[early_count], offered.size() - early_count) ==
        bulk_result{capacity - early_count, status::full});
  CHECK(buffer.ref().try_push(0) == status::full);
  CHECK(buffer.size(host) == capacity);
  CHECK(buffer.refused(host) == 4);

  const auto items = buffer.items(host);
  CHECK(std::equal(early.begin(), early.end(), items.begin()));
  std::sort(items.begin(), items.end());
  CHECK(std::equal(items.begin(), items.end(), offered.begin(), offered.end() - 3));
}

TEST_CASE("consuming empties an append_buffer, and only a clear forgets its refusals") {
  append_buffer<float> buffer{host, 2};
  for (const float item : {1.0F, 2.0F, 4.0F}) buffer.ref().try_push(item);
  buffer.for_each(host, [](float& item) { item *= 10; });
  float sum = 0;
  buffer.consume(host, [&](float item) { sum += item; });
  CHECK(sum == 30);
  CHECK(buffer.size(host) == 0);
  CHECK(buffer.ref().size() == 0);
  CHECK(buffer.refused(host) == 1);
  buffer.clear(host);
  CHECK(buffer.refused(host) == 0);
}

TEST_CASE("an append_buffer takes its items' bytes and a header, with no rounding") {
  using ref = append_buffer_ref<double>;
  CHECK(ref::storage_bytes(3'000'002) - ref::storage_bytes(1'000'000) == 2'000'002 * sizeof(double));
  CHECK(ref::storage_bytes(1'000'000) - 1'000'000 * sizeof(double) < 160'000);
}
