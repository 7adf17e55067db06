// What an owner keeps for its calls on streams. Host compilers see the same layout.
#pragma once

#include <warpring/core/config.h>

namespace warpring::detail {

/// Whether other calls may overlap a load or a drain.
enum class overlap : std::uint8_t { allowed, none };

struct device_state {
  using kernel = void (*)();

  /// In the owner's memory: how many items `push_async` has left out, with nobody told yet.
  u64* left_out;

  /// CUDA loads a kernel at its first launch, which can wait for ever on a kernel that is spinning. So
  /// the constructor loads them. Each source file has copies of its own, and these are the loaded ones.
  kernel push_kernel;
  kernel pop_kernel;
  kernel chore_kernel;

  bool host_can_reach;    ///< The memory is pinned or managed.
  bool shared_with_host;  ///< The scope is the system's, too.
};

}  // namespace warpring::detail
