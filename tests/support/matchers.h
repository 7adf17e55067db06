// Lets Catch2 print the library's results.
#pragma once

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_exception.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <warpring/core/status.h>

#include <string>

template <>
struct Catch::StringMaker<warpring::status> {
  static std::string convert(warpring::status value) { return to_string(value); }
};

template <>
struct Catch::StringMaker<warpring::bulk_result> {
  static std::string convert(warpring::bulk_result value) {
    return std::to_string(value.count) + " and " + to_string(value.status);
  }
};

/// `expression` throws a `type` whose message contains `words`.
#define CHECK_REFUSED(expression, type, words) \
  CHECK_THROWS_MATCHES(expression, type, Catch::Matchers::MessageMatches(Catch::Matchers::ContainsSubstring(words)))
