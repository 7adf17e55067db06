// A persistent kernel answers the host's requests until the host closes the channel.
#include <warpring/warpring.h>

#include <numeric>

namespace {

struct request {
  int a;
  int b;
};

__global__ void serve(warpring::to_device_channel_ref<request> requests, warpring::to_host_channel_ref<int> answers) {
  for (request asked{}; requests.pop(asked) == warpring::status::ok;) {
    while (asked.b != 0) asked = {asked.b, asked.a % asked.b};
    if (answers.push(asked.a) != warpring::status::ok) return;
  }
}

}  // namespace

int main() {
  cudaStream_t stream = cudaStreamPerThread;
  warpring::to_device_channel<request> requests{stream, 16};
  warpring::to_host_channel<int> answers{stream, 16};
  serve<<<1, 1, 0, stream>>>(requests.ref(), answers.ref());
  if (cudaGetLastError() != cudaSuccess) return 1;

  // Until the close, nothing here may wait for the device, or launch a kernel that `warpring::preload` has not loaded.
  for (int n = 1; n <= 1000; ++n) {
    int answer = 0;
    if (requests.push({n * n, 360}) != warpring::status::ok || answers.pop(answer) != warpring::status::ok) return 1;
    if (answer != std::gcd(n * n, 360)) return 1;
  }
  requests.close();
  return cudaStreamSynchronize(stream) == cudaSuccess ? 0 : 1;
}
