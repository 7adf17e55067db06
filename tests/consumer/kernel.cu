#include <cooperative_groups.h>
#include <warpring/warpring.h>

#include <iostream>

namespace {

struct task {
  int node;
  float cost;
};

__global__ void relay(warpring::counted_ring_ref<task> in, warpring::ticket_ring_ref<task> out) {
  task next{};
  const bool got = in.pop_for(next, cuda::std::chrono::microseconds{1}) == warpring::status::ok;
  static_cast<void>(out.push(cooperative_groups::this_thread_block(), next, got));
}

/// The default queue, with a small item and a large one.
__global__ void cost_of(warpring::queue_ref<task> in, warpring::queue_ref<float> out) {
  task next{};
  if (in.try_pop(next) == warpring::status::ok) static_cast<void>(out.try_push(next.cost));
}

}  // namespace

int main() {
  try {
    cudaStream_t stream = cudaStreamPerThread;
    warpring::counted_ring<task> in{stream, 8};
    const warpring::ticket_ring<task> out{stream, 8};
    const task seeds[] = {{1, 0.5F}, {2, 1.5F}};
    if (in.push(stream, seeds).count != 2) return 1;
    relay<<<1, 64, 0, stream>>>(in.ref(), out.ref());

    warpring::queue<task> tasks{stream, 8};
    const warpring::queue<float> costs{stream, 8};
    if (tasks.push(stream, seeds).count != 2) return 1;
    cost_of<<<1, 64, 0, stream>>>(tasks.ref(), costs.ref());
    return cudaGetLastError() == cudaSuccess && out.size(stream) == 2 && costs.size(stream) == 2 ? 0 : 1;
  } catch (const warpring::error& failure) {
    std::cerr << failure.what() << '\n';
    return 1;
  }
}
