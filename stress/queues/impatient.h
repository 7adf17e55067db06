// wait_free_ring with no patience, so that every call posts a request.
#pragma once

#include <warpring/queue/wait_free_ring.h>

#include "stress/worker/flavours.h"

namespace warpring::stress {

template <class T, cuda::thread_scope Scope, class Machine>
using impatient_ring = basic_queue_ref<detail::wait_free_algorithm<T, Scope, Machine, 0>>;

/// Each poll is a request.
template <class T, cuda::thread_scope Scope, class Machine>
inline constexpr bool polls_write<impatient_ring<T, Scope, Machine>> = true;

inline constexpr const char* impatient_name = "wait_free_ring_slow";

}  // namespace warpring::stress
