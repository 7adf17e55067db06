#include "stress/sim/memory_model.h"

#include <cstring>

namespace warpring::sim {
namespace {

/// Staleness is bounded: so many stores are kept, and each is read so many times once it is overwritten.
constexpr std::size_t kept_stores = 4;
constexpr std::uint32_t most_stale_reads = 4;

}  // namespace

memory_model::memory_model(lane_id lanes, lane_id block_lanes, chooser choose)
    : block_lanes_{block_lanes}, choose_{std::move(choose)}, lanes_(lanes) {}

reply memory_model::atomic(lane_id lane, const access& made) {
  const std::uint32_t step = tick(lane);
  if (made.what == verb::fence) {
    fence(lane, made);
    return {};
  }
  std::vector<store>& stores = words_[made.address];
  if (stores.empty()) stores.push_back({in_memory(made), nullptr, {}});

  // A CAS that fails is only a load, and may be as stale as one.
  const bool compares = is_cas(made.what);
  if (made.what == verb::load || compares) {
    store* read = &stores[made.sequential ? stores.size() - 1 : pick_store(lane, stores)];
    if (compares && matches(made, read->value)) read = &stores.back();
    if (!compares || !matches(made, read->value) ||
        (made.what == verb::weak_cas && choose_(topic::weak_failure, 2) == 1)) {
      observe(lane, *read, made.scope, compares ? made.acquires_on_failure : made.acquires);
      const bool stale = read != &stores.back();
      if (stale) ++read->stale_reads;
      return {.value = read->value, .stale = stale};
    }
  }

  // A store may go in before the latest one, unless that one came first or has read the one before it.
  const bool may_precede =
      made.what == verb::store && !made.sequential && stores.back().movable && !known(lane, stores.back());
  if (may_precede && choose_(topic::staleness, 2) == 1) {
    stores.insert(stores.end() - 1, {updated(made, 0), publish(lane, made, nullptr), {{lane, step}}});
    if (stores.size() > kept_stores) stores.erase(stores.begin());
    return {.wrote = true, .stale = true};
  }

  // A read-modify-write reads the latest value, and carries on its release sequence.
  const bool modifies = made.what != verb::store;
  const std::uint64_t old = stores.back().value;
  if (modifies) observe(lane, stores.back(), made.scope, made.acquires);
  const std::uint64_t value = updated(made, old);
  std::memcpy(made.address, &value, made.bytes);
  store next{value, publish(lane, made, modifies ? stores.back().released : nullptr), {{lane, step}}};
  next.movable = !modifies && !made.sequential;
  if (stores.size() == kept_stores) stores.erase(stores.begin());
  stores.push_back(std::move(next));
  return {.value = old, .wrote = true, .changed = stores.back().value != old};
}

/// Coherence: no access goes back behind a store that was written or read before it.
bool memory_model::known(lane_id lane, const store& made) const {
  return std::ranges::any_of(made.seen, [&](const auto& by) { return knows(lane, by.first, by.second); });
}

std::size_t memory_model::pick_store(lane_id lane, const std::vector<store>& stores) {
  std::size_t oldest = stores.size() - 1;
  while (oldest > 0 && !known(lane, stores[oldest]) && stores[oldest - 1].stale_reads < most_stale_reads) --oldest;
  return stores.size() - 1 - choose_(topic::staleness, static_cast<std::uint32_t>(stores.size() - oldest));
}

void memory_model::observe(lane_id lane, store& read, reach scope, bool acquires) {
  lane_state& reader = lanes_[lane];
  if (std::ranges::none_of(read.seen, [&](const auto& by) { return by.first == lane; })) {
    read.seen.emplace_back(lane, reader.now.steps[lane]);
  }
  if (read.released == nullptr || scope == reach::thread) return;
  for (const auto& [block, released] : read.released->to_block) {
    if (block == lane / block_lanes_) (acquires ? reader.now : reader.unacquired.block).join(released);
  }
  if (scope == reach::device) (acquires ? reader.now : reader.unacquired.device).join(read.released->to_device);
}

std::shared_ptr<const memory_model::parcel> memory_model::publish(lane_id lane, const access& made,
                                                                  std::shared_ptr<const parcel> carried) const {
  const lane_state& writer = lanes_[lane];
  if (made.scope == reach::thread || (!made.releases && !writer.fenced)) return carried;
  auto next = carried ? std::make_shared<parcel>(*carried) : std::make_shared<parcel>();
  auto own = std::ranges::find(next->to_block, lane / block_lanes_, [](const auto& entry) { return entry.first; });
  if (own == next->to_block.end()) own = next->to_block.emplace(own, lane / block_lanes_, clock{});

  const bool wide = made.scope == reach::device;
  if (made.releases) {
    own->second.join(writer.now);
    if (wide) next->to_device.join(writer.now);
  } else if (writer.fenced) {
    own->second.join(writer.fenced->block);
    if (wide) next->to_device.join(writer.fenced->device);
  }
  return next;
}

void memory_model::fence(lane_id lane, const access& made) {
  lane_state& state = lanes_[lane];
  if (made.scope == reach::thread) return;
  const bool wide = made.scope == reach::device;
  if (made.acquires) {
    state.now.join(state.unacquired.block);
    if (wide) state.now.join(state.unacquired.device);
  }
  if (made.sequential) {
    clock& in_block = block_fences_[lane / block_lanes_];
    state.now.join(in_block);
    if (wide) state.now.join(device_fences_);
    if (wide) device_fences_ = state.now;
    in_block = state.now;
  }
  if (made.releases) {
    scoped_clock& fenced = state.fenced ? *state.fenced : state.fenced.emplace();
    fenced.block = state.now;
    if (wide) fenced.device = state.now;
  }
}

void memory_model::plain(lane_id lane, const access& made) {
  tick(lane);
  // Unless it races, every later access to an atomic word comes after this write, and finds it in real memory.
  if (made.what == verb::write) words_.erase(made.address);
}

std::optional<author> memory_model::find_race(lane_id lane, const access& made, bool wrote) {
  if (made.what == verb::fence) return std::nullopt;
  const past_access now{{lane, made.what, made.where}, lanes_[lane].now.steps[lane], wrote, made.scope};
  std::vector<past_access>& earlier = accesses_[made.address];
  for (const past_access& each : earlier) {
    const bool conflicts = (wrote || each.wrote) && !are_atomic_together(now, each);
    if (conflicts && !knows(lane, each.who.lane, each.step)) return each.who;
  }
  // What is ordered after this access is ordered after those that it replaces, so a loop does not pile them up.
  std::erase_if(earlier, [&](const past_access& each) {
    const bool alike =
        each.wrote == wrote && each.scope == made.scope && is_plain(each.who.what) == is_plain(made.what);
    return made.what == verb::write || (each.who.lane == lane && alike);
  });
  earlier.push_back(now);
  return std::nullopt;
}

bool memory_model::are_atomic_together(const past_access& a, const past_access& b) const {
  const reach needed = a.who.lane / block_lanes_ == b.who.lane / block_lanes_ ? reach::block : reach::device;
  return !is_plain(a.who.what) && !is_plain(b.who.what) && std::min(a.scope, b.scope) >= needed;
}

void memory_model::barrier(const lane_set& members) {
  clock all;
  for (lane_id lane = 0; lane < lanes_.size(); ++lane) {
    if (members[lane]) all.join(lanes_[lane].now);
  }
  for (lane_id lane = 0; lane < lanes_.size(); ++lane) {
    if (members[lane]) lanes_[lane].now = all;
  }
}

}  // namespace warpring::sim
