#include "terracast/core/options.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "terracast/core/error.hpp"
#include "terracast/core/text.hpp"

namespace terracast {
namespace {

template <class T>
T expect(std::optional<T> value, std::string_view text, std::string_view description) {
  if (!value) throw InputError("{} is not {}", quote(text), description);
  return *value;
}

}  // namespace

bool Spelling<bool>::parse(std::string_view text) {
  const std::string word = lower(text);
  if (word != "true" && word != "false") throw InputError("{} is not true or false", quote(text));
  return word == "true";
}

int Spelling<int>::parse(std::string_view text) {
  const auto value = parse_number(text);
  if (!value || *value != std::trunc(*value) || std::abs(*value) > std::numeric_limits<int>::max()) {
    throw InputError("{} is not a whole number below 2^31", quote(text));
  }
  return static_cast<int>(*value);
}

double Spelling<double>::parse(std::string_view text) { return expect(parse_number(text), text, "a number"); }

std::string Spelling<double>::show(double value) { return fmt::to_string(value); }

Time Spelling<Time>::parse(std::string_view text) {
  constexpr double least_mjd = 10'000;  // Smaller numbers are more likely years.
  const auto mjd = parse_number(text).value_or(0);
  const auto time = parse_time(text).or_else([mjd] { return mjd >= least_mjd ? from_mjd(mjd) : std::nullopt; });
  return expect(time, text, "a time such as 2019-12-31, 2019-12-31T06:00 or the MJD 58848");
}

Duration Spelling<Duration>::parse(std::string_view text) {
  return expect(parse_duration(text), text, "a positive duration with a unit, such as 6h, 90d or 4y");
}

Option& Option::between(double low, double high) {
  range = {low, high};
  return *this;
}

Option& Option::one_of(std::vector<std::string> allowed) {
  choices = std::move(allowed);
  return *this;
}

Option& Option::required() {
  is_required = true;
  return *this;
}

Option& Option::positional() {
  is_positional = true;
  return *this;
}

Option& Option::file() {
  is_file = true;
  placeholder = "FILE";
  return *this;
}

Option& Option::abbreviated(char short_flag) {
  letter = short_flag;
  return *this;
}

std::string Option::flag() const {
  std::string spelled = name;
  for (char& c : spelled) {
    if (c == '_') c = '-';
    if (is_positional && is_letter(c)) c = static_cast<char>(c - 'a' + 'A');
  }
  return is_positional ? spelled : "--" + spelled;
}

void Option::set(std::span<const std::string> texts) const {
  std::vector<std::string> items;
  for (const std::string& text : texts) {
    for (const std::string_view item : is_list && !is_file ? split(text, ',') : std::vector<std::string_view>{text}) {
      items.push_back(choices.empty() ? std::string(item) : lower(item));
    }
  }
  if (!is_list && items.size() != 1) throw InputError("{} takes one value", flag());
  try {
    assign(items);
  } catch (const InputError& error) {
    throw InputError("{}: {}", flag(), error.what());
  }
  if (on_set) on_set(name);
}

void Option::check() const {
  const std::vector<std::string> current = values();
  if (is_required && (current.empty() || current.front().empty())) throw InputError("{} is required", flag());
  for (const std::string& value : current) {
    if (!choices.empty() && !std::ranges::contains(choices, value)) {
      throw InputError("{}: {} is not one of {}", flag(), quote(value), fmt::join(choices, ", "));
    }
    const auto number = parse_number(value);
    if (range && (!number || *number < range->first || *number > range->second)) {
      throw InputError("{}: {} is not between {} and {}", flag(), value, range->first, range->second);
    }
    if (std::ranges::count(current, value) > 1) throw InputError("{}: {} is given twice", flag(), quote(value));
  }
}

void OptionSet::on_set(const std::function<void(const std::string&)>& listener) {
  for (Option& option : options_) option.on_set = listener;
}

void OptionSet::check() const {
  for (const Option& option : options_) option.check();
}

}  // namespace terracast
