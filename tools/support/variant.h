// The variant that this file is compiled for: see //lib/warpring/queue:variants.bzl.
#pragma once

#include <warpring/warpring.h>

#define WARPRING_QUOTE(name) #name
#define WARPRING_NAME_OF(macro) WARPRING_QUOTE(macro)

namespace warpring::support {

constexpr const char* variant_name = WARPRING_NAME_OF(WARPRING_VARIANT);

constexpr std::uint32_t variant_slowdown = WARPRING_VARIANT_SLOWDOWN;

template <class T, cuda::thread_scope Scope = cuda::thread_scope_device>
using variant = WARPRING_VARIANT<T, Scope>;

template <class T, cuda::thread_scope Scope = cuda::thread_scope_device, class Machine = native_machine>
using variant_ref = WARPRING_VARIANT_REF<T, Scope, Machine>;

}  // namespace warpring::support
