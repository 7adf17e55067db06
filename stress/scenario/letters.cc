#include "stress/scenario/letters.h"

#include <algorithm>
#include <array>

namespace warpring::stress {
namespace {

struct lettered_call {
  char letter;
  const char* name;
  action act;
  manner how;
};

constexpr std::array lettered_calls{lettered_call{'+', "try_push", action::push, manner::once},
                                    lettered_call{'-', "try_pop", action::pop, manner::once},
                                    lettered_call{'>', "push", action::push, manner::waiting},
                                    lettered_call{'<', "pop", action::pop, manner::waiting},
                                    lettered_call{'!', "push_overwrite", action::push, manner::overwrite},
                                    lettered_call{'?', "try_peek", action::pop, manner::peek},
                                    lettered_call{'x', "close", action::close, manner::once}};

const lettered_call& call_of(char letter) { return *std::ranges::find(lettered_calls, letter, &lettered_call::letter); }

}  // namespace

phase phase_of(std::span<const std::string> lanes, bool packed) {
  phase calls;
  calls.blocks = static_cast<std::uint32_t>(lanes.size());
  calls.steps.resize(calls.blocks * std::ranges::max(lanes, {}, &std::string::size).size());
  for (std::uint32_t lane = 0; lane < calls.blocks; ++lane) {
    std::uint32_t round = 0;
    for (const char letter : lanes[lane]) {
      const lettered_call& made = call_of(letter);
      const manner how = packed || made.how < manner::overwrite ? made.how : manner::once;
      calls.at(round++, lane) = {.act = made.act, .how = how, .count = 1};
    }
  }
  return calls;
}

const char* name_of_call(char letter) { return call_of(letter).name; }

}  // namespace warpring::stress
