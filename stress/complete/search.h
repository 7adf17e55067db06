// Visits each execution of a launch once, by dynamic partial-order reduction. This is the TruSt algorithm of
// Kokologiannakis, Marmanis, Gladstein and Vafeiadis, "Truly Stateless, Optimal Dynamic Partial Order Reduction"
// (2022).
//
// The current graph grows by one event at a time, and each is added in the plain way: a read sees the last write, and a
// write goes last. Every other way that the memory model allows is put aside as a graph of its own, to be grown later:
//
//   - a read sees an older write;
//   - a write goes before others;
//   - a write is seen by a read that was added before it. That is a revisit, which deletes whatever was added after the
//     read and does not lead to the write.
//
// Many graphs would give the same one by a revisit. It is made from one only: that in which the read, and all that is
// deleted, was added in the plain way. So no execution comes twice, and none need be remembered.
//
// An event leads to those after it in its lane, to the reads that see it, and so on. No event here leads to itself.
//
// A read-modify-write that changes and releases nothing is added as a read alone (ordering.h). Otherwise every order
// of several such, and every load's choice among them, would count as another execution.
//
// All accesses to a word are taken to be in scope of each other. Two that are not are a data race, which races.h finds.
#pragma once

#include <functional>
#include <optional>

#include "stress/model/axioms.h"

namespace warpring::complete {

using model::event;
using model::event_id;
using model::execution;

/// For a `read` that has just got its source: sets `is_latest`, and returns its write if it makes one.
using write_half = std::function<std::optional<event>(execution&, event_id read)>;

class search {
 public:
  explicit search(execution empty) : current_{std::move(empty)} {}

  [[nodiscard]] execution& current() { return current_; }
  [[nodiscard]] const execution& current() const { return current_; }

  /// A fence, or a part of a collective.
  void add(std::uint16_t lane, const event& next);

  /// A local event whose value is 0 here, and 1 to `options` - 1 in later graphs.
  void add_choice(std::uint16_t lane, std::uint32_t options);

  /// Adds its write too, if it has one.
  void add_read(std::uint16_t lane, const event& read, const write_half& completes);

  void add_write(std::uint16_t lane, const event& write, const write_half& completes);

  /// Makes the next graph current, or returns false after the last.
  bool advance();

 private:
  /// A graph whose newest event is a write that has yet to be given its rank.
  struct unranked {
    execution graph;
    event_id write;
  };

  void put_aside(execution graph, event_id read, const write_half& completes);
  void put_aside_ranks(const execution& graph, event_id write, std::optional<event_id> read, std::uint16_t end_rank,
                       const write_half& completes);
  void put_aside_revisits(const execution& graph, event_id write, const write_half& completes);
  void rank_waiting_writes(const write_half& completes);

  execution current_;
  std::vector<execution> later_;
  std::vector<unranked> waiting_;
};

}  // namespace warpring::complete
