// Checks saved histories.
#include <CLI/CLI.hpp>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <set>
#include <system_error>

#include "stress/check/check.h"
#include "stress/history/format.h"

namespace warpring::stress {
namespace {

enum exit_code : std::uint8_t { all_linearizable = 0, violated = 1, unreadable = 2, undecided = 3 };

history load(const std::string& name) {
  // `bazel run` starts a program elsewhere than where the user is.
  const char* home = std::getenv("BUILD_WORKING_DIRECTORY");
  std::ifstream file{std::filesystem::path{home != nullptr ? home : "."} / name};
  if (!file) throw std::system_error{errno, std::generic_category(), "cannot open it"};
  return read_history(file);
}

exit_code check_file(const std::string& name, std::optional<std::uint64_t> capacity) {
  try {
    history calls = load(name);
    if (capacity) calls.capacity = capacity;
    const verdict result = check(calls);
    std::cout << name << ": " << describe(result, calls) << '\n';
    if (result.found == finding::linearizable) return all_linearizable;
    return result.found == finding::violation ? violated : undecided;
  } catch (const std::runtime_error& error) {
    std::cerr << name << ": " << error.what() << '\n';
    return unreadable;
  }
}

int run(int argc, char** argv) {
  std::vector<std::string> files;
  std::optional<std::int64_t> capacity;
  CLI::App app{"Says whether each history is linearizable, as calls on a FIFO queue.", "check_history"};
  app.add_option("--capacity", capacity, "The queue's capacity, in place of the file's")->check(CLI::PositiveNumber);
  app.add_option("FILE", files, "Histories")->required();
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : unreadable;
  }

  std::set<exit_code> seen;
  for (const std::string& name : files) seen.insert(check_file(name, capacity));
  for (const exit_code worst : {unreadable, violated, undecided}) {
    if (seen.contains(worst)) return worst;
  }
  return all_linearizable;
}

}  // namespace
}  // namespace warpring::stress

int main(int argc, char** argv) {
  try {
    return warpring::stress::run(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "check_history: " << error.what() << '\n';
    return warpring::stress::unreadable;
  }
}
