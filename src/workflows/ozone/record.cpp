#include "terracast/workflows/ozone/record.hpp"

#include <ranges>

#include "means.hpp"
#include "terracast/core/text.hpp"
#include "terracast/core/vectorized.hpp"

namespace terracast::ozone {
namespace {

using Values = std::vector<double>;

TERRACAST_VECTORIZED void add_present(std::span<const double> values, std::span<double> sums,
                                      std::span<double> counts) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    sums[i] += std::isnan(values[i]) ? 0 : values[i];
    counts[i] += std::isnan(values[i]) ? 0 : 1;
  }
}

Values mean_of(const Observations& observations, std::string_view quantity, Duration step, bool targets_only) {
  const std::size_t count = observations.days() * static_cast<std::size_t>(one_day / step);
  Values means(count, missing);
  for (const bool targets : {true, false}) {
    Values sums;
    Values counts;
    for (const Station& station : observations.stations) {
      const Series& series = step == one_day ? station.daily : station.hourly;
      if (station.is_target != targets || !std::ranges::contains(series.names, quantity)) continue;
      sums.resize(count);
      counts.resize(count);
      add_present(observations.column(series, quantity, step), sums, counts);
    }
    for (std::size_t i = 0; i < sums.size(); ++i) means[i] = first_present(means[i], sums[i] / counts[i]);
    if (targets_only) break;
  }
  return means;
}

/// Builds the columns of Record::air.
class AirSoFar {
 public:
  AirSoFar(const Observations& observations, std::size_t hour) : observations_(&observations), hour_(hour) {}

  Matrix build(const Rule& rule, const Record& record) {
    columns_.push_back(record.delay == 0 ? record.ozone : maxima_so_far(rule));
    for (const std::string_view pollutant : {"no2", "pm25", "co"}) add_pollutant(pollutant);
    if (observations_->hourly) {
      add_profile();
      add_network();
      for (const std::string_view quantity : {"temp", "humidity", "wind_speed", "east", "north"}) {
        columns_.push_back(latest(hourly(quantity)));
      }
      const Values pressure = hourly("pressure");
      columns_.push_back(combined(latest(pressure), over(pressure, hour_ - 9, hour_ - 6), -1));
    }
    Matrix air(observations_->days(), columns_.size());
    for (std::size_t col = 0; col < columns_.size(); ++col) air.place(MatrixView(columns_[col]), 0, col);
    return air;
  }

 private:
  [[nodiscard]] Values hourly(std::string_view quantity) const {
    return mean_of(*observations_, quantity, one_hour, quantity == "o3");
  }

  /// For each day, a summary of those of the hours [from, to) that have passed.
  [[nodiscard]] Values over(std::span<const double> hours, std::size_t from, std::size_t to,
                            double (Tally::*summary)() const = &Tally::mean) const {
    Values days;
    for (std::size_t start = 0; start < hours.size(); start += 24) {
      days.push_back((Tally(hours.subspan(start + from, std::min(to, hour_) - from)).*summary)());
    }
    return days;
  }

  [[nodiscard]] Values latest(std::span<const double> hours) const { return over(hours, hour_ - 3, hour_); }

  static Values combined(Values a, const Values& b, double factor) {
    for (std::size_t i = 0; i < a.size(); ++i) a[i] += factor * b[i];
    return a;
  }

  [[nodiscard]] Values maxima_so_far(const Rule& rule) const {
    std::vector<Tally> tallies(observations_->days());
    for (const Station& station : observations_->stations) {
      if (!station.is_target) continue;
      const Values hours = observations_->column(station.hourly, "o3", one_hour);
      for (std::size_t day = 0; day < tallies.size(); ++day) {
        tallies[day].add(daily_maximum(std::span(hours).first(24 * day + hour_), day, rule).value);
      }
    }
    return {std::from_range, tallies | std::views::transform(&Tally::mean)};
  }

  void add_pollutant(std::string_view name) {
    const Values hours = hourly(name);
    const Values daily = mean_of(*observations_, hour_ == 24 ? name : "", one_day, false);
    Values so_far = over(hours, 0, 24);
    std::ranges::transform(so_far, daily, so_far.begin(), first_present);
    for (Values values : {so_far, latest(hours)}) {
      for (double& value : values) value = std::log1p(std::max(value, 0.0));
      columns_.push_back(std::move(values));
    }
  }

  void add_profile() {
    const Values ozone = hourly("o3");
    for (std::size_t from = 0; from < hour_; from += 4) columns_.push_back(over(ozone, from, from + 4));
    columns_.push_back(over(ozone, 0, 24, &Tally::most));
    columns_.push_back(over(ozone, hour_ - 1, hour_));
    // Oxidant, ozone plus NO2 by mass of ozone, is not lost when nitric oxide titrates ozone in the evening.
    columns_.push_back(latest(combined(ozone, hourly("no2"), 1.043)));
  }

  void add_network() {
    std::vector<Tally> late(observations_->days());
    std::vector<Tally> midday(observations_->days());
    std::size_t stations = 0;
    for (const Station& station : observations_->stations) {
      if (!std::ranges::contains(station.hourly.names, "o3")) continue;
      ++stations;
      const Values hours = observations_->column(station.hourly, "o3", one_hour);
      for (auto [tally, value] : std::views::zip(late, latest(hours))) tally.add(value);
      for (auto [tally, value] : std::views::zip(midday, over(hours, 10, 18))) tally.add(value);
    }
    if (stations < 2) return;
    for (const auto summary : {&Tally::mean, &Tally::most}) {
      columns_.emplace_back(std::from_range, late | std::views::transform(summary));
      columns_.emplace_back(std::from_range, midday | std::views::transform(summary));
    }
  }

  const Observations* observations_;
  std::size_t hour_;
  std::vector<Values> columns_;
};

void add_maxima(Record& record, const Observations& observations, const Rule& rule) {
  std::vector<Tally> target(observations.days());
  std::vector<double> all;
  for (const Station& station : observations.stations) {
    if (!std::ranges::contains((observations.hourly ? station.hourly : station.daily).names, "o3")) continue;
    record.by_station.names.push_back(station.name);
    for (auto [tally, maximum] : std::views::zip(target, observations.maxima(station, rule))) {
      all.push_back(maximum.valid ? maximum.value : missing);
      if (station.is_target) tally.add(all.back());
    }
  }
  record.by_station.start = observations.start;
  record.by_station.values =
      Matrix(MatrixView(all.data(), target.size(), record.by_station.names.size(), target.size()));
  record.ozone.assign_range(target | std::views::transform(&Tally::mean));
}

}  // namespace

Record make_record(const Observations& observations, const Rule& rule, int issue_hour, std::optional<double> lat) {
  if (issue_hour < 24 && !observations.hourly) throw InputError("--issue-hour needs hourly ozone");
  const bool is_final = !observations.hourly || (issue_hour == 24 && rule.overhang() == 0);
  Record record{observations.start, issue_hour, is_final ? 0UZ : 1UZ, lat};
  add_maxima(record, observations, rule);
  record.air = AirSoFar(observations, static_cast<std::size_t>(issue_hour)).build(rule, record);
  const Source source = [&](std::string_view quantity, Duration step) {
    return mean_of(observations, quantity, step, false);
  };
  record.weather = daily_weather(source, record.days());
  record.weather_so_far = issue_hour == 24 ? record.weather : daily_weather(source, record.days(), issue_hour);
  for (std::size_t field = 0; field < field_count; ++field) {
    for (std::size_t day = 1; day < record.days(); ++day) {
      record.weather_so_far(day, field) =
          first_present(record.weather_so_far(day, field), record.weather(day - 1, field));
    }
  }
  for (std::size_t day = 0; day < record.days() + 31; ++day) {
    record.sun.push_back(lat ? sun_at(*lat, record.time(day)) : Sun{missing, missing});
  }
  return record;
}

Issue last_issue(const Observations& observations, const Context& context) {
  const Values ozone = mean_of(observations, "o3", observations.hourly ? one_hour : one_day, true);
  const auto last = static_cast<std::size_t>(
      std::ranges::find_last_if(ozone, [](double value) { return !std::isnan(value); }).begin() - ozone.begin());
  if (!observations.hourly) return {last};
  // A few empty rows are a gap in a finished day. More are hours still to come.
  const auto rows = static_cast<std::size_t>((observations.last - observations.start) / one_hour) + 1;
  const std::size_t day = last / 24;
  const bool finished = rows >= 24 * (day + 1) && last % 24 >= 21;
  const int hour = finished ? 24 : static_cast<int>(last % 24) + 1;
  if (hour >= earliest_issue_hour || day == 0) return {day, std::max(hour, earliest_issue_hour)};
  context.notice("{} has only {} of ozone, so it is the first day to forecast",
                 format_date(observations.start + static_cast<int>(day) * one_day),
                 count_of(static_cast<std::size_t>(hour), "hour"));
  return {day - 1};
}

}  // namespace terracast::ozone
