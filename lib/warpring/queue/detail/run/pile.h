// Items that one worker keeps to itself, in a ring. Any member adds at the top, and together they take from either end.
//
// Every member has a copy of the pile, and keeps it the same as the others'. They share only the cells, and a count of
// all that were ever added. So a round of additions needs no reset, and ends with one barrier and a `settle`.
#pragma once

#include <warpring/core/detail/pieces.h>
#include <warpring/core/machine.h>

namespace warpring::detail {

template <class T, class Machine>
class pile {
 public:
  /// `added` starts as zero.
  WARPRING_HOST_DEVICE pile(cell<sizeof(T)>* cells, u32 room, u32& added)
      : cells_{cells}, added_{&added}, room_{room} {}

  [[nodiscard]] WARPRING_HOST_DEVICE u32 size() const { return size_; }
  [[nodiscard]] WARPRING_HOST_DEVICE u32 room() const { return room_; }

  /// A barrier must lie between this and any other call.
  [[nodiscard]] WARPRING_HOST_DEVICE bool try_add(const T& item) const {
    const u32 height = size_ + (added().fetch_add(1, relaxed) - settled_);
    if (height < room_) write_cell<Machine>(at(height), item);
    return height < room_;
  }

  /// Takes in what has been added. Returns how many tried.
  WARPRING_HOST_DEVICE u32 settle() {
    const u32 tried = added().load(relaxed) - settled_;
    settled_ += tried;
    size_ = smaller(size_ + tried, room_);
    return tried;
  }

  /// The first `count` members each get one of the oldest.
  WARPRING_HOST_DEVICE void take_bottom(u32 count, u32 rank, T& out) {
    if (rank < count) read_cell<Machine>(at(rank), out);
    bottom_ = wrapped(bottom_ + count);
    size_ -= count;
  }

  WARPRING_HOST_DEVICE void take_top(u32 count, u32 rank, T& out) {
    size_ -= count;
    if (rank < count) read_cell<Machine>(at(size_ + rank), out);
  }

 private:
  /// Below `room_`, the difference wraps and is the larger. On sm_90 this is one instruction.
  [[nodiscard]] WARPRING_HOST_DEVICE u32 wrapped(u32 index) const { return smaller(index, index - room_); }

  [[nodiscard]] WARPRING_HOST_DEVICE cell<sizeof(T)>& at(u32 height) const { return cells_[wrapped(bottom_ + height)]; }
  [[nodiscard]] WARPRING_HOST_DEVICE auto added() const {
    return atomic_at<Machine, cuda::thread_scope_block>(*added_);
  }

  cell<sizeof(T)>* cells_;
  u32* added_;
  u32 room_;
  u32 bottom_ = 0;
  u32 size_ = 0;
  u32 settled_ = 0;
};

}  // namespace warpring::detail
