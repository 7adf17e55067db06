// Records a benchmark program's arguments beside its results, for tools/report.
#pragma once

#include <benchmark/benchmark.h>

#include <string>
#include <vector>

namespace warpring::bench {

/// Leaves out where the results go.
inline void note_command(const std::vector<std::string>& arguments) {
  std::string command;
  for (const std::string& argument : arguments) {
    if (!argument.starts_with("--benchmark_out")) command += (command.empty() ? "" : " ") + argument;
  }
  benchmark::AddCustomContext("command", command);
}

}  // namespace warpring::bench
