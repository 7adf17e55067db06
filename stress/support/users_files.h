// Files that a user names on the command line.
#pragma once

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <system_error>

namespace warpring::stress {

/// `bazel run` starts a program elsewhere than where the user is.
inline std::filesystem::path users_path(const std::string& name) {
  const char* home = std::getenv("BUILD_WORKING_DIRECTORY");
  return std::filesystem::path{home != nullptr ? home : "."} / name;
}

/// Throws if it cannot be read, or has more than `most_bytes`.
inline std::ifstream open_users_file(const std::string& name, std::uintmax_t most_bytes) {
  const std::filesystem::path path = users_path(name);
  std::ifstream file{path, std::ios::binary};
  if (!file) throw std::system_error{errno, std::generic_category(), "cannot open it"};
  if (is_directory(path)) throw std::runtime_error{"it is a directory"};
  if (is_regular_file(path) && file_size(path) > most_bytes) {
    throw std::runtime_error{"it is larger than " + std::to_string(most_bytes) + " bytes"};
  }
  return file;
}

}  // namespace warpring::stress
