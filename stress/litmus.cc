// Decides PTX litmus tests with the simulator's memory model.
#include <CLI/CLI.hpp>

#include <iostream>
#include <iterator>

#include "stress/model/litmus/executions.h"
#include "stress/model/litmus/read.h"
#include "stress/support/users_files.h"

namespace warpring::stress {
namespace {

/// A condition that fails is an answer like any other: many tests ask for an outcome that must not exist.
enum exit_code : std::uint8_t { all_answered = 0, unreadable = 2 };

constexpr std::uintmax_t largest_test = 1U << 20;

exit_code decide(const std::string& name) {
  try {
    std::ifstream file = open_users_file(name, largest_test);
    const std::string text{std::istreambuf_iterator<char>{file}, {}};
    const bool holds = litmus::holds(litmus::read_test(text));
    std::cout << name << (holds ? ": holds\n" : ": fails\n");
  } catch (const litmus::unsupported& lack) {
    std::cout << name << ": unsupported (" << lack.what() << ")\n";
  } catch (const std::runtime_error& error) {
    std::cerr << name << ": " << error.what() << '\n';
    return unreadable;
  }
  return all_answered;
}

}  // namespace
}  // namespace warpring::stress

int main(int argc, char** argv) {
  using namespace warpring::stress;
  std::vector<std::string> files;
  CLI::App app{"Says whether each test's final condition holds in PTX's memory model.", "litmus"};
  app.add_option("FILE", files, "PTX litmus tests")->required();
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : unreadable;
  }
  exit_code worst = all_answered;
  for (const std::string& name : files) worst = std::max(worst, decide(name));
  return worst;
}
