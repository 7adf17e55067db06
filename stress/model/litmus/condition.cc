#include "stress/model/litmus/condition.h"

namespace warpring::litmus {
namespace {

/// By how tightly they bind.
enum class connective : std::uint8_t { bracket, either, both, negation };

value are_equal(value a, value b) { return a == b ? 1 : 0; }
value differ(value a, value b) { return a != b ? 1 : 0; }

/// Dijkstra's shunting yard.
class condition_reader {
 public:
  explicit condition_reader(tokens& text) : text_{&text} {}

  std::vector<term> read() {
    do {
      read_openings();
      read_comparison();
      while (text_->take_if(")")) close_bracket();
    } while (read_join("/\\", connective::both) || read_join("\\/", connective::either));
    emit_down_to(connective::either);
    if (!waiting_.empty()) text_->fail_to_find("`)`");
    return terms_;
  }

 private:
  void read_openings() {
    while (text_->peek() == "(" || text_->peek() == "~" || text_->peek() == "not") {
      waiting_.push_back(text_->take() == "(" ? connective::bracket : connective::negation);
    }
  }

  void read_comparison() {
    terms_.push_back({read_state_operand(*text_)});
    const bool equal = text_->take_if("==") || text_->take_if("=");
    if (!equal && !text_->take_if("!=")) text_->fail_to_find("`==` or `!=`");
    terms_.push_back({read_state_operand(*text_)});
    terms_.push_back({.apply = equal ? are_equal : differ});
  }

  void close_bracket() {
    emit_down_to(connective::either);
    if (waiting_.empty()) text_->fail("a `)` has no `(`");
    waiting_.pop_back();
  }

  bool read_join(std::string_view sign, connective join) {
    if (!text_->take_if(sign)) return false;
    emit_down_to(join);
    waiting_.push_back(join);
    return true;
  }

  void emit_down_to(connective loosest) {
    for (; !waiting_.empty() && waiting_.back() >= loosest; waiting_.pop_back()) {
      switch (waiting_.back()) {
        case connective::either: terms_.push_back({.apply = [](value a, value b) { return a | b; }}); break;
        case connective::both: terms_.push_back({.apply = [](value a, value b) { return a & b; }}); break;
        default: terms_.insert(terms_.end(), {term{}, term{.apply = are_equal}});
      }
    }
  }

  tokens* text_;
  std::vector<term> terms_;
  std::vector<connective> waiting_;
};

}  // namespace

operand read_state_operand(tokens& text) {
  operand first = text.at_name() ? operand{text.take()} : operand{.constant = text.take_number()};
  if (!text.take_if(":")) return first;
  const std::string lane = first.name.empty() ? std::to_string(first.constant) : first.name.substr(1);
  return {lane + ':' + text.take_name()};
}

std::vector<term> read_condition(tokens& text) { return condition_reader{text}.read(); }

bool satisfies(const state& final, const std::vector<term>& condition) {
  std::vector<value> stack;
  for (const term& each : condition) {
    if (each.apply == nullptr) {
      stack.push_back(value_of(each.pushed, final));
      continue;
    }
    const value right = stack.back();
    stack.pop_back();
    stack.back() = each.apply(stack.back(), right);
  }
  return stack.back() != 0;
}

}  // namespace warpring::litmus
