// A channel as one queue, for the executors on which the host is a thread like any other.
#pragma once

#include <warpring/core/basic_queue_ref.h>
#include <warpring/queue/detail/to_device_algorithm.h>
#include <warpring/queue/detail/to_host_algorithm.h>

namespace warpring::stress {

template <class Channel>
struct both_ends : Channel {
  static constexpr std::size_t state_bytes(std::uint32_t capacity) { return storage_bytes(capacity); }
  static constexpr std::size_t storage_bytes(std::uint32_t capacity) {
    return Channel::device_bytes + Channel::pinned_bytes(capacity);
  }

  both_ends() = default;
  both_ends(std::byte* storage, std::uint32_t capacity) : Channel{storage, storage + Channel::device_bytes, capacity} {}

  /// Every other thread closes as the host does.
  void close() const { Channel::machine::neighbourhood() % 2 == 0 ? this->close_from_host() : Channel::close(); }

  /// The members of a group take turns at being the host.
  template <class Side, class Group, class Item, class Count>
  bulk_result transfer(Side side, const Group& group, Item* items, Count count) const {
    if constexpr (Side::pushes == Channel::traits.single_consumer) {
      return Channel::transfer(side, group, items, count);
    } else {
      bulk_result result{0, status::ok};
      for (std::uint32_t turns = group.ballot(count != 0).before, left = 1; left != 0;
           left = group.ballot(count != 0).total) {
        if (turns-- != 0 || count == 0) continue;
        if constexpr (Side::pushes) result = this->send(items, std::exchange(count, Count{}));
        if constexpr (!Side::pushes) result = this->receive(items, std::exchange(count, Count{}));
      }
      return result;
    }
  }
};

template <class T, class Machine>
using to_host_queue = basic_queue_ref<both_ends<detail::to_host_algorithm<T, Machine>>>;

template <class T, class Machine>
using to_device_queue = basic_queue_ref<both_ends<detail::to_device_algorithm<T, Machine>>>;

}  // namespace warpring::stress
