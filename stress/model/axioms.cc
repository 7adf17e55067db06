#include "stress/model/axioms.h"

#include <bitset>

namespace warpring::model {
namespace {

/// The accesses to one word, numbered: first its writes by rank, then its reads.
class word_accesses {
 public:
  word_accesses(const execution& run, const causality& order, word_id word) : run_{&run} {
    all_.reserve(8);
    run.for_each([&](event_id id, const event& each) {
      if (each.reads(word) || each.writes(word)) all_.push_back({id, order.before(id)});
      if (each.writes(word)) ++writes_;
    });
    std::ranges::sort(all_, {}, [&](const access& each) {
      return run[each.id].what == kind::write ? std::size_t{run[each.id].rank} : most_events + 1;
    });
    find_observers();
    order_writes();
  }

  /// Coherence, and for the fences' word Fence-SC: the order of the writes agrees with causality.
  [[nodiscard]] bool is_coherent() const {
    for (std::size_t later = 0; later < writes_; ++later) {
      for (std::size_t earlier = 0; earlier < later; ++earlier) {
        if (causes(later, earlier)) return false;
      }
    }
    return true;
  }

  /// Causality: no read sees a write that it causes, or misses one that causes it.
  [[nodiscard]] bool is_causal() const {
    for (std::size_t read = writes_; read < all_.size(); ++read) {
      for (std::size_t write = 0; write < writes_; ++write) {
        if (sees(read, write) ? causes(read, write) : all_[read].later[write] && causes(write, read)) return false;
      }
    }
    return true;
  }

  /// Atomicity: no write in scope comes between the two halves of a read-modify-write.
  [[nodiscard]] bool is_atomic() const {
    for (std::size_t update = 0; update < writes_; ++update) {
      if (!(*run_)[all_[update].id].updates || (*run_)[previous(all_[update].id)].what != kind::read) continue;
      const access& read = *std::ranges::find(all_, previous(all_[update].id), &access::id);
      for (std::size_t write = 0; write < update; ++write) {
        if (read.later[write] && all_[write].later[update] && in_scope(write, update)) return false;
      }
    }
    return true;
  }

  /// Sequential Consistency per Location: accesses in scope of each other can be put in one order.
  [[nodiscard]] bool is_sequential() const {
    std::vector<set> successors(all_.size());
    for (std::size_t first = 0; first < all_.size(); ++first) {
      for (std::size_t second = 0; second < all_.size(); ++second) {
        if (must_precede(first, second)) successors[first].set(second);
      }
    }
    set placed;
    for (bool progress = true; progress;) {
      progress = false;
      for (std::size_t last = all_.size(); last-- > 0;) {
        if (placed[last] || (successors[last] & ~placed).any()) continue;
        placed.set(last);
        progress = true;
      }
    }
    return placed.count() == all_.size();
  }

 private:
  using set = std::bitset<most_events>;

  struct access {
    event_id id;
    frontier before;

    /// The writes that come after this write, or after the one that this read sees.
    set later = {};

    /// In each lane, the place of the first event that is this access or observes it.
    std::array<std::uint16_t, most_lanes> first_known = {};
  };

  [[nodiscard]] bool in_scope(std::size_t a, std::size_t b) const { return run_->in_scope(all_[a].id, all_[b].id); }

  [[nodiscard]] bool sees(std::size_t read, std::size_t write) const {
    return read >= writes_ && (*run_)[all_[read].id].source == all_[write].id;
  }

  /// PTX's causality order: `cause`, or a read that observes it, happens before `effect`.
  [[nodiscard]] bool causes(std::size_t cause, std::size_t effect) const {
    const frontier& before = all_[effect].before;
    bool found = false;
    for (std::size_t lane = 0; lane < most_lanes; ++lane) found |= all_[cause].first_known[lane] < before.counts[lane];
    return found;
  }

  [[nodiscard]] bool must_precede(std::size_t first, std::size_t second) const {
    const event_id a = all_[first].id;
    const event_id b = all_[second].id;
    if (a.lane == b.lane && a.place < b.place) return true;
    return (all_[first].later[second] || sees(second, first)) && in_scope(first, second);
  }

  /// Ranks count from 1, and leave no gap.
  access& write_of(event_id id) { return all_[(*run_)[id].rank - 1]; }

  void find_observers() {
    for (access& each : all_) {
      each.first_known.fill(most_events);
      each.first_known[each.id.lane] = each.id.place;
    }
    for (std::size_t read = writes_; read < all_.size(); ++read) {
      const event_id observer = all_[read].id;
      for_each_observed(*run_, observer, [&](event_id write) {
        std::uint16_t& first = write_of(write).first_known[observer.lane];
        first = std::min(first, observer.place);
      });
    }
  }

  void order_writes() {
    set every_write;
    for (std::size_t earlier = writes_; earlier-- > 0;) {
      set& later = all_[earlier].later;
      for (std::size_t write = earlier + 1; write < writes_; ++write) {
        if (!later[write] && (in_scope(earlier, write) || causes(earlier, write)))
          later.set(write) |= all_[write].later;
      }
      every_write.set(earlier);
    }
    for (std::size_t read = writes_; read < all_.size(); ++read) {
      const event_id source = (*run_)[all_[read].id].source;
      all_[read].later = source == initial_write ? every_write : write_of(source).later;
    }
  }

  const execution* run_;
  std::vector<access> all_;
  std::size_t writes_ = 0;
};

}  // namespace

bool is_allowed_at(const execution& run, const causality& order, word_id word) {
  const word_accesses accesses{run, order, word};
  return accesses.is_causal() && accesses.is_coherent() && accesses.is_atomic() && accesses.is_sequential();
}

bool is_allowed(const execution& run) {
  std::vector<word_id> words;
  run.for_each([&](event_id /*id*/, const event& each) {
    if (each.what == kind::write && std::ranges::count(words, each.word) == 0) words.push_back(each.word);
  });
  const causality order{run};
  return std::ranges::all_of(words, [&](word_id word) { return is_allowed_at(run, order, word); });
}

}  // namespace warpring::model
