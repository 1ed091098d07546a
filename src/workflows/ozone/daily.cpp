#include "terracast/workflows/ozone/daily.hpp"

#include <array>
#include <cmath>
#include <map>
#include <numeric>
#include <ranges>

#include "terracast/core/text.hpp"
#include "terracast/stats/summary.hpp"

namespace terracast::ozone {
namespace {

double flag(bool value) { return value ? 1 : 0; }

/// One station's valid days in one year.
struct Year {
  std::vector<double> values;
  std::array<int, 12> by_month{};

  [[nodiscard]] double exceedances(const Rule& rule) const {
    return static_cast<double>(std::ranges::count_if(values, [&](double value) { return value > rule.limit; }));
  }

  [[nodiscard]] double share_of_season(int year, std::span<const int> season) const {
    using std::chrono::sys_days;
    const std::chrono::year y{year};
    const auto length = sys_days{y / season[1] / std::chrono::last} - sys_days{y / season[0] / 1};
    return std::accumulate(by_month.begin() + season[0] - 1, by_month.begin() + season[1], 0.0) /
           static_cast<double>(length.count() + 1);
  }

  [[nodiscard]] bool is_valid(const Rule& rule, int year, std::span<const int> season) const {
    if (rule.name == "us") return share_of_season(year, season) >= 0.75;
    const auto full = [&](std::size_t month) { return by_month[month] >= (month == 1 ? 25 : 27); };
    if (rule.name == "eu") return std::ranges::count_if(std::views::iota(3UZ, 9UZ), full) >= 5;
    return values.size() >= 324 && std::ranges::all_of(std::views::iota(0UZ, 12UZ), full);
  }

  [[nodiscard]] double statistic(const Rule& rule) const {
    if (rule.name == "cn") return rule.reported(quantile(values, 0.9));
    if (rule.name == "eu") return exceedances(rule);
    std::vector<double> sorted = values;
    std::ranges::sort(sorted, std::greater{});
    return sorted.size() < 4 ? missing : truncated_ppb(sorted[3]);
  }
};

struct Verdict {
  double three_years = missing;
  double meets = missing;  ///< Missing where the data are too few to say.
};

Verdict verdict(const std::map<int, Year>& years, int last, const Rule& rule, std::span<const int> season) {
  if (rule.name == "cn") {
    const Year& year = years.at(last);
    return {missing, year.is_valid(rule, last, season) ? flag(year.statistic(rule) <= rule.limit) : missing};
  }
  std::vector<double> all;
  std::vector<double> valid;
  double share = 0;
  for (const auto& [number, year] : std::ranges::subrange(years.lower_bound(last - 2), years.upper_bound(last))) {
    all.push_back(year.statistic(rule));
    if (year.is_valid(rule, number, season)) valid.push_back(all.back());
    share += year.share_of_season(number, season) / 3;
  }
  // The EU accepts as little as one valid year. In the US, a design value above the level stands on any data.
  if (rule.name == "eu") return valid.empty() ? Verdict{} : Verdict{mean(valid), flag(mean(valid) <= 25)};
  if (all.size() < 3) return {};
  const double design = std::trunc(mean(all));
  if (design > truncated_ppb(rule.limit)) return {design, 0};
  return {design, valid.size() == 3 && share >= 0.9 ? 1 : missing};
}

void add_years(TableBuilder& table, const Observations& observations, const Station& station, const Rule& rule,
               std::span<const int> season) {
  static const std::map<std::string_view, std::string_view> statistics{
      {"cn", "90th percentile in ug/m3"}, {"us", "4th highest in ppb"}, {"eu", "days above the limit"}};
  std::map<int, Year> years;
  Time time = observations.start;
  for (const DailyMaximum& maximum : observations.maxima(station, rule)) {
    const std::chrono::year_month_day date{std::chrono::floor<std::chrono::days>(std::exchange(time, time + one_day))};
    if (!maximum.valid) continue;
    Year& year = years[static_cast<int>(date.year())];
    year.values.push_back(rule.reported(maximum.value));
    ++year.by_month[static_cast<unsigned>(date.month()) - 1];
  }
  for (const auto& [number, year] : years) {
    const Verdict result = verdict(years, number, rule, season);
    table.row().text("station", station.name).number("year", number).count("valid_days", year.values.size());
    table.number("valid", flag(year.is_valid(rule, number, season))).number("exceedances", year.exceedances(rule));
    table.text("statistic", statistics.at(rule.name)).number("value", year.statistic(rule));
    table.number("three_years", result.three_years, 1).number("meets", result.meets);
  }
}

void add_days(TableBuilder& table, const Observations& observations, const Station& station, const Rule& rule) {
  Time time = observations.start - one_day;
  for (const DailyMaximum& maximum : observations.maxima(station, rule)) {
    time += one_day;
    if (std::isnan(maximum.value)) continue;
    const double value = rule.reported(maximum.value);
    const Index index = rule.index(value);
    table.row().time("time", time).text("station", station.name).number("o3", value, 3);
    if (rule.name == "us") table.number("ppb", truncated_ppb(value));
    table.number("windows", observations.hourly ? maximum.windows : missing).number("valid", flag(maximum.valid));
    table.number("exceeds", flag(maximum.valid && value > rule.limit));
    table.number("aqi", index.value).text("aqi_class", index.category);
  }
}

}  // namespace

Table daily(const Observations& observations, std::string_view rule_name, const DailyOptions& options,
            const Context& context) {
  check_options(options);
  if (options.season.size() != 2 || options.season[0] > options.season[1]) {
    throw InputError("--season: give the first and the last month, as in 3,10");
  }
  const Rule rule = rule_named(rule_name, options.limit);
  context.notice("rule {}: {} windows a day, of which {} must be valid; exceeded above {:.4g} ug/m3", rule.name,
                 rule.windows, rule.needed, rule.limit);
  if (options.yearly && rule.name == "us") {
    context.notice("the ozone season is months {} to {}; see --season", options.season[0], options.season[1]);
  }
  TableBuilder builder;
  for (const Station& station : observations.stations) {
    if (station.is_target && options.yearly) add_years(builder, observations, station, rule, options.season);
    if (station.is_target && !options.yearly) add_days(builder, observations, station, rule);
  }
  Table table = builder.finish();
  if (table.rows() == 0) throw InputError("no day has enough hours of ozone: a window needs 6 of its 8");
  if (const auto invalid = std::ranges::count(table.numbers("valid"), 0.0); invalid > 0) {
    context.notice("too incomplete to count, and marked valid=0: {}",
                   count_of(static_cast<std::size_t>(invalid), options.yearly ? "station-year" : "station-day"));
  }
  if (table.texts("station").levels() == std::vector<std::string>{""}) table.remove("station");
  return table;
}

}  // namespace terracast::ozone
