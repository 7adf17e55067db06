// The verdict on what the inlined kernels write down.
#include "stress/inlined/ledger.h"

#include <catch2/catch_test_macros.hpp>

#include <vector>

namespace warpring::stress::inlined {

TEST_CASE("the audit of items names each kind of fault, with its count and its first case") {
  const auto audit = [](const std::vector<item_fate>& fates) { return audit_items(fates); };
  constexpr item_fate unused{};
  constexpr item_fate sound{.pushes = 1, .pops = 1, .pushed_to = 1, .popped_from = 1};
  constexpr item_fate lost{.pushes = 1, .pops = 0, .pushed_to = 0, .popped_from = 0};
  constexpr item_fate duplicated{.pushes = 1, .pops = 2, .pushed_to = 0, .popped_from = 0};
  constexpr item_fate invented{.pushes = 0, .pops = 1, .pushed_to = 0, .popped_from = 0};
  constexpr item_fate strayed{.pushes = 1, .pops = 1, .pushed_to = 0, .popped_from = 1};
  CHECK(audit({unused, sound}).empty());
  CHECK(audit({sound, lost, duplicated, lost}) ==
        "items duplicated: 1, the first being number 2; items lost: 2, the first being number 1");
  CHECK(audit({invented}).starts_with("items popped but never pushed: 1"));
  CHECK(audit({strayed}).starts_with("items from the wrong queue: 1"));
}

TEST_CASE("the audit of places wants one holder for each that is used, and none beyond") {
  const auto audit = [](const std::vector<std::uint32_t>& holders) { return audit_places(holders, 2); };
  CHECK(audit({1, 1, 0}).empty());
  CHECK(audit({1, 0, 0}).starts_with("places lost: 1"));
  CHECK(audit({2, 1, 0}).starts_with("places with several holders: 1"));
  CHECK(audit({1, 1, 1}).starts_with("places held beyond those used: 1"));
  CHECK(audit({1}) == "2 places are used, of 1");
}

TEST_CASE("torn items, impossible answers and a run in which nothing succeeded are faults") {
  CHECK(audit_totals({.successful = 1, .refused = 1}).empty());
  CHECK(audit_totals({.successful = 1, .torn_items = 3}) == "torn items: 3");
  CHECK(audit_totals({.successful = 1, .wrong_answers = 2}).ends_with("give: 2"));
  CHECK(audit_totals({.refused = 1}) == "no call succeeded");
}

}  // namespace warpring::stress::inlined
