// The atomic words of one run. Addresses change from run to run, so a graph knows its words only by their numbers.
#pragma once

#include "stress/model/execution.h"
#include "stress/sim/access.h"

namespace warpring::complete {

class word_table {
 public:
  /// Gives the access's word a number that the graph already has for it.
  void bind(const sim::access& made, model::word_id word);

  /// A word that is not yet known gets a new number. All of the graph's words must have been bound.
  model::word_id number_of(const sim::access& made);

  /// For a plain write. Unless it races, it comes after all accesses so far and before all others, so it begins a new
  /// word, whose initial value it is.
  void forget(const void* address);

  [[nodiscard]] std::uint64_t value_seen_by(const model::execution& graph, model::event_id read) const;

  /// Keeps the value of highest rank in real memory. Returns whether that is this write's.
  bool write(const sim::access& made, const model::event& write);

  [[nodiscard]] std::uint16_t last_rank(model::word_id word) const { return words_[word].last_rank; }
  [[nodiscard]] std::uint64_t last_value(model::word_id word) const { return words_[word].last_value; }

 private:
  struct entry {
    const void* address = nullptr;
    std::uint64_t initial_value = 0;
    std::uint64_t last_value = 0;
    std::uint16_t last_rank = 0;
  };

  std::vector<entry> words_{model::fence_order + 1};
};

}  // namespace warpring::complete
