// The calls that a ring can offer when one word is its whole state. Each is one linearizable, lock-free step.
#pragma once

#include <warpring/core/basic_queue_ref.h>
#include <warpring/queue/detail/packed_state.h>

namespace warpring {

/// Use it through `packed_ring_ref<T>`, or as a ring of a `packed_bank`.
template <class Algorithm>
class basic_packed_ref : public basic_queue_ref<Algorithm> {
  using basic_queue_ref<Algorithm>::algorithm_;
  using copy = typename Algorithm::slots_type::copy;

 public:
  using value_type = typename Algorithm::value_type;
  using basic_queue_ref<Algorithm>::basic_queue_ref;

  /// All of the user's flags, as a mask.
  static constexpr unsigned user_flags = 0b11;

  /// Acquires what was written before the flags were changed, or the ring closed.
  [[nodiscard]] WARPRING_HOST_DEVICE ring_snapshot snapshot() const {
    this->check_call();
    return algorithm_.snapshot();
  }

  /// Each releases, and returns the ring as it was just before. They work on a closed ring too.
  WARPRING_HOST_DEVICE ring_snapshot set_flags(unsigned mask) const {
    this->check_call();
    return algorithm_.change_flags(checked(mask), 0);
  }
  WARPRING_HOST_DEVICE ring_snapshot clear_flags(unsigned mask) const {
    this->check_call();
    return algorithm_.change_flags(0, checked(mask));
  }

  /// As `try_pop`, but the item stays.
  [[nodiscard]] WARPRING_HOST_DEVICE status try_peek(value_type& out) const {
    this->check_call();
    copy item{};
    const status result = algorithm_.pop_if([] { return false; }, item);
    if (result != status::rejected) return result;
    detail::from_bits(item, out);
    return status::ok;
  }

  /// As `try_pop`, or `rejected` if the oldest item fails `predicate(const T&)`. The predicate must be pure. It may
  /// run more than once, and sees only whole copies of items that were the oldest at some instant of this call.
  ///
  ///     while (timers.pop_if([&](const timer& t) { return t.due <= now; }, fired) == status::ok) ...
  template <class Predicate>
  [[nodiscard]] WARPRING_HOST_DEVICE status pop_if(Predicate predicate, value_type& out) const {
    this->check_call();
    copy item{};
    const auto passes = [&] {
      const auto shown = detail::as_item<value_type>(item);
      return static_cast<bool>(predicate(shown));
    };
    const status result = algorithm_.pop_if(passes, item);
    if (result == status::ok) detail::from_bits(item, out);
    return result;
  }

  /// As `try_push`, but a full ring drops its oldest item and sets `overflowed`. It returns `full` only for an item of
  /// more than four bytes, when `capacity` other pushes are in progress.
  [[nodiscard]] WARPRING_HOST_DEVICE status push_overwrite(const value_type& item) const {
    return push_overwrite(this->converged_on(basic_queue_ref<Algorithm>::own_calls), item);
  }

  template <class Group>
  [[nodiscard]] WARPRING_HOST_DEVICE status push_overwrite(const Group& group, const value_type& item,
                                                           bool wanted = true) const {
    const status result =
        algorithm_.try_push(this->members_of(group), cuda::std::addressof(item), wanted, detail::when_full::overwrite);
    return wanted ? result : status::skipped;
  }

 private:
  WARPRING_HOST_DEVICE static unsigned checked(unsigned mask) {
    if (mask > user_flags) detail::refuse("flag mask", mask, "is above", user_flags);
    return mask;
  }
};

}  // namespace warpring
