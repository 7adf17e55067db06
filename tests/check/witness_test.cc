// Witnesses for long histories, in which many calls overlap.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "stress/check/check.h"
#include "tests/support/crowds.h"
#include "tests/support/histories.h"

using namespace warpring::stress;
using namespace warpring::testing;

TEST_CASE("nine in ten of a crowd's histories are proved, whichever way full is meant") {
  const bool full_counts_calls = GENERATE(false, true);
  std::mt19937_64 random{1};
  int tried = 0;
  int proven = 0;
  for (const auto& [threads, lanes] : {std::pair{4U, 1U}, {16, 1}, {64, 1}, {64, 8}, {1024, 1}, {4096, 32}}) {
    for (const std::uint64_t capacity : {1, 3, 16, 128}) {
      for (const bool mixed_calls : {false, true}) {
        const crowd_shape shape{8192, threads, lanes, capacity, 0.6, mixed_calls, mixed_calls, full_counts_calls};
        const finding found = check(crowd_history(random, shape)).found;
        REQUIRE(found != finding::violation);
        ++tried;
        if (found == finding::linearizable) ++proven;
      }
    }
  }
  CHECK(10 * proven >= 9 * tried);
}

TEST_CASE("most histories of a few threads are proved with peeks, inspections and overwrites in them") {
  const auto [overwriting, looking] = GENERATE(std::pair{0.0, 0.5}, std::pair{0.5, 0.0}, std::pair{0.4, 0.5});
  std::mt19937_64 random{1};
  int tried = 0;
  int proven = 0;
  for (const std::uint32_t threads : {2, 4, 8}) {
    for (const std::uint64_t capacity : {1, 3, 16, 128}) {
      for (const bool full_counts_calls : {false, true}) {
        const crowd_shape shape{512, threads, 1, capacity, 0.6, false, true, full_counts_calls, overwriting, looking};
        const finding found = check(crowd_history(random, shape)).found;
        REQUIRE(found != finding::violation);
        ++tried;
        if (found == finding::linearizable) ++proven;
      }
    }
  }
  CHECK(4 * proven >= 3 * tried);
}

TEST_CASE("a push that outlasts its item holds a place for as long as it lasts") {
  const auto has_witness = [](const char* lines) {
    history calls = parse(lines, 1);
    calls.full_counts_calls = true;
    return check_with_witness(calls).found == finding::linearizable;
  };
  CHECK(has_witness("enq 1 0 9; deq 1 1 2; full 2 4 5"));
  CHECK_FALSE(has_witness("enq 1 0 3; deq 1 1 2; full 2 4 5"));
}

TEST_CASE("a long history has no witness if it hides a violation that the necessary conditions miss") {
  std::mt19937_64 random{1};
  history calls = crowd_history(random, {2000, 16, 1, 1, 0.5, false, false, false});
  REQUIRE(check(calls).found == finding::linearizable);

  calls.operations.insert(calls.operations.end(),
                          {{.kind = call::push, .result = outcome::full, .start = -9, .end = -7},
                           {.kind = call::push, .value = ~0ULL, .start = -8, .end = -4},
                           {.kind = call::pop, .result = outcome::empty, .start = -6, .end = -5},
                           {.kind = call::pop, .value = ~0ULL, .start = -3, .end = -2}});
  CHECK(check(calls).found == finding::inconclusive);
}
