// Each vector meets every rotation of a pattern: a dot product, a function of it, and an axpy.
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <warpring/warpring.h>

#include <cmath>
#include <numeric>
#include <vector>

namespace {

constexpr unsigned length = 130;
constexpr unsigned lanes = 4;
constexpr unsigned vectors = 64;
using ring = warpring::register_ring<float, length, lanes, 32>;  // Whole warps rotate together.

__host__ __device__ float response(float dot) { return -1e-3F * tanhf(dot / length); }

__global__ void meet_rotations(const float* pattern, float* all) {
  float* const home = all + (std::size_t{blockIdx.x} * blockDim.x + threadIdx.x) / lanes * length;
  ring own;
  ring other;
  own.load(home);
  other.load(pattern);
  other.for_each_rotation([&](const ring& turned, unsigned /*k*/) {
    float dot = 0;
    ring::for_each_slot([&](unsigned slot) { dot += own[slot] * turned[slot]; });
    const float gain = response(ring::reduce_lanes(dot, [](float a, float b) { return a + b; }));
    ring::for_each_slot([&](unsigned slot) { own[slot] += gain * turned[slot]; });
  });
  own.store(home);
}

}  // namespace

int main() {
  std::vector<float> all(std::size_t{vectors} * length);
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = static_cast<float>(i * i % 101) / 50;
  std::vector<float> pattern{all.begin() + 7, all.begin() + 7 + length};

  cudaStream_t stream = cudaStreamPerThread;
  thrust::device_vector<float> device_pattern(pattern);
  thrust::device_vector<float> device_all(all);
  meet_rotations<<<vectors * lanes / 64, 64, 0, stream>>>(device_pattern.data().get(), device_all.data().get());
  if (cudaGetLastError() != cudaSuccess) return 1;

  for (unsigned k = 0; k < length; ++k, std::rotate(pattern.begin(), pattern.begin() + 1, pattern.end())) {
    for (float* own = all.data(); own != all.data() + all.size(); own += length) {
      const float gain = response(std::inner_product(own, own + length, pattern.begin(), 0.0F));
      for (unsigned i = 0; i < length; ++i) own[i] += gain * pattern[i];
    }
  }
  const thrust::host_vector<float> results = device_all;
  return std::equal(all.begin(), all.end(), results.begin(), [](float a, float b) { return std::abs(a - b) < 1e-5F; })
             ? 0
             : 1;
}
