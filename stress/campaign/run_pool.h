// Runs on threads of their own, so that every core checks a history while the GPU makes the next.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <thread>

#include "stress/trial/trial.h"

namespace warpring::stress {

class run_pool {
 public:
  struct finished_run {
    std::size_t subject;  ///< Its place in the campaign's list.
    std::uint64_t scenario;
    trial result;
  };

  run_pool() = default;
  run_pool(const run_pool&) = delete;
  run_pool& operator=(const run_pool&) = delete;

  /// Runs are left only after a failure. They may be stuck behind a kernel that hangs, so nobody waits for them.
  ~run_pool() {
    for (auto& [number, thread] : threads_) thread.detach();
  }

  [[nodiscard]] std::size_t running() const { return threads_.size(); }

  /// `run` must own all that it uses.
  void start(std::function<finished_run()> run) {
    const std::uint64_t number = started_++;
    threads_.emplace(number, [number, run = std::move(run), tray = tray_] {
      finished_run made = run();
      const std::scoped_lock held{tray->lock};
      tray->runs.emplace_back(number, std::move(made));
      tray->filled.notify_one();
    });
  }

  /// Waits for one of those that are running.
  finished_run take() {
    std::unique_lock held{tray_->lock};
    tray_->filled.wait(held, [&] { return !tray_->runs.empty(); });
    auto [number, made] = std::move(tray_->runs.front());
    tray_->runs.pop_front();
    held.unlock();
    threads_.extract(number).mapped().join();
    return std::move(made);
  }

 private:
  struct out_tray {
    std::mutex lock;
    std::condition_variable filled;
    std::deque<std::pair<std::uint64_t, finished_run>> runs;
  };

  std::shared_ptr<out_tray> tray_ = std::make_shared<out_tray>();
  std::map<std::uint64_t, std::thread> threads_;
  std::uint64_t started_ = 0;
};

}  // namespace warpring::stress
