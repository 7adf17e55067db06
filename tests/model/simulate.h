// Runs a litmus test's lanes in the simulator, each as a block.
#pragma once

#include <array>

#include "stress/model/litmus/test.h"
#include "stress/sim/world.h"

namespace warpring::testing {

class simulated_test {
 public:
  explicit simulated_test(const litmus::test& whole) : test_{&whole} {}

  /// Returns the launch's failure.
  std::string run(sim::schedule& turns) {
    words_ = {};
    return sim::launch(turns, static_cast<std::uint32_t>(test_->lanes.size()), 1, [this](sim::lane_id lane) {
      registers_.at(lane) = run_lane(test_->lanes[lane]);
      sim::world::current()->note(std::as_bytes(std::span{registers_.at(lane)}));
    });
  }

  /// Without its zeros.
  [[nodiscard]] litmus::state final_state() const {
    litmus::state final;
    for (std::size_t word = 1; word < test_->words.size(); ++word) final[test_->words[word]] = words_.at(word);
    for (std::size_t lane = 0; lane < test_->lanes.size(); ++lane) {
      for (std::size_t number = 0; number < registers{}.size(); ++number) {
        final[litmus::register_name(lane, 'r' + std::to_string(number))] = registers_.at(lane).at(number);
      }
    }
    return without_zeros(final);
  }

  static litmus::state without_zeros(litmus::state final) {
    std::erase_if(final, [](const auto& entry) { return entry.second == 0; });
    return final;
  }

 private:
  using registers = std::array<litmus::value, 5>;

  static sim::verb verb_of(const litmus::instruction& made) {
    switch (made.what) {
      case litmus::opcode::load: return sim::verb::load;
      case litmus::opcode::store: return sim::verb::store;
      case litmus::opcode::cas: return sim::verb::strong_cas;
      case litmus::opcode::fence: return sim::verb::fence;
      default: return made.exchanges ? sim::verb::exchange : made.apply(1, 1) == 2 ? sim::verb::add : sim::verb::bit_or;
    }
  }

  registers run_lane(const litmus::program& lane) {
    registers held{};
    const auto named = [&](const std::string& name) -> litmus::value& { return held.at(name.back() - '0'); };
    for (std::size_t next = 0; next < lane.instructions.size();) {
      const litmus::instruction& made = lane.instructions[next++];
      if (made.what == litmus::opcode::branch) {
        if (made.apply(named(made.left.name), made.right.constant) != 0) next = made.destination;
        continue;
      }
      const sim::reply got = sim::perform({.what = verb_of(made),
                                           .where = sim::site::current(),
                                           .address = &words_.at(made.word),
                                           .bytes = sizeof(litmus::value),
                                           .acquires = made.acquires,
                                           .releases = made.releases,
                                           .acquires_on_failure = made.acquires,
                                           .sequential = made.sequential,
                                           .operand = static_cast<std::uint64_t>(made.right.constant),
                                           .expected = static_cast<std::uint64_t>(made.left.constant)});
      if (!made.target.empty()) named(made.target) = static_cast<litmus::value>(got.value);
    }
    return held;
  }

  const litmus::test* test_;
  std::array<litmus::value, 3> words_{};
  std::array<registers, 3> registers_{};
};

}  // namespace warpring::testing
