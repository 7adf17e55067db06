// Tiny programs on two words, drawn as the text of litmus tests.
#pragma once

#include <string>
#include <vector>

#include "stress/support/random.h"

namespace warpring::testing {

/// Each string is a lane's instructions, between semicolons. Each lane is a block.
inline std::string litmus_text(const std::vector<std::string>& lanes, const std::string& claim,
                               std::vector<std::string> seats = {}) {
  std::string text = "PTX test\n{ x=0; y=0; }\n";
  for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
    const std::string seat = seats.empty() ? "cta " + std::to_string(lane) + ",gpu 0" : seats[lane];
    text += 'P' + std::to_string(lane) + '@' + seat + (lane + 1 < lanes.size() ? " | " : " ;\n");
  }
  for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
    for (std::size_t from = 0; from < lanes[lane].size();) {
      const std::size_t end = std::min(lanes[lane].find(';', from), lanes[lane].size());
      text += std::string(lane, '|') + lanes[lane].substr(from, end - from) +
              std::string(lanes.size() - 1 - lane, '|') + ";\n";
      from = end + 1;
    }
  }
  return text + claim;
}

enum class style : std::uint8_t {
  distinct,  ///< Every write changes its word, and every read has a register of its own.
  idling,    ///< With spins, retries, updates that change nothing, and registers that are overwritten.
  uniform,   ///< A lane's accesses all order or are all relaxed, so that PTX and C++ say the same of them.
};

class program_drawer {
 public:
  program_drawer(std::uint64_t seed, style kind) : random_{stress::mixed(seed)}, kind_{kind} {}

  std::string draw() {
    std::vector<std::string> lanes(random_.between(2, 3));
    for (std::string& lane : lanes) {
      orders_ = random_.one_in(2);
      const std::uint32_t most = lanes.size() == 2 && kind_ != style::uniform ? 4 : 2;
      for (std::uint32_t left = random_.between(2, most); left > 0; --left) lane += instruction(left) + ';';
    }
    return litmus_text(lanes, "exists (x == 0)");
  }

 private:
  std::string order(const char* strong) {
    return std::string{"."} + ((kind_ == style::uniform ? orders_ : random_.one_in(3)) ? strong : "relaxed") + ".gpu";
  }

  std::string instruction(std::uint32_t number) {
    const bool idles = kind_ == style::idling;
    const std::string word = random_.pick({" x", " y"});
    const std::string target = " r" + std::to_string(idles ? random_.below(2) : number);
    const std::string value = ", " + std::to_string(idles ? random_.below(3) : 1U << written_++);
    const std::string label = "LC" + std::to_string(number);
    std::string load = "ld" + order("acquire") + target + ',' + word;
    const std::string update =
        "atom" + order(kind_ == style::uniform ? "acq_rel" : random_.pick({"acquire", "release", "acq_rel"}));
    switch (random_.below(idles ? 12 : 9)) {
      case 0:
      case 1:
      case 2: return load;
      case 3:
      case 4: return "st" + order("release") + word + value;
      case 5: return update + ".add" + target + ',' + word + value;
      case 6: return update + ".exch" + target + ',' + word + (idles ? value : value + "000");
      case 7: return update + ".cas" + target + ',' + word + ", 0" + value;
      case 8: return random_.pick({"fence.sc.gpu", "fence.acq_rel.gpu"});
      case 9: return update + ".or" + target + ',' + word + value;
      case 10: return label + ":;" + load + "; beq" + target + ", 0, " + label;
      default: return load + "; bne" + target + ", 0, " + label + ';' + load + ';' + label + ':';
    }
  }

  stress::dice random_;
  style kind_;
  bool orders_ = false;
  std::uint32_t written_ = 0;
};

}  // namespace warpring::testing
