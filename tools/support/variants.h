// The queues. Each one listed here gets the shared tests, the stress suites and the benchmarks.
#pragma once

#include <warpring/warpring.h>

#include <tuple>

namespace warpring::variants {

/// On a GPU, a variant that passes every call through one CAS, or one consumer, gets `Slowdown` times less work.
template <template <class, cuda::thread_scope, class> class Ref, std::uint32_t Slowdown = 1>
struct variant {
  static constexpr std::uint32_t slowdown = Slowdown;

  template <class T, cuda::thread_scope Scope = cuda::thread_scope_device, class Machine = native_machine>
  using ref = Ref<T, Scope, Machine>;
};

struct ticket_ring : variant<ticket_ring_ref> {
  static constexpr const char* name = "ticket_ring";
};
struct counted_ring : variant<counted_ring_ref> {
  static constexpr const char* name = "counted_ring";
};
struct cycle_ring : variant<cycle_ring_ref> {
  static constexpr const char* name = "cycle_ring";
};
struct packed_ring : variant<packed_ring_ref, 32> {
  static constexpr const char* name = "packed_ring";
};
struct linked_queue : variant<linked_queue_ref, 64> {
  static constexpr const char* name = "linked_queue";
};
struct mpsc_ring : variant<mpsc_ring_ref, 16> {
  static constexpr const char* name = "mpsc_ring";
};
struct spsc_ring : variant<spsc_ring_ref, 16> {
  static constexpr const char* name = "spsc_ring";
};
struct work_queue : variant<work_queue_ref> {
  static constexpr const char* name = "work_queue";
};

using all =
    std::tuple<ticket_ring, counted_ring, cycle_ring, packed_ring, linked_queue, mpsc_ring, spsc_ring, work_queue>;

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
