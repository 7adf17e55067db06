// channel/DIRECTION/BYTES: messages between a kernel and one host thread. channel/round_trip/WARPS: one message
// each way at a time, with so many warps listening, beside ceiling/round_trip, which is a bare flag each way.
// channel/round_trip_all_lanes/BLOCKS: the same with every thread of so many blocks listening.
// channel/give_up/THREADS: each thread waits for 100 microseconds on an empty channel. An item is one thread.
#include <warpring/warpring.h>

#include <optional>

#include "bench/payload.cuh"

namespace warpring::bench::channels {
namespace {

using message = payload<16>;
constexpr u32 trips = 5'000;
constexpr u32 batch = 4096;

template <class Message>
__global__ void send_all(to_host_channel_ref<Message> channel, u32 count) {
  const auto block = cooperative_groups::this_thread_block();
  for (u32 number = thread_number(); number < count; number += gridDim.x * blockDim.x) {
    if (channel.push(block, Message::numbered(number)) != status::ok) return;
  }
}

__global__ void receive_all(to_device_channel_ref<message> channel, u32 count, unsigned long long* sum) {
  const auto block = cooperative_groups::this_thread_block();
  u64 own = 0;
  for (u32 number = threadIdx.x; number < count; number += blockDim.x) {
    if (message got{}; channel.pop(block, got) == status::ok) own += got.digest();
  }
  atomicAdd(sum, own);
}

template <class Message>
u64 digest_of_all(u32 count) {
  u64 sum = 0;
  for (u32 number = 0; number < count; ++number) sum += Message::numbered(number).digest();
  return sum;
}

template <class Message>
void to_host(benchmark::State& state) {
  constexpr u32 count = (1U << 27) / sizeof(Message);
  const support::stream stream;
  to_host_channel<Message> channel{stream, 1U << 14};
  std::vector<Message> arrived(16'384 / sizeof(Message));
  const u64 expected = digest_of_all<Message>(count);
  u64 sum = 0;
  measure(
      state, stream, [&] { sum = 0; },
      [&] {
        support::launch(stream, grid_of(32'768), send_all<Message>, channel.ref(), count);
        bulk_result got{};
        for (std::size_t left = count; left != 0 && got.status == status::ok; left -= got.count) {
          got = channel.pop_some(arrived.data(), arrived.size());
          for (std::size_t i = 0; i < got.count; ++i) sum += arrived[i].digest();
        }
      },
      [&] { return sum == expected; });
  state.SetItemsProcessed(state.iterations() * count);
}

void to_device(benchmark::State& state) {
  constexpr u32 count = 1U << 21;
  const support::stream stream;
  to_device_channel<message> channel{stream, 1U << 16};
  const support::device_array<unsigned long long> sum{stream, 1};
  std::vector<message> all(count);
  for (u32 number = 0; number < count; ++number) all[number] = message::numbered(number);
  const u64 expected = digest_of_all<message>(count);
  measure(
      state, stream, [&] { sum.zero(); },
      [&] {
        support::launch(stream, {1, 1024}, receive_all, channel.ref(), count, sum.data());
        for (u32 first = 0; first < count && channel.push_n(&all[first], batch).status == status::ok;) first += batch;
      },
      [&] { return sum.read().front() == expected; });
  state.SetItemsProcessed(state.iterations() * count);
}

__global__ void echo(to_device_channel_ref<message> requests, to_host_channel_ref<message> replies) {
  for (message got{}; requests.pop(got) == status::ok && replies.push(got) == status::ok;) {
    if (got.words[0] == trips) requests.close();
  }
}

using flag = cuda::atomic_ref<u32, cuda::thread_scope_system>;

/// It acquires and releases, as a channel does.
__global__ void echo_flag(u32* request, u32* reply) {
  for (u32 trip = 1; trip <= trips; ++trip) {
    while (flag{*request}.load(detail::acquire) != trip) {
    }
    flag{*reply}.store(trip, detail::release);
  }
}

template <class Prepare, class Launch, class Trip>
void time_trips(benchmark::State& state, cudaStream_t stream, Prepare prepare, Launch launch, Trip returns) {
  u32 made = 0;
  const auto run = [&] {
    launch();
    for (made = 0; made < trips && returns(made + 1);) ++made;
  };
  measure(state, stream, prepare, run, [&] { return made == trips; });
  state.SetItemsProcessed(state.iterations() * trips);
  report_time_of_each(state, trips);
}

void round_trip(benchmark::State& state, support::launch_shape listeners) {
  const support::stream stream;
  std::optional<to_device_channel<message>> requests;
  to_host_channel<message> replies{stream, 1024};
  time_trips(
      state, stream, [&] { requests.emplace(stream, 1024); },
      [&] { support::launch(stream, listeners, echo, requests->ref(), replies.ref()); },
      [&](u32 trip) {
        message back{};
        return requests->push(message::numbered(trip)) == status::ok && replies.pop(back) == status::ok &&
               back.digest() == message::numbered(trip).digest();
      });
}

__global__ void wait_briefly(to_device_channel_ref<message> channel, u64* surprises) {
  message got{};
  surprises[thread_number()] = channel.pop_for(got, cuda::std::chrono::microseconds{100}) == status::timeout ? 0 : 1;
}

void give_up(benchmark::State& state, u32 threads) {
  const support::stream stream;
  const to_device_channel<message> channel{stream, 1024};
  const balance_sheet surprises{stream, threads};
  measure(
      state, stream, [&] { surprises.spoil(); },
      [&] { support::launch(stream, grid_of(threads), wait_briefly, channel.ref(), surprises.data()); },
      [&] { return surprises.even(); });
  state.SetItemsProcessed(state.iterations() * threads);
  report_time_of_each(state, 1);
}

void bare_round_trip(benchmark::State& state) {
  const support::stream stream;
  const detail::buffer pinned{stream, 4096, detail::erase_resource(pinned_memory_resource{})};
  u32* const words = reinterpret_cast<u32*>(pinned.data());
  const auto prepare = [&] { words[0] = words[64] = 0; };
  const auto launch = [&] { support::launch(stream, {1, 1}, echo_flag, &words[0], &words[64]); };
  time_trips(state, stream, prepare, launch, [&](u32 trip) {
    flag{words[0]}.store(trip, detail::release);
    for (u32 polls = 1; flag{words[64]}.load(detail::acquire) != trip; ++polls) {
      if (polls % (1U << 24) == 0 && cudaStreamQuery(stream) != cudaErrorNotReady) return false;
    }
    return true;
  });
}

[[maybe_unused]] const bool registered = [] {
  add("channel/to_host/16", to_host<message>);
  add("channel/to_host/128", to_host<payload<128>>);
  add("channel/to_device/16", to_device);
  for (const u32 warps : {1U, 16U, 128U}) {
    add("channel/round_trip/" + std::to_string(warps),
        [warps](benchmark::State& state) { round_trip(state, {warps, 1}); });
  }
  add("channel/round_trip_all_lanes/128", [](benchmark::State& state) { round_trip(state, {128, block_threads}); });
  add("channel/give_up/270336", [](benchmark::State& state) { give_up(state, 270'336); });
  add("ceiling/round_trip", bare_round_trip);
  return true;
}();

}  // namespace
}  // namespace warpring::bench::channels
