// Atomic access to a value that is one machine word: a packed_word, a tagged_index or a marked_ptr.
#pragma once

#include <warpring/core/machine.h>

#include <cuda/std/optional>

namespace warpring {

/// Like `cuda::atomic_ref`, and with the same default order. `Value` has `word_type`, `bits()` and
/// `from_bits()`, and the word as its only member.
template <class Value, cuda::thread_scope Scope = cuda::thread_scope_device, class Machine = native_machine>
class atomic_view {
  using word_type = typename Value::word_type;
  static_assert(sizeof(Value) == sizeof(word_type) && std::is_standard_layout_v<Value>);

 protected:
  using order = cuda::memory_order;
  using site = typename Machine::site;
  static constexpr order strongest = cuda::memory_order_seq_cst;

 public:
  WARPRING_HOST_DEVICE explicit atomic_view(Value& value) : word_{reinterpret_cast<word_type*>(&value)} {}

  [[nodiscard]] WARPRING_HOST_DEVICE Value load(order how = strongest, site where = site::current()) const {
    return Value::from_bits(atomic(where).load(how));
  }

  WARPRING_HOST_DEVICE void store(Value value, order how = strongest, site where = site::current()) const {
    atomic(where).store(value.bits(), how);
  }

  WARPRING_HOST_DEVICE Value exchange(Value value, order how = strongest, site where = site::current()) const {
    return Value::from_bits(atomic(where).exchange(value.bits(), how));
  }

  /// Never fails spuriously. On failure, `expected` is what was there, read with the acquiring half of `how`.
  WARPRING_HOST_DEVICE bool compare_exchange(Value& expected, Value desired, order how = strongest,
                                             site where = site::current()) const {
    word_type seen = expected.bits();
    const bool exchanged = atomic(where).compare_exchange_strong(seen, desired.bits(), how);
    expected = Value::from_bits(seen);
    return exchanged;
  }

  struct update_result {
    Value before;  ///< What `change` last saw.
    bool changed;
  };

  /// Replaces the value `v` with `change(v)`, in one step. `change` may run many times. It returns a `Value`,
  /// or a `cuda::std::optional<Value>` that is empty to leave the word alone.
  template <class Change>
  WARPRING_HOST_DEVICE update_result update(Change change, order how = strongest, site where = site::current()) const {
    for (Value seen = load(loading_half(how), where);;) {
      const cuda::std::optional<Value> next = change(Value{seen});
      if (!next) return {seen, false};
      if (compare_exchange(seen, *next, how, where)) return {seen, true};
    }
  }

 private:
  WARPRING_HOST_DEVICE static constexpr order loading_half(order how) {
    if (how == cuda::memory_order_release) return cuda::memory_order_relaxed;
    return how == cuda::memory_order_acq_rel ? cuda::memory_order_acquire : how;
  }

  [[nodiscard]] WARPRING_HOST_DEVICE auto atomic(site where) const {
    return Machine::from(where, detail::atomic_at<Machine, Scope>(*word_));
  }

  word_type* word_;
};

}  // namespace warpring
