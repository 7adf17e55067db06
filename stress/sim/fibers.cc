#include "stress/sim/fibers.h"

#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>
#include <sanitizer/asan_interface.h>

#include <array>
#include <vector>

namespace warpring::sim {
namespace {

namespace context = boost::context;

/// The same stack for a lane in every run, since mapping one costs more than a whole schedule.
struct kept_stack {
  [[nodiscard]] context::stack_context allocate() const {
    static std::array<context::stack_context, most_lanes> stacks;
    if (stacks.at(lane).sp == nullptr)
      stacks.at(lane) = context::protected_fixedsize_stack{std::size_t{256} << 10}.allocate();
    return stacks.at(lane);
  }
  static void deallocate(context::stack_context& /*stack*/) {}

  lane_id lane;
};

/// A fiber's destructor would unwind it. All that it refers to is on its stack.
union abandoned_fiber {
  abandoned_fiber() : fiber{} {}
  ~abandoned_fiber() {}
  context::fiber fiber;
};

struct extent {
  const void* bottom = nullptr;
  std::size_t size = 0;
};

// AddressSanitizer must be told of every change of stack.
#ifdef __SANITIZE_ADDRESS__
void leave_for(extent stack, void** own_frames) {
  __sanitizer_start_switch_fiber(own_frames, stack.bottom, stack.size);
}
void arrive_from(extent& stack, void* own_frames) {
  __sanitizer_finish_switch_fiber(own_frames, &stack.bottom, &stack.size);
}
#else
void leave_for(extent /*stack*/, void** /*own_frames*/) {}
void arrive_from(extent& /*stack*/, void* /*own_frames*/) {}
#endif

}  // namespace

struct fibers::state {
  std::function<void(lane_id)> body;
  std::vector<abandoned_fiber> lanes;
  std::array<extent, most_lanes> stacks{};
  abandoned_fiber caller{};
  extent caller_stack{};
};

fibers::fibers(lane_id count, std::function<void(lane_id)> body)
    : state_{std::make_unique<state>(std::move(body), std::vector<abandoned_fiber>(count))} {
  for (lane_id lane = 0; lane < count; ++lane) {
    const context::stack_context stack = kept_stack{lane}.allocate();
    state_->stacks.at(lane) = {static_cast<char*>(stack.sp) - stack.size, stack.size};
    ASAN_UNPOISON_MEMORY_REGION(state_->stacks.at(lane).bottom, stack.size);
    state_->lanes[lane].fiber =
        context::fiber{std::allocator_arg, kept_stack{lane}, [this, lane](context::fiber&& caller) {
                         arrive_from(state_->caller_stack, nullptr);
                         state_->caller.fiber = std::move(caller);
                         state_->body(lane);
                         return std::move(state_->caller.fiber);
                       }};
  }
}

fibers::~fibers() = default;

void fibers::resume(lane_id lane) {
  void* frames = nullptr;
  leave_for(state_->stacks.at(lane), &frames);
  context::fiber& fiber = state_->lanes[lane].fiber;
  fiber = std::move(fiber).resume();
  arrive_from(state_->stacks.at(lane), frames);
}

void fibers::suspend() {
  void* frames = nullptr;
  leave_for(state_->caller_stack, &frames);
  context::fiber& caller = state_->caller.fiber;
  caller = std::move(caller).resume();
  arrive_from(state_->caller_stack, frames);
}

}  // namespace warpring::sim
