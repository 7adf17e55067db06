// A litmus test: a few instructions for each lane, and a claim about how they can end.
#pragma once

#include <map>
#include <stdexcept>
#include <string>

#include "stress/model/execution.h"

namespace warpring::litmus {

using value = std::int64_t;

/// A test that may be well formed, but that cannot be decided here.
struct unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A register if it has a `name`, and otherwise a constant.
struct operand {
  std::string name = {};
  value constant = 0;
};

enum class opcode : std::uint8_t {
  load,     ///< `target` = the word.
  store,    ///< The word = `right`.
  update,   ///< `target` = the word; the word = `apply`(the word, `right`).
  cas,      ///< `target` = the word; the word = `right`, if it was `left`.
  fence,    ///< If it is `sequential`, a `fence.sc`.
  compute,  ///< `target` = `apply`(`left`, `right`).
  branch,   ///< Goes to `destination`, unless `apply`(`left`, `right`) is zero.
};

struct instruction {
  opcode what = opcode::fence;
  model::scope reach = model::scope::lane;
  bool acquires = false;
  bool releases = false;
  bool sequential = false;
  bool exchanges = false;  ///< An update whose write does not depend on its read.
  model::word_id word = 0;
  std::string target = {};  ///< Empty for a `red`.
  operand left = {};
  operand right = {};
  value (*apply)(value, value) = nullptr;
  std::size_t destination = 0;
};

struct program {
  std::uint32_t device = 0;
  std::uint32_t block = 0;
  std::vector<instruction> instructions = {};
};

/// The values of words, as "x", and of registers, as "1:r0". What is not here is zero.
using state = std::map<std::string, value>;

inline std::string register_name(std::size_t lane, const std::string& name) {
  return std::to_string(lane) + ':' + name;
}

inline value value_of(const operand& named, const state& now) {
  const auto found = now.find(named.name);
  return found != now.end() ? found->second : named.constant;
}

/// One item of a condition in postfix order: an operand, or else an operator on the two values before it.
struct term {
  operand pushed = {};
  value (*apply)(value, value) = nullptr;
};

enum class quantifier : std::uint8_t { exists, not_exists, forall };

struct test {
  state initial;
  std::vector<std::string> words{""};  ///< By their numbers. The first is `model::fence_order`.
  std::vector<program> lanes;
  quantifier claim = quantifier::exists;
  std::vector<term> condition;
};

}  // namespace warpring::litmus
