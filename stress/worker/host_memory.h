// The memory of a run on the host.
#pragma once

#include <array>
#include <atomic>
#include <memory_resource>
#include <span>
#include <vector>

#include "stress/worker/flavours.h"

namespace warpring::stress {

/// A scenario's queue and shared words in host memory.
template <class Ref>
class host_memory {
 public:
  explicit host_memory(const scenario& plan, std::pmr::memory_resource* heap = std::pmr::new_delete_resource())
      : plan_{&plan},
        storage_(Ref::storage_bytes(plan.capacity) / sizeof(chunk), heap),
        luggage_(plan.records(), heap),
        steps_{heap},
        records_{heap},
        queue_{storage_.data(), storage_.size() * sizeof(chunk), plan.capacity} {
    queue_.initialize();
    set_up(queue_, plan.wrap_after);
  }

  [[nodiscard]] Ref queue() const { return queue_; }

  [[nodiscard]] auto regions() const {
    using region = std::pair<const char*, std::span<const std::byte>>;
    return std::array{region{"queue", as_bytes(std::span{storage_})}, region{"luggage", as_bytes(std::span{luggage_})},
                      region{"board", as_bytes(std::span{&board_, 1})}};
  }

  /// Also while the threads are running.
  [[nodiscard]] phase_log log() {
    const auto load = [](std::uint32_t& word) { return std::atomic_ref{word}.load(std::memory_order_relaxed); };
    phase_log copy{.records = {}, .flaw_seen = load(board_.flaw_seen), .breakdown = {}};
    copy.records.reserve(records_.size());
    for (record& each : records_)
      copy.records.push_back({load(each.value), load(each.start), load(each.end), load(each.state), load(each.extra)});
    return copy;
  }

  workplace begin(const phase& next) {
    steps_.assign(next.steps.begin(), next.steps.end());
    records_.assign(next.records, {});
    workplace work = workplace_for(*plan_, next);
    work.steps = steps_.data();
    work.records = records_.data();
    work.luggage = luggage_.data();
    work.board = &board_;
    return work;
  }

 private:
  struct alignas(Ref::storage_alignment) chunk {
    std::array<std::byte, Ref::storage_alignment> bytes;
  };

  const scenario* plan_;
  std::pmr::vector<chunk> storage_;
  std::pmr::vector<std::uint32_t> luggage_;
  std::pmr::vector<step> steps_;
  std::pmr::vector<record> records_;
  blackboard board_{};
  Ref queue_;
};

}  // namespace warpring::stress
