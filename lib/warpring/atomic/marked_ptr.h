// A pointer with marks in the low bits that its alignment leaves free. The high bits stay as they are:
// on Hopper an address may use 57 of them.
#pragma once

#include <warpring/atomic/atomic_view.h>
#include <warpring/core/error.h>

namespace warpring {

/// `T` may be incomplete, so that a node can hold a marked_ptr to its own type. Value-initialise it for null.
/// A refusal throws `argument_error` on the host, and traps in a kernel.
template <class T, unsigned Bits = 1>
class marked_ptr {
  static_assert(Bits >= 1 && Bits < 32, "warpring: a marked_ptr has 1 to 31 marks");

 public:
  using word_type = std::uintptr_t;
  static constexpr unsigned all_marks = (1U << Bits) - 1;

  marked_ptr() = default;

  /// Refuses a misaligned pointer, and marks beyond `all_marks`.
  WARPRING_HOST_DEVICE explicit marked_ptr(T* pointer, unsigned marks = 0)
      : bits_{reinterpret_cast<word_type>(pointer)} {
    if (bits_ % alignment() != 0) detail::refuse("the address", bits_, "is not a multiple of", alignment());
    *this = with_marks(marks);
  }

  [[nodiscard]] WARPRING_HOST_DEVICE static constexpr marked_ptr from_bits(word_type bits) {
    marked_ptr value{};
    value.bits_ = bits;
    return value;
  }

  [[nodiscard]] WARPRING_HOST_DEVICE constexpr word_type bits() const { return bits_; }
  [[nodiscard]] WARPRING_HOST_DEVICE constexpr unsigned marks() const {
    return static_cast<unsigned>(bits_) & all_marks;
  }
  [[nodiscard]] WARPRING_HOST_DEVICE constexpr bool is_marked() const { return marks() != 0; }

  /// The pointer without its marks. It is the only way to the object: a marked_ptr has no `*` and no `->`.
  [[nodiscard]] WARPRING_HOST_DEVICE T* pointer() const {
    static_assert(alignment() > all_marks);
    return reinterpret_cast<T*>(bits_ & ~word_type{all_marks});
  }

  [[nodiscard]] WARPRING_HOST_DEVICE marked_ptr with_marks(unsigned marks) const {
    if (marks > all_marks) detail::refuse("the mark value", marks, "is above", all_marks);
    return from_bits((bits_ & ~word_type{all_marks}) | marks);
  }

  friend WARPRING_HOST_DEVICE constexpr bool operator==(marked_ptr a, marked_ptr b) { return a.bits_ == b.bits_; }

 private:
  WARPRING_HOST_DEVICE static constexpr std::size_t alignment() {
    static_assert(alignof(T) > all_marks,
                  "warpring: alignof(T) frees fewer bits than this: use fewer marks, or alignas on T");
    return alignof(T);
  }

  word_type bits_;
};

/// An `atomic_view` of a marked_ptr, with the rest of what Java's AtomicMarkableReference offers. `load` is
/// its `get`, `getReference` and `isMarked`, and `store` its `set`.
template <class T, unsigned Bits = 1, cuda::thread_scope Scope = cuda::thread_scope_device,
          class Machine = native_machine>
class atomic_marked_view : public atomic_view<marked_ptr<T, Bits>, Scope, Machine> {
  using value = marked_ptr<T, Bits>;
  using base = atomic_view<value, Scope, Machine>;
  using order = cuda::memory_order;
  using site = typename Machine::site;

 public:
  WARPRING_HOST_DEVICE explicit atomic_marked_view(marked_ptr<T, Bits>& word) : base{word} {}

  /// Sets pointer and marks, if both are as expected.
  WARPRING_HOST_DEVICE bool compare_and_set(T* expected, T* desired, unsigned expected_marks, unsigned desired_marks,
                                            order how = base::strongest, site where = site::current()) const {
    value seen{expected, expected_marks};
    return this->compare_exchange(seen, value{desired, desired_marks}, how, where);
  }

  /// Sets the marks, if the pointer is as expected. Unlike Java's, it fails only if the pointer differs.
  WARPRING_HOST_DEVICE bool attempt_mark(T* expected, unsigned marks, order how = base::strongest,
                                         site where = site::current()) const {
    const value desired{expected, marks};
    const auto mark = [&](value seen) {
      return seen.pointer() == expected ? cuda::std::optional<value>{desired} : cuda::std::optional<value>{};
    };
    return this->update(mark, how, where).changed;
  }
};

}  // namespace warpring
