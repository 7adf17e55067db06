// A queue in the shared memory of one block, which all of its cluster uses.
#include <catch2/generators/catch_generators.hpp>

#include "tests/queue/every_variant.cuh"

using namespace warpring;
using namespace warpring::testing;

namespace {

constexpr unsigned cluster_capacity = 300;
constexpr int cluster_rounds = 8;

/// The whole cluster first pushes once and pops once, which is more than fits. Then each thread makes pairs by itself.
template <class Ref>
__global__ void share_in_cluster([[maybe_unused]] reply* pushes, [[maybe_unused]] reply* pops) {
#if __CUDA_ARCH__ >= 900
  constexpr std::size_t size = Ref::storage_bytes(cluster_capacity);
  __shared__ alignas(Ref::storage_alignment) std::byte bytes[size];
  const auto cluster = cooperative_groups::this_cluster();
  const Ref queue{cluster.map_shared_rank(bytes, 1), size, cluster_capacity};
  queue.initialize(cluster);

  const int first = thread_index() * cluster_rounds;
  pushes[first] = {queue.try_push(cluster, first, thread_index() % 5 != 0), first};
  cluster.sync();
  pops[first].result = queue.try_pop(cluster, pops[first].item);
  cluster.sync();
  for (int number = first + 1; number < first + cluster_rounds; ++number) {
    pushes[number] = {queue.push(number), number};
    pops[number].result = queue.pop(pops[number].item);
  }
  cluster.sync();
#endif
}

}  // namespace

VARIANT_GPU_TEST("a cluster shares a queue in one block's shared memory", MANY_CONSUMERS && !traits.wait_free) {
  using in_cluster = variants::ref_of<Variant, int, thread_scope_cluster>;
  STATIC_CHECK(in_cluster::storage_bytes(1) < 1024);
  constexpr unsigned clusters = 3;
  constexpr unsigned blocks = 4;
  constexpr unsigned threads = 100;
  const auto pushes = array<reply>(std::size_t{clusters} * blocks * threads * cluster_rounds);
  const auto pops = array<reply>(pushes.size());
  launch_clusters({clusters * blocks, threads}, blocks, share_in_cluster<in_cluster>, pushes.data(), pops.data());
  CHECK(count(pushes.read(), status::full) == std::size_t{clusters} * (blocks * threads * 4 / 5 - cluster_capacity));
  CHECK(count(pops.read(), status::empty) == std::size_t{clusters} * (blocks * threads - cluster_capacity));
  CHECK(items_of(pops.read()) == items_of(pushes.read()));
}
