// The `threads` executor: a host thread for each block of one thread.
#pragma once

#include <algorithm>
#include <future>
#include <latch>
#include <memory>
#include <thread>

#include "stress/trial/subject.h"
#include "stress/trial/watchdog.h"
#include "stress/worker/host_memory.h"

namespace warpring::stress {

struct host_place {
  using machine = native_machine;

  [[nodiscard]] std::uint32_t thread() const { return index; }
  static solo_group coalesced(std::uint32_t /*key*/) { return {}; }
  static solo_group tile(std::uint32_t /*lanes*/) { return {}; }
  static solo_group block() { return {}; }

  static void pause(std::uint32_t nanoseconds) {
    const std::int64_t end = machine::now() + nanoseconds;
    while (machine::now() < end) std::this_thread::yield();
  }

  std::uint32_t index;
};

/// Runs `body(place)` on so many threads, and returns whether they finished. Every `interval` it asks `hung()`; threads
/// that are then abandoned keep their copy of `body`, which must own all that they use.
template <class Body, class Hung>
bool run_threads(std::uint32_t count, const Body& body, watchdog::clock::duration interval, Hung hung) {
  const auto start = std::make_shared<std::latch>(count);
  std::vector<std::future<void>> finished;
  std::vector<std::thread> threads;
  for (std::uint32_t index = 0; index < count; ++index) {
    std::packaged_task<void()> task{[body, start, index] {
      start->arrive_and_wait();
      body(host_place{index});
    }};
    finished.push_back(task.get_future());
    threads.emplace_back(std::move(task));
  }

  for (const std::future<void>& thread : finished) {
    while (thread.wait_for(interval) != std::future_status::ready) {
      if (!hung()) continue;
      std::ranges::for_each(threads, &std::thread::detach);
      return false;
    }
  }
  std::ranges::for_each(threads, &std::thread::join);
  std::ranges::for_each(finished, &std::future<void>::get);
  return true;
}

template <class Ref>
class threads_arena final : public arena {
 public:
  threads_arena(const scenario& plan, std::chrono::milliseconds patience)
      : memory_{std::make_shared<host_memory<Ref>>(plan)}, patience_{patience} {}

  phase_log run(const phase& next) override {
    const auto body = [memory = memory_, work = memory_->begin(next)](host_place place) {
      worker{memory->queue(), place, work}.run();
    };
    watchdog guard{patience_};
    const bool finished =
        run_threads(next.threads(), body, guard.interval(), [&] { return guard.hung(memory_->log().records); });
    phase_log log = memory_->log();
    if (!finished) log.breakdown = guard.report();
    return log;
  }

  std::size_t size() override { return size_of(memory_->queue()); }
  unsigned reached() override { return boundaries_known_to(memory_->queue()); }

 private:
  std::shared_ptr<host_memory<Ref>> memory_;
  std::chrono::milliseconds patience_;
};

template <class First, class... Others>
subject threads_subject(std::string variant) {
  const auto run = [](std::uint64_t number, const run_options& options) {
    using all = flavours<threads_arena, First, Others...>;
    const abilities can{all::list(), {1}, 8, false, 1U << 17};
    return all::run(draw_scenario(number, can), options.patience);
  };
  return {std::move(variant), "threads", "", First::traits, [] { return std::nullopt; }, run};
}

}  // namespace warpring::stress
