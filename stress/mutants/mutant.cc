#include "stress/mutants/mutant.h"

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <ostream>
#include <system_error>

#include "stress/support/table.h"

namespace warpring::stress {
namespace {

std::vector<std::function<std::vector<subject>()>>& makers() {
  static std::vector<std::function<std::vector<subject>()>> all;
  return all;
}

enum class fate : std::uint8_t { crashed, unavailable, survived, caught };

/// Shared with the child process.
struct hunt_result {
  fate ended = fate::crashed;
  std::uint64_t operations = 0;
  std::uint64_t scenario = 0;
  std::array<char, 88> cause{};

  void end(fate how, const std::string& why) {
    ended = how;
    why.copy(cause.data(), std::min(why.find('\n'), cause.size() - 1));
  }
};

void hunt_here(const campaign& plan, const subject& who, hunt_result& result) {
  if (const auto obstacle = who.obstacle()) return result.end(fate::unavailable, *obstacle);
  run_options options = plan.options_for(plan.duration);
  options.patience = std::min(options.patience, std::chrono::milliseconds{2'000});
  options.shrinks = false;
  const auto in_time = [&] { return std::chrono::steady_clock::now() < options.deadline; };
  for (std::uint64_t run = 0; plan.runs ? run < *plan.runs : in_time(); ++run) {
    result.scenario = plan.scenario_of(run);
    const trial made = who.run(result.scenario, options);
    result.operations += made.successful + made.refused;
    if (!made.failure.empty()) return result.end(fate::caught, made.failure);
  }
  result.end(fate::survived, "");
}

/// A mutant may leave threads or a kernel spinning, and only the end of a process stops those.
hunt_result hunt(const campaign& plan, const subject& who) {
  void* page = mmap(nullptr, sizeof(hunt_result), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (page == MAP_FAILED) throw std::system_error{errno, std::generic_category(), "mmap"};
  const std::unique_ptr<hunt_result, void (*)(hunt_result*)> shared{new (page) hunt_result,
                                                                    [](hunt_result* own) { munmap(own, sizeof *own); }};
  const pid_t child = fork();
  if (child < 0) throw std::system_error{errno, std::generic_category(), "fork"};
  if (child == 0) {
    try {
      hunt_here(plan, who, *shared);
    } catch (const std::exception& error) {
      shared->end(fate::crashed, error.what());
    }
    std::_Exit(0);
  }
  if (waitpid(child, nullptr, 0) < 0) throw std::system_error{errno, std::generic_category(), "waitpid"};
  return *shared;
}

}  // namespace

bool enrol_mutants(std::function<std::vector<subject>()> make) {
  makers().push_back(std::move(make));
  return true;
}

std::vector<subject> all_mutants() {
  std::vector<subject> all;
  for (const auto& make : makers()) std::ranges::move(make(), std::back_inserter(all));
  std::ranges::stable_sort(all, {}, [](const subject& each) { return std::tie(each.variant, each.executor); });
  return all;
}

bool hunt_mutants(const campaign& plan, std::span<const subject> chosen, std::ostream& out) {
  table rows{{"mutant", "executor", "operations", "scenario", "caught by"}};
  std::map<std::string, bool> caught;
  std::string obstacle;
  bool crashed = false;
  for (const subject& who : chosen) {
    const hunt_result result = hunt(plan, who);
    const std::string cause = result.cause.data();
    if (result.ended == fate::unavailable) {
      obstacle = cause;
      continue;
    }
    caught[who.variant] = caught[who.variant] || result.ended == fate::caught;
    crashed = crashed || result.ended == fate::crashed;
    const std::string verdict = result.ended == fate::crashed ? "CRASHED " + cause : cause;
    rows.push_back({who.variant, who.place(), with_commas(result.operations), std::to_string(result.scenario),
                    result.ended == fate::survived ? "SURVIVED" : verdict});
  }
  if (caught.empty()) throw std::runtime_error{"no GPU: " + obstacle};

  const auto survivors = std::ranges::count_if(caught, [](const auto& entry) { return !entry.second; });
  out << "seed " << plan.seed << '\n';
  print_table(out, rows);
  if (!obstacle.empty()) out << "No GPU (" << obstacle << "), so none was hunted there.\n";
  out << std::ssize(caught) - survivors << " of " << caught.size() << " mutants caught\n";
  return survivors == 0 && !crashed;
}

}  // namespace warpring::stress
