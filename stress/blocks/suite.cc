#include "stress/blocks/suite.h"

namespace warpring::stress {

bench draw_bench(dice& random, extent size) {
  bench setup{.seed = random.next()};
  const auto shape = [&](std::uint32_t blocks, std::uint32_t block_threads, std::uint32_t rounds) {
    setup.blocks = blocks;
    setup.block_threads = block_threads;
    setup.rounds = rounds;
  };
  const bool wide = random.one_in(size == extent::small ? 16 : 2);
  const std::uint32_t few = random.between(2, 3);
  const std::uint32_t lanes = random.between(1, 3);
  const std::uint32_t rounds = random.between(2, 6);
  const std::uint32_t many = random.between(1, 300);
  const std::uint32_t gpu_lanes = random.pick({1U, 33U, 256U, 1024U});
  switch (size) {
    case extent::tiny: wide ? shape(1, 2, 2) : shape(2, 1, 4); break;
    case extent::freeze: shape(few, lanes, 4); break;
    case extent::small: wide ? shape(few - 1, 30 + lanes, 2) : shape(few, lanes, rounds); break;
    case extent::threads: wide ? shape(2 * few + 2, 1, 4'000) : shape(few, 1, rounds); break;
    case extent::gpu: wide ? shape(many, gpu_lanes, gpu_lanes > 33 ? 2 : 24) : shape(few, lanes, rounds); break;
  }
  setup.stamped = size == extent::freeze || !random.one_in(3);
  return setup;
}

std::string describe(const bench& setup) {
  return std::to_string(setup.blocks) + " x " + std::to_string(setup.block_threads) + " threads, " +
         std::to_string(setup.rounds) + " rounds" + (setup.stamped ? "" : ", no stamps");
}

operation operation_of(const record& entry, std::uint32_t thread) {
  const auto result = static_cast<outcome>(entry.state - 1);
  return {.result = result,
          .thread = thread,
          .value = entry.value,
          .start = entry.start,
          .end = result == outcome::pending ? never : entry.end};
}

void unstamp(operation& op, stamp launch, const std::vector<operation>& earlier) {
  op.start = launch;
  op.end = op.end == never ? never : launch;
  op.follows = !earlier.empty() && earlier.back().thread == op.thread && earlier.back().start == launch;
}

}  // namespace warpring::stress
