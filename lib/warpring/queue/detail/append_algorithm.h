// The algorithm of an append_buffer: `array[counter++] = item`, with up to 32 counters so that none is hot.
//
// Each counter hands out the places of one stripe of the array (stripes.h). A push adds to its warp's own. If that
// stripe has no place left, the push says so in the mask `exhausted`, and goes on to one that is not in the mask.
//
// Invariant. A stripe's first min(counter, its share of the capacity) places have been given out, each to one push.
// A push takes back only what it has added beyond that share, so a stripe in the mask stays exhausted. A push that has
// seen them all there can therefore say `full`, having made two additions at most for each stripe and waited for
// nobody.
//
// Nothing here orders the items: they are read only in a pass, which no push overlaps. The groups of a pass read a
// counter by adding to its top bits. So the last of them knows that it may reset the counter, and none needs a fence.
#pragma once

#include <warpring/core/detail/bulk_calls.h>
#include <warpring/core/detail/pieces.h>
#include <warpring/queue/detail/stripes.h>

namespace warpring::detail {

/// What a pass over the items does.
enum class pass : std::uint8_t {
  seal,      ///< Makes them a dense array, and visits none.
  for_each,  ///< Does that, and visits each in its final place.
  consume,   ///< Visits each where it lies, and leaves the buffer empty.
};

struct no_visit {
  template <class T>
  WARPRING_HOST_DEVICE void operator()(T& /*item*/) const {}
};

template <class T, cuda::thread_scope Scope, class Machine>
class append_algorithm {
  using layout = stripe_layout<Machine>;

 public:
  using value_type = T;
  using machine = Machine;
  using census = stripe_census<Machine>;
  static constexpr cuda::thread_scope scope = Scope;
  static constexpr std::size_t max_capacity = std::size_t{1} << 30;
  static constexpr std::size_t alignment = alignof(T);

  WARPRING_HOST_DEVICE static constexpr std::size_t state_bytes(u32 capacity) {
    return header_bytes(shift_for(capacity));
  }
  WARPRING_HOST_DEVICE static constexpr std::size_t storage_bytes(u32 capacity) {
    return state_bytes(capacity) + round_up(capacity * sizeof(T), 16);
  }

  append_algorithm() = default;
  WARPRING_HOST_DEVICE append_algorithm(std::byte* storage, u32 capacity)
      : storage_{storage},
        cells_{reinterpret_cast<cell<sizeof(T)>*>(storage + state_bytes(capacity))},
        capacity_{capacity},
        shift_{shift_for(capacity)},
        least_share_{array().share(array().stripes() - 1, capacity)} {}

  [[nodiscard]] WARPRING_HOST_DEVICE std::byte* storage() const { return storage_; }
  [[nodiscard]] WARPRING_HOST_DEVICE u32 capacity() const { return capacity_; }
  [[nodiscard]] WARPRING_HOST_DEVICE T* items() const { return reinterpret_cast<T*>(cells_); }
  [[nodiscard]] WARPRING_HOST_DEVICE u64 sealed_size() const { return Machine::read(word(sealed_size_word)); }
  [[nodiscard]] WARPRING_HOST_DEVICE u64 refused() const { return atomic(refused_word).load(relaxed); }

  /// Exact when no push is in progress.
  [[nodiscard]] WARPRING_HOST_DEVICE u32 admitted() const {
    u32 sum = 0;
    for (u32 stripe = 0; stripe < array().stripes(); ++stripe) {
      sum += given_out(stripe, atomic(first_counter + stripe).load(relaxed));
    }
    return sum;
  }

  /// A group's single pushes, of which `demand` is the ballot. Returns whether this member's was admitted.
  template <class Group>
  WARPRING_HOST_DEVICE bool append(const Group& group, tally demand, const T& item, bool wanted) const {
    u32 index = 0;
    const u32 served = serve(group, demand.total, [&](places got, u32 before) {
      if (demand.before >= before) index = array().index_of(got.stripe, got.first + demand.before - before);
    });
    const bool admitted = wanted && demand.before < served;
    if (admitted) write_cell<Machine>(cells_[index], item);
    return admitted;
  }

  template <class Group>
  WARPRING_HOST_DEVICE bulk_result append_n(const Group& group, const T* from, std::size_t count) const {
    return in_batches(group, count, [&](tally demand, std::size_t done, u32 wanted) -> bulk_result {
      const auto own_below = [&](u32 number) { return clamp_to(i64{number} - demand.before, wanted); };
      const u32 served = serve(group, demand.total, [&](places got, u32 before) {
        if (got.count == demand.total) return write_interleaved(group, got, from + done, wanted);
        for (u32 i = own_below(before); i != own_below(before + got.count); ++i)
          write(got, demand.before + i - before, from[done + i]);
      });
      if (own_below(served) == wanted) return {wanted, status::ok};
      if (const u64 unasked = count - done - wanted; unasked != 0) atomic(refused_word).fetch_add(unasked, relaxed);
      return {own_below(served), status::full};
    });
  }

  /// Every member of group `number`, one of fewer than 2^16 `groups` of the same size, calls. They need not be running
  /// at once. The members share `found`.
  ///
  /// A pass goes from the end backwards, since the newest items are the likeliest to be in the cache still.
  template <pass Pass, class Group, class Visit>
  WARPRING_HOST_DEVICE void go_through(const Group& group, u32 number, u32 groups, census& found, Visit& visit) const {
    if constexpr (Pass == pass::consume) {
      consume(group, number, groups, visit);
    } else {
      take_census(group, groups, found);
      close_gaps(group, number, groups, found, Pass == pass::seal ? found.total : 0, visit);
    }
    if (number != 0 || group.rank() != 0) return;
    Machine::write(word(exhausted_word), u64{0});
    Machine::write(word(sealed_size_word), u64{Pass == pass::consume ? 0 : found.total});
  }

  /// The same by one thread, for a pass that visits nothing.
  template <pass Pass>
  WARPRING_HOST_DEVICE void go_through_alone() const {
    census found;
    no_visit nothing;
    go_through<Pass>(solo_group{}, 0, 1, found, nothing);
  }

 private:
  enum word_name : std::uint8_t { exhausted_word, refused_word, sealed_size_word, first_counter };

  /// Of a counter. What pushes have added and not taken back is always less.
  static constexpr u64 one_reader = u64{1} << 48;

  /// Where an addition to a stripe's counter has landed, which may be beyond its places.
  struct claim {
    u32 stripe;
    u32 nth;
  };

  /// A stripe's places from its `first` on.
  struct places {
    u32 stripe;
    u32 first;
    u32 count;
  };

  /// Shared memory has no hot words, and a stripe needs some chunks to be worth its counter's bytes.
  WARPRING_HOST_DEVICE static constexpr u32 shift_for(u32 capacity) {
    const u32 stripes = smaller(capacity / tuned<Machine>(4 * layout::chunk, 1), tuned<Machine>(most_stripes, 4));
    return is_for_shared_memory(Scope) ? 0 : static_cast<u32>(cuda::std::bit_width(stripes / 2));
  }

  WARPRING_HOST_DEVICE static constexpr std::size_t header_bytes(u32 shift) {
    return round_up(hot_bytes<Scope>(first_counter + layout{shift}.stripes()), alignof(T));
  }

  // Pushing.

  /// Finds places for a group's `wanted` items, and returns for how many; the rest it counts as refused. All members
  /// call `fill(got, before)` for each run of places, with the number of items that earlier runs hold.
  ///
  /// A kernel that only appends is bound by its instructions, so the usual way through has few, and enters no loop.
  template <class Group, class Fill>
  WARPRING_HOST_DEVICE u32 serve(const Group& group, u32 wanted, Fill fill) const {
    const claim first = by_leader(group, [&] { return claim_in(home(), wanted); });
    if (first.nth + wanted <= least_share_) {
      fill(places{first.stripe, first.nth, wanted}, 0);
      return wanted;
    }
    return serve_near_end(group, first, wanted, fill);
  }

  template <class Group, class Fill>
  WARPRING_HOST_DEVICE u32 serve_near_end(const Group& group, claim made, u32 wanted, Fill fill) const {
    for (u32 served = 0, open = all_stripes();;) {
      const u32 count = clamp_to(i64{array().share(made.stripe, capacity_)} - made.nth, wanted - served);
      fill(places{made.stripe, made.nth, count}, served);
      served += count;
      if (served == wanted) return served;

      open &= ~by_leader(group, [&] { return give_up_on(made.stripe, wanted - served); });
      if (open == 0) {
        if (group.rank() == 0) atomic(refused_word).fetch_add(wanted - served, relaxed);
        group.sync();
        return served;
      }
      made = by_leader(group, [&] { return claim_in(first_from(made.stripe, open), wanted - served); });
    }
  }

  WARPRING_HOST_DEVICE void write(places got, u32 nth, const T& item) const {
    write_cell<Machine>(cells_[array().index_of(got.stripe, got.first + nth)], item);
  }

  /// Where all the group's items have places. Every member's first goes before any second, so that stores coalesce.
  template <class Group>
  WARPRING_HOST_DEVICE void write_interleaved(const Group& group, places got, const T* own, u32 count) const {
    for (u32 i = 0, written = 0; written != got.count; ++i) {
      const tally row = group.ballot(i < count);
      if (i < count) write(got, written + row.before, own[i]);
      written += row.total;
    }
  }

  [[nodiscard]] WARPRING_HOST_DEVICE u32 home() const { return Machine::neighbourhood() & (array().stripes() - 1); }

  [[nodiscard]] WARPRING_HOST_DEVICE claim claim_in(u32 stripe, u32 wanted) const {
    const u64 before = atomic(first_counter + stripe).fetch_add(wanted, relaxed);
    return {stripe, static_cast<u32>(smaller<u64>(before, max_capacity))};
  }

  /// The first stripe of `mask`, going round from `home`.
  WARPRING_HOST_DEVICE static u32 first_from(u32 home, u32 mask) {
    const auto steps = static_cast<u32>(cuda::std::countr_zero(cuda::std::rotr(mask, static_cast<int>(home))));
    return (home + steps) % most_stripes;
  }

  /// Takes back the `excess` of a claim. Returns the stripes that are known to be exhausted.
  [[nodiscard]] WARPRING_HOST_DEVICE u32 give_up_on(u32 stripe, u32 excess) const {
    atomic(first_counter + stripe).fetch_sub(excess, relaxed);
    const u32 bit = 1U << stripe;
    u64 exhausted = atomic(exhausted_word).load(relaxed);
    if ((exhausted & bit) == 0) exhausted = atomic(exhausted_word).fetch_or(bit, relaxed);
    return static_cast<u32>(exhausted) | bit;
  }

  [[nodiscard]] WARPRING_HOST_DEVICE u32 all_stripes() const { return ~0U >> (most_stripes - array().stripes()); }

  [[nodiscard]] WARPRING_HOST_DEVICE u32 given_out(u32 stripe, u64 counter) const {
    return static_cast<u32>(smaller<u64>(counter, array().share(stripe, capacity_)));
  }

  // Passes.

  struct reading {
    u32 held;
    bool is_last;  ///< Of the counter's readers.
  };

  [[nodiscard]] WARPRING_HOST_DEVICE reading read_counter(u32 stripe, u32 readers) const {
    const auto counter = atomic(first_counter + stripe);
    const u64 before = readers == 1 ? counter.load(relaxed) : counter.fetch_add(one_reader, relaxed);
    return {given_out(stripe, before % one_reader), before / one_reader + 1 == readers};
  }

  /// As if the array's first `size` places had been given out.
  WARPRING_HOST_DEVICE void reset_counter(u32 stripe, u32 size) const {
    atomic(first_counter + stripe).store(array().share(stripe, size), relaxed);
  }

  /// The groups are dealt to the stripes, and so each needs one counter alone.
  template <class Group, class Visit>
  WARPRING_HOST_DEVICE void consume(const Group& group, u32 number, u32 groups, Visit& visit) const {
    const u32 stripes = array().stripes();
    for (u32 stripe = number & (stripes - 1); stripe < stripes; stripe += groups) {
      const u32 readers = larger((groups + stripes - 1 - stripe) >> shift_, 1U);
      const u32 held = by_leader(group, [&] {
        const reading got = read_counter(stripe, readers);
        if (got.is_last) reset_counter(stripe, 0);
        return got.held;
      });
      const auto end = static_cast<u32>(round_up(held, layout::chunk));
      backwards(group, number >> shift_, readers, 0, end, [&](u32 nth) {
        if (nth < held) visit(items()[array().index_of(stripe, nth)]);
      });
    }
  }

  /// Reads every counter, and resets those that all have read.
  template <class Group>
  WARPRING_HOST_DEVICE void take_census(const Group& group, u32 groups, census& found) const {
    u32 to_reset = 0;
    for (u32 stripe = group.rank(); stripe < array().stripes(); stripe += group.size()) {
      const reading got = read_counter(stripe, groups);
      found.held[stripe] = got.held;
      to_reset |= u32{got.is_last} << stripe;
    }
    group.sync();
    if (group.rank() == 0) found.sum_up(array());
    group.sync();
    for (; to_reset != 0; to_reset &= to_reset - 1)
      reset_counter(static_cast<u32>(cuda::std::countr_zero(to_reset)), found.total);
  }

  /// Visits the items from index `first` on, each in its final place. No stray's old place is another's new one.
  template <class Group, class Visit>
  WARPRING_HOST_DEVICE void close_gaps(const Group& group, u32 number, u32 groups, const census& found, u32 first,
                                       Visit& visit) const {
    const u32 total = found.total;
    backwards(group, number, groups, first, found.extent, [&](u32 at) {
      if (found.has_item_at(array(), at)) visit(items()[at < total ? at : move_to(found.hole_for(array(), at), at)]);
    });
  }

  /// The groups share out the numbers from `first` up to `end`.
  template <class Group, class Step>
  WARPRING_HOST_DEVICE static void backwards(const Group& group, u32 number, u32 groups, u32 first, u32 end,
                                             Step step) {
    const auto stride = static_cast<i32>(groups * group.size());
    const auto highest = static_cast<i32>(end - (number + 1) * group.size() + group.rank());
    for (i32 at = highest; at >= static_cast<i32>(first); at -= stride) step(static_cast<u32>(at));
  }

  /// Returns the `hole`.
  [[nodiscard]] WARPRING_HOST_DEVICE u32 move_to(u32 hole, u32 stray) const {
    write_cell<Machine>(cells_[hole], items()[stray]);
    return hole;
  }

  [[nodiscard]] WARPRING_HOST_DEVICE layout array() const { return layout{shift_}; }
  [[nodiscard]] WARPRING_HOST_DEVICE u64& word(u32 index) const { return hot_word<Scope>(storage_, index); }
  [[nodiscard]] WARPRING_HOST_DEVICE auto atomic(u32 index) const { return atomic_at<Machine, Scope>(word(index)); }

  std::byte* storage_;
  cell<sizeof(T)>* cells_;
  u32 capacity_;
  u32 shift_;
  u32 least_share_;  ///< Every stripe has so many places.
};

}  // namespace warpring::detail
