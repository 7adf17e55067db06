#include "stress/history/format.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <istream>
#include <ostream>
#include <string_view>

namespace warpring::stress {
namespace {

constexpr int format_version = 1;

struct verb {
  std::string_view name;
  call kind;
  outcome result;
  bool overwrites = false;
};

/// A value of -1 makes `deq` and `peek` empty, and an end of `-` makes any call that is `ok` here pending.
constexpr std::array verbs{
    verb{"enq", call::push, outcome::ok},
    verb{"deq", call::pop, outcome::ok},
    verb{"close", call::close, outcome::ok},
    verb{"full", call::push, outcome::full},
    verb{"enq_closed", call::push, outcome::closed},
    verb{"deq_closed", call::pop, outcome::closed},
    verb{"enq_timeout", call::push, outcome::timeout},
    verb{"deq_timeout", call::pop, outcome::timeout},
    verb{"peek", call::peek, outcome::ok},
    verb{"peek_closed", call::peek, outcome::closed},
    verb{"overwrite", call::push, outcome::ok, true},
    verb{"overwrite_full", call::push, outcome::full, true},
    verb{"overwrite_closed", call::push, outcome::closed, true},
    verb{"inspect", call::inspect, outcome::ok},
};

constexpr std::array<std::string_view, 3> disciplines{"queue", "stack", "bag"};

bool reads_item(const operation& op) { return op.is(call::pop, outcome::ok) || op.is(call::peek, outcome::ok); }
bool has_value(const operation& op) { return op.kind == call::push || reads_item(op); }

std::string value_text(const operation& op) {
  if (op.kind != call::inspect) return has_value(op) ? std::to_string(op.value) : "-1";
  const inspection seen = op.inspected();
  std::string text = std::to_string(seen.head);
  for (const int field : {+seen.size, +seen.flags, +seen.set, +seen.clear}) text += ',' + std::to_string(field);
  return text;
}

class reader {
 public:
  history read(std::istream& in) {
    for (std::string line; std::getline(in, line);) {
      ++line_;
      rest_ = line;
      const std::string_view first = word();
      if (first == "#") {
        read_header();
      } else if (!first.empty() && !first.starts_with('#')) {
        read_operation(first);
      }
    }
    if (in.bad()) fail("the file cannot be read");
    if (calls_.operations.empty() && promised_ != 0U) fail("there are no operations");
    if (promised_ && *promised_ != calls_.operations.size()) {
      fail("the header promises " + std::to_string(*promised_) + " operations, but there are " +
           std::to_string(calls_.operations.size()));
    }
    return std::move(calls_);
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const { throw format_error{line_, cause}; }

  /// The next word of the line, or nothing.
  std::string_view word() {
    constexpr std::string_view blanks = " \t\r";
    rest_.remove_prefix(std::min(rest_.find_first_not_of(blanks), rest_.size()));
    const std::string_view next = rest_.substr(0, rest_.find_first_of(blanks));
    rest_.remove_prefix(next.size());
    return next;
  }

  template <class Number>
  Number number(std::string_view text, const char* what) const {
    Number value{};
    const char* const last = std::to_address(text.end());
    const auto [stop, error] = std::from_chars(std::to_address(text.begin()), last, value);
    if (error != std::errc{} || stop != last)
      fail(std::string{"expected "} + what + ", not '" + std::string{text} + "'");
    return value;
  }

  /// Any other line that starts with # is a comment.
  void read_header() {
    const std::string_view key = word();
    const std::string_view value = word();
    if (!word().empty()) return;
    if (const auto* const order = std::ranges::find(disciplines, key); order != disciplines.end() && value.empty()) {
      calls_.order = static_cast<discipline>(order - disciplines.begin());
      has_header_ = true;
    } else if (key == "full" && value == "counts-calls") {
      calls_.full_counts_calls = true;
    } else if (key == "refusals" && value == "loose") {
      calls_.loose_refusals = true;
    } else if (key == "warpring-history") {
      const int version = number<int>(value, "a format version");
      if (version < 1 || version > format_version) {
        fail("format version " + std::to_string(version) + " is unknown; the newest is " +
             std::to_string(format_version));
      }
    } else if (key == "capacity") {
      calls_.capacity = number<std::uint64_t>(value, "a capacity");
      if (calls_.capacity == 0U) fail("the capacity must be at least 1");
    } else if (key == "operations") {
      promised_ = number<std::size_t>(value, "a count of operations");
    }
  }

  [[nodiscard]] std::uint64_t read_inspection(std::string_view text) const {
    std::uint64_t bits = 0;
    for (const unsigned width : {32U, 24U, 4U, 2U, 2U}) {
      const std::string_view field = text.substr(0, text.find(','));
      const auto part = number<std::uint64_t>(field, "HEAD,SIZE,FLAGS,SET,CLEAR");
      if (part >> width != 0) fail(std::to_string(part) + " does not fit in " + std::to_string(width) + " bits");
      bits = bits << width | part;
      text.remove_prefix(std::min(field.size() + 1, text.size()));
    }
    if (!text.empty()) fail("expected five fields, HEAD,SIZE,FLAGS,SET,CLEAR");
    return bits;
  }

  void read_operation(std::string_view name) {
    if (!has_header_) fail("expected the header '# queue', '# stack' or '# bag'");
    const auto* const found = std::ranges::find(verbs, name, &verb::name);
    if (found == verbs.end()) fail("unknown operation '" + std::string{name} + "'");
    operation op{.kind = found->kind, .result = found->result, .overwrites = found->overwrites};

    const std::string_view value = word();
    op.start = number<stamp>(word(), "a start stamp");
    if (const std::string_view end = word(); end == "-" && op.result == outcome::ok) {
      op.result = outcome::pending;
    } else {
      op.end = number<stamp>(end, "an end stamp");
      if (op.end < op.start) fail("the call ends before it starts");
    }
    if (op.start == never || (op.end == never && op.result != outcome::pending)) fail("the stamp is too large");

    if (reads_item(op) && value == "-1") op.result = outcome::empty;
    if (op.kind == call::inspect) {
      op.value = read_inspection(value);
    } else if (has_value(op)) {
      op.value = number<std::uint64_t>(value, "a value of 0 or more");
    } else if (value != "-1") {
      fail("expected -1, since this call has no value");
    }

    if (const std::string_view thread = word(); !thread.empty()) op.thread = number<std::uint32_t>(thread, "a thread");
    const std::string_view link = word();
    op.follows = link == "+";
    if ((!link.empty() && !op.follows) || !word().empty()) fail("unexpected text at the end of the line");
    if (op.follows && calls_.operations.empty()) fail("the first operation cannot follow another");
    calls_.operations.push_back(op);
  }

  history calls_;
  std::optional<std::size_t> promised_;
  bool has_header_ = false;
  std::size_t line_ = 0;
  std::string_view rest_;
};

}  // namespace

std::string to_string(const operation& op) {
  const bool pending = op.result == outcome::pending;
  const outcome named = pending || op.result == outcome::empty ? outcome::ok : op.result;
  const auto* const found = std::ranges::find_if(
      verbs, [&](const verb& v) { return v.kind == op.kind && v.result == named && v.overwrites == op.overwrites; });
  if (found == verbs.end()) throw std::invalid_argument{"no call has this kind and this result"};
  return std::string{found->name} + ' ' + value_text(op) + ' ' + std::to_string(op.start) + ' ' +
         (pending ? "-" : std::to_string(op.end)) + ' ' + std::to_string(op.thread) + (op.follows ? " +" : "");
}

void write_history(std::ostream& out, const history& calls) {
  out << "# " << disciplines.at(static_cast<std::size_t>(calls.order)) << "\n# warpring-history " << format_version
      << '\n';
  if (calls.capacity) out << "# capacity " << *calls.capacity << '\n';
  if (calls.full_counts_calls) out << "# full counts-calls\n";
  if (calls.loose_refusals) out << "# refusals loose\n";
  out << "# operations " << calls.operations.size() << '\n';
  for (const operation& op : calls.operations) out << to_string(op) << '\n';
}

history read_history(std::istream& in) { return reader{}.read(in); }

}  // namespace warpring::stress
