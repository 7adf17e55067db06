#include "stress/model/litmus/read.h"

#include <functional>
#include <set>
#include <sstream>

#include "stress/model/litmus/condition.h"

namespace warpring::litmus {
namespace {

using operation = value (*)(value, value);

/// Arithmetic wraps round.
template <class Operator>
value wrapping(value a, value b) {
  return static_cast<value>(Operator{}(static_cast<std::uint64_t>(a), static_cast<std::uint64_t>(b)));
}

template <class Comparison>
value comparing(value a, value b) {
  return Comparison{}(a, b) ? 1 : 0;
}

value second_of(value /*a*/, value b) { return b; }

const std::map<std::string, operation> arithmetic{
    {"add", wrapping<std::plus<>>},    {"sub", wrapping<std::minus<>>},  {"mul", wrapping<std::multiplies<>>},
    {"and", wrapping<std::bit_and<>>}, {"or", wrapping<std::bit_or<>>},  {"xor", wrapping<std::bit_xor<>>},
    {"plus", wrapping<std::plus<>>},   {"minus", wrapping<std::minus<>>}};

const std::map<std::string, operation> comparisons{
    {"beq", comparing<std::equal_to<>>}, {"bne", comparing<std::not_equal_to<>>},
    {"blt", comparing<std::less<>>},     {"ble", comparing<std::less_equal<>>},
    {"bgt", comparing<std::greater<>>},  {"bge", comparing<std::greater_equal<>>}};

const std::map<std::string, model::scope> scopes{
    {"cta", model::scope::block}, {"gpu", model::scope::device}, {"sys", model::scope::system}};

/// "atom.relaxed.gpu.add", in parts.
class mnemonic {
 public:
  explicit mnemonic(const std::string& text) {
    std::istringstream parts{text};
    std::getline(parts, stem, '.');
    for (std::string part; std::getline(parts, part, '.');) suffixes_.insert(part);
  }

  bool take(const std::string& suffix) { return suffixes_.erase(suffix) != 0; }

  /// Takes a suffix that `meanings` has, if there is one.
  template <class Meaning>
  Meaning take_one_of(const std::map<std::string, Meaning>& meanings, Meaning otherwise) {
    for (const auto& [suffix, meaning] : meanings) {
      if (take(suffix)) return meaning;
    }
    return otherwise;
  }

  [[nodiscard]] bool is_used_up() const { return suffixes_.empty(); }

  std::string stem;

 private:
  std::set<std::string> suffixes_;
};

class test_reader {
 public:
  explicit test_reader(std::string_view text) : text_{text} {}

  test read() {
    if (text_.peek() != "PTX" && text_.peek() != "ptx") text_.fail_to_find("`PTX`");
    text_.skip_to('{');
    read_initial_state();
    read_lanes();
    while (!read_quantifier()) read_row();
    resolve_labels();
    made_.condition = read_condition(text_);
    text_.take_if(";");
    if (!text_.peek().empty()) text_.fail_to_find("the end");
    for (const term& each : made_.condition) check_known(each.pushed.name);
    return made_;
  }

 private:
  void read_initial_state() {
    text_.expect("{");
    while (!text_.take_if("}")) {
      const std::string name = read_state_operand(text_).name;
      if (text_.peek() == "@") text_.refuse("proxies and aliases");
      text_.expect("=");
      if (text_.at_name() || text_.peek() == "&") text_.refuse("addresses as values");
      if (name.empty()) text_.fail("only a word or a register can have an initial value");
      made_.initial[name] = text_.take_number();
      known_.insert(name);
      text_.take_if(";");
    }
    text_.take_if(";");
  }

  /// "P0@cta 0,gpu 0 | P1@cta 1,gpu 0 ;"
  void read_lanes() {
    do {
      text_.expect('P' + std::to_string(made_.lanes.size()));
      program& next = made_.lanes.emplace_back();
      text_.expect("@");
      text_.expect("cta");
      next.block = static_cast<std::uint32_t>(text_.take_number());
      text_.expect(",");
      text_.expect("gpu");
      next.device = static_cast<std::uint32_t>(text_.take_number());
    } while (text_.take_if("|"));
    text_.expect(";");
    if (made_.lanes.size() > model::most_lanes) text_.refuse("over " + std::to_string(model::most_lanes) + " threads");
  }

  bool read_quantifier() {
    if (text_.take_if("locations")) {  // What herd is to print.
      text_.skip_to(']');
      text_.expect("]");
    }
    if (text_.peek() == "filter") text_.refuse("a filter");
    if (text_.take_if("~") || text_.take_if("not")) {
      text_.expect("exists");
      made_.claim = quantifier::not_exists;
    } else if (text_.take_if("forall")) {
      made_.claim = quantifier::forall;
    } else if (!text_.take_if("exists")) {
      return false;
    }
    return true;
  }

  void read_row() {
    for (lane_ = 0; lane_ < made_.lanes.size(); ++lane_) {
      const std::string_view end = lane_ + 1 < made_.lanes.size() ? "|" : ";";
      if (text_.peek() != end) read_cell();
      text_.expect(end);
    }
  }

  void read_cell() {
    std::vector<instruction>& instructions = made_.lanes[lane_].instructions;
    const std::string name = text_.take_name();
    if (text_.take_if(":")) {
      if (!labels_.emplace(register_name(lane_, name), instructions.size()).second)
        text_.fail(name + " is there twice");
      return;
    }
    mnemonic parts{name};
    instruction next = with_order(parts);
    if (!read_operands(parts, next) || !parts.is_used_up()) text_.refuse("the instruction `" + name + '`');
    instructions.push_back(next);
  }

  instruction with_order(mnemonic& parts) const {
    instruction made;
    made.sequential = parts.stem == "fence" && parts.take("sc");
    const bool both = made.sequential || parts.take("acq_rel");
    made.acquires = both || parts.take("acquire");
    made.releases = both || parts.take("release");
    const bool strong = made.acquires || made.releases || parts.take("relaxed");
    if (strong) made.reach = parts.take_one_of(scopes, model::scope::lane);
    if (strong && made.reach == model::scope::lane) text_.refuse("a scope other than cta, gpu and sys");
    if (!strong) parts.take("weak");
    return made;
  }

  /// Returns false for an instruction that is not known.
  bool read_operands(mnemonic& parts, instruction& made) {
    const std::string& stem = parts.stem;
    if (stem == "fence") return made.acquires || made.releases;
    if (stem == "atom" || stem == "red") return read_update(parts, made);
    if (stem == "ld" || stem == "mov") {
      read_load(made);
    } else if (stem == "st") {
      made.what = opcode::store;
      made.word = read_word();
      made.right = read_next_operand();
    } else if (arithmetic.contains(stem)) {
      made = {.what = opcode::compute, .target = read_register(), .apply = arithmetic.at(stem)};
      made.left = read_next_operand();
      made.right = read_next_operand();
    } else if (comparisons.contains(stem) || stem == "goto") {
      read_branch(stem, made);
    } else {
      return false;
    }
    return true;
  }

  /// Of a word, or else of a register or a constant.
  void read_load(instruction& made) {
    made.target = read_register();
    text_.expect(",");
    if (text_.at_name() && !at_register()) {
      made.what = opcode::load;
      made.word = read_word();
    } else {
      made = {.what = opcode::compute, .target = made.target, .right = read_operand(), .apply = second_of};
    }
  }

  bool read_update(mnemonic& parts, instruction& made) {
    made.what = parts.take("cas") ? opcode::cas : opcode::update;
    made.exchanges = parts.take("exch");
    made.apply = made.what == opcode::cas || made.exchanges ? second_of : parts.take_one_of(arithmetic, operation{});
    if (made.apply == nullptr || made.reach == model::scope::lane) return false;
    if (parts.stem == "atom") {
      made.target = read_register();
      text_.expect(",");
    }
    made.word = read_word();
    if (made.what == opcode::cas) made.left = read_next_operand();
    made.right = read_next_operand();
    return true;
  }

  void read_branch(const std::string& stem, instruction& made) {
    made = {.what = opcode::branch, .apply = comparisons.at(stem == "goto" ? "beq" : stem)};
    if (stem != "goto") {
      made.left = read_operand();
      made.right = read_next_operand();
      text_.expect(",");
    }
    jumps_.push_back({lane_, made_.lanes[lane_].instructions.size(), text_.take_name()});
  }

  [[nodiscard]] bool at_register() const {
    const std::string_view name = text_.peek();
    return name.size() > 1 && name[0] == 'r' && name.find_first_not_of("0123456789", 1) == std::string_view::npos;
  }

  std::string read_register() {
    if (!at_register()) text_.fail_to_find("a register, such as r0");
    return *known_.insert(register_name(lane_, text_.take())).first;
  }

  operand read_operand() {
    return text_.at_name() ? operand{read_register()} : operand{.constant = text_.take_number()};
  }

  operand read_next_operand() {
    text_.expect(",");
    return read_operand();
  }

  model::word_id read_word() {
    if (at_register()) text_.refuse("an address in a register");
    const std::string name = *known_.insert(text_.take_name()).first;
    if (std::ranges::count(made_.words, name) == 0) made_.words.push_back(name);
    return static_cast<model::word_id>(std::ranges::find(made_.words, name) - made_.words.begin());
  }

  void resolve_labels() {
    for (const auto& [lane, place, label] : jumps_) {
      const auto found = labels_.find(register_name(lane, label));
      if (found == labels_.end()) throw std::runtime_error{'P' + std::to_string(lane) + " has no label " + label};
      made_.lanes[lane].instructions[place].destination = found->second;
    }
  }

  void check_known(const std::string& name) const {
    if (name.empty() || known_.contains(name)) return;
    throw std::runtime_error{"the condition names " + name + ", which is nowhere else in the test"};
  }

  struct jump {
    std::size_t lane;
    std::size_t place;
    std::string label;
  };

  tokens text_;
  test made_;
  std::size_t lane_ = 0;
  std::set<std::string> known_;
  std::map<std::string, std::size_t> labels_;
  std::vector<jump> jumps_;
};

}  // namespace

test read_test(std::string_view text) { return test_reader{text}.read(); }

}  // namespace warpring::litmus
