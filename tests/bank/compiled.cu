// Kernels whose machine code compiled_test.sh reads.
#include <warpring/bank/register_ring.h>
#include <warpring/bank/ring_bank.h>

template <unsigned N, unsigned Lanes>
__global__ void __launch_bounds__(64, 1) rotating(float* data, unsigned amount) {
  using ring = warpring::register_ring<float, N, Lanes>;
  ring own;
  ring other;
  own.load(data);
  other.load(data + N);
  other.template rotate_right<3>();
  other.rotate_left(amount);
  other.set(amount, other.get(amount + 1));
  other.template for_each_rotation<4>([&](const ring& turned, unsigned /*k*/) {
    ring::for_each_slot([&](unsigned slot) { own[slot] += own[slot] * turned[slot]; });
  });
  own.store(data);
}

template __global__ void rotating<64, 1>(float*, unsigned);
template __global__ void rotating<128, 4>(float*, unsigned);
template __global__ void rotating<130, 4>(float*, unsigned);

struct spike {
  int time;
  float weight;
};

extern "C" __global__ void push_spike(warpring::ring_bank_ref<spike> bank, spike item) {
  bank[threadIdx.x].push_overwrite(item);
}
