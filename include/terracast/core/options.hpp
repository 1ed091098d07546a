#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "terracast/core/time.hpp"

namespace terracast {

/// How values of type T are spelled. Specialise it to give options a new type: `placeholder` stands for the value in
/// help, and `parse` throws InputError saying what it expected.
template <class T>
struct Spelling;

template <>
struct Spelling<bool> {
  static constexpr std::string_view placeholder{};
  static bool parse(std::string_view text);
  static std::string show(bool value) { return value ? "true" : "false"; }
};

template <>
struct Spelling<int> {
  static constexpr std::string_view placeholder = "N";
  static int parse(std::string_view text);
  static std::string show(int value) { return std::to_string(value); }
};

template <>
struct Spelling<double> {
  static constexpr std::string_view placeholder = "X";
  static double parse(std::string_view text);
  static std::string show(double value);
};

template <>
struct Spelling<std::string> {
  static constexpr std::string_view placeholder = "TEXT";
  static std::string parse(std::string_view text) { return std::string(text); }
  static std::string show(const std::string& value) { return value; }
};

template <>
struct Spelling<Time> {
  static constexpr std::string_view placeholder = "TIME";
  static Time parse(std::string_view text);
  static std::string show(Time value) { return format_time(value); }
};

template <>
struct Spelling<Duration> {
  static constexpr std::string_view placeholder = "DURATION";
  static Duration parse(std::string_view text);
  static std::string show(Duration value) { return format_duration(value); }
};

/// One setting, bound to the field that holds its value and its default.
struct Option {
  std::string name;  ///< A Python keyword; the flag has hyphens for its underscores.
  std::string help;
  std::string_view placeholder;  ///< Empty for a switch.
  bool is_list = false;
  bool is_positional = false;
  bool is_required = false;
  bool is_file = false;  ///< Commas belong to the value, and do not separate a list.
  char letter = 0;       ///< The short flag, if any.
  std::vector<std::string> choices;
  std::optional<std::pair<double, double>> range;
  std::function<void(const std::vector<std::string>&)> assign;
  std::function<std::vector<std::string>()> values;  ///< The field's current values, spelled out.
  std::function<void(const std::string& name)> on_set;

  Option& between(double low, double high);
  Option& one_of(std::vector<std::string> allowed);
  Option& required();
  Option& positional();
  Option& file();
  Option& abbreviated(char short_flag);

  /// `--as-published`, or `INPUT` for a positional option.
  [[nodiscard]] std::string flag() const;
  /// Parses the texts into the field. Throws InputError with the option's name, the value and the rule.
  void set(std::span<const std::string> texts) const;
  /// Throws InputError if the field breaks a rule.
  void check() const;
};

/// The options of one command or workflow. A struct of settings declares each field once, in
/// `void describe(OptionSet&)`; flags, help, validation and recorded settings all come from that.
class OptionSet {
 public:
  /// `field` is a value, an optional or a vector of a type that has a Spelling. It must outlive this set.
  template <class T>
  Option& add(std::string name, T& field, std::string help) {
    Option& option = options_.emplace_back();
    option.name = std::move(name);
    option.help = std::move(help);
    bind(option, field);
    return option;
  }

  [[nodiscard]] const std::deque<Option>& all() const { return options_; }
  void check() const;
  /// Tells of each option, of those added so far, that a user sets, even to its default.
  void on_set(const std::function<void(const std::string& name)>& listener);

 private:
  using Texts = std::vector<std::string>;

  template <class T>
  static void bind(Option& option, T& field) {
    option.placeholder = Spelling<T>::placeholder;
    option.assign = [&field](const Texts& texts) { field = Spelling<T>::parse(texts.back()); };
    option.values = [&field] { return Texts{Spelling<T>::show(field)}; };
  }

  template <class T>
  static void bind(Option& option, std::optional<T>& field) {
    option.placeholder = Spelling<T>::placeholder;
    option.assign = [&field](const Texts& texts) { field = Spelling<T>::parse(texts.back()); };
    option.values = [&field] { return field ? Texts{Spelling<T>::show(*field)} : Texts{}; };
  }

  template <class T>
  static void bind(Option& option, std::vector<T>& field) {
    option.placeholder = Spelling<T>::placeholder;
    option.is_list = true;
    option.assign = [&field](const Texts& texts) {
      field.clear();
      for (const std::string& text : texts) field.push_back(Spelling<T>::parse(text));
    };
    option.values = [&field] {
      Texts texts;
      for (const T& value : field) texts.push_back(Spelling<T>::show(value));
      return texts;
    };
  }

  std::deque<Option> options_;
};

/// `--level`, as every workflow that gives intervals declares it.
inline void describe_level(OptionSet& options, double& level) {
  options.add("level", level, "Probability that an interval holds the observation").between(0.5, 0.999);
}

/// Applies the declared rules to settings that were filled in from C++.
template <class Settings>
void check_options(Settings settings) {
  OptionSet options;
  settings.describe(options);
  options.check();
}

}  // namespace terracast
