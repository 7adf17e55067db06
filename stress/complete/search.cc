#include "stress/complete/search.h"

#include "stress/complete/ordering.h"

namespace warpring::complete {
namespace {

using model::frontier;
using model::initial_write;
using model::kind;
using model::word_id;

/// By rank, beginning with the initial write.
std::vector<event_id> writes_of(const execution& graph, word_id word) {
  std::vector<event_id> writes{initial_write};
  graph.for_each([&](event_id id, const event& each) {
    if (!each.writes(word)) return;
    writes.resize(std::max<std::size_t>(writes.size(), each.rank + 1));
    writes[each.rank] = id;
  });
  return writes;
}

/// A write goes last.
event_id append(execution& graph, std::uint16_t lane, event next) {
  std::uint32_t newest = 0;
  std::uint16_t last_rank = 0;
  graph.for_each([&](event_id /*id*/, const event& each) {
    newest = std::max(newest, each.added);
    if (each.writes(next.word)) ++last_rank;
  });
  next.added = newest + 1;
  if (next.what == kind::write) next.rank = last_rank + 1;
  std::vector<event>& events = graph.lanes[lane].events;
  events.push_back(next);
  return {lane, static_cast<std::uint16_t>(events.size() - 1)};
}

/// The highest rank that a lane has written or read in a word, before the event `end`. It cannot go back behind that.
std::uint16_t rank_reached(const execution& graph, event_id end, word_id word) {
  for (event_id id = end; id.place-- > 0;) {
    if (graph[id].writes(word)) return graph[id].rank;
    if (graph[id].reads(word)) return graph.rank_of(graph[id].source);
  }
  return 0;
}

/// Moves the last write of its word to a lower rank.
void lower(execution& graph, event_id write, std::uint16_t rank) {
  for (model::lane& lane : graph.lanes) {
    for (event& each : lane.events) {
      if (each.writes(graph[write].word) && each.rank >= rank) ++each.rank;
    }
  }
  graph[write].rank = rank;
}

/// Whether `write` would come between the halves of another's read-modify-write, if it had this rank.
bool splits_an_update(const execution& graph, event_id write, std::uint16_t rank) {
  bool splits = false;
  graph.for_each([&](event_id id, const event& each) {
    if (each.writes(graph[write].word) && each.rank == rank && id != write) splits = each.updates;
  });
  return splits;
}

bool is_allowed_at(const execution& graph, word_id word) {
  return model::is_allowed_at(graph, model::causality{graph}, word);
}

/// The events that lead to `last`, which is not among them.
frontier leading_to(const execution& graph, event_id last) {
  frontier found;
  frontier followed;
  found.counts[last.lane] = last.place;
  while (followed != found) {
    for (std::uint16_t lane = 0; lane < graph.lane_count(); ++lane) {
      for (std::uint16_t& place = followed.counts[lane]; place < found.counts[lane]; ++place) {
        if (const event_id source = graph[{lane, place}].source; source != initial_write) found.include(source);
      }
    }
  }
  return found;
}

/// One write's revisits of the reads of a graph.
class revisiting {
 public:
  revisiting(const execution& graph, event_id write)
      : graph_{&graph}, write_{write}, needed_{leading_to(graph, write)} {
    graph.for_each([&](event_id id, const event& each) {
      if (id != write && !needed_.contains(id)) dispensable_.push_back({each.added, id});
    });
    std::ranges::sort(dispensable_, std::greater{}, &dated::added);
  }

  /// Calls `visit(graph, read)` with each revisit's graph, in which the write is still the last of its word. Going
  /// back from the newest event, reads can be revisited as far as the first event that was not added plainly.
  template <class Visit>
  void for_each(Visit visit) const {
    const word_id word = (*graph_)[write_].word;
    const auto is_candidate = [&](const dated& each) { return (*graph_)[each.id].reads(word); };
    const auto end = std::find_if(dispensable_.rbegin(), dispensable_.rend(), is_candidate).base();
    for (auto next = dispensable_.begin(); next != end && was_added_plainly(next->id); ++next) {
      if (is_candidate(*next)) visit(revisit(next->id), next->id);
    }
  }

 private:
  struct dated {
    std::uint32_t added;
    event_id id;
  };

  /// Whether `other` would be there if `id` were added anew, after all that leads to the write.
  [[nodiscard]] bool is_present_for(event_id id, event_id other) const {
    return needed_.contains(other) || (*graph_)[other].added <= (*graph_)[id].added;
  }

  [[nodiscard]] bool was_added_plainly(event_id id) const {
    const event& made = (*graph_)[id];
    if (made.what == kind::local) return made.value == 0;
    if (made.what != kind::read && made.what != kind::write) return true;

    const event_id last = made.what == kind::read ? made.source : id;
    bool plainly = is_present_for(id, last);
    graph_->for_each([&](event_id other, const event& each) {
      const bool is_later_write = each.writes(made.word) && each.rank > graph_->rank_of(last);
      const bool was_revisited = each.what == kind::read && each.source == id;
      if ((is_later_write || was_revisited) && is_present_for(id, other)) plainly = false;
    });
    return plainly;
  }

  [[nodiscard]] execution revisit(event_id read) const {
    execution kept = *graph_;
    for (const dated& gone : dispensable_) {
      if (gone.id == read) break;
      remove_last(kept, gone.id.lane);
    }
    kept[read].source = write_;
    return kept;
  }

  static void remove_last(execution& graph, std::uint16_t lane) {
    const event gone = graph.lanes[lane].events.back();
    graph.lanes[lane].events.pop_back();
    if (gone.what != kind::write) return;
    for (model::lane& each_lane : graph.lanes) {
      for (event& each : each_lane.events) {
        if (each.writes(gone.word) && each.rank > gone.rank) --each.rank;
      }
    }
  }

  const execution* graph_;
  event_id write_;
  frontier needed_;
  std::vector<dated> dispensable_;  ///< Newest first.
};

}  // namespace

void search::add(std::uint16_t lane, const event& next) { append(current_, lane, next); }

void search::add_choice(std::uint16_t lane, std::uint32_t options) {
  const event_id choice = append(current_, lane, {});
  for (std::uint32_t option = options - 1; option > 0; --option) later_.emplace_back(current_)[choice].value = option;
}

void search::add_read(std::uint16_t lane, const event& read, const write_half& completes) {
  const event_id id = append(current_, lane, read);
  const std::vector<event_id> writes = writes_of(current_, read.word);

  // A lane that cannot see a write cannot see an older one either.
  for (std::size_t rank = writes.size() - 1, oldest = rank_reached(current_, id, read.word); rank-- > oldest;) {
    current_[id].source = writes[rank];
    if (!is_allowed_at(current_, read.word)) break;
    put_aside(current_, id, completes);
  }
  rank_waiting_writes(completes);

  current_[id].source = writes.back();
  if (const std::optional<event> write = completes(current_, id)) add_write(lane, *write, completes);
}

void search::add_write(std::uint16_t lane, const event& write, const write_half& completes) {
  const event_id id = append(current_, lane, write);
  put_aside_ranks(current_, id, std::nullopt, current_[id].rank, completes);
  put_aside_revisits(current_, id, completes);
  rank_waiting_writes(completes);
}

bool search::advance() {
  if (later_.empty()) return false;
  current_ = std::move(later_.back());
  later_.pop_back();
  return true;
}

/// For a graph in which `read` has just got its source.
void search::put_aside(execution graph, event_id read, const write_half& completes) {
  const std::optional<event> write = completes(graph, read);
  if (!can_be_ordered(graph)) return;
  if (write) {
    const event_id id = append(graph, read.lane, *write);
    waiting_.push_back({std::move(graph), id});
  } else {
    later_.push_back(std::move(graph));
  }
}

/// Tries `write` at each rank below `end_rank`. `read` is the one that it has revisited, if any.
void search::put_aside_ranks(const execution& graph, event_id write, std::optional<event_id> read,
                             std::uint16_t end_rank, const write_half& completes) {
  const word_id word = graph[write].word;
  const std::uint16_t lowest = rank_reached(graph, write, word) + 1;
  if (graph[write].updates) end_rank = std::min<std::uint16_t>(end_rank, lowest + 1);
  for (std::uint16_t rank = lowest; rank < end_rank; ++rank) {
    if (splits_an_update(graph, write, rank)) continue;
    execution ranked = graph;
    lower(ranked, write, rank);
    if (!is_allowed_at(ranked, word)) continue;
    if (read) {
      put_aside(std::move(ranked), *read, completes);
    } else if (can_be_ordered(ranked)) {
      later_.push_back(std::move(ranked));
    }
  }
}

void search::put_aside_revisits(const execution& graph, event_id write, const write_half& completes) {
  revisiting{graph, write}.for_each([&](const execution& revisited, event_id read) {
    put_aside_ranks(revisited, write, read, revisited[write].rank + 1, completes);
  });
}

void search::rank_waiting_writes(const write_half& completes) {
  while (!waiting_.empty()) {
    const unranked next = std::move(waiting_.back());
    waiting_.pop_back();
    put_aside_ranks(next.graph, next.write, std::nullopt, next.graph[next.write].rank + 1, completes);
    put_aside_revisits(next.graph, next.write, completes);
  }
}

}  // namespace warpring::complete
