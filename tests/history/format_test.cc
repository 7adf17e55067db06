#include "stress/history/format.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <sstream>

#include "tests/support/histories.h"

using namespace warpring::stress;

namespace {

history read(const std::string& text) {
  std::istringstream in{text};
  return read_history(in);
}

std::string written(const history& calls) {
  std::ostringstream out;
  write_history(out, calls);
  return out.str();
}

}  // namespace

TEST_CASE("a history reads back as it was written") {
  std::mt19937_64 random{GENERATE(1U, 2U, 3U)};
  for (int i = 0; i < 300; ++i) {
    const history calls =
        warpring::testing::linearizable_history(random, {20, i % 4 != 0, static_cast<discipline>(i % 3), i % 5 == 0});
    REQUIRE(read(written(calls)) == calls);
  }
}

TEST_CASE("version 1 of the format stays as it is") {
  const std::string text =
      "# queue\n# warpring-history 1\n# capacity 1\n# operations 11\n"
      "enq 5 1 2 0\nfull 6 1 2 0 +\nenq_timeout 7 3 4 1\ndeq 5 5 6 2\ndeq -1 7 8 2\ndeq_timeout -1 9 10 2\n"
      "enq 8 11 - 3\ndeq -1 11 - 4\nclose -1 12 13 0\nenq_closed 9 14 15 0\ndeq_closed -1 16 17 2\n";
  const history calls = read(text);
  CHECK(calls.capacity == 1U);
  CHECK(calls.operations[1] == operation{call::push, outcome::full, true, false, 0, 6, 1, 2});
  CHECK(calls.operations[4] == operation{call::pop, outcome::empty, false, false, 2, 0, 7, 8});
  CHECK(calls.operations[7] == operation{call::pop, outcome::pending, false, false, 4, 0, 11, never});
  CHECK(written(calls) == text);
}

TEST_CASE("so do its lines for the calls of a packed_ring") {
  const std::string text =
      "# queue\n# warpring-history 1\n# capacity 1\n# operations 7\n"
      "overwrite 5 1 2 0\noverwrite_full 6 1 2 1\npeek 5 3 4 0\npeek -1 5 6 0\ninspect 7,1,9,2,0 7 8 0\n"
      "overwrite_closed 7 9 10 0\npeek_closed -1 11 12 0\n";
  const history calls = read(text);
  CHECK(calls.operations[0] == operation{call::push, outcome::ok, false, true, 0, 5, 1, 2});
  CHECK(calls.operations[3].is(call::peek, outcome::empty));
  CHECK(calls.operations[4].value == (std::uint64_t{7} << 32 | 1 << 8 | 9 << 4 | 2 << 2));
  CHECK(written(calls) == text);
}

TEST_CASE("a malformed file is refused with its line and the cause") {
  const auto [text, message] = GENERATE(table<std::string, std::string>({
      {"", "no operations"},
      {"enq 1 1 2\n", "line 1: expected the header"},
      {"# queue\npoke 1 1 2\n", "line 2: unknown operation 'poke'"},
      {"# queue\nenq 1 1\n", "line 2: expected an end stamp"},
      {"# queue\nenq x 1 2\n", "line 2: expected a value"},
      {"# queue\nenq 1 3 2\n", "line 2: the call ends before it starts"},
      {"# queue\nfull 1 3 -\n", "line 2: expected an end stamp"},
      {"# queue\nclose 1 3 4\n", "line 2: expected -1"},
      {"# queue\nenq 1 1 2 0 +\n", "line 2: the first operation"},
      {"# queue\nenq 1 1 2 0 ?\n", "line 2: unexpected text"},
      {"# queue\n# capacity 0\n", "line 2: the capacity"},
      {"# queue\n# warpring-history 99\n", "line 2: format version 99"},
      {"# queue\n# operations 2\nenq 1 1 2\n", "promises 2 operations, but there are 1"},
  }));
  CHECK_THROWS_WITH(read(text), Catch::Matchers::ContainsSubstring(message));
}
