// A bad argument in a kernel. The trap ends the CUDA context, so this test has a program to itself.
#include <unistd.h>
#include <warpring/warpring.h>

#include <cstdio>

#include "tests/support/gpu.cuh"

using namespace warpring;

namespace {

__global__ void lay_out(std::byte* storage, std::size_t bytes) { ticket_ring_ref<int>{storage, bytes, 4}.initialize(); }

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

TEST_CASE_METHOD(testing::needs_gpu, "a kernel that lays a ring over too few bytes names the cause and stops") {
  std::byte* storage = nullptr;
  WARPRING_CUDA(cudaMalloc(&storage, 32));
  cudaError_t result = cudaSuccess;
  const std::string printed = standard_output_of([&] {
    support::launch(nullptr, {1, 1}, lay_out, storage, 32);
    result = cudaDeviceSynchronize();
  });
  CHECK(result != cudaSuccess);
  CHECK_THAT(printed, Catch::Matchers::ContainsSubstring("warpring: storage size 32 is below the needed"));
}
