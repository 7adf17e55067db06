// append/WAY/BYTES/ITEMS: half of 2^26 numbers pass a test, and are appended to a dense array as items of so many
// bytes. Each thread tests so many ITEMS. An item here is one number that is tested.
#include <warpring/atomic/warp_counter.h>
#include <warpring/queue/append_buffer.h>

#include <cub/device/device_select.cuh>

#include "bench/payload.cuh"

namespace warpring::bench::appends {
namespace {

constexpr u32 numbers = 1U << 26;

template <std::size_t Bytes>
struct alignas(Bytes % 16 == 0 ? 16 : 4) entry : payload<Bytes> {};

struct passes {
  __host__ __device__ bool operator()(u32 number) const { return (number * 0x9E3779B1U >> 16 & 1) != 0; }
};

template <class Item>
struct plain_list {
  __device__ void try_push(const Item& item) const { items[atomicAdd(count, 1)] = item; }
  Item* items;
  u32* count;
};

__global__ void count_up(u32* all) { all[thread_number()] = thread_number(); }

/// An append_buffer gets several items in one call.
template <class Item, u32 Each, class List>
__global__ void filter(const u32* all, List kept) {
  u32 own[Each];
  for (u32 k = 0; k < Each; ++k) own[k] = all[(blockIdx.x * Each + k) * block_threads + threadIdx.x];
  if constexpr (Each > 1 && requires { kept.refused(); }) {
    Item passed[Each];
    u32 count = 0;
#pragma unroll
    for (const u32 number : own) {
      if (passes{}(number)) passed[count++] = Item{Item::numbered(number)};
    }
    static_cast<void>(kept.try_push_n(passed, count));
  } else {
#pragma unroll
    for (const u32 number : own) {
      if (passes{}(number)) kept.try_push(Item{Item::numbered(number)});
    }
  }
}

template <class Item>
__global__ void add_digests(const Item* items, u32 count, u64* sum) {
  warp_counter{sum}.add_by(thread_number() < count ? items[thread_number()].digest() : 0);
}

/// The numbers, and what any way must make of them.
template <class Item>
class job {
 public:
  job() { support::launch(stream, grid_of(numbers), count_up, all.data()); }

  [[nodiscard]] bool is_done_by(const Item* items, std::size_t count) const {
    static const std::pair<std::size_t, u64> expected = count_and_sum();
    if (count != expected.first) return false;
    const support::device_array<u64> sum{stream, 1};
    support::launch(stream, grid_of(numbers), add_digests<Item>, items, static_cast<u32>(count), sum.data());
    return sum.read().front() == expected.second;
  }

  template <u32 Each, class List>
  void filter_into(List kept) const {
    support::launch(stream, grid_of(numbers / Each), filter<Item, Each, List>, all.data(), kept);
  }

  support::stream stream;
  support::device_array<u32> all{stream, numbers};

 private:
  static std::pair<std::size_t, u64> count_and_sum() {
    std::pair<std::size_t, u64> found{};
    for (u32 number = 0; number < numbers; ++number) {
      if (passes{}(number)) found = {found.first + 1, found.second + Item::numbered(number).digest()};
    }
    return found;
  }
};

template <class Item, u32 Each>
void with_buffer(benchmark::State& state) {
  const job<Item> work;
  append_buffer<Item> kept{work.stream, numbers};
  measure(
      state, work.stream, [&] { kept.clear_async(work.stream); },
      [&] {
        work.template filter_into<Each>(kept.ref());
        kept.seal_async(work.stream);
      },
      [&] { return work.is_done_by(kept.ref().data(), kept.size(work.stream)); });
  state.SetItemsProcessed(state.iterations() * numbers);
}

/// Times `fill(list)`.
template <class Item, class Fill>
void with_plain_list(benchmark::State& state, const job<Item>& work, Fill fill) {
  const support::device_array<Item> items{work.stream, numbers};
  const support::device_array<u32> count{work.stream, 1};
  measure(
      state, work.stream, [&] { count.zero(); }, [&] { fill(plain_list<Item>{items.data(), count.data()}); },
      [&] { return work.is_done_by(items.data(), count.read().front()); });
  state.SetItemsProcessed(state.iterations() * numbers);
}

template <class Item, u32 Each>
void with_atomic_add(benchmark::State& state) {
  const job<Item> work;
  with_plain_list(state, work, [&](plain_list<Item> kept) { work.template filter_into<Each>(kept); });
}

/// CUB chooses for itself how many numbers a thread tests, and keeps their order.
void with_cub(benchmark::State& state) {
  const job<entry<4>> work;
  std::size_t bytes = 0;
  const auto select = [&](void* scratch, plain_list<entry<4>> kept) {
    WARPRING_CUDA(cub::DeviceSelect::If(scratch, bytes, work.all.data(), reinterpret_cast<u32*>(kept.items), kept.count,
                                        numbers, passes{}, work.stream));
  };
  select(nullptr, {});
  const support::device_array<std::byte> scratch{work.stream, bytes};
  with_plain_list(state, work, [&](plain_list<entry<4>> kept) { select(scratch.data(), kept); });
}

template <std::size_t Bytes, u32 Each>
void add_ways() {
  const std::string shape = std::to_string(Bytes) + '/' + std::to_string(Each);
  add("append/append_buffer/" + shape, with_buffer<entry<Bytes>, Each>);
  add("append/atomic_add/" + shape, with_atomic_add<entry<Bytes>, Each>);
}

[[maybe_unused]] const bool registered = [] {
  add_ways<4, 1>();
  add_ways<32, 1>();
  add_ways<4, 8>();
  add("append/cub_select/4/8", with_cub);
  return true;
}();

}  // namespace
}  // namespace warpring::bench::appends
