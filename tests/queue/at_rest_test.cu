// Loads and drains of a queue that nothing else is using.
#include "tests/queue/every_variant.cuh"

using namespace warpring;
using namespace warpring::testing;

VARIANT_GPU_TEST("a load and a drain at rest give what the overlapping ones do", ALWAYS) {
  // A variant with no way of its own moves one item at a time.
  const std::size_t capacity = Queue::traits.wait_free || Variant::slowdown > 32 || in_slow_motion() ? 1000 : 300'000;
  Queue queue{stream, capacity};
  const std::vector<int> items = numbers(2 * capacity);
  std::vector<int> out(items.size(), -1);
  const auto part = [](auto& all, std::size_t first, std::size_t count) {
    return cuda::std::span{all.data() + first, count};
  };

  CHECK(queue.pop(stream, at_rest, out) == bulk_result{0, status::empty});
  CHECK(queue.push(stream, part(items, 0, 7)) == bulk_result{7, status::ok});
  CHECK(queue.push(stream, at_rest, part(items, 7, capacity)) == bulk_result{capacity - 7, status::full});
  CHECK(queue.pop(stream, at_rest, part(out, 0, capacity - 9)) == bulk_result{capacity - 9, status::ok});
  CHECK(queue.pop(stream, part(out, capacity - 9, 2)) == bulk_result{2, status::ok});
  CHECK(queue.push(stream, at_rest, part(items, capacity, capacity - 7)) == bulk_result{capacity - 7, status::ok});
  CHECK(queue.size(stream) == capacity);

  queue.close_async(stream);
  CHECK(queue.push(stream, at_rest, items) == bulk_result{0, status::closed});
  CHECK(queue.pop(stream, at_rest, part(out, capacity - 7, capacity + 7)) == bulk_result{capacity, status::closed});
  CHECK(out.back() == -1);
  out.resize(2 * capacity - 7);
  CHECK((Queue::traits.linearizable_fifo ? out : sorted(out)) == numbers(out.size()));
}
