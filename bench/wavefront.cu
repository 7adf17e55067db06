// wavefront/WAY/PATHS: one frame of the path tracer of docs/examples/path_tracer.cuh, as a graph. An item is one path.
#include <thrust/host_vector.h>

#include "bench/harness.cuh"
#include "docs/examples/path_tracer.cuh"

namespace warpring::bench::wavefront {
namespace {

using tracer::bounces;
using tracer::materials;
using tracer::ray;

struct plain_list {
  __device__ void try_push(const ray& item) const { items[atomicAdd(count, 1)] = item; }
  ray* items;
  u32* count;
};

template <class Step>
__global__ void for_each_ray(plain_list from, Step step) {
  for (u32 index = thread_number(), count = *from.count; index < count; index += gridDim.x * blockDim.x) {
    step(from.items[index]);
  }
}

/// By hand, with care: the counters lie far apart, and each bounce has its own, so that one memset clears them all.
class plain_pipeline {
 public:
  explicit plain_pipeline(tracer::studio& set) : set_{&set} {}

  void trace_async(u32 blocks) const {
    counts_.zero();
    support::launch(set_->stream, grid_of(set_->pixels()), tracer::generate<plain_list>, set_->side, rays(0));
    for (u32 bounce = 0; bounce < bounces; ++bounce) {
      const tracer::intersect<plain_list> sort{set_->world, {list(0, bounce), list(1, bounce), list(2, bounce)}};
      run(blocks, rays(bounce), sort);
      for (u32 material = 0; material < materials; ++material) {
        run(blocks, list(material, bounce), set_->shader(material, bounce, rays(bounce + 1)));
      }
    }
  }

 private:
  static constexpr std::size_t lists = materials + 1;
  static constexpr std::size_t apart = detail::hot_word_stride<cuda::thread_scope_device> / sizeof(u32);

  [[nodiscard]] plain_list list(std::size_t number, u32 bounce) const {
    return {items_.data() + number * set_->pixels(), counts_.data() + number * apart + bounce};
  }
  [[nodiscard]] plain_list rays(u32 bounce) const { return list(materials, bounce); }

  template <class Step>
  void run(u32 blocks, plain_list from, const Step& step) const {
    support::launch(set_->stream, {blocks, block_threads}, for_each_ray<Step>, from, step);
  }

  tracer::studio* set_;
  support::device_array<ray> items_{set_->stream, lists * set_->pixels()};
  support::device_array<u32> counts_{set_->stream, lists* apart};
};

std::vector<u32> hits_of(const tracer::studio& set) {
  std::vector<u32> hits;
  WARPRING_CUDA(cudaStreamSynchronize(set.stream));
  for (const tracer::exposure& pixel : thrust::host_vector<tracer::exposure>(set.film)) hits.push_back(pixel.hits);
  return hits;
}

/// Each way must give every pixel as many hits as the other does.
void time_frame(benchmark::State& state, u32 side, bool by_hand) {
  const support::stream stream;
  tracer::studio set{stream, side};
  tracer::pipeline ours{set};
  const plain_pipeline plain{set};
  const auto processors = static_cast<u32>(support::device_properties().multiProcessorCount);
  const auto trace = [&](bool hand, u32 blocks) { hand ? plain.trace_async(blocks) : ours.trace_async(); };
  trace(!by_hand, processors);
  const std::vector<u32> expected = hits_of(set);

  const auto seconds_with = [&](u32 blocks) {
    const support::captured frame{stream, [&] { trace(by_hand, blocks); }};
    frame.launch();
    return seconds_of(stream, [&] { frame.launch(); });
  };
  const u32 best =
      by_hand ? fastest({2 * processors, 4 * processors, 8 * processors, 16 * processors}, seconds_with) : 0;
  const support::captured frame{stream, [&] { trace(by_hand, best); }};
  const auto wipe = [&] {
    WARPRING_CUDA(cudaMemsetAsync(set.film.data().get(), 0, set.pixels() * sizeof(tracer::exposure), stream));
  };
  measure(state, stream, wipe, [&] { frame.launch(); }, [&] { return hits_of(set) == expected; });
  state.SetItemsProcessed(state.iterations() * set.pixels());
}

[[maybe_unused]] const bool registered = [] {
  for (const u32 side : {512U, 2048U}) {
    for (const bool by_hand : {false, true}) {
      add(std::string{"wavefront/"} + (by_hand ? "atomic_add/" : "append_buffer/") + std::to_string(side * side),
          [=](benchmark::State& state) { time_frame(state, side, by_hand); });
    }
  }
  return true;
}();

}  // namespace
}  // namespace warpring::bench::wavefront
