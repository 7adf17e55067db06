#include "stress/sim/trace.h"

#include <array>
#include <filesystem>
#include <iomanip>
#include <sstream>

namespace warpring::sim {
namespace {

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
                             "converge",  "ballot",    "scan",     "relay",     "broadcast", "sync"};
  return names.at(static_cast<std::size_t>(what));
}

void trace::begin_launch(std::uint32_t number, std::vector<region> regions) {
  regions_ = std::move(regions);
  remark("launch " + std::to_string(number));
}

void trace::add(lane_id lane, const access& made, const reply& got) {
  std::string text = std::string{to_string(made.what)} + order_of(made);
  if (made.scope != reach::device) text += made.scope == reach::block ? " (block)" : " (thread)";
  if (made.what != verb::fence) text += ' ' + place_of(made.address);

  if (made.what == verb::load || made.what == verb::read) {
    text += " -> " + hex(got.value);
  } else if (made.what == verb::store || made.what == verb::write) {
    text += " = " + hex(made.operand);
  } else if (made.what == verb::weak_cas || made.what == verb::strong_cas) {
    text +=
        ", " + hex(made.expected) + " to " + hex(made.operand) + " -> " + hex(got.value) + (got.wrote ? "" : ", fails");
  } else if (made.what != verb::fence) {
    text += ", " + hex(made.operand) + " -> " + hex(got.value);
  }
  add(lane, made.where, got.stale ? text + " (stale)" : text);
}

void trace::add(lane_id lane, const site& where, const std::string& text) {
  std::ostringstream line;
  line << "lane " << std::left << std::setw(3) << lane << std::setw(24) << to_string(where) << ' ' << text;
  lines_.push_back(line.str());
}

void trace::remark(const std::string& text) { lines_.push_back("-- " + text); }

std::string trace::text() const {
  constexpr std::size_t head = 200;
  constexpr std::size_t tail = 60;
  std::ostringstream out;
  for (std::size_t i = 0; i < lines_.size(); ++i) {
    if (i == head && lines_.size() > head + tail) {
      out << "        ...\n";
      i = lines_.size() - tail;
    }
    out << std::setw(7) << i + 1 << ' ' << lines_[i] << '\n';
  }
  return out.str();
}

std::string trace::place_of(const void* address) const {
  for (const region& each : regions_) {
    if (each.contains(address)) return each.name + ('+' + std::to_string(each.offset_of(address)));
  }
  return "memory";
}

}  // namespace warpring::sim
