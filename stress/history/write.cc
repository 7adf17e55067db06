#include <algorithm>
#include <ostream>

#include "stress/history/format.h"
#include "stress/history/verbs.h"

namespace warpring::stress {
namespace {

std::string value_text(const operation& op, const history& calls) {
  if (op.kind == call::inspect) {
    const inspection seen = op.inspected();
    std::string text = std::to_string(seen.head);
    for (const int field : {+seen.size, +seen.flags, +seen.set, +seen.clear}) text += ',' + std::to_string(field);
    return text;
  }
  if (!has_value(op)) return "-1";
  const std::uint64_t name = op.value - history::first_name;
  return name < calls.names.size() ? printable(calls.names[name]) : std::to_string(op.value);
}

}  // namespace

std::string printable(std::string_view text) {
  std::string shown{text.substr(0, 40)};
  std::ranges::replace_if(shown, [](char c) { return c < ' ' || c > '~'; }, '?');
  return shown.size() < text.size() ? shown + "..." : shown;
}

std::string name_of(const operation& op, const history& calls) {
  const outcome named = op.result == outcome::pending || op.result == outcome::empty ? outcome::ok : op.result;
  const auto* found = std::ranges::find_if(
      verbs, [&](const verb& v) { return v.kind == op.kind && v.result == named && v.overwrites == op.overwrites; });
  if (found == verbs.end()) throw std::invalid_argument{"no call has this kind and this result"};
  if (calls.order == discipline::stack && found < verbs.begin() + 2) found += 2;
  return std::string{found->name} + ' ' + value_text(op, calls);
}

std::string to_string(const operation& op, const history& calls) {
  return name_of(op, calls) + ' ' + std::to_string(op.start) + ' ' + (op.end == never ? "-" : std::to_string(op.end)) +
         ' ' + std::to_string(op.thread) + (op.follows ? " +" : "");
}

void write_history(std::ostream& out, const history& calls) {
  out << "# " << disciplines.at(static_cast<std::size_t>(calls.order)) << "\n# warpring-history " << format_version
      << '\n';
  if (calls.capacity) out << "# capacity " << *calls.capacity << '\n';
  if (calls.full_counts_calls) out << "# full counts-calls\n";
  if (calls.loose_refusals) out << "# refusals loose\n";
  const history numbered{.capacity = {}, .operations = {}, .order = calls.order};
  for (const operation& op : calls.operations) out << to_string(op, numbered) << '\n';
  out << "# operations " << calls.operations.size() << '\n';
}

}  // namespace warpring::stress
