// A bad argument in a kernel. The trap ends the CUDA context, so this test has a program to itself.
#include <unistd.h>
#include <warpring/warpring.h>

#include <cstdio>

#include "tests/support/gpu.cuh"

using namespace warpring;

namespace {

__global__ void lay_out(to_host_channel_ref<int> channel, std::byte* storage, std::size_t bytes) {
  if (channel.push(7) == status::ok) ticket_ring_ref<int>{storage, bytes, 4}.initialize();
}

template <class Action>
std::string standard_output_of(Action action) {
  const std::unique_ptr<FILE, int (*)(FILE*)> capture{std::tmpfile(), std::fclose};
  REQUIRE(std::fflush(stdout) == 0);
  const int original = dup(STDOUT_FILENO);
  dup2(fileno(capture.get()), STDOUT_FILENO);
  action();
  const int flushed = std::fflush(stdout);
  dup2(original, STDOUT_FILENO);
  close(original);
  REQUIRE(flushed == 0);
  std::string text(4096, '\0');
  const ssize_t length = pread(fileno(capture.get()), text.data(), text.size(), 0);
  REQUIRE(length >= 0);
  text.resize(length);
  return text;
}

}  // namespace

TEST_CASE_METHOD(
    testing::needs_gpu,
    "a kernel that lays a ring over too few bytes names the cause and stops, and a waiting host hears of it") {
  std::byte* storage = nullptr;
  WARPRING_CUDA(cudaMalloc(&storage, 32));
  to_host_channel<int> channel{nullptr, 4};
  int item = 0;
  std::vector<status> results;
  const std::string printed = standard_output_of([&] {
    support::launch(nullptr, {1, 1}, lay_out, channel.ref(), storage, 32);
    results = {channel.pop(item), status::timeout};
    while (results.back() == status::timeout) results.back() = channel.pop_for(item, std::chrono::seconds{0});
    static_cast<void>(cudaDeviceSynchronize());
  });
  CHECK(results == std::vector{status::ok, status::kernel_faulted});
  CHECK(channel.fault() != cudaSuccess);
  CHECK_THAT(printed, Catch::Matchers::ContainsSubstring("warpring: storage size 32 is below the needed"));
}
