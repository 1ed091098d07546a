#include <algorithm>
#include <array>
#include <cmath>

#include "terracast/core/text.hpp"
#include "terracast/core/time.hpp"

namespace terracast {
namespace {

/// A run of digits; `digits` is 0 where there was none.
struct Field {
  int value = 0;
  int digits = 0;
};

class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  [[nodiscard]] bool done() const { return rest_.empty(); }

  [[nodiscard]] std::ptrdiff_t digits_ahead() const {
    return std::ranges::find_if_not(rest_, is_digit) - rest_.begin();
  }

  Field number(int most_digits = 4) {
    Field field;
    for (; field.digits < most_digits && !done() && is_digit(rest_.front()); ++field.digits) {
      field.value = field.value * 10 + (rest_.front() - '0');
      rest_.remove_prefix(1);
    }
    return field;
  }

  /// Consumes `token`, given in lower case, if it comes next in any case.
  bool take(std::string_view token) {
    const auto same = [](char a, char b) { return a == b || (is_letter(a) && a + ('a' - 'A') == b); };
    if (!std::ranges::equal(rest_.substr(0, token.size()), token, same)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  /// 1-12 for an English month name or its abbreviation, otherwise 0.
  int month_name() {
    if (done() || !is_letter(rest_.front())) return 0;
    static constexpr std::array<std::string_view, 12> names{"january",   "february", "march",    "april",
                                                            "may",       "june",     "july",     "august",
                                                            "september", "october",  "november", "december"};
    int month = 0;
    for (const std::string_view name : names) {
      ++month;
      if (take(name) || take(name.substr(0, 4)) || take(name.substr(0, 3))) return month;
    }
    return 0;
  }

  void skip(std::string_view characters) {
    while (!done() && characters.contains(rest_.front())) rest_.remove_prefix(1);
  }

  void skip_date_separator() {
    if (!take("年") && !take("月")) skip("-/.,: ");
  }

 private:
  std::string_view rest_;
};

/// Two-digit years leave the order of the fields open, so they are refused.
std::optional<Time> with_trailing_year(Scanner& in, int month, int day) {
  in.skip_date_separator();
  return from_date(in.number().value, month, day);
}

std::optional<Time> year_first_date(Scanner& in) {
  const int year = in.number().value;
  in.skip_date_separator();
  if (in.digits_ahead() == 3) return from_day_of_year(year, in.number().value);
  int month = in.month_name();
  if (month == 0) month = in.number(2).value;
  in.skip_date_separator();
  const int day = in.number(2).value;
  in.take("日");
  return from_date(year, month, day);
}

std::optional<Time> date(Scanner& in, DateOrder order) {
  if (in.digits_ahead() == 4 || in.digits_ahead() >= 7) return year_first_date(in);
  if (const int month = in.month_name()) {
    in.skip_date_separator();
    return with_trailing_year(in, month, in.number(2).value);
  }
  const int first = in.number(2).value;
  if (in.take(".") && order == DateOrder::unknown) order = DateOrder::day_first;  // No country dots month-first dates.
  in.skip_date_separator();
  if (const int month = in.month_name()) return with_trailing_year(in, month, first);
  const int second = in.number(2).value;
  if (order == DateOrder::unknown) return std::nullopt;
  return order == DateOrder::day_first ? with_trailing_year(in, second, first) : with_trailing_year(in, first, second);
}

/// HH[:MM[:SS[.fff]]] [AM|PM], with or without the colons.
std::optional<Duration> clock_time(Scanner& in) {
  Field hour = in.number(in.digits_ahead() == 3 ? 1 : 2);  // A spreadsheet turns 0600 into 600.
  in.take(":");
  const int minute = in.number(2).value;
  in.take(":");
  int second = in.number(2).value;
  if (in.take(".") && in.number(1).value >= 5) ++second;
  in.skip("0123456789");
  in.skip(" ");
  const bool afternoon = in.take("pm");
  if (afternoon || in.take("am")) {
    if (hour.value > 12) return std::nullopt;
    hour.value = hour.value % 12 + (afternoon ? 12 : 0);
  }
  const Duration total{hour.value * 3600 + minute * 60 + second};
  if (hour.digits == 0 || minute > 59 || second > 60 || total > one_day) return std::nullopt;
  return total;
}

std::optional<Duration> utc_offset(Scanner& in) {
  in.skip(" ");
  if (!in.take("z") && !in.take("utc")) in.take("gmt");
  if (in.done()) return Duration::zero();
  const bool west = in.take("-");
  if (!west && !in.take("+")) return std::nullopt;
  const auto offset = clock_time(in);
  if (!offset || *offset > std::chrono::hours{14} || !in.done()) return std::nullopt;
  return west ? -*offset : *offset;
}

/// `2024-01-02`, or that with `T03:04` or `T03:04:05` and perhaps `Z`: the spelling of nearly every large file, read
/// quickly. Anything else gives `no_time`, since passing an optional on would take as long as the reading.
Time usual_spelling(std::string_view text) {
  if (text.size() > 16 && text.back() == 'Z') text.remove_suffix(1);
  const bool has_seconds = text.size() == 19;
  const bool has_clock = has_seconds || text.size() == 16;
  if ((text.size() != 10 && !has_clock) || text[4] != '-' || text[7] != '-') return no_time;
  bool digits = true;
  const auto two = [&](std::size_t at) {
    digits = digits && is_digit(text[at]) && is_digit(text[at + 1]);
    return (text[at] - '0') * 10 + (text[at + 1] - '0');
  };
  const Time day = from_date(two(0) * 100 + two(2), two(5), two(8)).value_or(no_time);
  if (!digits || day == no_time) return no_time;
  if (!has_clock) return day;
  const int hour = two(11);
  const int minute = two(14);
  const int second = has_seconds ? two(17) : 0;
  const bool marks = (text[10] == 'T' || text[10] == ' ') && text[13] == ':' && (!has_seconds || text[16] == ':');
  if (!digits || !marks || hour > 23 || minute > 59 || second > 59) return no_time;
  return day + Duration{hour * 3600 + minute * 60 + second};
}

std::optional<Time> any_spelling(std::string_view text, DateOrder order) {
  text = trim(text);
  if (text.size() > 4 && text[4] == '.' && parse_number(text)) return std::nullopt;  // 2024.031 may be a decimal year.
  Scanner in(text);
  const bool is_basic = in.digits_ahead() >= 7;
  const auto day = date(in, order);
  if (!day || in.done()) return day;
  if (!is_basic && in.digits_ahead() > 0 && !text.contains("日")) return std::nullopt;  // 2024-01-021 is mistyped.
  in.skip("Tt_:, ");
  const auto clock = clock_time(in);
  const auto offset = utc_offset(in);
  if (!clock || !offset) return std::nullopt;
  const Time time = *day + *clock - *offset;
  return from_mjd(std::floor(to_mjd(time))) ? std::optional(time) : std::nullopt;
}

}  // namespace

std::optional<Time> parse_time(std::string_view text, DateOrder order) {
  if (const Time time = usual_spelling(text); time != no_time) return time;
  return any_spelling(text, order);
}

}  // namespace terracast
