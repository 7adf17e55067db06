// The library's two seams, over the simulator. Every call notes the source line it is made from.
#pragma once

#include <array>
#include <cuda/atomic>
#include <type_traits>
#include <utility>

#include "stress/sim/world.h"

namespace warpring::sim {

class group {
 public:
  explicit group(const lane_set& members)
      : members_{members},
        rank_{static_cast<std::uint32_t>((members << (most_lanes - world::current()->lane())).count())} {}

  [[nodiscard]] std::uint32_t rank() const { return rank_; }
  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(members_.count()); }

  [[nodiscard]] tally ballot(bool vote, site where = site::current()) const {
    return world::current()->collective(verb::ballot, members_, vote ? 1 : 0, {}, where);
  }

  [[nodiscard]] tally scan(std::uint32_t amount, site where = site::current()) const {
    return world::current()->collective(verb::scan, members_, amount, {}, where);
  }

  [[nodiscard]] tally relay(std::uint32_t value, site where = site::current()) const {
    return world::current()->collective(verb::relay, members_, value, {}, where);
  }

  template <class V>
  [[nodiscard]] V broadcast(V value, site where = site::current()) const {
    world::current()->collective(verb::broadcast, members_, 0, std::as_writable_bytes(std::span{&value, 1}), where);
    return value;
  }

  void sync(site where = site::current()) const { world::current()->collective(verb::sync, members_, 0, {}, where); }

 private:
  lane_set members_;
  std::uint32_t rank_;
};

inline access ordered(verb what, cuda::memory_order order, cuda::thread_scope scope, site where) {
  access made{.what = what, .where = where};
  if (scope == cuda::thread_scope_block) made.scope = reach::block;
  if (scope == cuda::thread_scope_thread) made.scope = reach::thread;
  made.sequential = order == cuda::memory_order_seq_cst;
  made.acquires = what != verb::store && order != cuda::memory_order_relaxed && order != cuda::memory_order_release;
  made.releases = what != verb::load &&
                  (made.sequential || order == cuda::memory_order_release || order == cuda::memory_order_acq_rel);
  made.acquires_on_failure = made.acquires;
  return made;
}

/// Unlike `cuda::atomic_ref`, it has no default order.
template <class Word, cuda::thread_scope Scope>
class atomic_ref {
  static_assert(std::is_integral_v<Word> && sizeof(Word) <= sizeof(std::uint64_t));
  using order = cuda::memory_order;

 public:
  explicit atomic_ref(Word& word) : word_{&word} {}

  [[nodiscard]] Word load(order how, site where = site::current()) const { return apply(verb::load, 0, how, where); }
  void store(Word value, order how, site where = site::current()) const { apply(verb::store, value, how, where); }
  Word exchange(Word value, order how, site where = site::current()) const {
    return apply(verb::exchange, value, how, where);
  }
  Word fetch_add(Word value, order how, site where = site::current()) const {
    return apply(verb::add, value, how, where);
  }
  Word fetch_sub(Word value, order how, site where = site::current()) const {
    return apply(verb::subtract, value, how, where);
  }
  Word fetch_and(Word value, order how, site where = site::current()) const {
    return apply(verb::bit_and, value, how, where);
  }
  Word fetch_or(Word value, order how, site where = site::current()) const {
    return apply(verb::bit_or, value, how, where);
  }
  Word fetch_xor(Word value, order how, site where = site::current()) const {
    return apply(verb::bit_xor, value, how, where);
  }
  Word fetch_max(Word value, order how, site where = site::current()) const
    requires std::is_unsigned_v<Word>
  {
    return apply(verb::maximum, value, how, where);
  }

  bool compare_exchange_weak(Word& expected, Word desired, order how, site where = site::current()) const {
    return compare(verb::weak_cas, expected, desired, how, how, where);
  }
  bool compare_exchange_weak(Word& expected, Word desired, order success, order failure,
                             site where = site::current()) const {
    return compare(verb::weak_cas, expected, desired, success, failure, where);
  }
  bool compare_exchange_strong(Word& expected, Word desired, order how, site where = site::current()) const {
    return compare(verb::strong_cas, expected, desired, how, how, where);
  }
  bool compare_exchange_strong(Word& expected, Word desired, order success, order failure,
                               site where = site::current()) const {
    return compare(verb::strong_cas, expected, desired, success, failure, where);
  }

 private:
  static std::uint64_t bits(Word value) { return static_cast<std::make_unsigned_t<Word>>(value); }

  [[nodiscard]] access describe(verb what, Word operand, order how, site where) const {
    access made = ordered(what, how, Scope, caller_.line() != 0 ? caller_ : where);
    made.address = word_;
    made.bytes = sizeof(Word);
    made.operand = bits(operand);
    return made;
  }

  Word apply(verb what, Word operand, order how, site where) const {
    return static_cast<Word>(perform(describe(what, operand, how, where)).value);
  }

  bool compare(verb what, Word& expected, Word desired, order success, order failure, site where) const {
    access made = describe(what, desired, success, where);
    made.expected = bits(expected);
    made.acquires_on_failure = ordered(verb::load, failure, Scope, where).acquires;
    const reply got = perform(made);
    if (!got.wrote) expected = static_cast<Word>(got.value);
    return got.wrote;
  }

  friend struct machine;
  Word* word_;
  site caller_;
};

/// Has the members of `native_machine`.
struct machine {
  template <class Word, cuda::thread_scope Scope>
  using atomic_ref = sim::atomic_ref<Word, Scope>;

  using site = sim::site;

  template <class Atomic>
  static Atomic from(site where, Atomic word) {
    word.caller_ = where;
    return word;
  }

  static void fence(cuda::memory_order order, cuda::thread_scope scope, site where = site::current()) {
    perform(ordered(verb::fence, order, scope, where));
  }

  template <class Cell>
  static Cell read(const Cell& cell, site where = site::current()) {
    touch(verb::read, cell, cell, where);
    return cell;
  }

  template <class Cell>
  static void write(Cell& cell, const Cell& value, site where = site::current()) {
    touch(verb::write, cell, value, where);
    cell = value;
  }

  static group converged(std::uintptr_t key, site where = site::current()) {
    return group{world::current()->converge(key, where)};
  }

  template <unsigned Lanes>
  static std::uint32_t tile_rank() {
    return group{world::current()->span_around(Lanes)}.rank();
  }

  template <unsigned Lanes, unsigned Callers, class V>
  static V shuffle(V value, std::uint32_t source, site where = site::current()) {
    static thread_local std::array<const V*, most_lanes> offered{};
    const lane_set tile = world::current()->span_around(Callers);
    const lane_id lane = world::current()->lane();
    offered.at(lane) = &value;
    world::current()->collective(verb::shuffle, tile, 0, {}, where);
    const V heard = *offered.at(lane - group{tile}.rank() % Lanes + source % Lanes);
    world::current()->note(std::as_bytes(std::span{&heard, 1}));
    world::current()->collective(verb::shuffle, tile, 0, {}, where);
    return heard;
  }

  static constexpr cuda::memory_order after_fence() { return cuda::memory_order_relaxed; }
  static std::uint32_t neighbourhood() { return world::current() != nullptr ? world::current()->lane() : 0; }

  static constexpr bool miniature = true;

  static void pause(std::uint32_t /*polls*/) { world::current()->pause(); }
  static void stand_back(std::uint32_t /*losses*/) {}
  struct pacer {
    static void rest() {}
  };
  static std::int64_t now() { return world::current()->now(); }

 private:
  template <class Cell>
  static void touch(verb what, const Cell& cell, const Cell& value, site where) {
    if (world::current() == nullptr) return;
    world::current()->plain({.what = what, .where = where, .address = const_cast<Cell*>(&cell)},
                            std::as_bytes(std::span{&value, 1}));
  }
};

}  // namespace warpring::sim
