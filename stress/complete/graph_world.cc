#include "stress/complete/graph_world.h"

#include <ranges>
#include <utility>

#include "stress/support/random.h"

namespace warpring::complete {
namespace {

using model::kind;
using sim::lane_id;
using sim::verb;
using stress::mixed;

/// Each lane has a clock of its own, which only being read moves on.
constexpr std::int64_t nanoseconds_per_reading = 1000;

const std::string too_long = "not complete: an execution has over " +
                             std::to_string(model::most_events - model::most_lanes) +
                             " steps, as with a wait that counts its polls or writes in each round";

model::scope scope_of(sim::reach scope) {
  if (scope == sim::reach::device) return model::scope::device;
  return scope == sim::reach::block ? model::scope::block : model::scope::lane;
}

/// A `seq_cst` fence is a read-modify-write of `model::fence_order`.
bool begins_with_a_read(const sim::access& made) {
  return made.what == verb::fence ? made.sequential : made.what != verb::store;
}

std::uint64_t hash_of(const sim::access& made) {
  const unsigned orders = (made.acquires ? 1U : 0U) | (made.releases ? 2U : 0U) | (made.acquires_on_failure ? 4U : 0U);
  const unsigned manner = static_cast<unsigned>(made.what) << 8 | static_cast<unsigned>(made.scope) << 4 | orders;
  return mixed(reinterpret_cast<std::uintptr_t>(made.address) << 16 | manner, made.operand, made.expected);
}

/// Of a collective that is complete.
std::uint64_t hash_of(const sim::member& part) {
  const std::uint64_t asked = mixed(part.waits_in, part.members.to_ullong(), part.amount);
  return stress::mixed_with_bytes(mixed(asked, part.sum.before, part.sum.total), part.value);
}

bool follows_a_release_fence(const execution& graph, event_id id) {
  return std::ranges::any_of(std::span{graph.lanes[id.lane].events}.first(id.place),
                             [](const event& each) { return each.is_fence() && each.releases; });
}

}  // namespace

graph_world::graph_world(sim::schedule& run, const sim::kernel& launched, launch_study& study)
    : world{run, launched},
      study_{&study},
      graphs_{&study.graphs},
      lanes_{all_lanes_.data(), launched.lanes()},
      fibers_{launched.lanes(), [this, &launched](lane_id lane) {
                launched.body(lane);
                post(request::nothing);
              }} {}

launch_result graph_world::run(const timeline* order) {
  order_ = order;
  call_places_.resize(lanes_.size());
  for (lane_id lane = 0; lane < lanes_.size(); ++lane) start(lane);
  follow_graph();
  for (std::optional<lane_id> lane; failure_.empty() && (lane = next_to_add());) {
    if (graph().size() + model::most_lanes > model::most_events) return {ending::failed, too_long};
    add(*lane);
    follow(*lane);
  }
  schedule_->steps += graph().size();
  launch_result result = judge();
  result.call_places = std::move(call_places_);
  return result;
}

// What lanes call.

void graph_world::post(request next) {
  lanes_[running_].wants = next;
  fibers_.suspend();
  sim::fibers::wipe_unused_stack();
}

std::optional<std::uint32_t> graph_world::mark_call() {
  post(request::mark);
  return static_cast<std::uint32_t>(lanes_[running_].got.value);
}

void graph_world::note(std::span<const std::byte> bytes) {
  lanes_[running_].bytes = bytes;
  post(request::note);
}

std::int64_t graph_world::now() {
  std::int64_t& clock = lanes_[running_].nanoseconds += nanoseconds_per_reading;
  note(std::as_bytes(std::span{&clock, 1}));
  return clock;
}

sim::reply graph_world::post_atomic(const sim::access& made) {
  lanes_[running_].made = made;
  lanes_[running_].where = made.where;
  post(request::atomic);
  return lanes_[running_].got;
}

sim::reply graph_world::atomic(sim::access made) {
  if (schedule_->tamper) schedule_->tamper(made);
  return perform(made);
}

sim::reply graph_world::perform(const sim::access& made) {
  // As libcu++ compiles it: a `seq_cst` access is a `fence.sc`, and then the access.
  if (made.sequential && made.what != verb::fence) {
    post_atomic({.what = verb::fence,
                 .where = made.where,
                 .scope = made.scope,
                 .acquires = true,
                 .releases = true,
                 .sequential = true});
  }
  return post_atomic(made);
}

void graph_world::plain(sim::access made, std::span<const std::byte> value) {
  lanes_[running_].made = made;
  lanes_[running_].bytes = value;
  post(request::plain);
}

std::uint32_t graph_world::choose(std::uint32_t options) {
  if (options == 1) return 0;
  lanes_[running_].options = options;
  post(request::choice);
  return static_cast<std::uint32_t>(lanes_[running_].got.value);
}

bool graph_world::has_read_a_release() const {
  const event_id read{static_cast<std::uint16_t>(running_), lanes_[running_].reads.back().first};
  bool found = false;
  model::for_each_observed(graph(), read, [&](event_id write) {
    const auto releases = [&](const event& each) {
      return each.releases && (each.is_fence() || each.word == graph()[write].word);
    };
    const auto up_to_it = std::span{graph().lanes[write.lane].events}.first(write.place + 1U);
    found = found || (write.lane != read.lane && std::ranges::any_of(up_to_it, releases));
  });
  return found;
}

void graph_world::give_up() { post(request::void_run); }

/// The lane chooses its company, and waits until each of them has chosen the same.
sim::lane_set graph_world::converge(std::uintptr_t key, sim::site where) {
  sim::lane_set members = span_around(sim::lanes_per_warp);
  std::uint32_t joined = choose(1U << (members.count() - 1));
  for (lane_id lane = 0; lane < lanes_.size(); ++lane) {
    if (!members[lane] || lane == running_) continue;
    members[lane] = joined % 2 == 1;
    joined /= 2;
  }
  lanes_[running_].key = key;
  collective(verb::converge, members, 0, {}, where);
  return members;
}

tally graph_world::collective(verb what, const sim::lane_set& members, std::uint32_t amount, std::span<std::byte> value,
                              sim::site where) {
  if (members.count() == 1) return {0, amount};
  static_cast<sim::member&>(lanes_[running_]) = {what, where, members, amount, value};
  post(request::arrival);
  return lanes_[running_].sum;
}

// Following the graph.

event_id graph_world::next_event(lane_id lane) const { return {static_cast<std::uint16_t>(lane), done_.counts[lane]}; }

bool graph_world::is_in_graph(lane_id lane) const { return done_.counts[lane] < graph().lanes[lane].events.size(); }

void graph_world::start(lane_id lane) {
  lane_step first{};
  run_to_next_event(lane, first);
  lanes_[lane].detours = {study_->known[lane], mixed(lane, first.hash)};
}

/// For a lane whose request has been granted.
void graph_world::resume(lane_id lane, lane_step granted) {
  lane_state& self = lanes_[lane];
  const std::uint16_t first_event = std::exchange(self.step_begins, done_.counts[lane]);
  const bool has_met_others = self.wants == request::departure;
  run_to_next_event(lane, granted);
  if (!failure_.empty()) return;
  if (!granted.is_idle) spins_.note_progress(lane);
  granted.is_idle = granted.is_idle && !has_met_others;
  self.detours.advance(granted, first_event, [&] { return mixed(lane, self.notes, fibers_.fingerprint(lane)); });
  self.spins_since = self.detours.spins_since();
}

/// What the lane does on the way counts as part of `step`.
void graph_world::run_to_next_event(lane_id lane, lane_step& step) {
  lane_state& self = lanes_[lane];
  running_ = lane;
  for (fibers_.resume(lane); self.wants < request::atomic; fibers_.resume(lane)) {
    const bool is_plain = self.wants == request::plain;
    if (is_plain) do_plain(lane);
    if (!failure_.empty()) return;
    if (self.wants == request::mark) do_mark(lane);
    if (!is_plain) self.notes = stress::mixed_with_bytes(self.notes, self.bytes);
    step.hash = stress::mixed_with_bytes(step.hash ^ (is_plain ? hash_of(self.made) : 0), self.bytes);
    step.is_idle = step.is_idle && is_plain && self.made.what == verb::read;
  }
  if (self.wants != request::atomic) return;
  failure_ = wild_access(self.made);
  if (begins_with_a_read(self.made)) self.reads.emplace_back(done_.counts[lane], self.made);
}

void graph_world::do_plain(lane_id lane) {
  const lane_state& self = lanes_[lane];
  const sim::access& made = self.made;
  failure_ = wild_access(made);
  if (!failure_.empty()) return;
  log_plain(made, self.bytes);
  const bool writes = made.what == verb::write;
  touches_.push_back({{lane, made.what, made.where}, made.address, self.bytes.size(), writes, next_event(lane)});
  if (writes) words_.forget(made.address);
}

void graph_world::do_mark(lane_id lane) {
  lane_state& self = lanes_[lane];
  std::vector<std::uint16_t>& places = call_places_[lane];
  self.got.value =
      schedule_->launches << 16 | (order_ != nullptr ? order_->stamps[lane].at(places.size()) : places.size());
  self.bytes = std::as_bytes(std::span{&self.got.value, 1});
  places.push_back(done_.counts[lane]);
}

void graph_world::follow_graph() {
  for (bool moved = true; moved;) {
    moved = false;
    for (lane_id lane = 0; lane < lanes_.size(); ++lane) {
      while (failure_.empty() && is_in_graph(lane) && follow(lane)) moved = true;
    }
  }
  for (lane_id lane = 0; lane < lanes_.size() && failure_.empty(); ++lane) {
    if (is_in_graph(lane)) failure_ = "unrepeatable: lane " + std::to_string(lane) + " saw the same, and did otherwise";
  }
}

/// Grants a lane's request, whose events are in the graph. Returns false if it must wait for another lane.
bool graph_world::follow(lane_id lane) {
  lane_state& self = lanes_[lane];
  const event& next = graph()[next_event(lane)];
  if (self.wants == request::atomic) return follow_atomic(lane);
  if (self.wants == request::choice && next.what == kind::local) {
    self.got.value = next.value;
    ++done_.counts[lane];
    resume(lane, {mixed(request::choice, self.options, next.value), true});
  } else if (self.wants == request::arrival && next.what == kind::arrival) {
    ++done_.counts[lane];
    meet(lane);
  } else if (self.wants == request::departure && next.what == kind::departure) {
    done_.counts[lane] += static_cast<std::uint16_t>(self.members.count() - 1);
    resume(lane, {hash_of(self), true});
  } else {
    return false;
  }
  return true;
}

bool graph_world::follow_atomic(lane_id lane) {
  lane_state& self = lanes_[lane];
  const sim::access& made = self.made;
  event_id last = next_event(lane);
  const model::word_id word = graph()[last].word;
  if (begins_with_a_read(made) != (graph()[last].what == kind::read) || !done_.contains(graph()[last].source))
    return false;
  words_.bind(made, word);

  self.got = {};
  std::optional<std::uint64_t> written;
  if (graph()[last].what == kind::read) {
    self.got.value = graph()[last].value = words_.value_seen_by(graph(), last);
    self.got.stale = graph().rank_of(graph()[last].source) < words_.last_rank(word);
    self.got.wrote = sim::is_cas(made.what) && sim::matches(made, self.got.value);
    if (const std::optional<event> write = write_half_of(graph(), last)) written = write->value;
    if (written && ++last.place == graph().lanes[lane].events.size()) return false;
  } else if (made.what == verb::store) {
    written = sim::updated(made, 0);
  }
  if (written) {
    graph()[last].value = *written;
    self.got.wrote = true;
    self.got.stale = !words_.write(made, graph()[last]);
  }

  const bool writes = sim::is_cas(made.what) ? self.got.wrote : made.what != verb::load;
  if (made.what != verb::fence)
    touches_.push_back({{lane, made.what, made.where}, made.address, made.bytes, writes, last});
  if (schedule_->log != nullptr) schedule_->log->add(lane, made, self.got);
  done_.include(last);
  // Even a store of what the word holds may come to cover another's write.
  const bool changes = written && (made.what == verb::store || *written != self.got.value);
  resume(lane, {hash_of(made) ^ self.got.value, !changes});
  return true;
}

/// Completes the lane's collective, if it is the last to arrive.
void graph_world::meet(lane_id lane) {
  lane_state& self = lanes_[lane];
  self.wants = request::others;
  std::array<sim::member*, model::most_lanes> group{};
  state_hash joint_state = 0;
  bool has_gone_on = false;
  for (lane_id each = 0; each < lanes_.size(); ++each) {
    if (!self.members[each]) continue;
    lane_state& other = lanes_[each];
    const bool gathers = self.waits_in == verb::converge || other.waits_in == verb::converge;
    if (other.wants != request::others || other.members != self.members) return;
    if (gathers && (other.waits_in != self.waits_in || other.key != self.key)) return;
    group[each] = &other;
    joint_state ^= other.detours.state();
    has_gone_on = has_gone_on || is_in_graph(each);
  }

  std::optional<model::frontier> then = spins_.meet(self.members, joint_state, done_);
  if (has_gone_on) then.reset();
  failure_ = sim::complete(std::span{group}.first(lanes_.size()), lane, schedule_->log);
  for (lane_id each = 0; each < lanes_.size(); ++each) {
    if (!self.members[each]) continue;
    lanes_[each].wants = request::departure;
    lanes_[each].arrivals = done_;
    if (then) lanes_[each].spins_since = then->counts[each];
  }
}

// Adding to the graph.

/// A run with a timeline repeats one that was found to be worth making.
bool graph_world::is_on_a_detour(lane_id lane) const {
  return order_ == nullptr && lanes_[lane].detours.is_on_a_detour();
}

bool graph_world::can_add(lane_id lane) const {
  const request wants = lanes_[lane].wants;
  return wants != request::others && wants != request::nothing && wants != request::void_run &&
         !lanes_[lane].spins_since && !is_on_a_detour(lane);
}

std::optional<lane_id> graph_world::next_to_add() const {
  for (lane_id lane = 0; lane < lanes_.size(); ++lane) {
    if (can_add(lane)) return lane;
  }
  return std::nullopt;
}

void graph_world::add(lane_id lane) {
  const lane_state& self = lanes_[lane];
  const auto number = static_cast<std::uint16_t>(lane);
  if (self.wants == request::atomic) add_atomic(number);
  if (self.wants == request::choice) graphs_->add_choice(number, self.options);
  if (self.wants == request::arrival) graphs_->add(number, {.what = kind::arrival});
  if (self.wants != request::departure) return;
  for (std::uint16_t other = 0; other < static_cast<std::uint16_t>(lanes_.size()); ++other) {
    if (!self.members[other] || other == lane) continue;
    const event_id arrival = model::previous({other, self.arrivals.counts[other]});
    graphs_->add(number, {.what = kind::departure, .acquires = sim::orders_memory(self.waits_in), .source = arrival});
  }
}

void graph_world::add_atomic(std::uint16_t lane) {
  const sim::access& made = lanes_[lane].made;
  const write_half completes = [this](execution& of, event_id read) { return write_half_of(of, read); };
  event next{.reach = scope_of(made.scope), .word = words_.number_of(made)};
  if (begins_with_a_read(made)) {
    next.what = kind::read;
    next.acquires = sim::is_cas(made.what) ? made.acquires_on_failure : made.acquires && made.what != verb::fence;
    graphs_->add_read(lane, next, completes);
  } else if (made.what == verb::store) {
    next.what = kind::write;
    next.releases = made.releases;
    next.value = sim::updated(made, 0);
    graphs_->add_write(lane, next, completes);
  } else {
    graphs_->add(lane, {kind::fence, next.reach, made.acquires, made.releases});
  }
}

/// A CAS is PTX's `atom.cas`. It never fails without cause, and when it fails it writes back what it has read.
std::optional<event> graph_world::write_half_of(execution& of, event_id read) const {
  const auto& reads = lanes_[read.lane].reads;
  const sim::access& made =
      std::ranges::find(reads | std::views::reverse, read.place, [](const auto& each) { return each.first; })->second;
  if (made.what == verb::load) return std::nullopt;
  const bool is_fence = made.what == verb::fence;
  const std::uint64_t old = words_.value_seen_by(of, read);
  const bool fails = sim::is_cas(made.what) && !sim::matches(made, old);
  const bool orders_on_success = made.releases || (made.acquires && !of[read].acquires);
  const bool is_plainly_idle = !orders_on_success && sim::updated(made, old) == old;
  of[read].is_latest = fails || (is_plainly_idle && !follows_a_release_fence(of, read));
  if (of[read].is_latest) return std::nullopt;
  return event{.what = kind::write,
               .reach = of[read].reach,
               .acquires = made.acquires && !of[read].acquires,
               .releases = made.releases,
               .updates = true,
               .word = of[read].word,
               .value = is_fence ? 0 : sim::updated(made, old)};
}

// The end.

launch_result graph_world::judge() const {
  const auto is_void = [](const lane_state& each) { return each.wants == request::void_run; };
  if (std::ranges::any_of(lanes_, is_void)) return {ending::redundant};
  // A race comes first, since it may have caused any other failure.
  if (std::string race = first_race(graph(), touches_); !race.empty()) return {ending::failed, std::move(race)};
  if (!failure_.empty()) return {ending::failed, failure_};

  std::string stuck;
  for (lane_id lane = 0; lane < lanes_.size(); ++lane) {
    const lane_state& each = lanes_[lane];
    if (is_on_a_detour(lane)) return {ending::redundant};
    if (each.wants == request::nothing) continue;
    if (is_redundant(lane)) return {ending::redundant};
    stuck += (stuck.empty() ? "deadlock: lane " : "; lane ") + std::to_string(lane) +
             (each.spins_since ? " spins for ever" : " waits for its group") + " at " + sim::to_string(each.where);
  }
  return {stuck.empty() ? ending::finished : ending::failed, stuck};
}

/// Whether a lane that has stopped short goes on in some other execution that is like this one.
bool graph_world::is_redundant(lane_id lane) const {
  const lane_state& self = lanes_[lane];
  if (!self.spins_since) return self.waits_in == verb::converge;
  // Every write arrives in the end. So a spin lasts only if its round saw what its words hold for good.
  return std::ranges::any_of(std::span{graph().lanes[lane].events}.subspan(*self.spins_since), [&](const event& each) {
    return each.what == kind::read && each.value != words_.last_value(each.word);
  });
}

}  // namespace warpring::complete
