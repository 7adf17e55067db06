// What PTX allows, with a pair of tests for each axiom: one outcome that it forbids, and a near one that it does not.
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "stress/model/litmus/executions.h"
#include "stress/model/litmus/read.h"
#include "tests/model/random_programs.h"

namespace {

const std::vector<std::string> one_block{"cta 0,gpu 0", "cta 0,gpu 0"};
const std::vector<std::string> two_devices{"cta 0,gpu 0", "cta 0,gpu 1"};

bool can_end(const std::string& condition, const std::vector<std::string>& lanes,
             const std::vector<std::string>& seats = {}) {
  using namespace warpring;
  return litmus::holds(litmus::read_test(testing::litmus_text(lanes, "exists " + condition, seats)));
}

/// Whether the reader can see the flag y and miss the data x.
bool loses_message(const std::string& raise, const std::string& look, const std::vector<std::string>& seats = {}) {
  return can_end("1:r0 == 1 /\\ 1:r1 == 0", {"st.weak x, 1;" + raise, look + "; ld.weak r1, x"}, seats);
}

}  // namespace

TEST_CASE("a release and an acquire order only lanes that both scopes include") {
  CHECK_FALSE(loses_message("st.release.gpu y, 1", "ld.acquire.gpu r0, y"));
  CHECK(loses_message("st.relaxed.gpu y, 1", "ld.acquire.gpu r0, y"));
  CHECK(loses_message("st.release.gpu y, 1", "ld.relaxed.gpu r0, y"));
  CHECK(loses_message("st.release.cta y, 1", "ld.acquire.gpu r0, y"));
  CHECK_FALSE(loses_message("st.release.cta y, 1", "ld.acquire.gpu r0, y", one_block));
  CHECK(loses_message("st.release.sys y, 1", "ld.acquire.gpu r0, y", two_devices));
  CHECK_FALSE(loses_message("st.release.sys y, 1", "ld.acquire.sys r0, y", two_devices));
}

TEST_CASE("release and acquire patterns") {
  const std::string fenced_look = "ld.relaxed.gpu r0, y; fence.acq_rel.gpu";
  CHECK_FALSE(loses_message("fence.acq_rel.gpu; st.relaxed.gpu y, 1", fenced_look));
  CHECK(loses_message("fence.acq_rel.cta; st.relaxed.gpu y, 1", fenced_look));
  CHECK(loses_message("fence.acq_rel.gpu; st.weak y, 1", fenced_look));
  CHECK_FALSE(loses_message("st.release.gpu y, 2; st.relaxed.gpu y, 1", fenced_look));
  CHECK(loses_message("st.release.gpu z, 2; st.relaxed.gpu y, 1", fenced_look));
}

TEST_CASE("a read-modify-write carries a release on, if it is in scope") {
  const auto loses = [](const std::string& relay) {
    return can_end("1:r0 == 1 /\\ 2:r0 == 2 /\\ 2:r1 == 0",
                   {"st.weak x, 1; st.release.gpu y, 1", relay, "ld.acquire.gpu r0, y; ld.weak r1, x"});
  };
  CHECK_FALSE(loses("atom.relaxed.gpu.add r0, y, 1"));
  CHECK(loses("atom.relaxed.cta.add r0, y, 1"));
  CHECK(loses("ld.relaxed.gpu r0, y; st.relaxed.gpu y, 2"));
}

TEST_CASE("atomicity holds within scope") {
  const std::vector<std::string> narrow(2, "red.relaxed.cta.add x, 1");
  CHECK(can_end("x == 1", narrow));
  CHECK_FALSE(can_end("x == 1", narrow, one_block));
}

TEST_CASE("strong reads of one word do not go backwards, and weak ones may") {
  const auto goes_back = [](const std::string& order) {
    return can_end("1:r0 == 1 /\\ 1:r1 == 0", {"st.relaxed.gpu x, 1", "ld" + order + " r0, x; ld" + order + " r1, x"});
  };
  CHECK_FALSE(goes_back(".relaxed.gpu"));
  CHECK(goes_back(".weak"));
}

TEST_CASE("a lane's own write and another's are read in one order") {
  const std::string reads = "; ld.relaxed.gpu r0, x";
  CHECK_FALSE(can_end("0:r0 == 2 /\\ 1:r0 == 1", {"st.relaxed.gpu x, 1" + reads, "st.relaxed.gpu x, 2" + reads}));
  CHECK(can_end("0:r0 == 2 /\\ 1:r0 == 1", {"st.weak x, 1" + reads, "st.weak x, 2" + reads}));
}

TEST_CASE("a write that is caused by another comes after it") {
  const auto first_stays = [](const std::string& look) {
    return can_end("1:r0 == 1 /\\ x == 1", {"st.weak x, 1; st.release.gpu y, 1", look + "; st.weak x, 2"});
  };
  CHECK_FALSE(first_stays("ld.acquire.gpu r0, y"));
  CHECK(first_stays("ld.relaxed.gpu r0, y"));
}

TEST_CASE("only fence.sc stops store buffering") {
  const auto buffers = [](const std::string& fence) {
    return can_end("0:r0 == 0 /\\ 1:r0 == 0",
                   {"st.weak x, 1;" + fence + "; ld.weak r0, y", "st.weak y, 1;" + fence + "; ld.weak r0, x"});
  };
  CHECK_FALSE(buffers("fence.sc.gpu"));
  CHECK(buffers("fence.sc.cta"));
  CHECK(buffers("fence.acq_rel.gpu"));
}

TEST_CASE("loads are buffered, unless the values would justify themselves") {
  const auto buffers = [](const std::string& between, const std::string& stored) {
    const auto lane = [&](const std::string& from, const std::string& to) {
      return "ld.relaxed.gpu r0, " + from + ';' + between + "st.relaxed.gpu " + to + ", " + stored + "; LC0:";
    };
    return can_end("0:r0 == 1 /\\ 1:r0 == 1", {lane("x", "y"), lane("y", "x")});
  };
  CHECK(buffers("", "1"));
  CHECK_FALSE(buffers("", "r0"));
  CHECK_FALSE(buffers("bne r0, 1, LC0;", "1"));
  CHECK(can_end("0:r0 == 1 /\\ 1:r0 == 1", {"atom.relaxed.gpu.add r0, x, 1; red.relaxed.gpu.add y, 1",
                                            "atom.relaxed.gpu.add r0, y, 1; red.relaxed.gpu.add x, 1"}));
}

TEST_CASE("a spin is decided, and a loop that counts is not guessed at") {
  CHECK_FALSE(loses_message("st.release.gpu y, 1", "LC0:; ld.acquire.gpu r0, y; beq r0, 0, LC0"));
  CHECK(can_end("0:r0 == 2", {"LC0:; add r0, r0, 1; blt r0, 2, LC0"}));
  CHECK_THROWS_AS(can_end("0:r0 == 9", {"LC0:; add r0, r0, 1; blt r0, 9, LC0"}), warpring::litmus::unsupported);
  CHECK_THROWS_AS(can_end("x == 9", {"LC0:; atom.relaxed.gpu.add r0, x, 1; blt r0, 8, LC0"}),
                  warpring::litmus::unsupported);
}
