// One step of a simulated lane.
#pragma once

#include <algorithm>
#include <bitset>
#include <cstdint>
#include <cstring>
#include <source_location>
#include <span>

namespace warpring::sim {

using lane_id = std::uint32_t;
inline constexpr lane_id most_lanes = 72;
inline constexpr lane_id lanes_per_warp = 32;
using lane_set = std::bitset<most_lanes>;

using site = std::source_location;

enum class verb : std::uint8_t {
  // Atomic.
  load,
  store,
  exchange,
  add,
  subtract,
  bit_and,
  bit_or,
  bit_xor,
  maximum,
  weak_cas,
  strong_cas,
  fence,
  // Plain.
  read,
  write,
  // Of groups.
  converge,
  ballot,
  scan,
  relay,
  broadcast,
  sync,
  shuffle,
};

/// How far an atomic access or a fence orders. All lanes are on one device, so `device` stands for system too.
enum class reach : std::uint8_t { thread, block, device };

struct access {
  verb what = verb::load;
  site where;
  void* address = nullptr;
  std::uint8_t bytes = 0;
  reach scope = reach::device;
  bool acquires = false;
  bool releases = false;
  bool acquires_on_failure = false;
  bool sequential = false;
  std::uint64_t operand = 0;
  std::uint64_t expected = 0;
  std::uint64_t compared_bits = ~std::uint64_t{0};  ///< All, unless a planted bug narrows a tag.
};

/// Who made an access, for a report.
struct author {
  lane_id lane;
  verb what;
  site where;
};

[[nodiscard]] inline bool is_plain(verb what) { return what == verb::read || what == verb::write; }
[[nodiscard]] inline bool is_cas(verb what) { return what == verb::weak_cas || what == verb::strong_cas; }

/// Whether a CAS that finds `old` goes ahead.
[[nodiscard]] inline bool matches(const access& made, std::uint64_t old) {
  return ((old ^ made.expected) & made.compared_bits) == 0;
}

/// What an atomic access leaves in a word that held `old`, if it writes.
[[nodiscard]] inline std::uint64_t updated(const access& made, std::uint64_t old) {
  const std::uint64_t word_bits = ~std::uint64_t{0} >> (64 - 8 * made.bytes);
  switch (made.what) {
    case verb::add: return (old + made.operand) & word_bits;
    case verb::subtract: return (old - made.operand) & word_bits;
    case verb::bit_and: return old & made.operand;
    case verb::bit_or: return old | made.operand;
    case verb::bit_xor: return old ^ made.operand;
    case verb::maximum: return std::max(old, made.operand);
    default: return made.operand & word_bits;
  }
}

/// What the word's real memory holds.
[[nodiscard]] inline std::uint64_t in_memory(const access& made) {
  std::uint64_t value = 0;
  std::memcpy(&value, made.address, made.bytes);
  return value;
}

/// Named bytes that lanes may touch.
struct region {
  const char* name;
  std::span<const std::byte> bytes;

  [[nodiscard]] std::size_t offset_of(const void* address) const {
    return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(bytes.data());
  }
  [[nodiscard]] bool contains(const void* address) const { return offset_of(address) < bytes.size(); }
};

struct reply {
  std::uint64_t value = 0;  ///< What the word held.
  bool wrote = false;
  bool changed = false;
  bool stale = false;
};

}  // namespace warpring::sim
