// Reading litmus tests.
#include "stress/model/litmus/read.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "stress/model/litmus/executions.h"

namespace {

bool verdict_of(const std::string& text) { return warpring::litmus::holds(warpring::litmus::read_test(text)); }

/// Lane 0 stores 1 in x, and lane 1 loads it into r0.
std::string with_claim(const std::string& claim, const std::string& store = "st.weak x, 1") {
  return "PTX name+1\n{ x=0; P1:r1=-5; }\nP0@cta 0,gpu 0 | P1@cta 1,gpu 0 ;\n" + store + " | ld.weak r0, x ;\n" + claim;
}

}  // namespace

TEST_CASE("the three quantifiers") {
  CHECK(verdict_of(with_claim("exists (P1:r0 == 1)")));
  CHECK_FALSE(verdict_of(with_claim("exists (P1:r0 == 2)")));
  CHECK(verdict_of(with_claim("~exists (1:r0 = 2)")));
  CHECK_FALSE(verdict_of(with_claim("~exists (1:r0 = 0)")));
  CHECK(verdict_of(with_claim("forall (x == 1 /\\ 1:r1 == -5)")));
  CHECK_FALSE(verdict_of(with_claim("forall (1:r0 == x)")));
}

TEST_CASE("negation binds tightest, and then conjunction") {
  CHECK(verdict_of(with_claim("forall x == 1 \\/ x == 2 /\\ x == 3")));
  CHECK_FALSE(verdict_of(with_claim("forall (x == 1 \\/ x == 2) /\\ x == 3")));
  CHECK_FALSE(verdict_of(with_claim("forall ~x == 2 /\\ x != 1")));
  CHECK(verdict_of(with_claim("forall not (x == 2 /\\ x != 1)")));
}

TEST_CASE("comments, a byte order mark and other systems' line ends change nothing") {
  CHECK(verdict_of(
      "\xEF\xBB\xBFPTX a\r\n\"two {\r\nlines\"\r\n{\r\nx = 2;\r\n};\r\n P0@cta 0, gpu 0 ; (* one *)\r\n"
      " ld.weak r0, x ; // two\r\n ld r1, 3 ;\r\n mul r0, r0, r1 ;\r\nlocations [x;]\r\nforall\r\n(0:r0 = 6);"));
}

TEST_CASE("what the model lacks is unsupported") {
  for (const char* const lacking : {"bar.cta.sync 0", "fence.proxy.alias", "st.relaxed.cluster x, 1", "sust.weak x, 1",
                                    "st.volatile x, 1", "atom.relaxed.gpu.div r0, x, 2", "st.weak r0, 1"}) {
    INFO(lacking);
    CHECK_THROWS_AS(verdict_of(with_claim("exists (x == 1)", lacking)), warpring::litmus::unsupported);
  }
}

TEST_CASE("a mistake is named") {
  CHECK_THROWS_WITH(verdict_of(""), "line 1: expected `PTX`, and found the end");
  CHECK_THROWS_WITH(verdict_of(with_claim("")), "line 5: expected a name, and found the end");
  CHECK_THROWS_WITH(verdict_of(with_claim("exists (x == 1")), "line 5: expected `)`, and found the end");
  CHECK_THROWS_WITH(verdict_of(with_claim("exists x == 1)")), "line 5: a `)` has no `(`");
  CHECK_THROWS_WITH(verdict_of(with_claim("exists (x == 1)", "st.weak x 1")), "line 4: expected `,`, and found `1`");
  CHECK_THROWS_WITH(verdict_of(with_claim("exists (x == 1)", "goto LC9")), "P0 has no label LC9");
  CHECK_THROWS_WITH(verdict_of(with_claim("exists (0:r7 == 0)")),
                    "the condition names 0:r7, which is nowhere else in the test");
}
