#include "stress/blocks/marked_suite.h"

#include <algorithm>

#include "stress/check/order_search.h"

namespace warpring::stress {
namespace {

using marked_note = marked_suite::call_note;
using verb = marked_suite::verb;

struct word_model {
  bool apply(std::size_t i, op_set /*done*/) {
    const marked_note& call = (*calls)[i];
    std::uint32_t answer = call.what == verb::store ? 0 : state;
    if (call.what == verb::compare_and_set) answer = state == call.expected ? 1 : 0;
    if (call.what == verb::attempt_mark) answer = state / 4 == call.expected / 4U ? 1 : 0;

    if (call.what == verb::attempt_mark) {
      if (answer == 1) state = state / 4 * 4 + call.desired % 4U;
    } else if (call.what != verb::load && (call.what != verb::compare_and_set || answer == 1)) {
      state = call.desired;
    }
    return answer == call.stamps.value || operation_of(call.stamps, 0).result == outcome::pending;
  }

  [[nodiscard]] std::string key() const { return std::to_string(state); }

  const std::vector<marked_note>* calls;
  std::uint32_t state = 0;
};

}  // namespace

trial marked_suite::run(std::uint64_t number, extent size, const launcher& launch) {
  dice random{dice{number}.next()};
  bench setup = draw_bench(random, size);
  setup.rounds = std::min(setup.rounds, size == extent::tiny ? 2U : 8U);
  setup.blocks = std::min(setup.blocks, 32U);
  setup.stamped = true;

  trial result;
  result.summary = describe(setup);
  const std::uint32_t words = words_for(setup);
  shared_bytes shared{(2 + words) * sizeof(pointer)};
  const std::vector<marked_note> notes = launch_for_notes<marked_note>(launch, setup, shared.span(), result);

  for (std::uint32_t word = 0; word < words && result.failure.empty(); ++word) {
    std::vector<marked_note> calls;
    std::vector<operation> stamps;
    for (std::uint32_t thread = word; thread < setup.threads(); thread += words) {
      for (const marked_note& call : std::span{notes}.subspan(std::size_t{thread} * setup.rounds, setup.rounds)) {
        if (call.stamps.state == 0) continue;
        calls.push_back(call);
        stamps.push_back(operation_of(call.stamps, thread));
        if (stamps.back().result == outcome::ok) ++result.successful;
      }
    }
    if (order_search<word_model>{stamps, 0, ~std::size_t{0}}.run({&calls}).found != finding::linearizable) {
      result.failure = "no order of the calls on word " + std::to_string(word) + " fits a marked pointer";
    }
  }
  return result;
}

}  // namespace warpring::stress
