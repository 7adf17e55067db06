// A mistake ends its program, or its CUDA context. So each is made in a process of its own.
#pragma once

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <string>

#include "tests/support/matchers.h"

namespace warpring::testing {

struct ending {
  bool clean;  ///< The program returned true.
  std::string printed;
};

/// Runs `program`, which returns whether all went well. The caller must have made no CUDA call.
template <class Program>
ending in_child(Program program) {
  constexpr unsigned most_seconds = 120;
  const std::unique_ptr<FILE, int (*)(FILE*)> log{std::tmpfile(), std::fclose};
  REQUIRE(log != nullptr);
  REQUIRE(std::fflush(nullptr) == 0);
  const pid_t child = fork();
  REQUIRE(child >= 0);
  if (child == 0) {
    for (const int output : {STDOUT_FILENO, STDERR_FILENO}) dup2(fileno(log.get()), output);
    for (const int fatal : {SIGABRT, SIGSEGV}) static_cast<void>(std::signal(fatal, SIG_DFL));  // Catch2's handlers.
    alarm(most_seconds);
    const bool well = [&]() noexcept { return program(); }();
    std::_Exit(std::fflush(nullptr) == 0 && well ? 0 : 1);
  }
  int code = 0;
  REQUIRE(waitpid(child, &code, 0) == child);
  std::string printed(4096, '\0');
  const ssize_t length = pread(fileno(log.get()), printed.data(), printed.size(), 0);
  REQUIRE(length >= 0);
  printed.resize(static_cast<std::size_t>(length));
  return {code == 0, printed};
}

template <class Program>
void expect_mistake(const std::string& message, Program program) {
  const ending ended = in_child(program);
  CHECK_FALSE(ended.clean);
  CHECK_THAT(ended.printed, Catch::Matchers::ContainsSubstring("warpring: " + message));
}

/// The program must print `report`, and yet end well.
template <class Program>
void expect_report(const std::string& report, Program program) {
  const ending ended = in_child(program);
  CHECK(ended.clean);
  CHECK_THAT(ended.printed, Catch::Matchers::ContainsSubstring("warpring: " + report));
}

}  // namespace warpring::testing
