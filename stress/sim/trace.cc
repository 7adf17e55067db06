#include "stress/sim/trace.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <iomanip>
#include <sstream>

namespace warpring::sim {
namespace {

constexpr std::size_t head_lines = 200;
constexpr std::size_t tail_lines = 60;

std::string hex(std::uint64_t value) {
  std::ostringstream text;
  text << std::showbase << std::hex << value;
  return text.str();
}

const char* order_of(const access& made) {
  if (made.sequential) return " seq_cst";
  if (made.acquires) return made.releases ? " acq_rel" : " acquire";
  return made.releases ? " release" : "";
}

std::string describe(const access& made, const reply& got, const std::string& place) {
  std::string text = std::string{to_string(made.what)} + order_of(made);
  if (made.scope != reach::device) text += made.scope == reach::block ? " (block)" : " (thread)";
  if (made.what != verb::fence) text += ' ' + place;

  if (made.what == verb::load || made.what == verb::read) {
    text += " -> " + hex(got.value);
  } else if (made.what == verb::store || made.what == verb::write) {
    text += " = " + hex(made.operand);
  } else if (is_cas(made.what)) {
    text +=
        ", " + hex(made.expected) + " to " + hex(made.operand) + " -> " + hex(got.value) + (got.wrote ? "" : ", fails");
  } else if (made.what != verb::fence) {
    text += ", " + hex(made.operand) + " -> " + hex(got.value);
  }
  return got.stale ? text + " (stale)" : text;
}

std::string in_columns(lane_id lane, const site& where, const std::string& text) {
  std::ostringstream line;
  line << "lane " << std::left << std::setw(3) << lane << std::setw(24) << to_string(where) << ' ' << text;
  return line.str();
}

}  // namespace

std::string to_string(const site& where) {
  return std::filesystem::path{where.file_name()}.filename().string() + ':' + std::to_string(where.line());
}

std::string to_string(const lane_set& lanes) {
  std::string list;
  for (lane_id lane = 0; lane < most_lanes; ++lane) {
    if (lanes[lane]) list += (list.empty() ? "" : " ") + std::to_string(lane);
  }
  return list;
}

const char* to_string(verb what) {
  constexpr std::array names{"load",      "store",     "exchange", "fetch_add", "fetch_sub", "fetch_and", "fetch_or",
                             "fetch_xor", "fetch_max", "cas",      "cas",       "fence",     "read",      "write",
                             "converge",  "ballot",    "scan",     "relay",     "broadcast", "sync",      "shuffle"};
  return names.at(static_cast<std::size_t>(what));
}

std::string to_string(const author& made) {
  return "lane " + std::to_string(made.lane) + "'s " + to_string(made.what) + " at " + to_string(made.where);
}

std::string describe_race(const author& later, const author& earlier) {
  return "data race: " + to_string(later) + " is not ordered after " + to_string(earlier);
}

void trace::begin_launch(std::uint32_t number, std::vector<region> regions) {
  regions_ = std::move(regions);
  remark("launch " + std::to_string(number));
}

void trace::add(lane_id lane, const access& made, const reply& got) {
  keep([lane, made, got, place = place_of(made.address)] {
    return in_columns(lane, made.where, describe(made, got, place));
  });
}

void trace::add(lane_id lane, const site& where, const std::string& text) {
  keep([lane, where, text] { return in_columns(lane, where, text); });
}

void trace::remark(const std::string& text) {
  keep([text] { return "-- " + text; });
}

void trace::keep(line next) {
  if (++lines_ <= head_lines) return head_.push_back(std::move(next));
  if (tail_.size() == tail_lines) tail_.pop_front();
  tail_.push_back(std::move(next));
}

std::string trace::text() const {
  std::ostringstream out;
  std::size_t number = 0;
  const auto show = [&](const line& each) { out << std::setw(7) << ++number << ' ' << each() << '\n'; };
  std::ranges::for_each(head_, show);
  if (number + tail_.size() < lines_) out << "        ...\n";
  number = lines_ - tail_.size();
  std::ranges::for_each(tail_, show);
  return out.str();
}

std::string trace::place_of(const void* address) const {
  for (const region& each : regions_) {
    if (each.contains(address)) return each.name + ('+' + std::to_string(each.offset_of(address)));
  }
  return "memory";
}

}  // namespace warpring::sim
