// The channels between a real kernel and this thread. They share no clock, so the histories have no stamps.
//
// A sender writes a word of pinned memory before each message, and the receiver must see it afterwards.
#include <warpring/queue/channels.cuh>

#include "stress/blocks/suite.h"
#include "stress/executors/gpu_executor.cuh"

namespace warpring::stress {
namespace {

constexpr std::uint32_t bad_message = ~0U;

/// A record's `state` is 1 + the status. Thread 0 closes after `closes_after` rounds, and a receiver then goes on.
template <class Ref>
__global__ void __launch_bounds__(1024) channel_kernel(Ref channel, bench setup, std::uint32_t closes_after) {
  using message = typename Ref::value_type;
  auto* const luggage = reinterpret_cast<std::uint32_t*>(setup.shared);
  const std::uint32_t thread = gpu_place::thread();
  for (std::uint32_t round = 0; round < setup.rounds; ++round) {
    if (thread == 0 && round == closes_after) channel.close();
    dice common = setup.block_dice(thread, round);
    const company who{common};
    const bool timed = common.one_in(4);
    const cuda::std::chrono::microseconds limit{20};
    auto& entry = setup.note<record>(thread, round);
    entry.value = thread * setup.rounds + round;
    message moved = message::numbered(entry.value, 0);
    status result{};
    if constexpr (std::is_same_v<Ref, to_host_channel_ref<message>>) {
      luggage[entry.value] = ~entry.value;
      who.make(gpu_place{}, 0, true, [&](const auto&... group) {
        result = timed ? channel.push_for(group..., moved, limit) : channel.push(group..., moved);
      });
    } else {
      who.make(gpu_place{}, 0, true, [&](const auto&... group) {
        result = timed ? channel.pop_for(group..., moved, limit) : channel.pop(group..., moved);
      });
      entry.value = moved.number(0);
      if (result == status::ok && (!moved.is(entry.value, 0) || luggage[entry.value] != ~entry.value)) {
        entry.value = bad_message;
      }
    }
    entry.state = 1 + static_cast<std::uint32_t>(result);
  }
}

template <class Message>
__global__ void count_left(to_device_channel_ref<Message> channel, record* notes) {
  for (Message left{}; channel.try_pop(left) == status::ok;) *notes++ = {left.number(0), 0, 0, 1, 0};
}

template <class Channel>
class channel_run {
  using message = typename Channel::value_type;

 public:
  channel_run(std::uint64_t number, const run_options& options)
      : random_{dice{number}.next()}, patience_{options.patience} {
    setup_.seed = random_.next();
    setup_.block_threads = random_.pick({1U, 33U, 256U, 1024U});
    setup_.blocks = random_.between(1, setup_.block_threads > 33 ? 4 : 40);
    capacity_ = random_.pick({1U, 3U, 64U, 1000U, 1U << 16});
    setup_.rounds = std::clamp(100 * std::min(capacity_, 500U) / setup_.threads(), 1U, 200U);
    setup_.stamped = result_.stamped = false;
    total_ = setup_.threads() * setup_.rounds;
    const std::uint32_t ending = random_.below(3);
    if (ending == 1) kernel_closes_after_ = random_.below(setup_.rounds);
    if (ending == 2) host_closes_after_ = random_.below(total_);
    result_.summary = "capacity " + std::to_string(capacity_) + ", " + describe(setup_) +
                      std::array{"", ", closed by the kernel", ", closed by the host"}.at(ending);
  }

  trial run() {
    Channel channel{stream_, capacity_};
    const detail::buffer pinned{stream_, total_ * sizeof(std::uint32_t),
                                detail::erase_resource(detail::recycled_pinned_resource{
                                    detail::recycled_pinned_resource::unused::in_stream_order})};
    const std::span luggage{reinterpret_cast<std::uint32_t*>(pinned.data()), total_};
    std::ranges::fill(luggage, 0);
    const support::device_array<record> notes{stream_, total_};
    const support::device_array<record> left{stream_, capacity_};
    setup_.shared = pinned.data();
    setup_.notes = reinterpret_cast<std::byte*>(notes.data());
    support::launch(stream_, {setup_.blocks, setup_.block_threads}, channel_kernel<typename Channel::ref_type>,
                    channel.ref(), setup_, kernel_closes_after_);

    for (std::uint32_t moved = 0; result_.failure.empty();) {
      if (moved == host_closes_after_) channel.close();
      if (random_.one_in(4096)) std::this_thread::sleep_for(std::chrono::microseconds{100});
      const status result = moved == total_ && !to_host ? status::kernel_ended : move(channel, moved, luggage);
      if (result == status::timeout)
        result_.failure = "hang: no message has moved for " + std::to_string(patience_.count()) + " ms";
      if (result == status::kernel_faulted) result_.failure = cudaGetErrorString(channel.fault());
      if (result == status::closed) result_.reached |= at_close;
      if (result != status::ok) break;
      ++moved;
    }
    if (result_.failure.empty() && !finishes_within(stream_, patience_))
      result_.failure = "hang: the kernel did not finish";
    if (!result_.failure.empty()) return result_;

    transcribe(notes.read(), setup_.rounds, 0);
    if constexpr (!to_host) {
      // A receiver that is told `closed` has seen the channel drained. Timeouts may leave messages behind.
      support::launch(stream_, {1, 1}, count_left<message>, channel.ref(), left.data());
      transcribe(left.read(), capacity_, 1);
      if (kernel_told_closed_ && left.read().front().state != 0) result_.failure = "a pop returned closed too soon";
    }
    result_.calls.operations.push_back({.kind = call::pop, .result = outcome::empty, .start = 2, .end = 2});
    judge(result_, 0);
    return result_;
  }

 private:
  static constexpr bool to_host = Channel::traits.single_consumer;

  status move(Channel& channel, std::uint32_t count, std::span<std::uint32_t> luggage) {
    message moved = message::numbered(count, 0);
    status result{};
    if constexpr (to_host) {
      result = channel.pop_for(moved, patience_);
    } else {
      luggage[count] = ~count;
      result = channel.push_for(moved, patience_);
    }
    const std::uint32_t number = moved.number(0);
    if (result != status::ok) return result;
    if (!moved.is(number, 0) || number >= total_ || luggage[number] != ~number) {
      result_.failure = "the host got a torn message, or did not see what its sender wrote before it";
    }
    add({.kind = to_host ? call::pop : call::push, .thread = total_, .value = number}, 0);
    return result;
  }

  void transcribe(const std::vector<record>& notes, std::uint32_t rounds, stamp launch) {
    for (std::uint32_t at = 0; at < notes.size() && notes[at].state != 0; ++at) {
      const auto result = static_cast<outcome>(notes[at].state - 1);
      const operation op{
          .kind = to_host ? call::push : call::pop, .result = result, .thread = at / rounds, .value = notes[at].value};
      result == outcome::ok ? add(op, launch) : count(result_, op);
      kernel_told_closed_ = kernel_told_closed_ || result == outcome::closed;
    }
  }

  void add(operation op, stamp launch) {
    op.end = launch;
    unstamp(op, launch, result_.calls.operations);
    result_.calls.operations.push_back(op);
    count(result_, op);
  }

  dice random_;
  std::chrono::milliseconds patience_;
  support::stream stream_;
  bench setup_;
  std::uint32_t capacity_ = 0;
  std::uint32_t total_ = 0;
  std::uint32_t kernel_closes_after_ = ~0U;
  std::uint32_t host_closes_after_ = ~0U;
  bool kernel_told_closed_ = false;
  trial result_;
};

/// Small and large messages have different slots on the way to the host.
template <template <class> class Channel>
bool enrol_channel(const char* name) {
  const auto run = [](std::uint64_t number, const run_options& options) {
    if (number % 2 == 0) return channel_run<Channel<item<12>>>{number, options}.run();
    return channel_run<Channel<item<48, 16>>>{number, options}.run();
  };
  return enrol(subject{name, "gpu", "", Channel<item<12>>::traits, support::missing_gpu, run});
}

[[maybe_unused]] const bool channels_enrolled =
    enrol_channel<to_host_channel>("to_host_channel") && enrol_channel<to_device_channel>("to_device_channel");

}  // namespace
}  // namespace warpring::stress
