// pairs/QUEUE/CALL/THREADS with 4-byte items, pairsN with items of N bytes and no bound on registers, and in_block with
// a ring in the shared memory of each block.
#include "bench/subjects.cuh"

namespace warpring::bench::pairs {
namespace {

template <class Ref>
__global__ void pairs_in_block(u32 pairs, u64* balances) {
  __shared__ uint4 storage[Ref::storage_bytes(block_threads) / sizeof(uint4)];
  for (u32 i = threadIdx.x; i < sizeof storage / sizeof(uint4); i += blockDim.x) storage[i] = {};
  __syncthreads();
  run_pairs(Ref{storage, sizeof storage, block_threads}, pairs, balances);
}

template <class Subject>
void in_block(benchmark::State& state) {
  constexpr u32 threads = 262'144;
  constexpr u32 pairs = Subject::slowdown == 1 ? 200 : 2;
  const auto kernel = pairs_in_block<variants::ref_of<Subject, payload<4>, cuda::thread_scope_block>>;
  const support::stream stream;
  const balance_sheet balances{stream, threads};
  measure(
      state, stream, [&] { balances.spoil(); },
      [&] { support::launch(stream, grid_of(threads), kernel, pairs, balances.data()); },
      [&] { return balances.even(); });
  state.SetItemsProcessed(state.iterations() * 2 * threads * pairs);
  report_registers(state, kernel);
}

template <class Subject, std::size_t Bytes>
void add_size() {
  using ref = variants::ref_of<Subject, payload<Bytes>>;
  add_pairs<ref>("pairs" + std::to_string(Bytes) + '/' + Subject::name + "/thread", Subject::slowdown,
                 pairs_by_thread<ref>, {8'192, 262'144});
}

/// ticket_ring by its `try_` calls, each of which draws with a CAS.
struct ticket_ring_by_try : ticket_ring_ref<payload<4>> {
  using basic_queue_ref::basic_queue_ref;
  static constexpr bool meant_to_wait = false;
};

/// With no patience, every call posts a request.
using impatient_ring =
    basic_queue_ref<detail::wait_free_algorithm<payload<4>, cuda::thread_scope_device, native_machine, 0>>;

[[maybe_unused]] const bool settings_registered = [] {
  add_pairs<ticket_ring_item_only_ref<payload<4>>>("pairs/ticket_ring_item_only/thread", 1);
  add_pairs<cycle_ring_item_only_ref<payload<4>>>("pairs/cycle_ring_item_only/thread", 1);
  add_pairs<ticket_ring_by_try>("pairs/ticket_ring_by_try/thread", 1, pairs_by_thread<ticket_ring_by_try>,
                                {32, 8'192, 32'768, 262'144});
  add_pairs<impatient_ring>("pairs/wait_free_ring_slow/thread", 256, pairs_by_thread<impatient_ring>, {32, 8'192});
  add_size<variants::cycle_ring, 12>();
  return true;
}();

[[maybe_unused]] const bool registered = for_each_subject([]<class S>(S /*subject*/) {
  using ref = variants::ref_of<S, payload<4>>;
  const std::string prefix = std::string{"pairs/"} + S::name;
  auto* kernel = pairs_by_thread<ref>;
  // With no hot word, its rate grows with the threads that are resident.
  if constexpr (std::is_same_v<S, variants::work_queue>) kernel = pairs_by_resident_thread<ref>;
  add_pairs<ref>(prefix + "/thread", S::slowdown, kernel, {32, 128, 512, 2'048, 8'192, 32'768, 131'072, 262'144});
  if constexpr (std::is_same_v<S, variants::wait_free_ring>) {
    add_pairs<ref>(prefix + "/block", 1, pairs_by_roomy_block<ref>);
  } else if constexpr (requires { ref::traits; }) {
    add_pairs<ref>(prefix + "/block", S::slowdown, pairs_by_block<ref>);
  }
  add_size<S, 4>();
  add_size<S, 16>();
  add_size<S, 64>();
  if constexpr (!std::is_same_v<S, variants::work_queue>) add(std::string{"in_block/"} + S::name, in_block<S>);
});

}  // namespace
}  // namespace warpring::bench::pairs
