#include <array>
#include <numbers>
#include <ranges>

#include "means.hpp"
#include "terracast/core/text.hpp"
#include "terracast/core/vectorized.hpp"
#include "terracast/workflows/ozone/weather.hpp"

namespace terracast::ozone {
namespace {

/// `A~B`, `A转B` and `A/B` give the day's weather, then what follows.
std::pair<std::string_view, std::string_view> day_and_later(std::string_view text) {
  for (const std::string_view mark : {"~", "～", "转", "/"}) {
    if (const std::size_t at = text.find(mark); at != std::string_view::npos) {
      return {trim(text.substr(0, at)), trim(text.substr(at + mark.size()))};
    }
  }
  return {text, text};
}

double sky_of_words(std::string_view words) {
  static constexpr std::array<std::pair<std::string_view, double>, 23> classes{
      {{"沙", 2},   {"尘", 2},       {"雾", 2},  {"霾", 2},   {"暴", 5},    {"大", 5},       {"中", 4},   {"雨", 3},
       {"雪", 3},   {"阴", 2},       {"云", 1},  {"晴", 0},   {"heavy", 5}, {"moderate", 4}, {"rain", 3}, {"shower", 3},
       {"snow", 3}, {"overcast", 2}, {"fog", 2}, {"haze", 2}, {"cloud", 1}, {"clear", 0},    {"sun", 0}}};
  const std::string text = lower(words);
  const auto* const found =
      std::ranges::find_if(classes, [&](const auto& entry) { return text.contains(entry.first); });
  return found == classes.end() ? missing : found->second;
}

/// In m/s, from the mean of the Beaufort forces named; 微风 names none, and is below force 3.
double speed_of_words(std::string_view words) {
  Tally force;
  for (std::size_t at = 0; at < words.size(); ++at) {
    const std::size_t end = std::min(words.find_first_not_of("0123456789", at), words.size());
    if (end > at) force.add(parse_number(words.substr(at, end - at)).value_or(missing));
    at = end;
  }
  return words.empty() ? missing : 0.836 * std::pow(std::min(first_present(force.mean(), 1.5), 17.0), 1.5);
}

/// Towards east and north, of unit length; zero for a wind of no direction.
std::pair<double, double> heading_of_words(std::string_view words) {
  const auto names = [&](std::string_view point) { return words.contains(point) ? 1.0 : 0.0; };
  const double east = names("西") - names("东");
  const double north = names("南") - names("北");
  const double length = std::max(std::hypot(east, north), 1.0);
  return {east / length, north / length};
}

double sky_of_code(double code) {
  if (std::isnan(code)) return missing;
  return code <= 1 ? 0 : std::min(code - 1, 2.0);
}

/// The table's own values of that name, if it has any, come first.
void fill_gaps(Table& table, const std::string& name, Numbers derived) {
  if (table.has(name)) std::ranges::transform(table.numbers(name), derived, derived.begin(), first_present);
  table.remove(name);
  table.columns.push_back({name, std::move(derived)});
}

/// Adds a column, or fills the gaps of one that the table has.
template <class Value>
void derive(Table& table, const std::string& name, Value value_at) {
  fill_gaps(table, name, {std::from_range, std::views::iota(0UZ, table.rows()) | std::views::transform(value_at)});
}

void decode_sky(Table& table, const Context& context) {
  const Texts words = table.texts("weather_text");
  const auto day = [&](std::size_t row) { return day_and_later(words[row]).first; };
  derive(table, "sky", [&](std::size_t row) { return sky_of_words(day(row)); });
  derive(table, "later_sky", [&](std::size_t row) { return sky_of_words(day_and_later(words[row]).second); });
  derive(table, "showers", [&](std::size_t row) {
    return words[row].empty() ? missing : static_cast<double>(day(row).contains("阵") || day(row).contains("雷"));
  });
  const auto is_unknown = [](const std::string& text) {
    return !text.empty() && std::isnan(sky_of_words(day_and_later(text).first));
  };
  if (const auto first = std::ranges::find_if(words.levels(), is_unknown); first != words.levels().end()) {
    context.notice(
        "{}: left out {} such as {}", table.source(),
        count_of(static_cast<std::size_t>(std::ranges::count_if(words.levels(), is_unknown)), "unknown weather word"),
        quote(*first));
  }
  table.remove("weather_text");
}

void decode_wind(Table& table) {
  const Texts words = table.texts("wind_text");
  const auto heading = [&](std::size_t row, bool later) {
    const auto [first, second] = day_and_later(words[row]);
    const auto turned = heading_of_words(second);
    const auto [east, north] = later && turned != std::pair(0.0, 0.0) ? turned : heading_of_words(first);
    return std::pair(east * speed_of_words(words[row]), north * speed_of_words(words[row]));
  };
  derive(table, "wind_speed", [&](std::size_t row) { return speed_of_words(words[row]); });
  derive(table, "east", [&](std::size_t row) { return heading(row, false).first; });
  derive(table, "north", [&](std::size_t row) { return heading(row, false).second; });
  derive(table, "later_east", [&](std::size_t row) { return heading(row, true).first; });
  derive(table, "later_north", [&](std::size_t row) { return heading(row, true).second; });
  table.remove("wind_text");
}

void split_wind(Table& table) {
  Numbers sines = table.numbers("wind_dir");
  scale(sines, std::numbers::pi / 180);
  Numbers cosines = sines;
  sin_in_place(sines);
  cos_in_place(cosines);
  const std::span<const double> speed = table.numbers("wind_speed");
  // A calm or variable wind has no direction, and carries the air nowhere.
  for (std::size_t row = 0; row < speed.size(); ++row) {
    sines[row] = -speed[row] * first_present(sines[row], 0);
    cosines[row] = -speed[row] * first_present(cosines[row], 0);
  }
  fill_gaps(table, "east", std::move(sines));
  fill_gaps(table, "north", std::move(cosines));
}

void add_humidity(Table& table) {
  Numbers humidity = table.numbers("dewpoint");
  std::ranges::transform(humidity, table.numbers("temp"), humidity.begin(),
                         [](double dewpoint, double temp) { return magnus(dewpoint) - magnus(temp); });
  exp_in_place(humidity);
  scale(humidity, 100);
  fill_gaps(table, "humidity", std::move(humidity));
}

}  // namespace

Table with_weather_as_numbers(Table table, const Context& context) {
  if (table.has("wind_dir") && table.has("wind_speed")) split_wind(table);
  table.remove("wind_dir");
  if (table.has("temp") && table.has("dewpoint")) add_humidity(table);
  if (table.has("weather_code")) {
    const Numbers codes = table.numbers("weather_code");
    derive(table, "dry_sky", [&](std::size_t row) { return sky_of_code(codes[row]); });
    table.remove("weather_code");
  }
  if (table.has("weather_text")) decode_sky(table, context);
  if (table.has("wind_text")) decode_wind(table);
  return table;
}

}  // namespace terracast::ozone
