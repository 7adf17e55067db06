// The building blocks on host threads.
#include <algorithm>

#include "stress/blocks/suites.h"
#include "stress/executors/threads_executor.h"
#include "stress/worker/stalling_machine.h"

namespace warpring::stress {
namespace {

template <class Suite>
struct on_threads {
  /// The threads work on copies, which they keep if they hang.
  static std::string launch(bench setup, std::span<std::byte> shared, std::span<std::byte> notes,
                            std::chrono::milliseconds limit) {
    const auto own = std::make_shared<std::array<shared_bytes, 2>>(
        std::array{shared_bytes{shared.size()}, shared_bytes{notes.size()}});
    setup.shared = own->front().span().data();
    setup.notes = own->back().span().data();
    std::ranges::copy(shared, setup.shared);
    const auto body = [own, setup](host_place place) { Suite::template work<stalling_machine>(place, setup); };
    if (!run_threads(setup.threads(), body, limit, [] { return true; })) return "hang: the threads did not finish";
    std::copy_n(setup.shared, shared.size(), shared.begin());
    std::copy_n(setup.notes, notes.size(), notes.begin());
    return {};
  }

  static bool enrol(const char* name) {
    const auto run = [](std::uint64_t number, const run_options& options) {
      return Suite::run(number, extent::threads, [&](const bench& setup, auto shared, auto notes) {
        return launch(setup, shared, notes, launch_patience * options.patience);
      });
    };
    return stress::enrol(
        subject{name, "threads", "", {.lock_free = Suite::lock_free}, [] { return std::nullopt; }, run});
  }
};

[[maybe_unused]] const bool enrolled_on_threads = enrol_suites<on_threads>();

}  // namespace
}  // namespace warpring::stress
