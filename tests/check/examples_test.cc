// One history for each rule of the checker.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "stress/check/check.h"
#include "tests/support/histories.h"

using namespace warpring::stress;
using Catch::Matchers::ContainsSubstring;
using warpring::testing::parse;

TEST_CASE("each kind of violation is named") {
  const auto [lines, reason] = GENERATE(table<std::string, std::string>({
      {"deq 1 1 2", "never pushed"},
      {"full 1 1 2; enq 2 0 0; enq 3 0 0; deq 1 3 4", "never pushed"},
      {"deq 1 1 2; enq 1 3 4", "before its push"},
      {"enq 1 1 2; deq 1 3 4; deq 1 3 4", "twice"},
      {"enq 1 1 2; enq 2 3 4; deq 2 5 6; deq 1 7 8", "overtakes"},
      {"enq 1 1 2; enq 2 3 4; deq 2 5 6", "overtakes"},
      {"enq 1 1 2; enq 2 3 4; deq 2 5 6; deq -1 7 -", "overtakes"},
      {"enq 1 1 2; deq -1 10 11", "empty"},
      {"enq 1 1 2; deq_timeout -1 10 11", "empty"},
      {"enq 1 0 1; deq -1 2 9; enq 2 3 4; deq 1 5 6; deq 2 10 11", "empty"},
      {"enq 1 1 2; enq 2 1 2; enq 3 1 2", "more than its capacity"},
      {"enq 1 1 2; full 2 3 4", "finds the queue full"},
      {"enq 1 1 2; enq_timeout 2 3 4", "finds the queue full"},
      {"enq_closed 1 1 2; close -1 3 4", "before any close"},
      {"deq_closed -1 1 2", "before any close"},
      {"close -1 1 2; enq 1 3 4", "accepted after"},
      {"close -1 1 -; enq_closed 1 2 3; enq 2 4 5", "accepted after"},
      {"close -1 1 2; deq -1 3 4", "as if it were open"},
      {"enq 1 1 9; close -1 2 3; deq_closed -1 4 5", "drained"},
      {"enq 1 1 2 0; enq 2 1 2 0 +; deq 2 3 4; deq 1 5 6", "own order"},
      {"enq 1 1 2; enq 2 3 4; deq 2 5 6 0; deq 1 5 6 0 +", "own order"},
      {"enq 1 0 0 0; enq 2 0 0 0 +; deq 2 0 0 1; deq 1 0 0 1 +", "own order"},
  }));
  CAPTURE(lines);
  const history calls = parse(lines, 2);
  const verdict fast = check_fast(calls);
  CHECK(fast.found == finding::violation);
  CHECK_THAT(fast.reason, ContainsSubstring(reason));
  CHECK_FALSE(fast.culprits.empty());
  CHECK(check_by_search(calls).found == finding::violation);
}

TEST_CASE("equal stamps overlap, and pending calls may or may not have happened") {
  const std::string lines =
      GENERATE("enq 1 1 1; deq 1 5 5", "deq 1 1 2; enq 1 2 3", "enq 1 1 2; deq -1 2 3",
               "enq 1 1 2; enq 2 2 3; deq 2 4 5; deq 1 6 7", "enq 1 0 1; deq -1 2 9; enq 2 3 5; deq 1 5 6",
               "enq 1 1 -; deq -1 5 6", "enq 1 1 -; deq 1 5 6", "enq 1 1 2; deq -1 3 -; deq -1 5 6");
  CAPTURE(lines);
  CHECK(check_fast(parse(lines)).found == finding::linearizable);
  CHECK(check_by_search(parse(lines)).found == finding::linearizable);
}

TEST_CASE("the search decides what the fast check leaves open") {
  const auto [lines, truth] = GENERATE(table<std::string, finding>({
      {"full 9 1 3; enq 1 2 6; deq -1 4 5", finding::violation},
      {"full 9 1 3; enq 1 2 6", finding::linearizable},
      {"enq 1 0 1; enq 2 2 20; close -1 3 4; enq_closed 3 5 6; deq 1 7 8", finding::violation},
      {"enq 1 0 1; enq_closed 2 2 20; close -1 3 4; deq 1 7 8; deq_closed -1 9 10", finding::linearizable},
      {"enq 1 1 2; deq 1 3 4; enq 1 5 6; deq 1 7 8", finding::linearizable},
      {"enq 1 1 2; deq 1 3 4; deq 1 5 6; enq 1 7 8", finding::violation},
  }));
  CAPTURE(lines);
  CHECK(check_fast(parse(lines, 1)).found == finding::inconclusive);
  CHECK(check(parse(lines, 1)).found == truth);
}

TEST_CASE("what cannot be decided is inconclusive") {
  CHECK(check(parse("enq 1 1 2; full 2 3 4")).found == finding::inconclusive);
  CHECK(check_by_search(parse("enq 1 0 9; enq 2 0 9; enq 3 0 9; deq 4 0 9"), 3).found == finding::inconclusive);
}

TEST_CASE("a violation is described with the calls that show it") {
  const history calls = parse("enq 7 0 0; deq 7 0 0; enq 1 0 1; deq -1 2 9 5; enq 2 3 4; deq 1 5 6");
  CHECK(describe(check(calls), calls) ==
        "violation (a pop finds the queue empty, but some value is in it throughout)\n"
        "    deq -1 2 9 5\n    enq 1 0 1 0\n    deq 1 5 6 0\n    enq 2 3 4 0");
}

TEST_CASE("where full counts calls in progress, each holds one place and no more") {
  const auto [lines, truth] = GENERATE(table<std::string, finding>({
      {"full 9 1 3; enq 1 2 6; deq -1 4 5; enq 2 0 0", finding::violation},
      {"full 9 1 3; enq 1 2 6; enq 2 2 6; deq -1 4 5", finding::linearizable},
      {"full 9 1 3; full 8 1 3; full 7 3 4", finding::linearizable},
      {"full 9 1 3; full 8 1 3", finding::violation},
      {"enq 1 0 0; enq 2 1 1; deq 1 2 9; deq 2 3 4; enq 3 5 5; full 4 6 7", finding::linearizable},
      {"enq 1 0 0; enq 2 1 1; deq 1 2 9; deq 2 3 4; full 4 6 7", finding::violation},
      {"enq 1 0 -; deq -1 1 2; full 2 3 4", finding::violation},
  }));
  CAPTURE(lines);
  history calls = parse(lines, 2);
  calls.full_counts_calls = true;
  CHECK(check_by_search(calls).found == truth);
  calls.full_counts_calls = false;
  CHECK(check_by_search(calls).found == finding::violation);
}

TEST_CASE("a stack gives its newest value, and a bag any") {
  history calls = parse("enq 1 1 2; enq 2 3 4; enq 3 5 6; deq 3 7 8; deq 1 9 10");
  calls.order = discipline::bag;
  CHECK(check(calls).found == finding::linearizable);
  calls.order = discipline::stack;
  CHECK(check(calls).found == finding::violation);
  calls.operations.back().value = 2;
  CHECK(check(calls).found == finding::linearizable);
}

TEST_CASE("the calls of a packed_ring are judged by its model") {
  const auto [lines, truth] = GENERATE(table<std::string, finding>({
      {"enq 1 1 2; overwrite 2 3 4; peek 2 5 6; inspect 1,1,8,0,0 7 8; deq 2 9 10", finding::linearizable},
      {"enq 1 1 2; overwrite 2 3 4; deq 1 5 6", finding::violation},
      {"enq 1 1 2; overwrite 2 3 4; inspect 1,1,0,0,0 5 6", finding::violation},
      {"overwrite 2 3 4; deq -1 5 6", finding::violation},
      {"enq 1 1 2; overwrite_full 2 3 4", finding::violation},
      {"enq 1 1 2; deq 1 3 4; peek 1 5 6", finding::violation},
      {"enq 1 1 2; peek -1 3 4", finding::violation},
      {"inspect 0,0,0,3,0 1 2; inspect 0,0,3,0,1 3 4; inspect 0,0,2,0,0 5 6", finding::linearizable},
      {"inspect 0,0,0,1,0 1 4; inspect 0,0,0,2,0 2 3", finding::violation},
  }));
  CAPTURE(lines);
  CHECK(check(parse(lines, 1)).found == truth);
}

TEST_CASE("a deep stack is checked, and a swap in it is narrowed to four calls") {
  constexpr stamp depth = 20'000;
  history calls{.capacity = {}, .operations = {}, .order = discipline::stack};
  for (stamp i = 0; i < 2 * depth; ++i) {
    const auto value = static_cast<std::uint64_t>(i < depth ? i : 2 * depth - 1 - i);
    calls.operations.push_back({.kind = i < depth ? call::push : call::pop, .value = value, .start = i, .end = i});
  }
  CHECK(check(calls).found == finding::linearizable);
  std::swap(calls.operations[777].value, calls.operations[778].value);
  CHECK(check(calls).culprits.size() == 4);
}

TEST_CASE("a long history with full is proven by its order, and one with repeated values only convicted") {
  std::string lines;
  for (int lap = 0; lap < 50; ++lap) {
    const auto at = [&](int start, int end) {
      return ' ' + std::to_string(10 * lap + start) + ' ' + std::to_string(10 * lap + end) + ';';
    };
    lines += "enq " + std::to_string(lap) + at(0, 4) + "full 0" + at(1, 3) + "deq " + std::to_string(lap) + at(2, 6);
  }
  CHECK(check(parse(lines, 1)).found == finding::linearizable);
  CHECK(check(parse(lines + "enq 1 900 901", 1)).found == finding::inconclusive);
  CHECK(check(parse(lines + "enq 1 900 901; deq 2 902 903", 1)).found == finding::violation);
}

TEST_CASE("loose refusals allow what a scan of shards can see, and no more") {
  const auto judged = [](const std::string& lines) { return check(parse("# refusals loose;" + lines, 2)).found; };
  CHECK(judged("enq 1 1 2; deq -1 3 9; enq 2 4 5; deq 1 6 7") != finding::violation);
  CHECK(judged("enq 1 1 2; deq -1 3 9") == finding::violation);
  CHECK(judged("enq 1 1 2; full 3 3 9; deq 1 4 5; enq 2 6 7") != finding::violation);
  CHECK(judged("enq 1 1 2; full 3 3 9") == finding::violation);
}
