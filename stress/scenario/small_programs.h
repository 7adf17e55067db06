// Every program of two participants with two calls each, or of three with one each.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace warpring::stress {

/// A string for each participant, with a letter for each call.
using small_program = std::vector<std::string>;

inline constexpr std::size_t most_small_calls = 4;

/// Of those that differ only in the order of their participants, one is listed.
inline std::vector<small_program> all_small_programs(std::string_view letters) {
  std::vector<small_program> all;
  for (const char a : letters) {
    for (const char b : letters) {
      for (const char c : letters) {
        if (a <= b && b <= c) all.push_back({{a}, {b}, {c}});
        for (const char d : letters) {
          if (std::pair{a, b} <= std::pair{c, d}) all.push_back({{a, b}, {c, d}});
        }
      }
    }
  }
  return all;
}

/// "try_push, close | pop", given the name of each letter.
template <class Name>
std::string spell_out(const small_program& lanes, Name name_of) {
  std::string text;
  for (const std::string& lane : lanes) {
    const char* separator = text.empty() ? "" : " | ";
    for (const char letter : lane) text += std::exchange(separator, ", ") + std::string{name_of(letter)};
  }
  return text;
}

}  // namespace warpring::stress
