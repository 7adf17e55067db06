// The text of a litmus test, as words and signs.
#pragma once

#include <algorithm>
#include <cctype>
#include <charconv>
#include <string_view>

#include "stress/model/litmus/test.h"

namespace warpring::litmus {

/// Skips blanks and comments. Its errors name the line.
class tokens {
 public:
  explicit tokens(std::string_view text) : text_{text}, rest_{text} { skip_blanks(); }

  /// Empty at the end of the text.
  [[nodiscard]] std::string_view peek() const {
    for (const std::string_view pair : {"/\\", "\\/", "==", "!="}) {
      if (rest_.starts_with(pair)) return pair;
    }
    if (rest_.empty() || (!is_of_word(rest_.front()) && rest_.front() != '-')) return rest_.substr(0, 1);
    return {rest_.begin(), std::find_if_not(rest_.begin() + 1, rest_.end(), is_of_word)};
  }

  std::string take() {
    const std::string next{peek()};
    if (next.empty()) fail("the file ends too soon");
    skip(next.size());
    return next;
  }

  bool take_if(std::string_view wanted) {
    if (peek() != wanted) return false;
    skip(wanted.size());
    return true;
  }

  void expect(std::string_view wanted) {
    if (!take_if(wanted)) fail_to_find('`' + std::string{wanted} + '`');
  }

  [[nodiscard]] bool at_name() const {
    return !rest_.empty() && std::isalpha(static_cast<unsigned char>(rest_[0])) != 0;
  }

  std::string take_name() {
    if (!at_name()) fail_to_find("a name");
    return take();
  }

  value take_number() {
    const std::string_view digits = peek();
    value number = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
    if (error != std::errc{} || end != digits.end()) fail_to_find("a number of 64 bits");
    take();
    return number;
  }

  void skip_to(char sign) {
    while (!rest_.empty() && rest_.front() != sign) skip(1);
  }

  [[noreturn]] void fail(const std::string& why) const { throw std::runtime_error{line() + why}; }
  [[noreturn]] void refuse(const std::string& what) const { throw unsupported{line() + what}; }

  [[noreturn]] void fail_to_find(const std::string& wanted) const {
    fail("expected " + wanted + ", and found " + (rest_.empty() ? "the end" : '`' + std::string{peek()} + '`'));
  }

 private:
  static bool is_of_word(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '.'; }

  [[nodiscard]] std::string line() const {
    return "line " + std::to_string(1 + std::count(text_.begin(), rest_.begin(), '\n')) + ": ";
  }

  void skip(std::size_t characters) {
    rest_.remove_prefix(characters);
    skip_blanks();
  }

  bool skip_between(std::string_view opening, std::string_view closing) {
    if (!rest_.starts_with(opening)) return false;
    const std::size_t end = rest_.find(closing, opening.size());
    if (end == std::string_view::npos && closing != "\n") fail("a comment does not end");
    rest_.remove_prefix(end == std::string_view::npos ? rest_.size() : end + closing.size());
    return true;
  }

  void skip_blanks() {
    if (rest_.starts_with("\xEF\xBB\xBF")) rest_.remove_prefix(3);  // A byte order mark.
    do {
      rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    } while (skip_between("\"", "\"") || skip_between("(*", "*)") || skip_between("//", "\n"));
  }

  std::string_view text_;
  std::string_view rest_;
};

}  // namespace warpring::litmus
