#include "stress/history/format.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <algorithm>
#include <sstream>

#include "stress/check/check.h"
#include "stress/history/timeline.h"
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
      "# queue\n# warpring-history 1\n# capacity 1\n"
      "enq 5 1 2 0\nfull 6 1 2 0 +\nenq_timeout 7 3 4 1\ndeq 5 5 6 2\ndeq -1 7 8 2\ndeq_timeout -1 9 10 2\n"
      "enq 8 11 - 3\ndeq -1 11 - 4\nclose -1 12 13 0\nenq_closed 9 14 15 0\ndeq_closed -1 16 17 2\n# operations 11\n";
  const history calls = read(text);
  CHECK(calls.capacity == 1U);
  CHECK(calls.operations[1] == operation{call::push, outcome::full, true, false, 0, 6, 1, 2});
  CHECK(calls.operations[4] == operation{call::pop, outcome::empty, false, false, 2, 0, 7, 8});
  CHECK(calls.operations[7] == operation{call::pop, outcome::pending, false, false, 4, 0, 11, never});
  CHECK(written(calls) == text);
}

TEST_CASE("so do its lines for the calls of a packed_ring") {
  const std::string text =
      "# queue\n# warpring-history 1\n# capacity 1\n"
      "overwrite 5 1 2 0\noverwrite_full 6 1 2 1\npeek 5 3 4 0\npeek -1 5 6 0\ninspect 7,1,9,2,0 7 8 0\n"
      "overwrite_closed 7 9 10 0\npeek_closed -1 11 12 0\n# operations 7\n";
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
      {"# queue\n# warpring-history 1\nenq 1 1 2\n# operations 2\n", "promises 2 operations, but there are 1"},
      {"# queue\n# stack\n", "line 2: the kind of container differs"},
      {"# queue\n" + std::string(5000, ' '), "line 2: the line is longer than 4096"},
      {"\xFF\xFE#", "UTF-16"},
      {"# queue\n\x1b[2J 1 2 3\n", "unknown operation '?[2J'"},
      {"# @object atomic-set\n", "line 1: the object is 'atomic-set'"},
      {"[1] call add(1)\n", "line 1: expected the header"},
      {"[1] call enqueue(1\n", "line 1: expected )"},
      {"[1] call enqueue\n", "line 1: enqueue needs a value"},
      {"[1] call dequeue\n[1] return\n", "line 2: expected a value, or empty"},
      {"[1] call dequeue\n[1] call dequeue\n", "line 2: call '1' has not returned"},
      {"[1] call dequeue\n[2] return 1\n", "line 2: call '2' is not in progress"},
      {"[1] call dequeue\n[1] ret", "line 2: expected call or return"},
      {"[1] call dequeue\nenq 1 1 2\n", "line 2: expected [ID]"},
  }));
  CHECK_THROWS_WITH(read(text), Catch::Matchers::ContainsSubstring(message));
}

TEST_CASE("a file reads the same however it was saved") {
  const history plain = read("# stack\npush 1 1 2\npop -1 3 4\n");
  CHECK(read("\xEF\xBB\xBF#STACK\r\n\r\n# capacity planning\r\n\tPush\t1  1 2 # first\rDEQ -1 3 4") == plain);
  const history violin = read(
      "# a note\n# @object atomic-stack\n[a] call push(x)\n  [2] CALL pop( )\n[a] Return\n[3] call pop\n[3] return x");
  CHECK(violin.order == discipline::stack);
  CHECK(to_string(violin.operations[0], violin) == "push x 3 5 0");
  CHECK(to_string(violin.operations[1], violin) == "pop -1 4 - 0");
  CHECK(to_string(violin.operations[2], violin) == "pop x 6 7 0");
}

TEST_CASE("a saved history that is cut off anywhere is refused") {
  std::mt19937_64 random{1};
  const std::string text = written(warpring::testing::linearizable_history(random, {12, true}));
  for (std::size_t length = 0; length + 1 < text.size(); ++length)
    CHECK_THROWS_AS(read(text.substr(0, length)), format_error);
}

TEST_CASE("a mangled file is refused or checked, and its text stays text in the picture") {
  const char* seed = std::getenv("TEST_RANDOM_SEED");
  std::mt19937_64 random{seed != nullptr ? std::stoull(seed) : 1};
  const std::string violin =
      "# @object atomic-stack\n[1] call push(<script>&)\n[2] call pop()\n[1] return\n[2] return \"x\n[3] call pop\n[4] "
      "call peek\n";
  const std::vector<std::string> scraps{"-",
                                        "-1",
                                        "\n",
                                        " ",
                                        "#",
                                        "+",
                                        "[",
                                        "]",
                                        "(",
                                        "9223372036854775806",
                                        "-9223372036854775808",
                                        "18446744073709551615",
                                        "<",
                                        "\xC3",
                                        std::string(1, '\0'),
                                        "# capacity 1\n",
                                        "0"};
  int accepted = 0;
  for (int round = 0; round < 20'000; ++round) {
    std::string text =
        round % 2 == 0
            ? violin
            : written(warpring::testing::linearizable_history(random, {6, true, discipline::queue, false, true}));
    for (auto edits = 1 + random() % 3; edits > 0; --edits) {
      text.replace(random() % text.size(), random() % 3, scraps[random() % scraps.size()]);
    }
    history calls;
    try {
      calls = read(text);
    } catch (const format_error&) {
      continue;
    }
    ++accepted;
    REQUIRE(read(written(calls)).operations == calls.operations);
    const verdict result = check(calls);
    std::ostringstream picture;
    draw_timeline(picture, calls, result.culprits, text);
    const std::string svg = picture.str();
    REQUIRE(std::ranges::count(svg, '<') == std::ranges::count(svg, '>'));
    REQUIRE(svg.find("<script") == std::string::npos);
    REQUIRE(std::ranges::all_of(svg, [](char c) { return c == '\n' || (c >= ' ' && c <= '~'); }));
  }
  CHECK(accepted > 1'000);
}
