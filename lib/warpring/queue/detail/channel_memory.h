// The memory of a channel: words in device memory, which only the GPU touches, and words and slots in pinned host
// memory. Across the bus go only loads and stores, and a message is its own flag (stamped_slots.h).
#pragma once

#include <warpring/queue/detail/stamped_slots.h>

namespace warpring::detail {

inline constexpr cuda::thread_scope across = cuda::thread_scope_system;

template <class T, class Machine, class Slots = stamped_slots<T, across, Machine>>
class channel_memory {
 public:
  using value_type = T;
  using machine = Machine;
  using slots_type = Slots;
  static constexpr cuda::thread_scope scope = across;
  static constexpr std::size_t max_capacity = std::size_t{1} << 30;

  static constexpr std::size_t device_bytes = hot_bytes<across>(5);
  static constexpr std::size_t pinned_header = hot_bytes<across>(5);

  /// The header, the slots, and for each slot a word in which kernels sign for its position.
  WARPRING_HOST_DEVICE static constexpr std::size_t pinned_bytes(u32 capacity) {
    return pinned_header + slots_type::bytes(capacity) + round_up(sizeof(u64) << slots_type::shift_for(capacity), 16);
  }

  channel_memory() = default;
  WARPRING_HOST_DEVICE channel_memory(std::byte* device, std::byte* pinned, u32 capacity)
      : device_{device}, pinned_{pinned}, capacity_{capacity} {}

  [[nodiscard]] WARPRING_HOST_DEVICE std::byte* storage() const { return device_; }
  [[nodiscard]] WARPRING_HOST_DEVICE u32 capacity() const { return capacity_; }

 protected:
  [[nodiscard]] WARPRING_HOST_DEVICE slots_type slot_array() const { return {pinned_ + pinned_header, capacity_}; }
  [[nodiscard]] WARPRING_HOST_DEVICE auto device_word(u32 index) const {
    return atomic_at<Machine, cuda::thread_scope_device>(hot_word<across>(device_, index));
  }
  [[nodiscard]] WARPRING_HOST_DEVICE auto pinned_word(u32 index) const {
    return atomic_at<Machine, across>(hot_word<across>(pinned_, index));
  }

  /// A kernel tells the host that it has dealt with a position: as a receipt, or to announce a message.
  /// It writes the whole position, and not a stamp that wraps, since a word may go unsigned for any number of cycles.
  WARPRING_HOST_DEVICE void sign(u64 position) const { signature(position).store(position + 1, relaxed); }

  [[nodiscard]] WARPRING_HOST_DEVICE bool is_signed(u64 position) const {
    return signature(position).load(relaxed) == position + 1;
  }

  /// The first position from this one on that is not signed.
  [[nodiscard]] WARPRING_HOST_DEVICE u64 first_unsigned(u64 position) const {
    u64* const all = signatures();
    const u32 last = slot_array().count() - 1;
    while (atomic_at<Machine, across>(all[position & last]).load(relaxed) == position + 1) ++position;
    return position;
  }

  std::byte* device_;
  std::byte* pinned_;
  u32 capacity_;

 private:
  [[nodiscard]] WARPRING_HOST_DEVICE u64* signatures() const {
    return reinterpret_cast<u64*>(pinned_ + pinned_header + slots_type::bytes(capacity_));
  }

  [[nodiscard]] WARPRING_HOST_DEVICE auto signature(u64 position) const {
    return atomic_at<Machine, across>(signatures()[slot_array().index(position)]);
  }
};

}  // namespace warpring::detail
