// Reads the stamped format and Violin's, which the first operation tells apart.
#include <unordered_map>

#include "stress/history/lines.h"
#include "stress/history/verbs.h"

namespace warpring::stress {
namespace {

/// What the lines that begin with # have said. Any that this does not know is a comment.
struct header {
  void read(lines& text, history& calls) {
    const std::string_view key = text.word();
    const std::string_view value = text.word();
    if (!text.at_end()) return;
    for (std::size_t i = 0; i < disciplines.size(); ++i) {
      const bool names_it = same_word(key, "@object") ? same_word(value, "atomic-" + std::string{disciplines.at(i)})
                                                      : value.empty() && same_word(key, disciplines.at(i));
      if (names_it) return set_order(text, calls, static_cast<discipline>(i));
    }
    const bool numeric = value.find_first_of("-0123456789") == 0;
    if (same_word(key, "@object")) {
      text.fail("the object is " + lines::quoted(value) + ", not atomic-queue or atomic-stack");
    } else if (same_word(key, "full") && same_word(value, "counts-calls")) {
      calls.full_counts_calls = true;
    } else if (same_word(key, "refusals") && same_word(value, "loose")) {
      calls.loose_refusals = true;
    } else if (same_word(key, "warpring-history")) {
      version = text.number<int>(value, "a format version");
      if (version < 1 || version > format_version) {
        text.fail("format version " + std::to_string(version) + " is unknown; the newest is " +
                  std::to_string(format_version));
      }
    } else if (same_word(key, "capacity") && numeric) {
      calls.capacity = text.number<std::uint64_t>(value, "a capacity");
      if (calls.capacity == 0U) text.fail("the capacity must be at least 1");
    } else if (same_word(key, "operations") && numeric && version != 0) {
      promised = text.number<std::size_t>(value, "a count of operations");
    }
  }

  void set_order(const lines& text, history& calls, discipline order) {
    if (has_order && order != calls.order) text.fail("the kind of container differs from the one named before");
    calls.order = order;
    has_order = true;
  }

  void check_complete(const lines& text, const history& calls) const {
    const std::size_t count = calls.operations.size();
    if (version != 0 && !promised) text.fail("the file is cut off: it does not end with '# operations N'");
    if (count == 0 && promised != 0U) text.fail("there are no operations");
    if (promised && *promised != count) {
      text.fail("the file promises " + std::to_string(*promised) + " operations, but there are " +
                std::to_string(count));
    }
  }

  bool has_order = false;
  int version = 0;
  std::optional<std::size_t> promised;
};

std::uint64_t read_inspection(const lines& text, std::string_view fields) {
  std::uint64_t bits = 0;
  for (const unsigned width : {32U, 24U, 4U, 2U, 2U}) {
    const std::string_view field = fields.substr(0, fields.find(','));
    const auto part = text.number<std::uint64_t>(field, "HEAD,SIZE,FLAGS,SET,CLEAR");
    if (part >> width != 0) text.fail(std::to_string(part) + " does not fit in " + std::to_string(width) + " bits");
    bits = bits << width | part;
    fields.remove_prefix(std::min(field.size() + 1, fields.size()));
  }
  if (!fields.empty()) text.fail("expected five fields, HEAD,SIZE,FLAGS,SET,CLEAR");
  return bits;
}

operation read_stamped(lines& text, bool is_first) {
  const std::string_view name = text.word();
  const auto* const found = std::ranges::find_if(verbs, [&](const verb& each) { return same_word(name, each.name); });
  if (found == verbs.end()) text.fail("unknown operation " + lines::quoted(name));
  operation op{.kind = found->kind, .result = found->result, .overwrites = found->overwrites};

  const std::string_view value = text.word();
  op.start = text.number<stamp>(text.word(), "a start stamp");
  if (const std::string_view end = text.word(); end == "-" && op.result == outcome::ok) {
    op.result = outcome::pending;
  } else {
    op.end = text.number<stamp>(end, "an end stamp");
    if (op.end < op.start) text.fail("the call ends before it starts");
  }
  if (op.start == never || (op.end == never && op.result != outcome::pending)) text.fail("the stamp is too large");

  if (reads_item(op) && value == "-1") op.result = outcome::empty;
  if (op.kind == call::inspect) {
    op.value = read_inspection(text, value);
  } else if (has_value(op)) {
    op.value = text.number<std::uint64_t>(value, "a value of 0 or more");
  } else if (value != "-1" && (op.result != outcome::pending || op.kind == call::close)) {
    text.fail("expected -1, since this call has no value");
  } else if (value != "-1" && value != "-") {
    text.number<std::uint64_t>(value, "-1");  // What a pending pop would have returned is not known.
  }

  if (const std::string_view thread = text.word(); !thread.empty())
    op.thread = text.number<std::uint32_t>(thread, "a thread");
  op.follows = text.take('+');
  if (op.follows && is_first) text.fail("the first operation cannot follow another");
  return op;
}

/// A call and its return are lines of their own, whose numbers serve as stamps.
class violin_reader {
 public:
  void read(lines& text, header& known, history& calls) {
    const std::string id{text.word()};
    if (id.empty() || !text.take(']')) text.fail("expected [ID]");
    const std::string_view event = text.word();
    if (same_word(event, "call")) {
      if (!open_.emplace(id, calls.operations.size()).second)
        text.fail("call " + lines::quoted(id) + " has not returned yet");
      calls.operations.push_back(read_call(text, known, calls));
    } else if (same_word(event, "return")) {
      const auto call = open_.extract(id);
      if (!call) text.fail("call " + lines::quoted(id) + " is not in progress");
      read_return(text, calls, calls.operations[call.mapped()]);
    } else {
      text.fail("expected call or return, not " + lines::quoted(event));
    }
  }

 private:
  struct method {
    std::string_view name;
    call kind;
    std::optional<discipline> implies;
  };

  operation read_call(lines& text, header& known, history& calls) {
    static constexpr std::array methods{method{"add", call::push, {}},
                                        method{"remove", call::pop, {}},
                                        method{"peek", call::peek, {}},
                                        method{"enqueue", call::push, discipline::queue},
                                        method{"dequeue", call::pop, discipline::queue},
                                        method{"push", call::push, {}},
                                        method{"pop", call::pop, {}}};
    const std::string_view name = text.word();
    const auto* const found =
        std::ranges::find_if(methods, [&](const method& each) { return same_word(name, each.name); });
    if (found == methods.end()) text.fail("unknown method " + lines::quoted(name));
    if (!known.has_order && !found->implies)
      text.fail("expected the header '# @object atomic-queue' or 'atomic-stack'");
    if (!known.has_order) known.set_order(text, calls, found->implies.value_or(discipline::queue));

    const bool bracketed = text.take('(');
    const std::string_view argument = bracketed ? text.word() : "";
    if (bracketed && !text.take(')')) text.fail("expected )");
    if (argument.empty() == (found->kind == call::push))
      text.fail(std::string{found->name} + (argument.empty() ? " needs a value" : " takes no value"));
    if (same_word(argument, "empty")) text.fail("'empty' cannot be a value");
    return {.kind = found->kind,
            .result = outcome::pending,
            .value = argument.empty() ? 0 : value_of(argument, calls),
            .start = static_cast<stamp>(text.number())};
  }

  void read_return(lines& text, history& calls, operation& op) {
    op.end = static_cast<stamp>(text.number());
    op.result = outcome::ok;
    if (op.kind == call::push) return;
    const std::string_view value = text.word();
    if (value.empty()) text.fail("expected a value, or empty");
    if (same_word(value, "empty")) op.result = outcome::empty;
    if (op.result == outcome::ok) op.value = value_of(value, calls);
  }

  std::uint64_t value_of(std::string_view word, history& calls) {
    std::uint64_t number = 0;
    const char* const last = std::to_address(word.end());
    const auto [stop, error] = std::from_chars(std::to_address(word.begin()), last, number);
    if (error == std::errc{} && stop == last && number < history::first_name) return number;
    const auto [entry, is_new] = named_.emplace(word, history::first_name + calls.names.size());
    if (is_new) calls.names.emplace_back(word);
    return entry->second;
  }

  std::unordered_map<std::string, std::size_t> open_;
  std::unordered_map<std::string, std::uint64_t> named_;
};

}  // namespace

history read_history(std::istream& in) {
  lines text{in};
  history calls;
  calls.operations.reserve(std::min<std::size_t>(text.expected_lines(), std::size_t{1} << 24));
  header known;
  std::optional<violin_reader> violin;
  while (text.next()) {
    if (text.take('#')) {
      known.read(text, calls);
      continue;
    }
    if (text.take('[')) {
      if (!violin && !calls.operations.empty()) text.fail("a line of Violin's format among stamped ones");
      (violin ? *violin : violin.emplace()).read(text, known, calls);
    } else {
      if (violin) text.fail("expected [ID]");
      if (!known.has_order) text.fail("expected the header '# queue' or '# stack'");
      calls.operations.push_back(read_stamped(text, calls.operations.empty()));
    }
    text.expect_end();
  }
  known.check_complete(text, calls);
  return calls;
}

}  // namespace warpring::stress
