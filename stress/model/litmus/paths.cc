#include "stress/model/litmus/paths.h"

#include <algorithm>
#include <set>
#include <span>

namespace warpring::litmus {
namespace {

constexpr std::size_t most_paths = 4096;

void add_events(const step& next, std::vector<model::event>& events) {
  using model::kind;
  const instruction& made = *next.made;
  const model::event read{.what = kind::read, .reach = made.reach, .acquires = made.acquires, .word = made.word};
  model::event write{.what = kind::write, .reach = made.reach, .releases = made.releases, .word = made.word};
  switch (made.what) {
    case opcode::load: events.push_back(read); break;
    case opcode::store: events.push_back(write); break;
    case opcode::update:
    case opcode::cas:
      events.push_back(read);
      events.back().is_latest = !next.taken;
      write.updates = true;
      if (next.taken) events.push_back(write);
      break;
    case opcode::fence:
      events.push_back({made.sequential ? kind::write : kind::fence, made.reach, made.acquires, made.releases});
      break;
    default: break;
  }
}

/// A path that has yet to reach its end.
struct walk {
  path so_far = {};
  std::size_t next = 0;
  std::size_t repeats = 0;
  std::map<std::size_t, std::pair<std::size_t, std::size_t>> last_visits = {};  ///< Steps and events until then.

  [[nodiscard]] walk after(const instruction& made, bool taken) const {
    walk on = *this;
    on.last_visits[next] = {so_far.steps.size(), so_far.events.size()};
    on.so_far.steps.push_back({&made, taken});
    add_events(on.so_far.steps.back(), on.so_far.events);
    on.next = made.what == opcode::branch && taken ? made.destination : next + 1;
    if (on.next <= next && on.last_visits.contains(on.next) && ++on.repeats > most_repeats) {
      on.so_far.cut = true;
      std::tie(on.so_far.last_round_step, on.so_far.last_round_event) = on.last_visits[on.next];
    }
    return on;
  }
};

}  // namespace

std::vector<path> paths_through(const program& lane) {
  std::vector<path> paths;
  for (std::vector<walk> open{walk{}}; !open.empty();) {
    const walk here = std::move(open.back());
    open.pop_back();
    if (here.so_far.cut || here.next == lane.instructions.size()) {
      paths.push_back(here.so_far);
      if (paths.size() > most_paths) throw unsupported{"a thread has too many branches"};
      continue;
    }
    const instruction& made = lane.instructions[here.next];
    if (made.what == opcode::branch && made.left.name.empty() && made.right.name.empty()) {
      open.push_back(here.after(made, made.apply(made.left.constant, made.right.constant) != 0));
      continue;
    }
    open.push_back(here.after(made, true));
    if (made.what == opcode::branch || made.what == opcode::cas) open.push_back(here.after(made, false));
  }
  return paths;
}

bool carries_a_register(const path& cut) {
  std::set<std::string> inherited;
  std::set<std::string> changed;
  for (const step& each : std::span{cut.steps}.subspan(cut.last_round_step)) {
    for (const operand& used : {each.made->left, each.made->right}) {
      if (!used.name.empty() && !changed.contains(used.name)) inherited.insert(used.name);
    }
    changed.insert(each.made->target);
  }
  return std::ranges::any_of(inherited, [&](const std::string& name) { return changed.contains(name); });
}

}  // namespace warpring::litmus
