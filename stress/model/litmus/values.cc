#include "stress/model/litmus/values.h"

#include <algorithm>

namespace warpring::litmus {
namespace {

using maybe = std::optional<value>;

/// Goes through the lanes again and again, each time as far as what is known allows.
class evaluation {
 public:
  evaluation(const test& whole, model::execution& run) : test_{&whole}, run_{&run} {
    for (const model::lane& each : run.lanes) known_.emplace_back(each.events.size());
  }

  std::optional<state> of(std::span<const path* const> paths) {
    do {
      learnt_ = stuck_ = false;
      registers_.clear();
      for (at_.lane = 0; at_.lane < paths.size() && !strayed_; ++at_.lane) follow(*paths[at_.lane]);
    } while (learnt_ && stuck_ && !strayed_);
    if (stuck_ || strayed_) return std::nullopt;
    return final_state();
  }

 private:
  /// Nothing that comes after a branch is known before its condition is.
  void follow(const path& way) {
    at_.place = 0;
    for (const auto& [made, taken] : way.steps) {
      const maybe left = operand_value(made->left);
      const maybe right = operand_value(made->right);
      const auto applied = [&](maybe first) { return first && right ? maybe{made->apply(*first, *right)} : maybe{}; };
      switch (made->what) {
        case opcode::load: registers_[made->target] = read(); break;
        case opcode::store: settle(right); break;
        case opcode::fence: ++at_.place; break;
        case opcode::compute: registers_[made->target] = applied(left); break;
        case opcode::branch:
          if (!goes(applied(left), taken)) return;
          break;
        case opcode::update: {
          const maybe old = registers_[made->target] = read();
          settle(made->exchanges ? right : applied(old));
          break;
        }
        case opcode::cas: {
          const maybe old = registers_[made->target] = read();
          const bool decided = goes(old && left ? maybe{*old == *left} : maybe{}, taken);
          if (taken) settle(decided ? right : maybe{});
          break;
        }
      }
    }
  }

  /// Whether `condition` is known to be as the path has it.
  bool goes(maybe condition, bool taken) {
    stuck_ = stuck_ || !condition;
    strayed_ = strayed_ || (condition && (*condition != 0) != taken);
    return condition && !strayed_;
  }

  [[nodiscard]] maybe operand_value(const operand& used) const {
    const auto set = used.name.empty() ? registers_.end() : registers_.find(used.name);
    return set != registers_.end() ? set->second : value_of(used, test_->initial);
  }

  maybe read() {
    const model::event& made = (*run_)[at_];
    const model::event_id source = made.source;
    if (source == model::initial_write) return settle(value_of({test_->words[made.word]}, test_->initial));
    return settle(known_[source.lane][source.place]);
  }

  /// Gives the next event its value, if that is known.
  maybe settle(maybe found) {
    maybe& held = known_[at_.lane][at_.place];
    stuck_ = stuck_ || !found;
    learnt_ = learnt_ || (found && !held);
    held = found;
    (*run_)[at_].value = static_cast<std::uint64_t>(found.value_or(0));
    ++at_.place;
    return found;
  }

  [[nodiscard]] state final_state() const {
    state final = test_->initial;
    for (const auto& [name, held] : registers_) {
      if (!name.empty()) final[name] = held.value_or(0);
    }
    std::vector<std::uint16_t> last_ranks(test_->words.size());
    run_->for_each([&](model::event_id /*id*/, const model::event& each) {
      if (each.what != model::kind::write || each.is_fence() || each.rank < last_ranks[each.word]) return;
      last_ranks[each.word] = each.rank;
      final[test_->words[each.word]] = static_cast<value>(each.value);
    });
    return final;
  }

  const test* test_;
  model::execution* run_;
  std::vector<std::vector<maybe>> known_;
  std::map<std::string, maybe> registers_;
  model::event_id at_{0, 0};
  bool learnt_ = false;
  bool stuck_ = false;
  bool strayed_ = false;
};

}  // namespace

std::optional<state> evaluate(const test& whole, std::span<const path* const> paths, model::execution& run) {
  return evaluation{whole, run}.of(paths);
}

}  // namespace warpring::litmus
