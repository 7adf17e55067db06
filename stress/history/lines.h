// A text, line by line and word by word, as people save it: with any line ends, blanks, comments and byte-order mark.
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>
#include <istream>
#include <string_view>

#include "stress/history/format.h"

namespace warpring::stress {

/// `lower` is in lower case.
inline bool same_word(std::string_view word, std::string_view lower) {
  return std::ranges::equal(word, lower, {}, [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; });
}

class lines {
 public:
  explicit lines(std::istream& in) : in_{&in}, buffer_(std::size_t{16} * longest_line, '\0') {
    refill();
    if (unread_.starts_with("\xFF\xFE") || unread_.starts_with("\xFE\xFF")) fail("this is UTF-16: save it as UTF-8");
    if (unread_.starts_with("\xEF\xBB\xBF")) unread_.remove_prefix(3);
  }

  /// Moves to the next line that is not blank, if there is one.
  bool next() {
    do {
      if (unread_.size() < longest_line + 2 && in_->good()) refill();
      if (unread_.empty()) return false;
      ++number_;
      const std::string_view window = unread_.substr(0, longest_line + 1);
      const std::string_view to_newline = window.substr(0, window.find('\n'));
      const std::size_t length = std::min(to_newline.find('\r'), to_newline.size());
      if (length > longest_line) fail("the line is longer than " + std::to_string(longest_line) + " bytes");
      rest_ = unread_.substr(0, length);
      unread_.remove_prefix(length);
      unread_.remove_prefix(unread_.starts_with("\r\n") ? 2 : std::min<std::size_t>(unread_.size(), 1));
      skip_blanks();
    } while (rest_.empty());
    return true;
  }

  [[nodiscard]] std::size_t number() const { return number_; }

  /// Passes over `mark`, if that comes next.
  bool take(char mark) {
    if (!rest_.starts_with(mark)) return false;
    rest_.remove_prefix(1);
    skip_blanks();
    return true;
  }

  /// Up to a blank, a bracket or a comment. Empty at the end of the line.
  std::string_view word() {
    std::size_t length = 0;
    while (length < rest_.size() && !ends_word[static_cast<unsigned char>(rest_[length])]) ++length;
    const std::string_view next = rest_.substr(0, length);
    rest_.remove_prefix(next.size());
    skip_blanks();
    return next;
  }

  [[nodiscard]] bool at_end() const { return rest_.empty() || rest_.front() == '#'; }

  void expect_end() const {
    if (!at_end()) fail("unexpected text at the end of the line: " + quoted(rest_));
  }

  template <class Number>
  Number number(std::string_view text, const char* what) const {
    // Nearly every number is a few digits, which need no check for overflow.
    std::uint64_t digits = 0;
    bool plain = text.size() - 1 < std::numeric_limits<Number>::digits10;
    for (const char c : text) {
      digits = 10 * digits + static_cast<unsigned char>(c - '0');
      plain &= static_cast<unsigned char>(c - '0') < 10;
    }
    return plain ? static_cast<Number>(digits) : any_number<Number>(text, what);
  }

  /// About how many lines there are, by the first ones; 0 if the stream does not know its size.
  [[nodiscard]] std::size_t expected_lines() const {
    const std::streamsize more = in_->rdbuf()->in_avail();
    const auto seen = static_cast<std::size_t>(std::ranges::count(unread_, '\n'));
    return more <= 0 ? 0 : seen * (std::min(static_cast<std::size_t>(more), largest_text) / (unread_.size() + 1) + 2);
  }

  [[noreturn]] void fail(const std::string& cause) const {
    throw format_error{std::max<std::size_t>(number_, 1), cause};
  }

  static std::string quoted(std::string_view text) { return '\'' + printable(text) + '\''; }

 private:
  static constexpr std::array<bool, 256> ends_word = [] {
    std::array<bool, 256> table{};
    for (const char c : std::string_view{" \t#()]"}) table.at(static_cast<std::size_t>(c)) = true;
    return table;
  }();

  template <class Number>
  Number any_number(std::string_view text, const char* what) const {
    Number value{};
    const char* const last = std::to_address(text.end());
    const auto [stop, error] = std::from_chars(std::to_address(text.begin()), last, value);
    if (error != std::errc{} || stop != last) fail(std::string{"expected "} + what + ", not " + quoted(text));
    return value;
  }

  static bool blank(char c) { return c == ' ' || c == '\t'; }

  void skip_blanks() {
    while (!rest_.empty() && blank(rest_.front())) rest_.remove_prefix(1);
  }

  void refill() {
    const std::size_t kept = unread_.size();
    if (kept != 0) std::memmove(buffer_.data(), unread_.data(), kept);
    in_->read(buffer_.data() + kept, static_cast<std::streamsize>(buffer_.size() - kept));
    if (in_->bad()) fail("the file cannot be read");
    unread_ = {buffer_.data(), kept + static_cast<std::size_t>(in_->gcount())};
    bytes_ += static_cast<std::size_t>(in_->gcount());
    if (bytes_ > largest_text) fail("the input is larger than " + std::to_string(largest_text) + " bytes");
  }

  std::istream* in_;
  std::string buffer_;
  std::string_view unread_;
  std::string_view rest_;
  std::size_t number_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace warpring::stress
