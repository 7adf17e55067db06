// How a channel ends: by close, by the kernel's end, and by destruction. //stress checks the messages.
#include <catch2/generators/catch_generators.hpp>
#include <warpring/warpring.h>

#include <future>

#include "tests/support/gpu.cuh"

using namespace warpring;
using namespace warpring::testing;
using namespace std::chrono_literals;

namespace {

__global__ void send_numbers(to_host_channel_ref<int> channel, int count, bool closes) {
  for (int number = 0; number < count && channel.push(number) == status::ok;) ++number;
  if (closes) channel.close();
}

__global__ void echo_until_closed(to_device_channel_ref<int> requests, to_host_channel_ref<int> replies) {
  for (int item = 0; requests.pop(item) == status::ok && replies.push(item) == status::ok;) {
  }
}

__global__ void take_then_close(to_device_channel_ref<int> channel, reply* replies) {
  channel.close();
  for (int i = 0; i < 4; ++i) replies[i].result = channel.pop(replies[i].item);
}

__global__ void launched_late(int* mark) { *mark = 1; }

/// Every thread sends its number until it is refused, and counts how often it was not.
__global__ void send_until_refused(to_host_channel_ref<int> channel, int* sent) {
  while (channel.push(thread_index()) == status::ok) ++sent[thread_index()];
}

__global__ void try_to_send(to_host_channel_ref<int> channel, reply* replies) {
  replies[thread_index()].result = channel.try_push(0);
}

__global__ void try_to_receive(to_device_channel_ref<int> channel, reply* replies) {
  reply& mine = replies[thread_index()];
  mine.result = channel.try_pop(mine.item);
}

}  // namespace

GPU_TEST("the host gets what a kernel has sent, and then learns that it closed or ended") {
  const bool closes = GENERATE(false, true);
  to_host_channel<int> channel{stream, 8};
  std::vector<int> got(7, -1);
  CHECK(channel.try_pop(got[0]) == status::empty);
  launch({1, 1}, send_numbers, channel.ref(), 5, closes);
  CHECK(channel.pop(got[0]) == status::ok);
  stream.wait();
  CHECK(channel.pop_some(&got[1], 6) == bulk_result{4, status::ok});
  CHECK(got == std::vector{0, 1, 2, 3, 4, -1, -1});
  CHECK(channel.pop(got[0]) == (closes ? status::closed : status::kernel_ended));
  CHECK(channel.fault() == cudaSuccess);
}

GPU_TEST("a channel to the device holds exactly its capacity, and a kernel that closes it still gets what was sent") {
  to_device_channel<int> channel{stream, 3};
  const auto replies = array<reply>(4);
  stream.wait();
  CHECK(channel.push_n(numbers(5).data(), 5) == bulk_result{3, status::kernel_ended});
  CHECK(channel.try_push(9) == status::full);
  CHECK(channel.push_for(9, 0s) == status::kernel_ended);
  launch({1, 1}, take_then_close, channel.ref(), replies.data());
  CHECK(items_of(replies.read()) == numbers(3));
  CHECK(replies.read().back().result == status::closed);
  CHECK(channel.push(9) == status::closed);
}

GPU_TEST("a close from another host thread releases the host and the kernel") {
  needs_running_kernel();
  to_device_channel<int> requests{stream, 1};
  to_host_channel<int> replies{stream, 1};
  launch({1, 1}, echo_until_closed, requests.ref(), replies.ref());
  int item = 0;
  CHECK(replies.pop_for(item, 2ms) == status::timeout);
  auto waiter = std::async(std::launch::async, [&] { return replies.pop(item); });
  replies.close();
  CHECK(waiter.get() == status::closed);
  CHECK(requests.push(1) == status::ok);
  stream.wait();
  CHECK(replies.try_pop(item) == status::closed);
}

GPU_TEST("channels that a kernel is using can be destroyed, in either order") {
  needs_running_kernel();
  const bool replies_first = GENERATE(false, true);
  std::optional<to_device_channel<int>> requests{std::in_place, stream, 1};
  std::optional<to_host_channel<int>> replies{std::in_place, stream, 1};
  launch({2, 40}, echo_until_closed, requests->ref(), replies->ref());
  for (const int item : {1, 2, 3}) CHECK(requests->push(item) == status::ok);
  replies_first ? replies.reset() : requests.reset();

  // This one must not be given memory that the kernel still uses.
  to_host_channel<int> next{stream, 1};
  requests.reset();
  replies.reset();
  stream.wait();
  int item = 0;
  CHECK(next.try_pop(item) == status::empty);
}

GPU_TEST("a preloaded kernel has its first launch while another one waits for the host") {
  needs_running_kernel();
  const support::stream other;
  const support::device_array<int> mark{other, 1};
  to_device_channel<int> requests{stream, 1};
  const to_host_channel<int> replies{stream, 1};
  preload(launched_late);
  launch({1, 1}, echo_until_closed, requests.ref(), replies.ref());
  support::launch(other, {1, 1}, launched_late, mark.data());
  CHECK(mark.read().front() == 1);
  requests.close();
  stream.wait();
}

GPU_TEST("a close by the host delivers exactly the messages whose pushes succeeded") {
  needs_running_kernel();
  const std::size_t capacity = GENERATE(1U, 100U, 100'000U);
  const int closes_after = GENERATE(0, 1, 300);
  to_host_channel<int> channel{stream, capacity};
  const auto sent = array<int>(1024);
  launch({16, 64}, send_until_refused, channel.ref(), sent.data());
  std::vector<int> received(sent.size());
  std::future<void> closer;
  for (int count = 0, sender = 0;; ++count) {
    if (count == closes_after) closer = std::async(std::launch::async, [&] { channel.close(); });
    const status result = channel.pop(sender);
    if (result == status::closed) break;
    REQUIRE(result == status::ok);
    ++received.at(sender);
  }
  CHECK(received == sent.read());
}

GPU_TEST("after the host has closed a channel, a kernel's push is refused as closed, full or not") {
  const int held = GENERATE(0, 2);
  to_host_channel<int> channel{stream, 2};
  const auto replies = array<reply>(4096);
  launch({1, 1}, send_numbers, channel.ref(), held, false);
  stream.wait();
  channel.close();
  launch({16, 256}, try_to_send, channel.ref(), replies.data());
  CHECK(count(replies.read(), status::closed) == 4096);
  std::vector<int> got(3, -1);
  CHECK(channel.try_pop_n(got.data(), 3) == bulk_result{static_cast<std::size_t>(held), status::closed});
}

GPU_TEST("a crowd that tries once takes every message that was sent before, and hears of a close") {
  const bool closed = GENERATE(false, true);
  to_device_channel<int> channel{stream, 1000};
  REQUIRE(channel.try_push_n(numbers(1000).data(), 1000).count == 1000);
  if (closed) channel.close();
  const auto replies = array<reply>(65'536);
  launch({256, 256}, try_to_receive, channel.ref(), replies.data());
  CHECK(items_of(replies.read()) == numbers(1000));
  CHECK(count(replies.read(), closed ? status::closed : status::empty) == 64'536);
}

GPU_TEST("a timed call, however short, tells a kernel that has ended from one that is slow") {
  needs_running_kernel();
  to_device_channel<int> requests{stream, 1};
  to_host_channel<int> replies{stream, 1};
  launch({1, 1}, echo_until_closed, requests.ref(), replies.ref());
  int item = 0;
  CHECK(replies.pop_for(item, 0s) == status::timeout);
  requests.close();
  stream.wait();
  CHECK(replies.pop_for(item, 0s) == status::kernel_ended);
}

GPU_TEST("a channel is built, and used, beside a kernel that waits for the host") {
  needs_running_kernel();
  const support::stream other;
  to_device_channel<int> requests{stream, 1};
  const to_host_channel<int> replies{stream, 1};
  preload(send_numbers);
  launch({1, 1}, echo_until_closed, requests.ref(), replies.ref());
  to_host_channel<int> second{other, 3'000'000};  // Larger than any pinned block that other tests leave.
  support::launch(other, {1, 1}, send_numbers, second.ref(), 1, false);
  int item = -1;
  CHECK(second.pop(item) == status::ok);
}

GPU_TEST("assigning to a channel closes the one that it was") {
  needs_running_kernel();
  std::vector<to_device_channel<int>> requests;
  for (const std::size_t capacity : {1U, 2U, 3U}) requests.emplace_back(stream, capacity);
  to_host_channel<int> replies{stream, 1};
  launch({1, 1}, echo_until_closed, requests.front().ref(), replies.ref());
  requests.erase(requests.begin());
  stream.wait();
  std::swap(requests[0], requests[1]);
  CHECK(requests[0].capacity() == 3);
  CHECK(requests[0].try_push(1) == status::ok);
  replies = to_host_channel<int>{stream, 5};
  CHECK(replies.capacity() == 5);
}

GPU_TEST("a channel refuses a bad capacity, and use after a move") {
  CHECK_REFUSED((to_host_channel<int>{stream, 0}), argument_error, "capacity 0 is outside 1 to");
  to_device_channel<int> first{stream, 1};
  to_device_channel<int> second{std::move(first)};
  CHECK_REFUSED(first.try_push(1), argument_error, "moved from");  // NOLINT(bugprone-use-after-move)
  CHECK(second.try_push(1) == status::ok);
}
