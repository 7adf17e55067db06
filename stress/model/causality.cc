#include "stress/model/causality.h"

namespace warpring::model {
namespace {

/// Whether `end` is the acquire of an acquire pattern that begins with `read`, which is at or before it in its lane.
bool acquires_for(const event& end, const event& read) {
  return read.what == kind::read && read.word != fence_order && (end.is_fence() || end.word == read.word);
}

/// Likewise the release of a release pattern that ends with `write`.
bool releases_for(const event& start, const event& write) {
  return start.releases && (start.is_fence() || start.writes(write.word));
}

/// Adds to `releases` the last release that `write` carries to the acquire `end`. The earlier ones come before that.
void include_release(const execution& run, event_id write, event_id end, frontier& releases) {
  for (event_id start = write; !releases.contains(start); start = previous(start)) {
    if (releases_for(run[start], run[write]) && run.in_scope(start, end)) releases.include(start);
    if (start.place == 0) return;
  }
}

/// The last event of each lane that synchronises with the acquire `end`.
frontier synchronising_with(const execution& run, event_id end) {
  frontier starts;
  const event& acquire = run[end];
  if (acquire.what == kind::departure) {
    starts.include(acquire.source);
    return starts;
  }
  if (acquire.writes(fence_order)) {
    run.for_each([&](event_id other, const event& fence) {
      if (fence.writes(fence_order) && fence.rank < acquire.rank && run.in_scope(other, end)) starts.include(other);
    });
  }
  for (event_id read{end.lane, 0}; read.place <= end.place; ++read.place) {
    if (!acquires_for(acquire, run[read])) continue;
    for_each_observed(run, read, [&](event_id write) { include_release(run, write, end, starts); });
  }
  return starts;
}

}  // namespace

causality::causality(const execution& run) {
  lessons_.reserve(run.size());
  run.for_each([&](event_id id, const event& each) {
    frontier known = each.acquires ? synchronising_with(run, id) : frontier{};
    for (const link& outside : run.links) {
      if (outside.to == id) known.include(outside.from);
    }
    if (known == frontier{}) return;
    known.include(before(id));
    lessons_.push_back({id, known});
  });

  // To know of an event is to know what its lane had learnt by then.
  for (bool grew = true; grew;) {
    grew = false;
    for (lesson& each : lessons_) {
      const frontier old = each.known;
      for (const lesson& other : lessons_) {
        if (each.known.contains(other.at)) each.known.include(other.known);
      }
      grew = grew || each.known != old;
    }
  }
}

frontier causality::before(event_id id) const {
  const auto is_earlier = [&](const lesson& each) { return each.at.lane == id.lane && each.at.place <= id.place; };
  const auto last = std::find_if(lessons_.rbegin(), lessons_.rend(), is_earlier);
  frontier known = last != lessons_.rend() ? last->known : frontier{};
  known.counts[id.lane] = std::max(known.counts[id.lane], id.place);
  return known;
}

}  // namespace warpring::model
