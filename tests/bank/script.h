// Seeded calls on one ring, and the std::deque that they are held against.
#pragma once

#include <warpring/warpring.h>

#include <deque>
#include <tuple>
#include <vector>

#include "stress/support/random.h"

namespace warpring::testing {

template <std::size_t Size>
struct blob {
  WARPRING_HOST_DEVICE static blob of(std::uint64_t seed) {
    blob made{};
    for (unsigned char& byte : made.bytes)
      byte = static_cast<unsigned char>((seed = seed * 0x5851F42D4C957F2D + 1) >> 56);
    return made;
  }

  unsigned char bytes[Size];
};

/// Payloads of one piece and of several, in every layout, with and without padding; and one too large to load by
/// sectors.
template <std::size_t Size, class Layout>
struct setting {
  using item = blob<Size>;
  using layout = Layout;
};
using settings =
    std::tuple<setting<4, slot_major>, setting<4, sector_per_ring>, setting<1, cached_front<sector_per_ring>>,
               setting<7, cached_front<slot_major>>, setting<12, cached_front<sector_per_ring>>,
               setting<20, slot_major>, setting<64, sector_per_ring>, setting<44, sector_per_ring>>;

template <class T>
struct deque_ring {
  [[nodiscard]] std::uint32_t capacity() const { return most; }
  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(items.size()); }
  status try_push(const T& item) { return size() == most ? status::full : push_overwrite(item); }
  status push_overwrite(const T& item) {
    T dropped{};
    return push_overwrite(item, dropped);
  }
  status push_overwrite(const T& item, T& dropped) {
    items.push_back(item);
    return size() > most && try_pop(dropped) == status::ok ? status::overwrote : status::ok;
  }
  status front(T& out) const { return items.empty() ? status::empty : (out = items.front(), status::ok); }
  status back(T& out) const { return items.empty() ? status::empty : (out = items.back(), status::ok); }
  status try_pop() { return items.empty() ? status::empty : (items.pop_front(), status::ok); }
  status try_pop(T& out) { return front(out), try_pop(); }
  std::uint32_t pop_while(auto predicate) {
    std::uint32_t count = 0;
    for (; !items.empty() && predicate(items.front()); ++count) items.pop_front();
    return count;
  }
  [[nodiscard]] T get(std::size_t j) const { return items.at(j); }
  void set(std::size_t j, const T& item) { items.at(j) = item; }
  void clear() { items.clear(); }
  void prefill(std::size_t count, const T& item) { items.assign(count, item); }
  void for_each(auto visit) const {
    for (const T& item : items) visit(item);
  }
  void sweep(auto visit) const { for_each(visit); }
  void realign() {}

  std::uint32_t most;
  std::deque<T> items;
};

/// Makes a few calls, and returns a digest of all that they returned and of what is left.
#ifdef __CUDACC__
#pragma nv_exec_check_disable
#endif
template <class T, class Ring>
WARPRING_HOST_DEVICE std::uint64_t play(Ring&& ring, std::uint64_t seed) {
  stress::dice random{seed};
  std::uint64_t digest = 0;
  const auto see = [&](auto value) { digest = digest * 0x100000001B3 + static_cast<std::uint64_t>(value) + 1; };
  const auto see_item = [&](const T& item) {
    for (const unsigned char byte : item.bytes) see(byte);
  };
  for (std::uint32_t calls = random.below(2 * ring.capacity() + 8); calls > 0; --calls) {
    const T item = T::of(random.next());
    const std::uint32_t j = random.below(ring.size());
    T out = T::of(0);
    switch (random.below(random.one_in(ring.capacity()) ? 15 : 11)) {
      case 0:
      case 1: see(ring.try_push(item)); break;
      case 2:
      case 3: see(ring.push_overwrite(item)); break;
      case 4: see(ring.push_overwrite(item, out)); break;
      case 5: see(ring.try_pop(out)); break;
      case 6: see(ring.try_pop()); break;
      case 7: see(ring.front(out)); break;
      case 8: see(ring.back(out)); break;
      case 9: see(ring.pop_while([](const T& oldest) { return oldest.bytes[0] < 128; })); break;
      case 10:
        if (ring.size() == 0) break;
        out = ring.get(j);
        ring.set(j, item);
        break;
      case 11: ring.clear(); break;
      case 12: ring.prefill(random.below(ring.capacity() + 1), item); break;
      case 13: ring.realign(); break;
      default: ring.for_each(see_item);
    }
    see_item(out);
    see(ring.size());
  }
  ring.sweep(see_item);
  return digest;
}

WARPRING_HOST_DEVICE inline std::uint64_t seed_of(std::size_t ring, std::uint32_t round) { return ring << 16 | round; }

template <class T>
class deque_bank {
 public:
  explicit deque_bank(bank_shape shape) : rings_(shape.rings, {static_cast<std::uint32_t>(shape.capacity), {}}) {}

  deque_ring<T>& operator[](std::size_t ring) { return rings_[ring]; }
  [[nodiscard]] std::size_t rings() const { return rings_.size(); }

 private:
  std::vector<deque_ring<T>> rings_;
};

/// One digest for each ring.
template <class T, class Bank>
std::vector<std::uint64_t> play_on_host(Bank&& bank, std::uint32_t round) {
  std::vector<std::uint64_t> digests(bank.rings());
  for (std::size_t ring = 0; ring < digests.size(); ++ring) digests[ring] = play<T>(bank[ring], seed_of(ring, round));
  return digests;
}

}  // namespace warpring::testing
