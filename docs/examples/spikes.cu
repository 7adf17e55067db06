// Delayed spike delivery. Each synapse has a ring of the spikes that are on their way along it. The same two
// functions run on the GPU and on the CPU, and the run moves from one to the other halfway.
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <warpring/warpring.h>

#include <vector>

namespace {

constexpr int neurons = 10'000;
constexpr int inputs = 8;  // Synapse `input * neurons + neuron` leads to that neuron.
constexpr int longest_delay = 16;

struct spike {
  int due;
  int weight;
};

using layout = warpring::cached_front<warpring::slot_major>;
using synapses = warpring::ring_bank<spike, layout>;

/// Reads who fired in the last step from `before`, where a potential of 0 means that, and writes `after`.
__host__ __device__ void update(synapses::ref_type rings, int neuron, int now, const int* before, int* after) {
  int potential = before[neuron] + 1 + neuron % 5;
  for (int input = 0; input < inputs; ++input) {
    auto synapse = rings[input * neurons + neuron];
    const int source = (neuron * 31 + input * 977) % neurons;
    if (before[source] == 0) synapse.push_overwrite({now + (source + input) % longest_delay, 1 + source % 7});
    synapse.pop_while([&](const spike& oldest) {
      if (oldest.due <= now) potential += oldest.weight;
      return oldest.due <= now;
    });
  }
  after[neuron] = potential > 60 ? 0 : potential;
}

__global__ void update_all(synapses::ref_type rings, int now, const int* before, int* after) {
  const int neuron = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (neuron < neurons) update(rings, neuron, now, before, after);
}

std::vector<int> run_on_cpu(synapses& rings, std::vector<int> potentials, int from, int to) {
  for (int now = from; now < to; ++now) {
    const std::vector<int> before = potentials;
    for (int neuron = 0; neuron < neurons; ++neuron) update(rings.ref(), neuron, now, before.data(), potentials.data());
  }
  return potentials;
}

}  // namespace

int main() {
  cudaStream_t stream = cudaStreamPerThread;
  synapses on_cpu{warpring::host, std::size_t{inputs} * neurons, longest_delay};
  synapses on_gpu{stream, on_cpu.rings(), on_cpu.capacity()};

  const std::vector<int> halfway = run_on_cpu(on_cpu, std::vector<int>(neurons), 0, 100);
  on_gpu.copy_from(stream, on_cpu);
  thrust::device_vector<int> potentials[2]{halfway, halfway};
  for (int now = 100; now < 200; ++now) {
    update_all<<<(neurons + 255) / 256, 256, 0, stream>>>(on_gpu.ref(), now, potentials[now % 2].data().get(),
                                                          potentials[1 - now % 2].data().get());
  }
  if (cudaGetLastError() != cudaSuccess) return 1;
  return thrust::host_vector<int>(potentials[0]) == run_on_cpu(on_cpu, halfway, 100, 200) ? 0 : 1;
}
