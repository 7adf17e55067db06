// How a campaign reports what goes wrong.
#include "stress/campaign/campaign.h"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <warpring/warpring.h>

#include <fstream>
#include <set>
#include <sstream>

#include "stress/executors/threads_executor.h"
#include "stress/history/format.h"

using namespace std::chrono_literals;
using namespace warpring;
using namespace warpring::stress;
using Catch::Matchers::ContainsSubstring;

namespace {

/// Writes down nothing but zeros.
struct forgetful_machine : native_machine {
  template <class Cell>
  static void write(Cell& cell, const Cell& /*value*/) {
    cell = {};
  }
};

/// Never comes back from writing an item, until the test lets it.
struct stuck_machine : native_machine {
  static inline std::atomic<bool> released = false;

  template <class Cell>
  static void write(Cell& cell, const Cell& value) {
    released.wait(false);
    cell = value;
  }
};

campaign short_campaign() {
  campaign plan;
  plan.runs = scenario_cycle;
  plan.save_to = std::filesystem::temp_directory_path();
  if (const char* sandbox = std::getenv("TEST_TMPDIR")) plan.save_to = sandbox;
  return plan;
}

std::string report_of_failed(const campaign& plan, const subject& who) {
  std::ostringstream out;
  std::ostringstream progress;
  CHECK_FALSE(run_campaign(plan, {&who, 1}, out, progress));
  return out.str();
}

history saved_history(const std::string& report) {
  const std::size_t from = report.find("history: ") + 9;
  std::ifstream file{report.substr(from, report.find('\n', from) - from)};
  return read_history(file);
}

}  // namespace

TEST_CASE("a failure names the command that repeats it, and saves a history that shows it") {
  campaign plan = short_campaign();
  plan.scenario = 5;
  using forgetful = ticket_ring_ref<item<8>, cuda::thread_scope_device, forgetful_machine>;
  const std::string report = report_of_failed(plan, threads_subject<forgetful>("forgetful"));
  CHECK_THAT(report, ContainsSubstring("//stress -- --variant forgetful --executor threads --scenario 5"));
  CHECK_THAT(report, ContainsSubstring("FAILED"));
  CHECK(check(saved_history(report)).found == finding::violation);
}

TEST_CASE("the watchdog turns a hang into a report, with the calls that are stuck") {
  campaign plan = short_campaign();
  plan.scenario = 1;
  plan.options.patience = 1s;
  using stuck = ticket_ring_ref<item<8>, cuda::thread_scope_device, stuck_machine>;
  const std::string report = report_of_failed(plan, threads_subject<stuck>("stuck"));
  stuck_machine::released = true;
  stuck_machine::released.notify_all();
  CHECK_THAT(report, ContainsSubstring("hang: no call has finished for 1000 ms"));
  CHECK(std::ranges::count(saved_history(report).operations, outcome::pending, &operation::result) > 0);
}

TEST_CASE("a slow phase says how far it has got") {
  std::ostringstream progress;
  watchdog guard{1ms, progress};
  std::vector<record> records(3);
  records[0].state = 1 + static_cast<std::uint32_t>(outcome::ok);
  std::this_thread::sleep_for(2ms);
  static_cast<void>(guard.hung(records));
  CHECK(progress.str() == "a slow phase: 1 of up to 3 calls have finished\n");
}

TEST_CASE("a run that misses a boundary it was meant to reach is a failure") {
  scenario plan;
  plan.capacity = 8;
  plan.wrap_after = 2;
  plan.goals = at_full | at_empty | at_wrap;
  plan.add({.steps = {step{.count = 1}}});
  threads_arena<ticket_ring_ref<item<4>>> queue{plan, 10s};
  CHECK(run_trial(plan, queue).failure == "the run was meant to reach full wrap, and did not");
}

TEST_CASE("progress is shown even if each subject is quick") {
  campaign plan = short_campaign();
  plan.runs = 1;
  plan.scenario = 7;
  plan.progress_interval = 15ms;
  subject quick = threads_subject<ticket_ring_ref<item<4>>>("quick");
  quick.run = [](std::uint64_t, const run_options&) {
    std::this_thread::sleep_for(10ms);
    return trial{};
  };
  std::ostringstream out;
  std::ostringstream progress;
  CHECK(run_campaign(plan, std::vector(3, quick), out, progress));
  CHECK_THAT(progress.str(), ContainsSubstring("quick on threads: 0 operations checked, next scenario 7"));
}

TEST_CASE("a slow subject leaves those after it at least half of their time") {
  campaign plan;
  plan.duration = 32s;
  CHECK(plan.share_of_next(0s, 4, 4) == 8s);
  CHECK(plan.share_of_next(14s, 3, 4) == 6s);
  CHECK(plan.share_of_next(40s, 1, 4) == 4s);
}

TEST_CASE("shards and seeds draw different scenarios") {
  std::set<std::uint64_t> numbers;
  campaign plan;
  plan.shards = 3;
  for (plan.seed = 1; plan.seed <= 2; ++plan.seed) {
    for (plan.shard = 0; plan.shard < plan.shards; ++plan.shard) {
      for (std::uint64_t run = 0; run < 100; ++run) numbers.insert(plan.scenario_of(run));
    }
  }
  CHECK(numbers.size() == 600);
}

TEST_CASE("only a campaign of so many seconds sets a deadline, and its table tells of a run that was cut short") {
  subject sweep = threads_subject<ticket_ring_ref<item<4>>>("sweep");
  sweep.run = [](std::uint64_t, const run_options& options) {
    trial run;
    run.cut_short = options.deadline != run_options{}.deadline;
    return run;
  };
  const auto table_of = [&](const campaign& plan) {
    std::ostringstream out;
    std::ostringstream progress;
    CHECK(run_campaign(plan, {&sweep, 1}, out, progress));
    return out.str();
  };
  campaign plan = short_campaign();
  plan.duration = 0s;
  CHECK_THAT(table_of(plan), !ContainsSubstring("cut short"));
  plan.runs.reset();
  CHECK_THAT(table_of(plan), ContainsSubstring("; 1 cut short"));
}
