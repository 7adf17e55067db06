// An execution as a graph: what each lane did, which write each read saw, and the order of each word's writes.
//
// It has no interleaving. All interleavings that agree on those three things are the same execution.
#pragma once

#include <cstdint>
#include <vector>

namespace warpring::model {

inline constexpr std::size_t most_lanes = 8;
inline constexpr std::size_t most_events = 512;

/// Whom an access is atomic with. `lane` is PTX's weak access, or an atomic one of thread scope.
enum class scope : std::uint8_t { lane, block, device, system };

using word_id = std::uint16_t;

/// A `seq_cst` fence is a write to this word, so that the order of its writes is the order of those fences.
inline constexpr word_id fence_order = 0;

struct event_id {
  std::uint16_t lane;
  std::uint16_t place;  ///< In its lane's program order.

  bool operator==(const event_id&) const = default;
};

/// The source of a read that sees what its word held at the start.
inline constexpr event_id initial_write{0xFFFF, 0xFFFF};

enum class kind : std::uint8_t {
  read,
  write,
  fence,
  arrival,    ///< At a collective.
  departure,  ///< From one. There is one for each other member, whose arrival is its `source`.
  local,      ///< Means nothing to the memory model.
};

struct event {
  kind what = kind::local;
  scope reach = scope::lane;
  bool acquires = false;  ///< If a CAS acquires only on success, this is set in its write.
  bool releases = false;
  bool updates = false;  ///< This write, and the read just before it, are one read-modify-write.
  word_id word = 0;
  event_id source = initial_write;
  std::uint16_t rank = 0;  ///< Of a write, among its word's. The initial write has rank 0.

  // For whoever builds the graph. The model reads none of these.
  bool is_latest = false;   ///< This read stands for a read-modify-write that changes nothing.
  std::uint32_t added = 0;  ///< Greater for an event that came later.
  std::uint64_t value = 0;

  [[nodiscard]] bool reads(word_id which) const { return what == kind::read && word == which; }
  [[nodiscard]] bool writes(word_id which) const { return what == kind::write && word == which; }
  [[nodiscard]] bool is_fence() const { return what == kind::fence || writes(fence_order); }
};

struct lane {
  std::uint32_t device = 0;
  std::uint32_t block = 0;
  std::vector<event> events;
};

struct link {
  event_id from;
  event_id to;
};

struct execution {
  std::vector<lane> lanes;
  std::vector<link> links = {};  ///< Synchronisation by means that are not in the graph.

  [[nodiscard]] const event& operator[](event_id id) const { return lanes[id.lane].events[id.place]; }
  [[nodiscard]] event& operator[](event_id id) { return lanes[id.lane].events[id.place]; }

  [[nodiscard]] std::uint16_t lane_count() const { return static_cast<std::uint16_t>(lanes.size()); }

  [[nodiscard]] std::uint16_t rank_of(event_id write) const { return write == initial_write ? 0 : (*this)[write].rank; }

  /// Calls `visit(id, event)` for every event, lane by lane.
  template <class Visit>
  void for_each(Visit visit) const {
    for (event_id id{0, 0}; id.lane < lane_count(); ++id.lane) {
      id.place = 0;
      for (const event& each : lanes[id.lane].events) {
        visit(id, each);
        ++id.place;
      }
    }
  }

  [[nodiscard]] std::size_t size() const {
    std::size_t events = 0;
    for (const lane& each : lanes) events += each.events.size();
    return events;
  }

  /// PTX's "morally strong": the two are of one lane, or each one's scope includes the other's lane.
  [[nodiscard]] bool in_scope(event_id a, event_id b) const {
    const lane& first = lanes[a.lane];
    const lane& second = lanes[b.lane];
    const scope needed = a.lane == b.lane                ? scope::lane
                         : first.device != second.device ? scope::system
                         : first.block != second.block   ? scope::device
                                                         : scope::block;
    return (*this)[a].reach >= needed && (*this)[b].reach >= needed;
  }
};

/// The event before this one in its lane. For a write that `updates`, that is its read.
inline event_id previous(event_id id) { return {id.lane, static_cast<std::uint16_t>(id.place - 1)}; }

}  // namespace warpring::model
