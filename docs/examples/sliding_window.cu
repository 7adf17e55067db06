// For each of many signals, the sum and the peak of its last 20 samples.
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <warpring/warpring.h>

namespace {

constexpr int signals = 4'096;
constexpr int window = 20;
constexpr int samples = 75;

__host__ __device__ int sample(int signal, int time) { return (signal * 37 + time * time * 11) % 1'000; }

/// The sum follows from what comes and what goes. The peak takes a walk.
__global__ void take_sample(warpring::ring_bank_ref<int> windows, int time, int* sums, int* peaks) {
  const int signal = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  auto ring = windows[signal];
  int dropped = 0;
  ring.push_overwrite(sample(signal, time), dropped);
  sums[signal] += sample(signal, time) - dropped;

  int peak = 0;
  ring.for_each([&](int value) { peak = max(peak, value); });
  peaks[signal] = peak;
}

}  // namespace

int main() {
  cudaStream_t stream = cudaStreamPerThread;
  const warpring::ring_bank<int> windows{stream, signals, window};
  thrust::device_vector<int> sums(signals);
  thrust::device_vector<int> peaks(signals);
  for (int time = 0; time < samples; ++time) {
    take_sample<<<signals / 256, 256, 0, stream>>>(windows.ref(), time, sums.data().get(), peaks.data().get());
  }
  if (cudaGetLastError() != cudaSuccess) return 1;

  thrust::host_vector<int> true_sums(signals);
  thrust::host_vector<int> true_peaks(signals);
  for (int signal = 0; signal < signals; ++signal) {
    for (int time = samples - window; time < samples; ++time) {
      true_sums[signal] += sample(signal, time);
      true_peaks[signal] = std::max(true_peaks[signal], sample(signal, time));
    }
  }
  return sums == true_sums && peaks == true_peaks ? 0 : 1;
}
