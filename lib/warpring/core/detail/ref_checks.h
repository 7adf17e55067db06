// What a ref carries in the checked mode, and the mistakes that it can see with that. Otherwise it carries nothing.
#pragma once

#include <warpring/core/detail/mistakes.h>

namespace warpring::detail {

/// Who can reach a ref's storage. Of the caller's own bytes that is not known.
enum class residence : std::uint8_t { unknown, host, device, shared };

/// Follows the storage.
struct alignas(16) check_trailer {
  static constexpr u64 initialized = 0x6761'7270'7269'6e67;

  u64 mark;        ///< `initialized`, or zero in an owner's storage.
  u64 last_block;  ///< Of a block-scope ref: the grid and the block that last used it.
  u64 last_grid;   ///< Of a channel: the grid that last introduced itself.
  u32 in_call[2];  ///< Of a ring with one producer or consumer: whether a pop, and a push, is in progress.
};

/// In pinned memory. A kernel cannot tell which stream it runs on, so at its first call on a channel it stays a while,
/// for the host to look whether the channel's stream is busy. After one has stayed in vain, no more do.
struct introduction {
  static constexpr i64 patience_ns = 100'000'000;

  u64 caller;    ///< The grid that is staying now, or zero.
  u64 approved;  ///< The grid that may go on.
};

/// What an owner tells its refs.
struct ownership {
  const u32* gone;  ///< Never freed, and zero until the owner's memory is.
  residence where;
  introduction* desk;  ///< Only a channel has one.
};

template <bool Checked>
class ref_checks {
 public:
  static constexpr std::size_t trailer_bytes = 0;

  WARPRING_HOST_DEVICE static void lay_trailer_at(std::byte* /*address*/) {}
  WARPRING_HOST_DEVICE static void belong_to(ownership /*owner*/) {}
  WARPRING_HOST_DEVICE static void check_reach() {}
  WARPRING_HOST_DEVICE static void mark_initialized() {}
  WARPRING_HOST_DEVICE static void check_use(bool /*one_block*/) {}
};

template <>
class ref_checks<true> {
 public:
  static constexpr std::size_t trailer_bytes = sizeof(check_trailer);

  WARPRING_HOST_DEVICE void lay_trailer_at(std::byte* address) { trailer_ = reinterpret_cast<check_trailer*>(address); }
  WARPRING_HOST_DEVICE void belong_to(ownership owner) { owner_ = owner; }
  [[nodiscard]] WARPRING_HOST_DEVICE check_trailer& trailer() const { return *trailer_; }

  /// The caller may touch the storage.
  WARPRING_HOST_DEVICE void check_reach() const {
    if (trailer_ == nullptr) report_mistake("this ref refers to nothing", "assign it an owner's ref() first");
#ifdef __CUDA_ARCH__
    if (owner_.where == residence::host) {
      report_mistake("a kernel uses the ref of an owner for host threads", "build the owner on a stream");
    }
#else
    if (owner_.where == residence::device) {
      report_mistake("the host uses the ref of an owner in device memory",
                     "call the owner with a stream, as in size(stream), or build it with warpring::host");
    }
#endif
    if (owner_.where == residence::shared) return;  // Not everyone who reaches the storage reaches `gone`.
    if (owner_.gone != nullptr && check_word(*const_cast<u32*>(owner_.gone)).load(relaxed) != 0) {
      report_mistake("a ref is used after its owner is gone",
                     "keep the owner until the last launch, and name that launch's stream with free_on");
    }
  }

  WARPRING_HOST_DEVICE void mark_initialized() const { *trailer_ = {check_trailer::initialized, 0, 0, {0, 0}}; }

  /// The caller may make a call.
  WARPRING_HOST_DEVICE void check_use([[maybe_unused]] bool one_block) const {
    check_reach();
    if (owner_.where == residence::unknown && trailer_->mark != check_trailer::initialized) {
      report_mistake("a ref is used before initialize", "have one group call initialize, and synchronise with it");
    }
#ifdef __CUDA_ARCH__
    if (one_block) check_one_block();
    if (owner_.desk != nullptr) introduce_kernel();
#endif
  }

 private:
#ifdef __CUDACC__
  /// It differs between launches, and is never zero.
  __device__ static u64 grid_number() {
    u64 grid = 0;
    asm("mov.u64 %0, %%gridid;" : "=l"(grid));
    return grid + 1;
  }

  __device__ void check_one_block() const {
    const u64 own = grid_number() << 32 | (blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z));
    if (check_word(trailer_->last_block).load(relaxed) == own) return;
    const u64 last = check_word(trailer_->last_block).exchange(own, relaxed);
    if (last != own && last >> 32 == own >> 32) {
      report_mistake("two blocks use a queue or pool of thread_scope_block",
                     "give each block its own, or use thread_scope_device");
    }
  }

  __device__ void introduce_kernel() const {
    const u64 grid = grid_number();
    if (check_word(trailer_->last_grid).load(relaxed) >= grid) return;
    if (check_word(trailer_->last_grid).fetch_max(grid, relaxed) >= grid) return;
    check_word(owner_.desk->caller).store(grid, relaxed);
    const i64 end = native_machine::now() + introduction::patience_ns;
    while (check_word(owner_.desk->approved).load(relaxed) != grid && native_machine::now() < end) __nanosleep(1000);
    check_word(owner_.desk->caller).store(0, relaxed);
    if (native_machine::now() >= end) check_word(trailer_->last_grid).store(~u64{0}, relaxed);
  }
#endif

  check_trailer* trailer_;
  ownership owner_;
};

/// Holds the part of a ring's one producer, or one consumer, for the length of a call by `Group`.
template <class Side, class Group>
class sole_role {
 public:
  /// `by_chance` says that the members are per-thread calls that have met.
  WARPRING_HOST_DEVICE sole_role(check_trailer& trailer, const Group& members, bool wanted, bool by_chance)
      : in_call_{&trailer.in_call[Side::pushes ? 1 : 0]}, members_{members}, callers_{members.ballot(wanted).total} {
    if (callers_ == 0 || members.rank() != 0) return;
    const bool lanes_met = by_chance && callers_ > 1;
    if (check_word(*in_call_).exchange(1, relaxed) == 0 && !lanes_met) return;
    if (Side::pushes) {
      report_mistake("two pushes are in progress on a ring with a single producer",
                     "push from one thread or as one group, or use mpsc_ring");
    } else {
      report_mistake("two pops are in progress on a ring with a single consumer",
                     "pop from one thread or as one group, or use counted_ring");
    }
  }
  sole_role(const sole_role&) = delete;
  sole_role& operator=(const sole_role&) = delete;

  WARPRING_HOST_DEVICE ~sole_role() {
    if (callers_ != 0 && members_.rank() == 0) check_word(*in_call_).store(0, relaxed);
    members_.sync();
  }

 private:
  u32* in_call_;
  Group members_;
  u32 callers_;
};

}  // namespace warpring::detail
