// One step of a simulated lane.
#pragma once

#include <bitset>
#include <cstdint>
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
