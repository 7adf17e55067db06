// Who shares a queue: libcu++'s scopes, and one more.
#pragma once

#include <warpring/core/config.h>

#include <cuda/atomic>

namespace warpring {

/// For a queue in the shared memory of one block of a cluster, which all of the cluster uses. It is laid out as at
/// block scope, in few bytes. libcu++ has no such scope, so the atomics have the device's.
inline constexpr auto thread_scope_cluster = static_cast<cuda::thread_scope>(cuda::thread_scope_block + 1);

namespace detail {

WARPRING_HOST_DEVICE constexpr bool is_for_shared_memory(cuda::thread_scope scope) {
  return scope == cuda::thread_scope_block || scope == thread_scope_cluster;
}

WARPRING_HOST_DEVICE constexpr cuda::thread_scope scope_of_atomics(cuda::thread_scope scope) {
  return scope == thread_scope_cluster ? cuda::thread_scope_device : scope;
}

}  // namespace detail
}  // namespace warpring
