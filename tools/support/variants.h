// A type for each queue of variants.bzl, and a loop over them.
#pragma once

#include <warpring/warpring.h>

#include <tuple>

#include "tools/support/variant_list.h"

namespace warpring::variants {

template <template <class, cuda::thread_scope, class> class Ref, std::uint32_t Slowdown>
struct variant {
  static constexpr std::uint32_t slowdown = Slowdown;

  template <class T, cuda::thread_scope Scope = cuda::thread_scope_device, class Machine = native_machine>
  using ref = Ref<T, Scope, Machine>;
};

#define WARPRING_DESCRIBE(type, slowdown)       \
  struct type : variant<type##_ref, slowdown> { \
    static constexpr const char* name = #type;  \
  };
WARPRING_EACH_VARIANT(WARPRING_DESCRIBE)
#undef WARPRING_DESCRIBE

#define WARPRING_MAKE(type, slowdown) type(),
using all = decltype(std::tuple{WARPRING_EACH_VARIANT(WARPRING_MAKE)});
#undef WARPRING_MAKE

template <class Variant, class T, cuda::thread_scope Scope = cuda::thread_scope_device, class Machine = native_machine>
using ref_of = typename Variant::template ref<T, Scope, Machine>;

template <class Variant, class T>
using owner_of = basic_queue<ref_of<Variant, T>>;

/// For the initialiser of a variable at namespace scope.
template <class Visit>
bool for_each(Visit visit) {
  std::apply([&](auto... each) { (visit(each), ...); }, all{});
  return true;
}

}  // namespace warpring::variants
