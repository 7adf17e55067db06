#include "stress/history/timeline.h"

#include <algorithm>
#include <map>
#include <ostream>

#include "stress/history/format.h"

namespace warpring::stress {
namespace {

constexpr std::size_t most_culprits = 24;
constexpr std::size_t most_others = 12;

struct bar {
  const operation* op;
  bool guilty;
  std::size_t row = 0;
};

std::string escaped(std::string_view text) {
  std::string safe;
  for (const char c : text) {
    const bool plain = std::string_view{"<>&\"'"}.find(c) == std::string_view::npos;
    safe += c < ' ' || c > '~' ? "?" : plain ? std::string{c} : "&#" + std::to_string(int{c}) + ';';
  }
  return safe;
}

/// The culprits, and the calls that come closest to any of their stamps, in order of thread and start.
std::vector<bar> choose_bars(const history& calls, std::span<const std::size_t> culprits) {
  std::vector<bar> bars;
  for (const std::size_t index : culprits.first(std::min(culprits.size(), most_culprits))) {
    bars.push_back({&calls.operations[index], true});
  }
  std::multimap<double, const operation*> nearest;
  for (const operation& op : calls.operations) {
    if (std::ranges::find(bars, &op, &bar::op) != bars.end()) continue;
    auto distance = bars.empty() ? static_cast<double>(op.start) : std::numeric_limits<double>::max();
    for (const bar& each : bars) {
      distance = std::min(distance, std::abs(static_cast<double>(op.start) - static_cast<double>(each.op->start)));
    }
    nearest.emplace(distance, &op);
    if (nearest.size() > most_others) nearest.erase(std::prev(nearest.end()));
  }
  for (const auto& [distance, op] : nearest) bars.push_back({op, false});
  std::ranges::sort(bars, {}, [](const bar& each) { return std::tuple{each.op->thread, each.op->start, each.op}; });
  return bars;
}

/// Calls of one thread that overlap get rows of their own. Returns the last call of each row.
std::vector<const operation*> assign_rows(std::vector<bar>& bars) {
  std::vector<const operation*> rows;
  for (bar& each : bars) {
    const auto fits = [&](const operation* last) {
      return last->thread == each.op->thread && last->end < each.op->start;
    };
    each.row = static_cast<std::size_t>(std::ranges::find_if(rows, fits) - rows.begin());
    if (each.row == rows.size()) rows.emplace_back();
    rows[each.row] = each.op;
  }
  return rows;
}

std::string label_of(const operation& op, const history& calls) {
  std::string label = name_of(op, calls);
  if (label.ends_with(" -1")) label.replace(label.size() - 3, 3, op.result == outcome::empty ? " empty" : "");
  return op.end == never ? label + " (pending)" : label;
}

}  // namespace

void draw_timeline(std::ostream& out, const history& calls, std::span<const std::size_t> culprits,
                   const std::string& title) {
  std::vector<bar> bars = choose_bars(calls, culprits);
  const std::vector<const operation*> rows = assign_rows(bars);
  const bool has_threads = std::ranges::any_of(calls.operations, &operation::thread);

  // Each stamp is a column, and a call covers those of both its stamps. A column widens until the labels fit.
  constexpr std::size_t letter = 7;
  constexpr std::size_t row_height = 30;
  constexpr std::size_t top = 62;
  struct column {
    std::size_t left = 0;
    std::size_t right = 0;
  };
  std::map<stamp, column> columns;
  for (const bar& each : bars) columns.insert({{each.op->start, {}}, {each.op->end, {}}});
  std::size_t edge = has_threads ? 110 : 12;
  for (auto& [at, span] : columns) {
    span = {edge, edge + 8 + letter * (at == never ? 2 : std::to_string(at).size())};
    for (const bar& each : bars) {
      const std::size_t needed = columns[each.op->start].left + 12 + letter * label_of(*each.op, calls).size();
      if (each.op->end == at) span.right = std::max(span.right, needed);
    }
    edge = span.right + 4;
  }

  const std::size_t width = std::max(edge + 8, 24 + 8 * title.size());
  const std::size_t bottom = top + rows.size() * row_height;
  const auto text = [&](std::size_t x, std::size_t y, const char* style, const std::string& words) {
    out << "<text x=\"" << x << "\" y=\"" << y << "\" " << style << '>' << escaped(words) << "</text>\n";
  };
  const auto box = [&](std::size_t x, std::size_t y, std::size_t across, std::size_t down, const char* style) {
    out << "<rect x=\"" << x << "\" y=\"" << y << "\" width=\"" << across << "\" height=\"" << down << "\" " << style
        << "/>\n";
  };

  out << R"(<svg xmlns="http://www.w3.org/2000/svg" font-family="monospace" font-size="11" width=")" << width
      << "\" height=\"" << bottom + 28 << "\">\n";
  box(0, 0, width, bottom + 28, R"(fill="white")");
  text(12, 22, R"(font-size="13" font-weight="bold")", title);
  for (const auto& [at, span] : columns) {
    box(span.left, top - 20, span.right - span.left, bottom - top + 20, R"(fill="#f4f5f7")");
    if (at != never)
      text((span.left + span.right) / 2, top - 7, R"(fill="#666" text-anchor="middle")", std::to_string(at));
  }
  for (std::size_t row = 0; has_threads && row < rows.size(); ++row) {
    if (row != 0 && rows[row - 1]->thread == rows[row]->thread) continue;
    text(12, top + row * row_height + 18, R"(fill="#444")", "thread " + std::to_string(rows[row]->thread));
  }
  for (const bar& each : bars) {
    const std::size_t left = columns[each.op->start].left;
    const std::size_t y = top + each.row * row_height + 3;
    box(left, y, columns[each.op->end].right - left, 22,
        each.guilty ? R"(rx="4" fill="#c62828")" : R"(rx="4" fill="#d5dae1")");
    text(left + 6, y + 15, each.guilty ? R"(fill="white" font-weight="bold")" : R"(fill="#333")",
         label_of(*each.op, calls));
  }
  text(12, bottom + 18, R"(fill="#666")",
       std::to_string(bars.size()) + " of " + std::to_string(calls.operations.size()) +
           (culprits.empty() ? " calls" : " calls. The red ones show the violation."));
  out << "</svg>\n";
}

}  // namespace warpring::stress
