// Banks, rotating rings and staging on the GPU.
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_adapters.hpp>

#include "tests/bank/rotations.h"
#include "tests/bank/script.h"
#include "tests/bank/staged.h"
#include "tests/support/gpu.cuh"

using namespace warpring;
using namespace warpring::testing;
namespace cg = cooperative_groups;

namespace {

template <class Ref>
__global__ void play_rings(Ref bank, std::uint32_t round, std::uint64_t* digests) {
  const std::size_t ring = thread_index();
  if (ring < bank.rings()) digests[ring] = play<typename Ref::value_type>(bank[ring], seed_of(ring, round));
}

/// The run goes from the device to the host and back. A capacity of 400 is too large to realign in shared memory.
template <class Setting>
void check_against_deque(const on_gpu& gpu, bank_shape shape) {
  using item = typename Setting::item;
  using bank_type = ring_bank<item, typename Setting::layout>;
  CAPTURE(sizeof(item), shape.capacity);
  bank_type bank{gpu.stream, shape.rings, shape.capacity};
  bank_type on_host{host, shape.rings, shape.capacity};
  deque_bank<item> model{shape};
  const auto digests = gpu.array<std::uint64_t>(shape.rings);

  bank.prefill_async(gpu.stream, 1, item::of(1));
  for (std::size_t ring = 0; ring < shape.rings; ++ring) model[ring].prefill(1, item::of(1));
  for (std::uint32_t round = 0; round < 6; ++round) {
    if (round == 2) {
      on_host.copy_from(gpu.stream, bank);
      CHECK(on_host.drift(host) == bank.drift(gpu.stream));
      REQUIRE(play_on_host<item>(on_host.ref(), round) == play_on_host<item>(model, round));
      bank.copy_from(gpu.stream, on_host);
      continue;
    }
    if (round == 4) {
      CHECK((bank.drift(gpu.stream) > 0) == (shape.capacity > 1));
      bank.realign_async(gpu.stream);
      CHECK(bank.drift(gpu.stream) == 0);
    }
    gpu.launch({4, 33}, play_rings<typename bank_type::ref_type>, bank.ref(), round, digests.data());
    REQUIRE(digests.read() == play_on_host<item>(model, round));
  }
}

__global__ void push_own_number(ring_bank_ref<unsigned char> bank) {
  auto ring = bank[thread_index()];
  for (unsigned j = 0; j < ring.capacity() + thread_index() % 3; ++j) ring.push_overwrite(thread_index() + j * j);
}

__global__ void count_wrong_numbers(ring_bank_ref<unsigned char> bank, unsigned* wrong) {
  unsigned j = thread_index() % 3;
  bank[thread_index()].sweep(cg::this_thread_block(), [&](unsigned char item) {
    if (item != static_cast<unsigned char>(thread_index() + j * j)) atomicAdd(wrong, 1);
    ++j;
  });
  if (j != bank.capacity() + thread_index() % 3) atomicAdd(wrong, 1);
}

/// Only every third ring of a warp turns, so tiles cannot lean on the rest.
template <unsigned N, unsigned Lanes>
__global__ void turn_every_third(int* states) {
  const unsigned ring = threadIdx.x / Lanes;
  if (ring % 3 == 0) turn_registers<register_ring<int, N, Lanes>>(ring / 3, states + ring / 3 * states_of<N> * N);
}

template <unsigned N, unsigned Lanes>
void check_rotations(const on_gpu& gpu) {
  CAPTURE(N, Lanes);
  std::vector<int> expected;
  for (unsigned seed = 0; seed < 3; ++seed) std::ranges::copy(expected_turns<N>(seed), std::back_inserter(expected));
  const auto states = gpu.array<int>(expected.size());
  gpu.launch({1, 7 * Lanes}, turn_every_third<N, Lanes>, states.data());
  CHECK(states.read() == expected);
}

__global__ void turn_in_block(const int* items, int* states) {
  __shared__ shared_ring<int, 130>::storage bytes;
  turn_shared<shared_ring<int, 130>>(cg::this_thread_block(), threadIdx.x, bytes, items, states);
}

__global__ void age_in_blocks(unsigned char* bytes) {
  __shared__ staging<particle, 33> stage;
  age_particles(cg::this_thread_block(), stage, std::size_t{blockIdx.x} * blockDim.x, bytes,
                reinterpret_cast<particle*>(bytes + particle_bytes::flat));
}

}  // namespace

GPU_TEST("every layout behaves as a deque, also across copies and a realign") {
  const bank_shape shape{130, GENERATE(take(in_slow_motion() ? 3 : 4, values({1U, 8U, 37U, 400U})))};
  std::apply([&](auto... each) { (check_against_deque<decltype(each)>(*this, shape), ...); }, settings{});
}

GPU_TEST("a bank holds more than 2^32 items") {
  const unsigned rings = in_slow_motion() ? 1 << 12 : 1 << 22;
  const ring_bank<unsigned char> bank{stream, rings, 1030};
  const auto wrong = array<unsigned>(1);
  launch({rings / 256, 256}, push_own_number, bank.ref());
  launch({rings / 256, 256}, count_wrong_numbers, bank.ref(), wrong.data());
  CHECK(wrong.read().front() == 0);
}

GPU_TEST("a bank refuses the other side's calls") {
  ring_bank<int> on_device{stream, 2, 2};
  ring_bank<int> on_host{host, 2, 2};
  CHECK_REFUSED(on_device.realign(host), argument_error, "pass a stream");
  CHECK_REFUSED(on_host.copy_from(host, on_device), argument_error, "pass a stream");
  CHECK_REFUSED(on_host.realign_async(stream), argument_error, "pass warpring::host");
  CHECK_REFUSED(on_device.prefill_async(stream, 3, 0), argument_error, "prefill count 3");
}

GPU_TEST("a register_ring rotates as std::rotate does") {
  check_rotations<13, 1>(*this);
  check_rotations<64, 2>(*this);
  check_rotations<130, 4>(*this);
  check_rotations<128, 8>(*this);
  check_rotations<37, 16>(*this);
  check_rotations<130, 32>(*this);
}

GPU_TEST("so does a shared_ring") {
  const support::device_array<int> items{stream, numbers(130)};
  const auto states = array<int>(33UL * 130 * 130);
  launch({1, 33}, turn_in_block, items.data(), states.data());
  CHECK(states.read() == expected_shared(numbers(130), 33));
}

GPU_TEST("staging moves whole items, or the named fields and no other byte") {
  const support::device_array<unsigned char> bytes{stream, particle_bytes::before()};
  launch({4, 33}, age_in_blocks, bytes.data());
  CHECK(bytes.read() == particle_bytes::after());
}
