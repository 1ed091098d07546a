#include "terracast/workflows/ozone/observations.hpp"

#include <fmt/ranges.h>

#include <cmath>
#include <ranges>

#include "quality.hpp"
#include "terracast/core/join.hpp"
#include "terracast/core/text.hpp"
#include "terracast/workflows/ozone/weather.hpp"

namespace terracast {

ozone::Until Spelling<ozone::Until>::parse(std::string_view text) {
  const Time time = Spelling<Time>::parse(text);
  return {is_midnight(time) && !text.contains(':') ? time + one_day - Duration{1} : time};
}

std::string Spelling<ozone::Until>::show(ozone::Until value) { return format_timestamp(value.last).substr(0, 19); }

namespace ozone {
namespace {

constexpr std::size_t most_station_hours = 200'000'000;

bool is_ozone(std::string_view column) { return column == "o3"; }

void cut(AirFile& file, std::optional<Until> until) {
  if (until) file.table = rows_until(file.table, until->last - (file.daily ? one_day - one_hour : Duration{}));
}

bool has_ozone(const Station& station) {
  return std::ranges::contains(station.hourly.names, "o3") || std::ranges::contains(station.daily.names, "o3");
}

void add_series(std::vector<Station>& stations, std::vector<Table> tables, bool daily, const Context& context) {
  if (tables.empty()) return;
  for (StationRows& joined : join_by_station(std::move(tables), is_ozone, context)) {
    std::vector<std::string> names;
    for (const Column& column : joined.rows.columns) {
      const auto* numbers = std::get_if<Numbers>(&column.cells);
      if (numbers != nullptr && !std::ranges::all_of(*numbers, [](double value) { return std::isnan(value); })) {
        names.push_back(column.name);
      }
    }
    auto station = std::ranges::find(stations, joined.name, &Station::name);
    if (station == stations.end()) station = stations.insert(station, {joined.name});
    (daily ? station->daily : station->hourly) = to_series(joined.rows, std::move(names), daily ? one_day : one_hour);
    joined.rows = {};  // The next station can use its memory.
  }
}

[[noreturn]] void refuse_station(const std::string& name, std::vector<std::string> known) {
  std::erase(known, "");
  const auto shown = std::span(known).first(std::min(known.size(), 20UZ));
  throw InputError("--station: there is no {} with ozone; the input names {}{}", quote(name),
                   known.empty() ? "no station" : fmt::to_string(fmt::join(shown, ", ")),
                   shown.size() < known.size() ? ", ..." : "");
}

void mark_targets(std::vector<Station>& stations, const std::vector<std::string>& targets, const Context& context) {
  std::vector<std::string> known;
  for (Station& station : stations) {
    if (!has_ozone(station)) continue;
    known.push_back(station.name);
    station.is_target = targets.empty() || std::ranges::contains(targets, lower(station.name), lower);
  }
  if (known.empty()) throw InputError("the input has no value of ozone");
  for (const std::string& name : targets) {
    if (!std::ranges::contains(known, lower(name), lower)) refuse_station(name, known);
  }
  if (targets.empty() || known.size() <= most_stations_as_neighbours) return;
  std::erase_if(stations, [](const Station& station) { return !station.is_target && has_ozone(station); });
  context.notice("of a network of {} stations, only those of --station are used", known.size());
}

void keep_stations(std::vector<StationRows>& stations, const std::vector<std::string>& names) {
  if (names.empty()) return;
  const std::vector<std::string> known(std::from_range, stations | std::views::transform(&StationRows::name));
  for (const std::string& name : names) {
    if (!std::ranges::contains(known, lower(name), lower)) refuse_station(name, known);
  }
  std::erase_if(stations, [&](const StationRows& s) { return !std::ranges::contains(names, lower(s.name), lower); });
}

}  // namespace

std::vector<double> Observations::column(const Series& series, std::string_view name, Duration step) const {
  std::vector values(days() * static_cast<std::size_t>(one_day / step), missing);
  const auto found = std::ranges::find(series.names, name);
  if (found == series.names.end()) return values;
  const auto source = series.values.col(static_cast<std::size_t>(found - series.names.begin()));
  const auto offset = (series.start - start) / step;
  const auto first = std::max(-offset, 0L);
  const auto end = std::min(std::ssize(source), std::ssize(values) - offset);
  if (first < end) std::copy(source.begin() + first, source.begin() + end, values.begin() + (first + offset));
  return values;
}

std::vector<DailyMaximum> Observations::maxima(const Station& station, const Rule& rule) const {
  const auto ozone = hourly ? column(station.hourly, "o3", one_hour) : column(station.daily, "o3", one_day);
  std::vector<DailyMaximum> result;
  for (std::size_t day = 0; day < days(); ++day) {
    result.push_back(hourly ? daily_maximum(ozone, day, rule) : DailyMaximum{ozone[day], 0, !std::isnan(ozone[day])});
  }
  return result;
}

Observations gather(std::vector<AirFile> files, const std::vector<std::string>& targets, std::optional<Until> until,
                    const Context& context) {
  Observations observations{.start = Time::max(), .last = no_time, .last_of_input = no_time};
  std::vector<Table> hourly;
  std::vector<Table> daily;
  for (AirFile& file : files) {
    if (file.table.has("issued")) throw InputError("{}: forecasts belong after --weather", file.table.source());
    check_is_maximum(file);
    if (file.table.has("o3")) {
      if (observations.last_of_input != no_time && observations.hourly == file.daily) {
        throw InputError("{}: ozone comes both by the hour and by the day; first pass the hours through ozone daily",
                         file.table.source());
      }
      observations.hourly = !file.daily;
      observations.last_of_input = std::max(observations.last_of_input, std::ranges::max(file.table.times("time")));
    }
    cut(file, until);
    if (file.table.rows() == 0) continue;
    if (file.table.has("o3")) {
      const auto [first, last] = std::ranges::minmax(file.table.times("time"));
      observations.start = std::min<Time>(observations.start, std::chrono::floor<std::chrono::days>(first));
      observations.last = std::max(observations.last, last);
    }
    (file.daily ? daily : hourly).push_back(with_weather_as_numbers(std::move(file.table), context));
  }
  if (observations.last_of_input == no_time) {
    throw InputError("the input has no column of ozone; name it with --columns o3=NAME");
  }
  if (observations.last == no_time) throw InputError("--until: there is no ozone that early");
  add_series(observations.stations, std::move(hourly), false, context);
  add_series(observations.stations, std::move(daily), true, context);
  mark_targets(observations.stations, targets, context);
  if (observations.days() * 24 * observations.stations.size() > most_station_hours) {
    throw InputError("{} to {} at these stations is past the limit of {} station-hours; is a year mistyped?",
                     format_date(observations.start), format_date(observations.last), most_station_hours);
  }
  report_stuck(observations, context);
  return observations;
}

Table convert(std::vector<AirFile> files, const std::vector<std::string>& stations, std::optional<Until> until,
              const Context& context) {
  std::vector<Table> tables;
  for (AirFile& file : files) {
    if (file.daily != files.front().daily) {
      throw InputError("one table cannot hold hours and days: convert them apart; predict and evaluate take both");
    }
    check_is_maximum(file);
    cut(file, until);
    tables.push_back(std::move(file.table));
  }
  Table table;
  if (std::ranges::any_of(tables, [](const Table& part) { return part.has("issued"); })) {
    table = stacked(std::move(tables));
  } else {
    std::vector<StationRows> joined = join_by_station(std::move(tables), is_ozone, context);
    keep_stations(joined, stations);
    table = stacked(std::move(joined));
  }
  for (Column& column : table.columns) column.decimals = 3;
  std::ranges::stable_partition(table.columns, [](const Column& c) { return c.name == "station" || is_ozone(c.name); });
  std::ranges::stable_partition(table.columns, [](const Column& column) { return column.name == "time"; });
  spell_as_local(table);
  return table;
}

}  // namespace ozone
}  // namespace terracast
