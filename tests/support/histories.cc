#include "tests/support/histories.h"

#include <algorithm>
#include <array>
#include <deque>
#include <sstream>

#include "stress/history/format.h"

namespace warpring::testing {
namespace {

using stress::call;
using stress::operation;
using stress::outcome;
using stress::stamp;

stamp below(std::mt19937_64& random, stamp limit) {
  return static_cast<stamp>(random() % static_cast<std::uint64_t>(limit));
}
bool one_in(std::mt19937_64& random, stamp odds) { return below(random, odds) == 0; }

struct sequential_queue {
  std::deque<std::uint64_t> items;
  std::optional<std::uint64_t> capacity;
  bool closed = false;
  bool stack = false;
  std::uint32_t removed = 0;
  std::uint32_t flags = 0;

  void perform(operation& op, bool timed) {
    if (op.kind == call::close) {
      closed = true;
    } else if (op.kind == call::inspect) {
      const std::uint32_t seen = flags | (closed ? stress::inspection::closed : 0);
      flags = (flags | op.inspected().set) & ~unsigned{op.inspected().clear};
      op.value |= std::uint64_t{removed} << 32 | items.size() << 8 | seen << 4;
    } else if (op.kind == call::push) {
      if (op.overwrites && !closed && items.size() == capacity) {
        items.pop_front();
        ++removed;
        flags |= stress::inspection::overflowed;
      }
      const outcome refusal = timed ? outcome::timeout : outcome::full;
      if (items.size() == capacity) op.result = refusal;
      if (closed) op.result = outcome::closed;
      if (op.result == outcome::ok) items.push_back(op.value);
    } else if (items.empty()) {
      const outcome refusal = timed && op.kind == call::pop ? outcome::timeout : outcome::empty;
      op.result = closed ? outcome::closed : refusal;
    } else {
      op.value = stack ? items.back() : items.front();
      if (op.kind == call::peek) return;
      stack ? items.pop_back() : items.pop_front();
      ++removed;
    }
  }
};

void make_pending(operation& op) {
  op.result = outcome::pending;
  op.end = stress::never;
  if (op.kind == call::pop || op.kind == call::peek) op.value = 0;
}

void change_result(std::mt19937_64& random, history_shape shape, operation& op) {
  if (op.kind == call::close || op.result == outcome::pending || op.overwrites) return;
  if (op.kind == call::inspect || op.kind == call::peek) {
    const std::array bits{4, 5, 6, 7, 8, 32};
    if (op.result == outcome::ok) op.value ^= 1ULL << (op.kind == call::peek ? 0 : bits.at(random() % bits.size()));
    return;
  }
  if (op.kind == call::pop) {
    op.result = one_in(random, 2) ? outcome::empty : outcome::ok;
  } else if (shape.everything) {
    op.result = one_in(random, 2) ? outcome::full : outcome::ok;
  }
  if (shape.everything && one_in(random, 4)) op.result = one_in(random, 2) ? outcome::closed : outcome::timeout;
  if (op.kind == call::pop) op.value = op.result == outcome::ok ? random() % shape.operations : 0;
}

}  // namespace

stress::history parse(const std::string& lines, std::optional<std::uint64_t> capacity) {
  std::string text = "# queue\n" + lines;
  std::ranges::replace(text, ';', '\n');
  std::istringstream in{text};
  stress::history calls = stress::read_history(in);
  calls.capacity = capacity;
  return calls;
}

stress::history linearizable_history(std::mt19937_64& random, history_shape shape) {
  sequential_queue queue;
  if (shape.everything) queue.capacity = 1 + random() % 3;
  stress::history calls{queue.capacity, {}, shape.order, shape.full_counts_calls};
  queue.stack = shape.order == stress::discipline::stack;
  const stamp reach = 1 + below(random, 4);
  const bool some_pending = one_in(random, 3);
  stamp now = 0;
  for (std::size_t i = 0; i < shape.operations; ++i) {
    now += below(random, 3);
    operation op{.kind = one_in(random, 2) ? call::push : call::pop};
    if (shape.everything && one_in(random, 2 * static_cast<stamp>(shape.operations))) op.kind = call::close;
    if (op.kind == call::push) op.value = i;
    if (shape.packed && one_in(random, 2)) {
      op.overwrites = op.kind == call::push;
      if (op.kind == call::pop) op.kind = one_in(random, 2) ? call::peek : call::inspect;
      if (op.kind == call::inspect) op.value = random() % 16;
    }
    op.thread = static_cast<std::uint32_t>(i);
    op.start = now - below(random, reach);
    op.end = now + below(random, reach);
    op.follows = shape.everything && i > 0 && calls.operations.back().result != outcome::pending && one_in(random, 4);

    const bool pending = some_pending && one_in(random, 4);
    if (!pending || one_in(random, 2)) queue.perform(op, shape.everything && one_in(random, 3));
    if (pending) {
      make_pending(op);
      op.follows = false;
    }
    calls.operations.push_back(op);
  }
  return calls;
}

void disturb(std::mt19937_64& random, history_shape shape, stress::history& calls) {
  auto& ops = calls.operations;
  operation& op = ops[random() % ops.size()];
  operation& other = ops[random() % ops.size()];
  switch (below(random, 5)) {
    case 0: change_result(random, shape, op); break;
    case 1:
      if (op.is(other.kind, other.result)) std::swap(op.value, other.value);
      break;
    case 2:
      if (op.result != outcome::pending && other.result != outcome::pending) {
        std::swap(op.start, other.start);
        std::swap(op.end, other.end);
      }
      break;
    case 3: {
      const stamp shift = below(random, 9) - 4;
      op.start += shift;
      if (op.result != outcome::pending) op.end = op.start + below(random, 2);
      break;
    }
    default:
      if (ops.size() > 1) ops.erase(ops.begin() + below(random, std::ssize(ops)));
      ops.front().follows = false;
  }
}

}  // namespace warpring::testing
